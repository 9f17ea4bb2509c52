// A parsed file with its settings and its hierarchy of models.
#pragma once
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/fbx/chain.h"
#include "formats/fbx/objects.h"
#include "understudy/clip.h"

namespace understudy::fbx {

struct Model {
  const Object* object = nullptr;
  int parent = kNoNode;
  Chain chain;
  Channels rest;
  Placement placement;  ///< In the node pose.
};

/// A blend-shape channel. In FBX 6 it is a part of a mesh's model, which `object` then is.
struct Shape {
  const Object* object = nullptr;
  std::string_view full_name;
  std::string name;  ///< UTF-8, without the deformer's prefix.
};

class Scene {
 public:
  /// Parses either encoding. Throws Error.
  explicit Scene(std::string bytes);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  /// The index in `models`, or kNoNode.
  [[nodiscard]] int model_of(const Object* object) const;
  [[nodiscard]] NodeConverter converter(int model) const;
  /// The Lcl Scaling of a model's parent in the node pose.
  [[nodiscard]] glm::dvec3 parent_scaling(int model) const;

  Tree tree;
  ObjectGraph objects;
  Space space;
  std::string up_axis = "+Y";
  FrameRate rate;
  std::int64_t ticks_per_second = 46'186'158'000;
  std::vector<Model> models;  ///< Parents come before their children.
  std::vector<Shape> shapes;
  /// The animated numbers that a user has added to models. Unreal and MotionBuilder keep a face's
  /// curves so.
  std::vector<Shape> attributes;
  std::vector<std::string> warnings;

 private:
  void read_space(const Properties& settings);
  void read_time(const Properties& settings);
  void read_models();
  void read_shapes();
  void read_attributes();

  std::unordered_map<const Object*, int> model_index_;
};

/// The TimeMode that stands for `rate`; for an unusual rate, the one that means CustomFrameRate.
int time_mode_of(const FrameRate& rate);

}  // namespace understudy::fbx
