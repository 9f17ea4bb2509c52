// From the curves of one face to the blend shapes of another, a frame at a time.
//
// A curve goes to its namesake, or to the same expression, if the target has one. The rest are
// taken apart into actions. The target shows those that it has, and its vowels and moods are
// fitted to the others.
#pragma once
#include <span>

#include "rig/face/expressions.h"
#include "rig/face/face_data.h"

namespace understudy {

class ExpressionTransfer {
 public:
  /// `withheld` marks the channels that no shape may show, and `supplied` those that the caller may
  /// add to.
  struct Options {
    bool same_names = true;
    std::array<bool, kFaceChannelCount> withheld{};
    std::array<bool, kFaceChannelCount> supplied{};
  };

  struct Reading {
    FaceChannels all{};    ///< What the curves say.
    FaceChannels loose{};  ///< The part of that which has no shape of its own to go to.
  };

  ExpressionTransfer(const FaceData& source, std::span<const std::string> curves,
                     const FaceData& target, const Options& options);

  /// The two halves of a frame. Neither allocates. `weights` has one for each of `shapes`.
  [[nodiscard]] Reading read(std::span<const float> curves);
  void write(FaceChannels loose, std::span<float> weights);

  /// Those of the target that may move.
  [[nodiscard]] const std::vector<std::string>& shapes() const { return shapes_; }
  [[nodiscard]] bool is_namesake(std::size_t shape) const;
  /// Whether some curve has a part in the channel.
  [[nodiscard]] bool reads(int channel) const { return read_[channel]; }
  /// Whether the curve reaches a shape, or one of the channels that go `elsewhere`.
  [[nodiscard]] bool places(int curve, const std::array<bool, kFaceChannelCount>& elsewhere) const;

 private:
  struct Part {
    int index = 0;  ///< Of a curve or a shape.
    float weight = 1.0F;
  };

  /// One expression of the source.
  struct Input {
    std::string key;
    std::span<const Ingredient> recipe;
    std::vector<Part> curves;
    bool is_stated = false;    ///< It is as strong as the weakest of its curves, not the strongest.
    std::vector<Part> shapes;  ///< Where it goes directly.
    bool is_copy = false;
    float value = 0.0F;
  };

  /// One expression of the target, which stands for actions.
  struct Control {
    ExpressionKind kind;
    std::span<const Ingredient> recipe;
    std::vector<Part> shapes;
    float value = 0.0F;
  };

  std::vector<bool> add_namesakes(const FaceData& source, std::span<const std::string> curves,
                                  const FaceData& target, const Options& options);
  void add_inputs(const FaceData& source, std::span<const std::string> curves,
                  const std::vector<bool>& copied);
  void route_inputs(const FaceData& target, const Options& options);
  void add_controls(const FaceData& target, const Options& options);
  std::vector<Part> parts_of(const FaceData& target, const std::string& key);
  int shape_index(const std::string& shape);
  void fit(const FaceChannels& wanted);
  void share_out_vowels();

  std::vector<Input> inputs_;
  std::vector<Control> pairs_;  ///< Sums that take what their actions have in common.
  std::vector<Control> fitted_;
  std::vector<Control> actions_;
  std::vector<std::string> shapes_;
  std::array<bool, kFaceChannelCount> read_{};
  std::array<bool, kFaceChannelCount> own_{};    ///< The target has the action itself.
  std::array<bool, kFaceChannelCount> shown_{};  ///< It has that, or something fitted to it.
  bool is_detailed_ = false;
  std::vector<float> left_;  ///< Of each curve, in the frame at hand.
};

}  // namespace understudy
