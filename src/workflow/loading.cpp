#include "workflow/loading.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "rig/humanoid.h"
#include "rig/rig_data.h"
#include "understudy/audit.h"
#include "understudy/library.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

Rig rig_from(const Asset& asset, RigSpec spec, const fs::path& rig_file, const RigChoice& choice) {
  if (!choice.pose.empty()) spec.pose = choice.pose;
  if (!choice.pose_file.empty()) {
    spec.pose = path_to_utf8(choice.pose_file.stem());
    spec.poses[spec.pose] = {.origin = PoseOrigin::File, .file = choice.pose_file};
  }
  try {
    return Rig(asset, spec);
  } catch (const Error& error) {
    if (rig_file.empty() || error.kind() != ErrorKind::Usage) throw;
    fail(error.kind(), "{} (with the rig file {})", error.what(), path_to_utf8(rig_file));
  }
}

/// Removing a chain that is not there is a mistake only in the file that the spec was written for.
void drop_idle_removals(RigSpec& spec, const Asset& asset, const fs::path& rig_file) {
  const auto removes = [](const ChainSpec& chain) { return chain.joints.empty(); };
  if (std::ranges::none_of(spec.chains, removes)) return;
  const Rig automatic = rig_from(asset, {.slots = spec.slots}, rig_file, {});
  std::erase_if(spec.chains, [&](const ChainSpec& chain) {
    return removes(chain) && automatic.mapping().chain(chain.name) == nullptr;
  });
}

Rig rig_as_saved(const Asset& asset, const std::string& name, const RigChoice& choice) {
  CharacterLibrary::Description saved = choice.library->description_for(name, asset);
  if (!saved.same_file) drop_idle_removals(saved.spec, asset, saved.rig_file);
  return rig_from(asset, saved.spec, saved.rig_file, choice);
}

/// Reads a file or a saved character. For the second, `choice` gets its corrections.
Asset read_named(const std::string& name, RigChoice& choice) {
  if (!choice.library || !names_saved_character(name)) {
    return with_actor_alone(read_chosen(path_from_utf8(name), choice), choice.actor);
  }
  const bool takes_rig = choice.rig_file.empty() && !choice.spec;
  CharacterLibrary::Loaded saved = choice.library->load(name, takes_rig);
  if (takes_rig) {
    choice.spec = std::move(saved.spec);
    choice.rig_file = saved.rig_file;
  }
  return std::move(saved.asset);
}

ReadOptions options_for(const fs::path& file, const RigChoice& choice) {
  return {.outside_files = choice.outside_files,
          .skeleton_file = skeleton_for(file, choice.skeleton_file),
          .up = choice.up};
}

/// A head may have a neck, two eyes and a jaw that move.
constexpr int kFewestBodyJoints = 8;

bool has_body(const Asset& asset) {
  try {
    return Rig(asset).mapping().node(Slot::LeftUpperLeg) != kNoNode;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> notes_of(const Asset& asset, const Rig& rig) {
  std::vector<std::string> notes = asset.warnings;
  std::ranges::copy(rig.notes(), std::back_inserter(notes));
  return notes;
}

}  // namespace

Character::Character(Asset content)
    : asset(std::move(content)), rig(asset), notes(notes_of(asset, rig)) {}

Character::Character(Asset content, Rig described)
    : asset(std::move(content)), rig(std::move(described)), notes(notes_of(asset, rig)) {}

bool names_saved_character(const std::string& text) {
  std::error_code ignored;
  return !text.empty() && text.find_first_of("./\\") == std::string::npos &&
         !fs::is_regular_file(path_from_utf8(text), ignored);
}

fs::path skeleton_for(const fs::path& file, const fs::path& skeleton_file) {
  const std::string pair =
      lower_case(path_to_utf8(file.extension()) + path_to_utf8(skeleton_file.extension()));
  return pair == ".amc.pmx" || pair == ".vmd.asf" ? fs::path() : skeleton_file;
}

Asset read_chosen(const fs::path& file, const RigChoice& choice) {
  return read_asset(file, options_for(file, choice));
}

Asset read_performance(const fs::path& file, const RigChoice& choice) {
  ReadOptions options = options_for(file, choice);
  options.skeleton_optional = true;
  Asset asset = read_asset(file, options);
  const auto has_curves = [](const Clip& clip) { return !clip.curves.empty(); };
  const auto moves_body = [](const Clip& clip) {
    return std::ssize(clip.tracks) - std::ranges::count(clip.tracks, true, &Track::empty) >=
           kFewestBodyJoints;
  };
  if (std::ranges::none_of(asset.clips, has_curves) ||
      std::ranges::any_of(asset.clips, moves_body) || !choice.rig_file.empty() || choice.spec ||
      has_body(asset)) {
    return asset;
  }
  return with_stand_in_body(std::move(asset));
}

FaceTake read_face_take(const fs::path& file, std::vector<std::string>* warnings) {
  const Asset asset = read_performance(file, {});
  const Rig rig(asset);
  FaceTake longest;
  for (const Clip& clip : asset.clips) {
    FaceTake take = face_take_of(rig, clip);
    const auto is_of_face = [](const Curve& curve) { return !curve.name.starts_with("head"); };
    if (std::ranges::none_of(take.curves, is_of_face)) continue;
    if (longest.curves.empty() || clip.frame_count > std::ssize(longest.curves[0].values))
      longest = std::move(take);
  }
  if (longest.curves.empty()) {
    fail(ErrorKind::Unusable, "{}: moves no blend shape, eye or jaw, so it is no face take",
         path_to_utf8(file));
  }
  if (warnings != nullptr) std::ranges::copy(asset.warnings, std::back_inserter(*warnings));
  return longest;
}

std::vector<Actor> cast_of(Asset asset, const std::string& stem) {
  std::vector<Actor> cast = split_actors(asset);
  std::vector<int> actors_in_take(asset.clips.size());
  for (const Actor& actor : cast) {
    for (const int take : actor.takes) ++actors_in_take[take];
  }
  for (Actor& actor : cast) {
    for (std::size_t clip = 0; clip < actor.takes.size(); ++clip) {
      std::string& name = actor.asset.clips[clip].name;
      if (says_nothing(name, asset.clips.size() == 1)) name = stem;
      if (actors_in_take[actor.takes[clip]] > 1) name += "_" + actor.name;
    }
  }
  if (cast.empty()) {
    std::vector<int> takes(asset.clips.size());
    std::iota(takes.begin(), takes.end(), 0);
    cast.push_back({"", std::move(asset), std::move(takes)});
  }
  return cast;
}

Asset with_actor_alone(Asset asset, const std::string& actor) {
  if (actor.empty()) return asset;
  const fs::path file = asset.file.path;
  std::vector<Actor> cast = cast_of(std::move(asset), to_utf8(path_to_utf8(file.stem())));
  if (cast.front().name.empty()) return std::move(cast.front().asset);
  return std::move(
      cast[naming_file(path_to_utf8(file), [&] { return find_actor(cast, actor); })].asset);
}

Rig describe_rig(const Asset& asset, const RigChoice& choice) {
  if (choice.spec) return rig_from(asset, *choice.spec, choice.rig_file, choice);
  const std::string name = path_to_utf8(choice.rig_file);
  if (choice.library && names_saved_character(name)) return rig_as_saved(asset, name, choice);
  if (!name.empty())
    return rig_from(asset, read_rig_file(choice.rig_file), choice.rig_file, choice);
  // A look-alike gets only a note, so that a result does not depend on what else the machine has.
  const auto saved = choice.library ? choice.library->recognise(asset) : std::nullopt;
  if (!saved) return rig_from(asset, {}, {}, choice);
  if (saved->same_file) {
    return RigData::with_note(
        rig_as_saved(asset, saved->name, choice),
        fmt::format("is the saved character '{}', whose rig file is used", saved->name));
  }
  return RigData::with_note(
      rig_from(asset, {}, {}, choice),
      fmt::format("has the skeleton of the saved character '{0}'; `{1}={0}` would use its rig file",
                  saved->name, choice.key));
}

Character load_saved_character(const CharacterLibrary& library, const std::string& name) {
  CharacterLibrary::Loaded saved = library.load(name);
  Rig rig = rig_from(saved.asset, saved.spec, saved.rig_file, {});
  return {std::move(saved.asset), std::move(rig)};
}

Character load_character(const std::string& file, const RigChoice& choice) {
  RigChoice chosen = choice;
  Asset asset = read_named(file, chosen);
  Rig rig = describe_rig(asset, chosen);
  return {std::move(asset), std::move(rig)};
}

RigSummary summarise(const Asset& asset, const Rig& rig) {
  RigSummary summary{
      .file = asset.file.path,
      .plan = rig.mapping().plan,
      .joints = static_cast<int>(std::ranges::count(asset.skeleton.nodes, true, &Node::is_joint)),
      .pose = rig.pose_origin()};
  for (int index = 0; index < kSlotCount; ++index) {
    if (rig.mapping().node(slot_at(index)) == kNoNode) continue;
    ++(is_finger(slot_at(index)) ? summary.finger_slots : summary.body_slots);
  }
  return summary;
}

Inspection inspect(const std::string& file, const RigChoice& choice) {
  RigChoice chosen = choice;
  Inspection inspection{read_named(file, chosen)};
  try {
    inspection.rig = describe_rig(inspection.asset, chosen);
    inspection.notes = notes_of(inspection.asset, *inspection.rig);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unusable) throw;
    inspection.notes = inspection.asset.warnings;
    inspection.notes.emplace_back(error.what());
  }
  inspection.findings = audit(inspection.asset, inspection.rig ? &*inspection.rig : nullptr);
  return inspection;
}

}  // namespace understudy
