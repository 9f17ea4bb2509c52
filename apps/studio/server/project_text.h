// The page's project is the project file, but with a number for each file. These throw Error.
#pragma once
#include <functional>

#include "catalogue.h"

namespace understudy::studio {

/// Says where a file is to be named, and may put it there.
using Placing = std::function<std::filesystem::path(const std::filesystem::path&)>;

/// The text of the project file at `path`. Pose files are copied into `poses`.
std::string project_text(Catalogue& catalogue, Json project, const std::filesystem::path& path,
                         const std::filesystem::path& poses, const Placing& place);

/// {"project", "notes"} for the page. A file that is not found keeps its place, with a "fault".
/// Nothing outside `within` is read, if that is given.
Json project_view(Catalogue& catalogue, const std::string& text, const std::filesystem::path& path,
                  const std::filesystem::path& within = {});

/// The character, the partner, the sources and the references.
std::vector<Json*> files_in(Json& project);

/// Throws Error unless it is a project of a version that this program knows.
Json parse_stored(const std::string& text, const std::filesystem::path& path);

[[nodiscard]] bool lies_in(const std::filesystem::path& folder, const std::filesystem::path& path);

}  // namespace understudy::studio
