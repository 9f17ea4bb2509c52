// Whole bodies in the formats that the library only reads.
#include <fmt/format.h>

#include "formats/mmd/model.h"
#include "samples/files.h"

namespace understudy::samples {

PmxSpec whole_body() {
  PmxSpec spec{.index_bytes = 2};
  const mmd::Model model = mmd::standard_model(mmd::BoneSet::SemiStandard);
  for (const mmd::Bone& bone : model.bones) {
    const glm::vec3 place = 11.0F * bone.position;
    auto& made = spec.bones.emplace_back(PmxBone{bone.name,
                                                 {place.x, place.y, -place.z},
                                                 bone.parent,
                                                 0,
                                                 bone.inherits.source,
                                                 bone.inherits.share});
    made.has_skin = bone.name == "頭" || bone.name == "下半身" || bone.name.ends_with("足先EX") ||
                    bone.name.starts_with("上半身") || bone.name.ends_with("手首") ||
                    bone.name.ends_with("腕") || bone.name.ends_with("ひじ");
    if (!bone.ik) continue;
    made.effector = bone.ik->effector;
    for (const mmd::IkLink& link : bone.ik->links) made.links.push_back(link.bone);
  }
  const Skeleton skeleton = model.skeleton();
  for (const std::string side : {"左", "右"}) {
    int parent = skeleton.find("腰キャンセル" + side);
    for (const char* part : {"足", "ひざ", "足首"}) {
      const int twin = skeleton.find(side + part);
      spec.bones.push_back(
          {side + part + "D", spec.bones[twin].position, parent, 1, twin, 1.0F, -1, {}, true});
      parent = static_cast<int>(spec.bones.size()) - 1;
    }
    spec.bones[skeleton.find(side + "足先EX")].parent = parent;
  }
  return spec;
}

std::string asf_body_file() {
  std::string bones;
  std::string hierarchy;
  const auto add = [&](const std::string& name, const std::string& parent, int x, int y,
                       int inches) {
    bones +=
        fmt::format("begin\nname {}\ndirection {} {} 0\nlength {}\naxis 0 0 0 XYZ\ndof rx\nend\n",
                    name, x, y, inches);
    hierarchy += fmt::format("{} {}\n", parent, name);
    return name;
  };
  add("head", add("upperneck", add("thorax", add("lowerback", "root", 0, 1, 9), 0, 1, 10), 0, 1, 4),
      0, 1, 6);
  for (const int x : {1, -1}) {
    const std::string side = x > 0 ? "l" : "r";
    const std::string thigh =
        add(side + "femur", add(side + "hipjoint", "root", x, 0, 4), 0, -1, 17);
    add(side + "foot", add(side + "tibia", thigh, 0, -1, 17), 0, -1, 3);
    const std::string arm =
        add(side + "humerus", add(side + "clavicle", "thorax", x, 0, 7), x, 0, 12);
    add(side + "hand", add(side + "radius", arm, x, 0, 10), x, 0, 4);
  }
  return ":version 1.10\n:units\nlength 1\nangle deg\n:root\norder TX TY TZ RX RY RZ\naxis "
         "XYZ\n:bonedata\n" +
         bones + ":hierarchy\nbegin\n" + hierarchy + "end\n";
}

std::string amc_body_file() {
  std::string text = ":FULLY-SPECIFIED\n:DEGREES\n";
  for (int frame = 1; frame <= 30; ++frame)
    text += fmt::format("{0}\nroot 0 37 0 0 0 0\nlowerback {0}\n", frame);
  return text;
}

}  // namespace understudy::samples
