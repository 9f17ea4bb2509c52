#pragma once
#include "catalogue.h"
#include "understudy/retargeter.h"

namespace understudy::studio {

/// One clip as the page wants it: {"source": body, "clip": index, "settings": text of a settings
/// file, "contacts": null, or text of a contacts file with that one clip}.
struct Order {
  Order(Catalogue& catalogue, const Json& request);

  Body source;
  int clip;
  std::string settings;
  std::string contacts;  ///< Empty to detect them.

  [[nodiscard]] ClipContacts given_contacts() const;
};

/// Solves orders, and keeps the last few, so that measuring one does not solve it again. Threads
/// may share it, and all calls throw Error.
class Solver {
 public:
  /// The result's tracks and contacts, and the source's tracks as the settings have edited them.
  Json motion(const Body& character, const Order& order, Packet& packet);
  /// The quality figures and the most extreme poses.
  Json figures(const Body& character, const Order& order, bool with_skin);

 private:
  struct Solved {
    std::shared_ptr<const Retargeter> retargeter;
    Retargeted result;
    double milliseconds = 0.0;
  };
  std::shared_ptr<const Solved> solve(const Body& character, const Order& order);

  Recent<Retargeter> retargeters_{8};
  Recent<Solved> results_{4};
};

}  // namespace understudy::studio
