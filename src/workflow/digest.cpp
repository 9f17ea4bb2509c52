#include "workflow/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>

#include "rig/rig_data.h"
#include "understudy/character.h"
#include "understudy/rig.h"

namespace understudy {
namespace {

void digest_mapping(Digest& digest, const Mapping& mapping) {
  digest.add(mapping.plan, mapping.root);
  for (const SlotMatch& match : mapping.slots) digest.add(match.node);
  for (const Chain& chain : mapping.chains) {
    digest.add(chain.name, chain.role, chain.side, chain.joints, chain.base, chain.tip);
  }
  for (const TwistJoint& twist : mapping.twists) digest.add(twist.node, twist.segment);
  for (const Follower& follower : mapping.followers) {
    digest.add(follower.node, follower.leader, follower.snaps);
  }
}

}  // namespace

std::string digest_of_spec(RigSpec spec) {
  for (auto& [name, pose] : spec.poses) {
    if (pose.origin != PoseOrigin::File) continue;
    pose = {.origin = PoseOrigin::Take, .take = digest_of_file(pose.file), .offsets = pose.offsets};
  }
  return Digest().add(rig_file_text(spec, {})).text();
}

void Digest::add_bytes(const void* bytes, std::size_t size) {
  hash_ = XXH3_64bits_withSeed(bytes, size, hash_);
}

std::string Digest::text() const { return fmt::format("{:016x}", hash_); }

std::string digest_of_file(const std::filesystem::path& path) {
  constexpr std::streamsize kBlock = 1 << 16;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::ifstream stream(path, std::ios::binary);
  std::string block(kBlock, '\0');
  Digest digest;
  while (stream) {
    stream.read(block.data(), kBlock);
    digest.add(std::string_view(block).substr(0, stream.gcount()));
  }
  return stream.eof() ? digest.text() : std::string();
}

std::string digest_of_clip(const Clip& clip) {
  Digest digest;
  digest.add(clip.rate, clip.frame_count);
  for (const Track& track : clip.tracks) {
    digest.add(track.translations, track.rotations, track.scales);
  }
  for (const Curve& curve : clip.curves) digest.add(curve.name, curve.values);
  return digest.text();
}

std::string digest_of_rig(const Asset& asset, const Rig& rig) {
  const RigData& data = RigData::of(rig);
  Digest digest;
  for (const Node& node : data.skeleton.nodes) {
    digest.add(node.name, node.parent, node.rest, node.is_joint);
  }
  digest_mapping(digest, data.mapping);
  for (const std::string& shape : data.face.shapes) digest.add(shape);
  digest.add(rig_file_text({.face = asset.stated_face}, {}));
  digest.add(digest_of_spec(data.spec), data.to_model, data.size, data.true_scale, data.origin,
             data.reference, data.aligned, data.skin_centres);
  // The body's shape follows from the above and the skin.
  for (const Skin& skin : asset.skins) digest.add(skin.joints, skin.bind, skin.rigid);
  for (const Mesh& mesh : asset.meshes) {
    digest.add(mesh.skin, mesh.positions, mesh.triangles, mesh.influence_starts, mesh.influences);
  }
  return digest.text();
}

const std::string& digest_of_program() {
  static const std::string kDigest =
      Digest().add(std::string_view(UNDERSTUDY_VERSION), digest_of_file("/proc/self/exe")).text();
  return kDigest;
}

std::string digest_of_character(const Character& character) {
  return digest_of_file(character.asset.file.path) + digest_of_spec(character.rig.spec());
}

}  // namespace understudy
