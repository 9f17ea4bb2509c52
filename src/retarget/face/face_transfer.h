// One frame of a whole face: the expressions, and the gaze and jaw between shapes and joints.
#pragma once
#include "retarget/face/expression_transfer.h"
#include "retarget/face/hinges.h"
#include "understudy/settings.h"

namespace understudy {

/// Of the left eye, the right eye and the jaw.
using FaceTurns = std::array<glm::quat, 3>;
using FaceFlags = std::array<bool, 3>;

/// One side of a transfer.
struct FaceSide {
  const FaceData& face;
  FaceFlags joints{};  ///< Those that it has; of a source, those that move.
};

struct FacePose {
  FaceTurns turns;
  glm::quat head = kIdentity;  ///< On the chest, as the curves of a face take have it.
  Gaze look_at{0.0F};          ///< What a VRM player would have to look at for the same gaze.
};

/// It has working room, so each thread needs its own.
class FaceTransfer {
 public:
  FaceTransfer(const FaceSide& source, std::span<const std::string> curves, const FaceSide& target,
               const Settings& settings);

  /// `weights` gets one for each of `shapes`.
  FacePose step(std::span<const float> curves, const FaceTurns& turns, std::span<float> weights);

  [[nodiscard]] const ExpressionTransfer& expressions() const { return expressions_; }
  [[nodiscard]] const std::vector<std::string>& shapes() const { return expressions_.shapes(); }
  /// Which of the target's joints have something to go by.
  [[nodiscard]] const FaceFlags& drives() const { return drives_; }
  /// Whether the source's curves have a part in that.
  [[nodiscard]] bool follows_curves(int joint) const;
  [[nodiscard]] bool has_head() const;
  [[nodiscard]] bool places(int curve) const;

 private:
  /// Where the eyes, or the jaw, go on the target.
  struct Route {
    bool shapes_to_joint = false;
    bool joint_to_joint = false;
    bool joint_to_shapes = false;
    bool shapes_to_shapes = true;
  };

  static std::array<Route, 3> choose_routes(const FaceSide& source, const FaceSide& target);
  [[nodiscard]] ExpressionTransfer::Options options_for(const Settings& settings) const;
  glm::quat turn_eye(int eye, const glm::quat& turn, ExpressionTransfer::Reading& reading,
                     Gaze& look_at) const;
  glm::quat turn_jaw(const glm::quat& turn, ExpressionTransfer::Reading& reading) const;

  GazeRange source_range_;
  GazeRange range_;
  GazeRange sight_;
  GazeRange source_sight_;
  float strength_;
  std::array<Route, 3> routes_;
  ExpressionTransfer expressions_;
  FaceFlags drives_{};
};

}  // namespace understudy
