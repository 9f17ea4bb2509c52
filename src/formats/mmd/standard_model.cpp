// A figure of 20 units with the bones that MMD motions are made for.
#include "formats/mmd/model.h"

namespace understudy::mmd {
namespace {

/// Places are in MMD's units, with +Z forward, and are given for the left side.
class ModelBuilder {
 public:
  explicit ModelBuilder(BoneSet set) : set_(set) {}

  Model build() && {
    const int root = add("全ての親", kNoNode, {0.0F, 0.0F, 0.0F});
    const int centre = add("センター", root, {0.0F, 8.0F, 0.0F});
    const int groove = add_extra("グルーブ", centre, {0.0F, 8.2F, 0.0F});
    const int waist = add_extra("腰", groove, {0.0F, 12.0F, -0.2F});
    const int lower = add("下半身", waist, {0.0F, 12.9F, 0.2F});
    const int upper = add("上半身", waist, {0.0F, 12.9F, 0.2F});
    const int chest = add("上半身2", upper, {0.0F, 14.1F, 0.2F});
    const int neck = add("首", chest, {0.0F, 16.3F, -0.1F});
    const int head = add("頭", neck, {0.0F, 17.2F, -0.1F});
    add("頭先", head, {0.0F, 19.5F, -0.1F});
    const int both_eyes = add("両目", head, {0.0F, 20.0F, 0.6F});
    for (const bool left : {true, false}) {
      side_ = left ? "左" : "右";
      sign_ = left ? 1.0F : -1.0F;
      const int eye = add("目", head, {0.4F, 17.9F, 0.5F});
      bones_[eye].inherits = {.source = both_eyes, .share = 1.0F, .turns = true};
      add_arm(chest);
      add_leg(root, waist, lower);
    }
    Model model{.name = "Understudy"};
    set_bones(model, std::move(bones_));
    return model;
  }

 private:
  int add(const std::string& name, int parent, const glm::vec3& place) {
    bones_.push_back(
        {side_ + name, kMetresPerUnit * glm::vec3(sign_ * place.x, place.y, place.z), parent});
    return static_cast<int>(bones_.size()) - 1;
  }

  /// Returns the parent where the set lacks the bone.
  int add_extra(const std::string& name, int parent, const glm::vec3& place) {
    return set_ == BoneSet::Common ? parent : add(name, parent, place);
  }

  /// A bone that takes back the turn of `source`.
  int add_cancel(const std::string& name, int parent, const glm::vec3& place, int source) {
    const int bone = add_extra(name, parent, place);
    if (bone != parent) bones_[bone].inherits = {.source = source, .share = -1.0F, .turns = true};
    return bone;
  }

  void add_arm(int chest) {
    const glm::vec3 collar(0.25F, 15.9F, -0.1F);
    const glm::vec3 top(1.2F, 15.7F, -0.2F);
    const glm::vec3 along(0.8F, -0.6F, 0.0F);  // 37 degrees below level.
    const int shrug = add_extra("肩P", chest, collar);
    int bone = add_cancel("肩C", add("肩", shrug, collar), top, shrug);
    bone = add_extra("腕捩", add("腕", bone, top), top + (1.5F * along));
    bone = add_extra("手捩", add("ひじ", bone, top + (2.7F * along)), top + (4.1F * along));
    const glm::vec3 place = top + (5.1F * along);
    const int wrist = add("手首", bone, place);

    const glm::vec3 thumb_step = (0.25F * along) + glm::vec3(-0.05F, -0.07F, 0.17F);
    const glm::vec3 thumb = place + (0.25F * along) + (0.15F * kForward);
    bone = add_extra("親指０", wrist, thumb);
    bone = add("親指２", add("親指１", bone, thumb + thumb_step), thumb + (2.0F * thumb_step));
    add("親指先", bone, thumb + (3.0F * thumb_step));
    float forward = 0.3F;
    for (const std::string finger : {"人指", "中指", "薬指", "小指"}) {
      glm::vec3 joint = place + along + (forward * kForward);
      bone = wrist;
      for (const char* part : {"１", "２", "３", "先"}) {
        bone = add(finger + part, bone, joint);
        joint += 0.3F * along;
      }
      forward -= 0.2F;
    }
  }

  void add_leg(int root, int waist, int lower) {
    const glm::vec3 hip_place(0.9F, 10.8F, 0.15F);
    const glm::vec3 ankle_place(0.9F, 1.3F, -0.2F);
    const glm::vec3 tip_place(0.9F, 0.0F, 1.9F);
    const int cancel = add_cancel("腰キャンセル", lower, hip_place, waist);
    if (cancel != lower) bones_[cancel].name = "腰キャンセル" + side_;
    const int hip = add("足", cancel, hip_place);
    const int knee = add("ひざ", hip, {0.9F, 6.2F, 0.2F});
    const int ankle = add("足首", knee, ankle_place);
    const int tip = add("つま先", ankle, tip_place);
    add_extra("足先EX", ankle, {0.9F, 0.35F, 1.15F});

    const int goal = add("足ＩＫ", add_extra("足IK親", root, horizontal(ankle_place)), ankle_place);
    const IkLink hinge{knee, true, {0.5F * kDegree, 0.0F, 0.0F}, {kPi, 0.0F, 0.0F}};
    bones_[goal].ik = IkChain{ankle, 40, 2.0F, {hinge, {hip}}};
    const int tip_goal = add("つま先ＩＫ", goal, tip_place);
    bones_[tip_goal].ik = IkChain{tip, 3, 4.0F, {{ankle}}};
  }

  BoneSet set_;
  std::string side_;
  float sign_ = 1.0F;
  std::vector<Bone> bones_;
};

}  // namespace

Model standard_model(BoneSet set) { return ModelBuilder(set).build(); }

}  // namespace understudy::mmd
