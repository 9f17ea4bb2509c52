// Makes one clip of several, on the character. docs/joining.md describes it.
#pragma once
#include "understudy/retargeter.h"

namespace understudy {

/// How a part joins all those before it.
enum class JoinMode : std::uint8_t {
  After,
  UpperBody,  ///< Its spine, arms and head go on their legs.
};
template <>
inline constexpr std::array kWords<JoinMode>{"after", "upper-body"};

struct Join {
  JoinMode mode = JoinMode::After;
  float blend_seconds = 0.3F;
};

struct JoinPart {
  Rig source;
  const Clip* clip = nullptr;
  Settings settings;  ///< Its own. Those of the root, the rate and the keys are left to the whole.
  const ClipContacts* contacts = nullptr;  ///< Null has them detected.
  Join join;
};

/// The result is on `character`, with its feet planted, at the rate of the first part. It always
/// travels. Throws Error.
[[nodiscard]] Clip join_clips(const Rig& character, std::span<const JoinPart> parts);

/// What a joined clip takes from settings that its parts have had too: no trim, speed, mirror, loop
/// or fixes, which would act twice. Its own are laid over this.
[[nodiscard]] Settings inherited_by_joined(Settings shared);

/// For retargeting that result from the character to itself: the clip edits and the fixes of
/// `settings`, without what has shaped the parts already.
[[nodiscard]] Settings settings_for_joined(const Settings& settings);

}  // namespace understudy
