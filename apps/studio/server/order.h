#pragma once
#include <optional>

#include "catalogue.h"
#include "understudy/joining.h"

namespace understudy::studio {

/// One clip of a file: {"source": body, "clip": index, "settings": text of a settings file,
/// "contacts": null, or text of a contacts file with that one clip, "face": {"file", "offset"}}.
/// The face and its offset are optional. Without a source, it has only the rest.
struct Wanted {
  Wanted(Catalogue& catalogue, const Json& request);

  Body source;
  int clip = 0;
  std::string settings;
  std::optional<ClipContacts> contacts;
  std::filesystem::path face;
  std::optional<double> face_offset;
  Join join;        ///< Of a part, from its "how" and "blend".
  std::string key;  ///< Equal where all is equal.
};

/// A clip as the page wants it: as Wanted, with "parts" in place of a source for a joined one, and
/// with "beside": {"character": body, "order": one clip} for one that has a partner.
struct Order {
  Order(Catalogue& catalogue, const Json& request);

  Body character;
  Wanted own;
  std::vector<Wanted> parts;
  Body partner;
  std::optional<Wanted> beside;
  std::string key;
};

}  // namespace understudy::studio
