// What is kept of a PMX file, and the asset that it makes.
#pragma once
#include <string_view>

#include "formats/format.h"
#include "formats/mmd/model.h"

namespace understudy::mmd {

inline constexpr std::string_view kPmxMark = "PMX ";

struct Pmx {
  std::string version;
  Model model;
  Mesh mesh;                          ///< With all its appearance but the textures.
  std::vector<std::string> textures;  ///< The colour map of each surface, as a path, or empty.
  std::vector<std::string> warnings;
  std::vector<std::string> losses;  ///< Warnings that matter only to a conversion.
};

/// Throws Error.
Pmx parse_pmx(std::string_view bytes);

class MmdDocument final : public Document {
 public:
  /// `file` is the PMX file, or empty for a built-in model.
  MmdDocument(Pmx parsed, std::filesystem::path file, bool outside = false)
      : pmx(std::move(parsed)), path(std::move(file)), outside_files(outside) {}

  [[nodiscard]] Asset read(const ReadOptions& options) const override;
  [[nodiscard]] std::shared_ptr<const Document> with_root(const NewRoot& /*root*/) const override {
    return nullptr;
  }
  [[nodiscard]] std::vector<SideFile> side_files() const override;

  Pmx pmx;
  std::filesystem::path path;
  bool outside_files;  ///< As ReadOptions::outside_files.
};

Asset make_character(Pmx pmx, const std::filesystem::path& path, const ReadOptions& options);

/// The model of an asset for which `is_model` holds.
const Model& model_of(const Asset& character);

}  // namespace understudy::mmd
