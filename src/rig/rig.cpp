#include "understudy/rig.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/slots.h"
#include "base/text.h"
#include "math/math.h"
#include "rig/anatomy.h"
#include "rig/face/expressions.h"
#include "rig/mapping/corrected_mapping.h"
#include "rig/mapping/remarks.h"
#include "rig/pose/pose.h"
#include "rig/rig_data.h"
#include "rig/shape/loose_skin.h"
#include "rig/shape/surface.h"

namespace understudy {
namespace {

void measure_true_scale(RigData& rig, const FileInfo& file) {
  if (const auto stated = rig.spec.metres_per_unit) {
    if (!(*stated > 0.0)) fail(ErrorKind::Usage, "metres_per_unit must be above 0");
    rig.true_scale = static_cast<float>(*stated / file.metres_per_unit);
    return;
  }
  // Metres of leg, from a small pet's to a giant's. Beyond them a unit is wrong by a power of ten.
  if (rig.size > 0.08F && rig.size < 6.0F) return;
  rig.true_scale = std::pow(10.0F, std::round(std::log10(0.85F / rig.size)));
  rig.notes.push_back(
      fmt::format("by the file's unit the legs are {:.3g} m long, so they were taken as {:.3g} m",
                  rig.size, rig.size * rig.true_scale));
}

void note_up_axis(RigData& rig, const FileInfo& file) {
  const Axis up = nearest_axis(glm::conjugate(rig.to_model) * kUp);
  if (up == Axis::PlusY || rig.spec.up) return;
  rig.notes.push_back(
      fmt::format("the body stands along {} where {}, and was turned upright", word_for(up),
                  file.format == Format::Bvh ? "+Y is usual" : "the file's header makes +Y up"));
}

/// Another character stays where the file puts it, which need not be where it was bound.
void leave_bystanders(RigData& rig) {
  const Transform model{.rotation = rig.to_model};
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (!rig.bystanders[node]) continue;
    const auto& [name, parent, rest, is_joint] = rig.skeleton.nodes[node];
    rig.reference[node] = compose(parent == kNoNode ? model : rig.reference[parent], rest);
    rig.aligned[node] = compose(parent == kNoNode ? model : rig.aligned[parent], rest);
  }
}

/// The joints of a short leg show only a part of its length.
void measure_short_legs(RigData& rig) {
  const Chain* leg = find_chain(rig.mapping, ChainRole::Leg, Side::Left);
  if (leg == nullptr || !is_short_limb(rig.mapping, *leg)) return;
  const float length = glm::distance(end_of_short_limb(rig, *leg).in(rig.reference),
                                     rig.reference[leg->joints.front()].translation);
  if (length > 0.0F) rig.size = length;
}

RigData describe(const Asset& asset, const RigSpec& spec, const PoseReader& read) {
  limits::kNodes.check(asset.skeleton.size());
  if (asset.skeleton.nodes.empty()) {
    fail(ErrorKind::Unusable, "there is no skeleton in it; export it again with its bones");
  }
  RigData rig{.skeleton = asset.skeleton, .spec = spec};
  std::vector<Pose> samples = motion_samples(asset);
  choose_mapping(rig, asset, samples);
  rig.tree = BodyTree(rig.skeleton, rig.mapping);
  gather_loose_skin(rig, asset);
  samples = choose_reference(rig, asset, std::move(samples), read);
  Surfaces surfaces = find_surfaces(rig, asset);
  rig.skin_centres = surfaces.centres;
  if (level_feet(rig, surfaces)) surfaces = find_surfaces(rig, asset);
  rig.skin_centres = surfaces.centres;
  measure_short_legs(rig);
  align(rig, samples);
  apply_offsets(rig, asset);
  leave_bystanders(rig);
  settle_root(rig);
  for (std::string note : {describe_gaps(rig.mapping), describe_sides(rig.skeleton, rig.mapping),
                           describe_doubts(rig.skeleton, rig.mapping)}) {
    if (!note.empty()) rig.notes.push_back(std::move(note));
  }
  note_up_axis(rig, asset.file);
  measure_true_scale(rig, asset.file);
  spread_over_body(rig, surfaces);
  rig.shape = fit_shape(rig, surfaces);
  stand_on_origin(rig);
  add_face(rig, asset);
  return rig;
}

/// Whether the slots say all that there is to say about the chain.
bool follows_from_slots(const Mapping& mapping, const Chain& chain) {
  const bool is_trunk = chain.role == ChainRole::Spine || chain.role == ChainRole::Neck;
  const auto has_slot = [&](int joint) {
    return std::ranges::count(std::span(mapping.slots).first(kSlotCount), joint, &SlotMatch::node) >
           0;
  };
  return is_trunk || std::ranges::any_of(chain.joints, has_slot);
}

}  // namespace

bool RigData::is_near_floor(int node) const {
  return hip_centre(mapping, reference).y - reference[node].translation.y > 0.5F * size;
}

Pose RigData::model_pose(const Clip& clip, int frame) const {
  Pose local = clip.pose_at(skeleton, frame);
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    local[node] =
        compose(parent == kNoNode ? Transform{.rotation = to_model} : local[parent], local[node]);
  }
  return local;
}

Rig::Rig(const Asset& asset, const RigSpec& spec, const PoseReader& read) {
  const std::string file = asset.file.path.empty() ? "the asset" : path_to_utf8(asset.file.path);
  data_ = std::make_shared<RigData>(naming_file(file, [&] {
    const std::optional<Asset> even = with_even_armature(asset);
    return describe(even ? *even : asset, spec, read);
  }));
}

const Skeleton& Rig::skeleton() const { return data_->skeleton; }
const Mapping& Rig::mapping() const { return data_->mapping; }
const Face& Rig::face() const { return data_->face; }
PoseOrigin Rig::pose_origin() const { return data_->origin; }
const std::vector<std::string>& Rig::notes() const { return data_->notes; }

const RigSpec& Rig::spec() const { return data_->spec; }

Stature Rig::stature() const {
  Stature stature{data_->to_model, data_->true_scale, data_->size, data_->shape.floor};
  for (int node = 0; node < skeleton().size(); ++node)
    stature.parents.push_back(data_->tree.parent(node));
  for (const Foot& foot : data_->shape.feet) {
    const BodyPoint& heel = foot.has_heel ? foot.heel : foot.ball;
    stature.soles.push_back(
        {foot.chain, foot.has_heel, {heel.node, heel.offset}, {foot.tip.node, foot.tip.offset}});
  }
  return stature;
}

Rig RigData::changed(Rig rig, const std::function<void(RigData&)>& change) {
  auto data = std::make_shared<RigData>(RigData::of(rig));
  change(*data);
  rig.data_ = std::move(data);
  return rig;
}

Rig RigData::with_note(Rig rig, const std::string& note) {
  return changed(std::move(rig), [&](RigData& data) { data.notes.push_back(note); });
}

Pose Rig::aligned_pose() const {
  return to_local(skeleton(), rotated(data_->aligned, glm::conjugate(data_->to_model)));
}

RigSpec Rig::to_spec() const {
  RigSpec spec = data_->spec;
  const auto label = [&](int node) {
    return node == kNoNode ? std::string() : joint_label(skeleton(), node);
  };
  for (int index = 0; index < kAllSlotCount; ++index) {
    const int node = mapping().node(slot_at(index));
    if (node != kNoNode) spec.slots[slot_at(index)] = label(node);
  }
  for (const Chain& chain : mapping().chains) {
    const bool stated = std::ranges::count(spec.chains, chain.name, &ChainSpec::name) > 0;
    if (stated || follows_from_slots(mapping(), chain)) continue;
    spec.chains.push_back({chain.name, chain.role, chain.side});
    for (const int joint : chain.joints) spec.chains.back().joints.push_back(label(joint));
  }
  spec.root = label(mapping().root);
  for (const auto& [key, binds] : face().expressions) {
    const auto names_it = [&, &own = key](const auto& entry) {
      return expression_key(entry.first) == own;
    };
    if (std::ranges::none_of(spec.face.expressions, names_it)) spec.face.expressions[key] = binds;
  }
  if (spec.poses.empty()) spec.poses["default"] = {};
  return spec;
}

}  // namespace understudy
