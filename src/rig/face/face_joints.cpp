// A face has dozens of joints near each eye, so only a name can tell the eyeball's from a lid's.
#include <algorithm>

#include "base/fail.h"
#include "base/slots.h"
#include "rig/face/face_data.h"
#include "rig/joint_names.h"
#include "rig/mapping/names.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

// The best word first.
constexpr auto kEyeWords = std::to_array<std::string_view>(
    {"eyeball", "eye", "leye", "reye", "lefteye", "righteye", "faceeye", "oeil", "auge", "ojo",
     "olho", "occhio", "左目", "右目", "目"});
constexpr auto kJawWords =
    std::to_array<std::string_view>({"jaw", "jawroot", "lowerjaw", "mandible", "machoire", "kiefer",
                                     "mandibula", "あご", "顎", "chin"});
/// These may stand beside one of those. Any other word makes it another joint, such as EyeLid.
constexpr auto kIdleWords = std::to_array<std::string_view>(
    {"l",    "r",      "c",     "m",    "left",   "right", "gauche", "droit", "links", "rechts",
     "j",    "jnt",    "joint", "bone", "bn",     "b",     "def",    "adj",   "bind",  "skin",
     "face", "facial", "head",  "root", "master", "main",  "lower",  "ball",  "x",     "sec"});

struct FaceCandidate {
  int node = kNoNode;
  int rank = 0;
};

class FaceJointFinder {
 public:
  FaceJointFinder(const RigData& rig, int head)
      : rig_(rig), head_(head), head_words_(mapping::words_of(rig.skeleton.nodes[head].name)) {}

  [[nodiscard]] int find(Slot slot) const {
    const std::span<const std::string_view> known =
        slot == Slot::Jaw ? std::span<const std::string_view>(kJawWords) : kEyeWords;
    FaceCandidate best{kNoNode, static_cast<int>(known.size()) * 2};
    for (const int node : rig_.tree.branch(head_).subspan(1)) {
      if (slot != Slot::Jaw && side_at(node) != side_of(slot)) continue;
      const bool moves_skin = rig_.skin_centres[node] != rig_.reference[node].translation;
      const int rank = (2 * rank_of(node, known)) + (moves_skin ? 0 : 1);
      if (rank < best.rank) best = {node, rank};
    }
    return best.node;
  }

 private:
  [[nodiscard]] Side side_at(int node) const {
    constexpr float kOffCentre = 0.005F;  // Of the legs' length.
    const float left = rig_.aligned[node].translation.x - rig_.aligned[head_].translation.x;
    if (std::abs(left) < kOffCentre * rig_.size) return Side::Centre;
    return left > 0.0F ? Side::Left : Side::Right;
  }

  [[nodiscard]] int rank_of(int node, std::span<const std::string_view> known) const {
    std::vector<std::string> words = mapping::words_of(rig_.skeleton.nodes[node].name);
    std::erase_if(words, [&](const std::string& word) {
      return std::ranges::count(kIdleWords, word) + std::ranges::count(head_words_, word) > 0 ||
             (word.front() >= '0' && word.front() <= '9');
    });
    const auto found = words.size() == 1 ? std::ranges::find(known, words[0]) : known.end();
    return static_cast<int>(found - known.begin());
  }

  const RigData& rig_;
  int head_;
  std::vector<std::string> head_words_;
};

SlotMatch stated_face_joint(const RigData& rig, Slot slot, const std::string& label) {
  if (label.empty()) return {};
  const std::string context = fmt::format("slot {}", slot_name(slot));
  const int node = find_joint(rig.skeleton, label, context);
  const auto& slots = rig.mapping.slots;
  if (const auto* taken = std::to_address(std::ranges::find(slots, node, &SlotMatch::node));
      taken != std::to_address(slots.end())) {
    fail(ErrorKind::Usage, "{}: '{}' is in slot {} too; a joint fills one slot at most", context,
         label, slot_name(slot_at(static_cast<int>(taken - slots.data()))));
  }
  return {node, 1.0F, "set in the rig file"};
}

}  // namespace

void map_face_joints(RigData& rig, const Asset& asset) {
  constexpr float kByName = 0.95F;
  auto& slots = rig.mapping.slots;
  for (const Slot slot : kFaceSlots) {
    if (const auto stated = rig.spec.slots.find(slot); stated != rig.spec.slots.end())
      slots[index_of(slot)] = stated_face_joint(rig, slot, stated->second);
  }
  const int head = rig.mapping.node(Slot::Head);
  if (head == kNoNode) return;
  const FaceJointFinder finder(rig, head);
  for (const Slot slot : kFaceSlots) {
    if (rig.spec.slots.contains(slot)) continue;
    const auto stated = asset.stated_slots.find(slot);
    // Unity's mapper often takes a lock of hair for the jaw, and VRM files keep that.
    const bool is_stated = stated != asset.stated_slots.end() && slot != Slot::Jaw;
    const int node = is_stated ? stated->second : finder.find(slot);
    if (node == kNoNode || std::ranges::count(slots, node, &SlotMatch::node) > 0) continue;
    slots[index_of(slot)] = {
        node, is_stated ? 1.0F : kByName,
        is_stated ? "in the file's own humanoid table" : "named so, in the head"};
  }
}

}  // namespace understudy
