#pragma once
#include <span>
#include <string_view>

namespace understudy::studio {

struct PageFile {
  std::string_view name;
  std::string_view type;
  std::string_view bytes;
};

/// The bundled page. web/build.mjs writes the definition.
std::span<const PageFile> page_files();

}  // namespace understudy::studio
