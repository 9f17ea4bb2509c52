#pragma once
#include "order.h"
#include "understudy/retargeter.h"

namespace understudy::studio {

/// Solves orders, and keeps the last few, so that measuring one does not solve it again. Threads
/// may share it, and all calls throw Error.
class Solver {
 public:
  /// The result's tracks and contacts, and the source's tracks as the settings have edited them.
  Json motion(const Order& order, Packet& packet);
  /// The quality figures and the most extreme poses.
  Json figures(const Order& order, bool with_skin);

 private:
  struct Solved {
    Body source;
    std::shared_ptr<const Clip> clip;  ///< Of that.
    std::vector<std::string> notes;
    Retargeted result;
    std::optional<Clip> beside;
    double milliseconds = 0.0;

    [[nodiscard]] const Clip& source_as_edited() const {
      return result.edited_source ? *result.edited_source : *clip;
    }
  };
  std::shared_ptr<const Solved> solve(const Order& order);
  std::shared_ptr<const Clip> clip_of(const Wanted& wanted);
  std::shared_ptr<const Clip> joined_clip(const Order& order);
  std::shared_ptr<const Clip> with_face_take(const Wanted& wanted, const Rig& rig,
                                             std::shared_ptr<const Clip> clip);
  std::shared_ptr<const Retargeter> retargeter(const Body& source, const Body& character,
                                               const Settings& settings);

  Recent<FaceTake> faces_{4};
  Recent<Clip> joins_{2};
  Recent<Retargeter> retargeters_{8};
  Recent<Solved> results_{6};
};

}  // namespace understudy::studio
