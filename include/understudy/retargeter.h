// The main job, and the header to start from:
//
//   const Asset source = read_asset("walk.fbx");
//   const Asset hero = read_asset("hero.glb");
//   const Retargeter retargeter{Rig(source), Rig(hero)};
//   const Clip clip = retargeter.retarget(source.clips.at(0)).clip;
//   write_asset("hero-walk.glb", hero, {&clip, 1});
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "understudy/clip.h"
#include "understudy/contacts.h"
#include "understudy/error.h"
#include "understudy/rig.h"
#include "understudy/settings.h"

namespace understudy {

/// A clip on its new character, and what was found on the way.
struct Retargeted {
  Clip clip;            ///< On the target's skeleton, by default with the source's name and rate.
  float scale = 1.0F;   ///< The target's legs over the source's, in true size.
  int first_frame = 0;  ///< The source frame that the clip starts on; 1 after a calibration pose.
  std::vector<Contact> contacts;   ///< Those that were held, whether detected or given.
  std::vector<Touch> touches;      ///< Likewise.
  Floor floor;                     ///< Likewise.
  std::vector<int> unused_joints;  ///< Source joints that move but drive nothing.
  std::vector<std::string> notes;  ///< For the user to read.
  bool loops = false;              ///< The last frame repeats the first, apart from the travel.
  /// Its travel and its steps go by the scenery or by other characters, and not by its own size.
  bool in_fixed_scene = false;
  float speed = 0.0F;  ///< Over the ground, in true metres a second, even if it stays in place.
  /// The source as it was cut, timed, mirrored or brought to its rig's size, if it was: what `clip`
  /// should match.
  std::optional<Clip> edited_source;
  /// The same before its ends were bent into a loop, if they were: what shows when feet are down.
  std::optional<Clip> unclosed_source;
  /// Per frame, the move of the whole character that RootMotion::InPlace took out; else empty.
  std::vector<Transform> removed_travel;
  std::vector<std::string> unplaced_curves;  ///< Those of the source that move nothing.
  bool is_face_alone = false;  ///< The source has no body motion, so the body got no keys.
};

/// Calls `task(0)` to `task(count - 1)`, on any threads, and returns when all are done. A game can
/// pass its own job system.
using Scheduler = std::function<void(int count, const std::function<void(int)>& task)>;

// Private to the library.
struct RetargetPlan;

/// Puts clips of one rig onto another. Immutable, so threads may share one. It keeps what it needs
/// of the rigs and settings, which need not outlive it.
class Retargeter {
 public:
  /// Throws Error if `settings` are out of range or name something that the rigs lack.
  Retargeter(const Rig& source, const Rig& target, const Settings& settings = {});

  /// Throws Error unless `clip` is on the source's skeleton, and has the frames or the cycle that
  /// the settings ask for. A long clip is shared out by `scheduler`, which does not change the
  /// result.
  [[nodiscard]] Retargeted retarget(const Clip& clip, const Scheduler& scheduler = {}) const;
  /// With these contacts in place of the detected ones.
  [[nodiscard]] Retargeted retarget(const Clip& clip, const ClipContacts& contacts,
                                    const Scheduler& scheduler = {}) const;
  /// The same on threads of the library's own. These two are in tools.
  [[nodiscard]] Retargeted retarget(const Clip& clip, int threads) const;
  [[nodiscard]] Retargeted retarget(const Clip& clip, const ClipContacts& contacts,
                                    int threads) const;

  /// What of the one rig has no counterpart in the other, for the user to read.
  [[nodiscard]] const std::vector<std::string>& notes() const;

 private:
  friend struct RetargetPlan;
  std::shared_ptr<const RetargetPlan> plan_;
};

/// A performance of the face, to go with one of the body.
struct FaceTake {
  std::vector<Curve> curves;
  FrameRate rate;
  double timecode = 0.0;  ///< As in Clip.
};

/// The curves of `clip`, with its eyes, jaw and head as curves too.
[[nodiscard]] FaceTake face_take_of(const Rig& rig, const Clip& clip);

/// `body` with the face of the take in place of its own. The take starts `offset` seconds after the
/// body, or else where its timecode says. `note` gets what was done. Throws Error if the two do not
/// overlap.
[[nodiscard]] Clip with_face(const Rig& rig, Clip body, const FaceTake& take,
                             std::optional<double> offset = {}, std::string* note = nullptr);

/// One actor of a scene with several, and the character that takes the part.
struct Role {
  Retargeter retargeter;
  const Clip* clip = nullptr;
  const ClipContacts* contacts = nullptr;  ///< Null has them detected.
};

/// Retargets clips that were performed side by side. The characters keep their spacing, scaled by
/// their mean size unless `world` is set, and their hands' touches on each other. Throws Error
/// unless the results come out equally long.
[[nodiscard]] std::vector<Retargeted> retarget_together(std::span<const Role> roles,
                                                        const Scheduler& scheduler = {});

}  // namespace understudy
