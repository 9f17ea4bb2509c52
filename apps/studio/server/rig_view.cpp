#include <algorithm>
#include <numeric>

#include "understudy/audit.h"
#include "understudy/library.h"
#include "understudy/rig.h"
#include "understudy/settings.h"
#include "views.h"

namespace understudy::studio {
namespace {

/// None if no body is found, as the user may yet point out its hips.
std::optional<Rig> first_rig(const Catalogue::Entry& entry, const Asset& asset) {
  if (!entry.saved_name.empty())
    return load_saved_character(CharacterLibrary(), entry.saved_name).rig;
  if (asset.skeleton.nodes.empty() && (!asset.meshes.empty() || !asset.clips.empty()))
    return std::nullopt;
  try {
    return describe_rig(asset, {.library = CharacterLibrary()});
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unusable || asset.skeleton.nodes.empty()) throw;
    return std::nullopt;
  }
}

std::vector<int> clips_with_motion(const Asset& asset, const Rig& rig) {
  std::vector<int> clips;
  for (int clip = 0; clip < std::ssize(asset.clips); ++clip) {
    if (!rig.is_rest_pose(asset.clips[clip])) clips.push_back(clip);
  }
  return clips;
}

/// The saved character whose skeleton the file has, with its rig file as it would hold here.
Json look_alike_view(Catalogue& catalogue, const Asset& asset,
                     const CharacterLibrary::Match& saved) {
  try {
    const Rig rig = describe_rig(
        asset, {.rig_file = path_from_utf8(saved.name), .library = CharacterLibrary()});
    return {{"name", saved.name}, {"rig", catalogue.rig_text(rig.spec())}};
  } catch (const Error&) {
    return nullptr;  // It does not fit, so there is nothing to offer.
  }
}

void add_saved_parts(Catalogue& catalogue, const Catalogue::Entry& entry, const Asset& asset,
                     Json& json) {
  const CharacterLibrary library;
  const auto saved = entry.saved_name.empty() ? library.recognise(asset)
                                              : CharacterLibrary::Match{entry.saved_name, true};
  const bool is_saved = saved && saved->same_file;
  json["lookAlike"] = saved && !is_saved ? look_alike_view(catalogue, asset, *saved) : Json();
  const Settings paired{.chains = is_saved ? library.pairs(saved->name) : std::vector<ChainPair>()};
  json["savedPairs"] = Json::parse(settings_text(paired))["chains"];
}

/// The numbers of its actors, if the file has several bodies.
std::vector<int> actors_in(Catalogue& catalogue, const Catalogue::Entry& entry,
                           const Asset& asset) {
  std::vector<int> files;
  for (const Actor& actor : split_actors(asset)) {
    if (!actor.asset.clips.empty())
      files.push_back(catalogue.add({.path = entry.path, .actor = actor.name}));
  }
  return files;
}

/// Those of the formats that can be written which this character cannot have.
std::vector<std::string> ruled_out_extensions(const Asset& asset, const std::optional<Rig>& rig) {
  std::vector<std::string> extensions;
  if (asset.file.format != Format::Vrm) extensions.emplace_back(".vrm");
  if (!rig || rig->mapping().plan == BodyPlan::Biped) return extensions;
  extensions.emplace_back(".vrma");
  // Any other character's motion goes onto a standard MMD skeleton, which is a biped's.
  if (asset.file.format != Format::Pmx) extensions.emplace_back(".vmd");
  return extensions;
}

Json point_view(const JointPoint& point) {
  return {{"node", point.node}, {"offset", {point.offset.x, point.offset.y, point.offset.z}}};
}

void add_mapping(const Mapping& mapping, Json& json) {
  for (int index = 0; index < kAllSlotCount; ++index) {
    const SlotMatch& match = mapping.slots[index];
    if (match.node == kNoNode) continue;
    json["slots"][std::string(slot_name(static_cast<Slot>(index)))] = {
        {"node", match.node}, {"confidence", match.confidence}, {"reason", match.reason}};
  }
  json["chains"] = Json::array();
  for (const Chain& chain : mapping.chains) {
    json["chains"].push_back({{"name", chain.name},
                              {"role", word_for(chain.role)},
                              {"side", word_for(chain.side)},
                              {"joints", chain.joints}});
  }
}

}  // namespace

Json file_view(Catalogue& catalogue, int file) {
  const Catalogue::Entry entry = catalogue.entry(file);
  const auto asset = catalogue.asset(file);
  const std::optional<Rig> rig = first_rig(entry, *asset);
  std::vector<int> clips(asset->clips.size());
  std::iota(clips.begin(), clips.end(), 0);
  if (rig) clips = clips_with_motion(*asset, *rig);

  const auto is_body = [](const Mesh& mesh) { return !mesh.influences.empty(); };
  Json json{{"id", file},
            {"name", path_to_utf8(entry.path.filename())},
            {"savedName", entry.saved_name},
            {"actor", entry.actor},
            {"format", asset->file.version},
            {"isScenery", !rig && !asset->meshes.empty() &&
                              std::ranges::none_of(asset->skeleton.nodes, &Node::is_joint)},
            {"hasFace", std::ranges::any_of(asset->clips,
                                            [](const Clip& clip) { return !clip.curves.empty(); })},
            {"ruledOut", ruled_out_extensions(*asset, rig)},
            {"hasMesh", std::ranges::any_of(asset->meshes, is_body)},
            {"rig", catalogue.rig_text(rig ? rig->spec() : RigSpec())},
            {"actors", actors_in(catalogue, entry, *asset)},
            {"chains", Json::array()},
            {"clips", Json::array()}};
  add_saved_parts(catalogue, entry, *asset, json);
  for (const Chain& chain : rig ? rig->mapping().chains : std::vector<Chain>())
    json["chains"].push_back(chain.name);
  for (const int clip : clips) {
    json["clips"].push_back({{"index", clip},
                             {"name", clip_name(*asset, asset->clips[clip])},
                             {"take", asset->clips[clip].name},
                             {"frames", asset->clips[clip].frame_count},
                             {"fps", asset->clips[clip].rate.per_second()}});
  }
  for (std::size_t index = 0; index < kWords<Engine>.size(); ++index) {
    json["usualExtensions"][kWords<Engine>[index]] =
        engine_extension(static_cast<Engine>(index), asset->file.format);
  }
  return json;
}

Json rig_view(const Rig& rig, Packet& packet) {
  const Mapping& mapping = rig.mapping();
  const Stature stature = rig.stature();
  const glm::quat& rotation = stature.to_model;
  Json json{{"plan", word_for(mapping.plan)},
            {"root", mapping.root},
            {"toModel", {rotation.x, rotation.y, rotation.z, rotation.w}},
            {"trueScale", stature.true_scale},
            {"size", stature.leg_length},
            {"floor", stature.floor},
            {"poseOrigin", word_for(rig.pose_origin())},
            {"aligned", packet.pose(rig.aligned_pose())},
            {"notes", rig.notes()},
            {"parents", stature.parents},
            {"feet", Json::array()}};
  add_mapping(mapping, json);
  json["unknownShapes"] = rig.face().unknown_shapes;
  json["expressions"] = Json::object();
  for (const auto& [name, binds] : rig.face().expressions) {
    for (const auto& [shape, weight] : binds) json["expressions"][name][shape] = weight;
  }
  for (const Sole& sole : stature.soles) {
    const Chain& chain = mapping.chains[sole.chain];
    json["feet"].push_back({{"limb", chain.name},
                            {"side", word_for(chain.side)},
                            {"hasHeel", sole.has_heel},
                            {"heel", point_view(sole.heel)},
                            {"tip", point_view(sole.tip)}});
  }
  return json;
}

Json audit_view(const Body& body) {
  Json findings = Json::array();
  for (const Finding& finding : audit(*body.asset, body.rig.get())) {
    findings.push_back({{"severity", word_for(finding.severity)},
                        {"problem", finding.problem},
                        {"fix", finding.fix}});
  }
  return findings;
}

}  // namespace understudy::studio
