// The text of Clip::provenance: which clip a result came from, and how that was cut, timed and
// moved. It names no file and no joint.
#pragma once
#include <optional>
#include <string>

#include "understudy/clip.h"
#include "understudy/settings.h"

namespace understudy {

/// Every Clip::provenance starts with this, and no format escapes any of its letters.
inline constexpr std::string_view kProvenanceMark = "understudy-result/";

inline constexpr std::string_view kProvenanceVersion = "1 ";
inline constexpr std::size_t kFingerprintDigits = 8;

struct Provenance {
  std::string source;  ///< The source clip's fingerprint.
  Settings edits;      ///< The settings that shape the source and the travel; the rest is default.
};

/// Knows a clip again under any name. It looks at a few frames only, so it costs next to nothing.
std::string fingerprint_of(const Clip& clip);

/// Whether any of the settings that a provenance holds is not the default.
bool has_edits(const Settings& settings);

std::string provenance_text(const Clip& source, const Settings& settings);
/// None if `text` is empty, damaged or of a later version. In formats.
std::optional<Provenance> parse_provenance(const std::string& text);

}  // namespace understudy
