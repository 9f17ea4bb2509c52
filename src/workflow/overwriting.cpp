#include "workflow/overwriting.h"

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/common/images.h"
#include "formats/common/side_files.h"
#include "formats/format.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "workflow/digest.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kTellingBytes = 4096;

std::string start_of(const fs::path& file) {
  return without_byte_order_mark(read_part(file, 0, kTellingBytes));
}

constexpr std::string_view kOtherJson = "a JSON file";
constexpr std::string_view kPicture = "a PNG picture";

std::string kind_of(const FileType& type) {
  const bool starts_with_vowel =
      std::string_view("AEFHILORS").find(type.name[0]) != std::string_view::npos;
  return fmt::format("{} {} file", starts_with_vowel ? "an" : "a", type.name);
}

/// Empty for what is of no kind that we know.
std::string kind_of_content(std::string_view start) {
  if (const FileType* type = type_of_content(start)) {
    // All of glTF's top-level keys come with one of these soon.
    const auto has = [&](const char* key) { return start.find(key) != std::string_view::npos; };
    const bool is_gltf = start.starts_with("glTF") || has("\"asset\"") || has("\"accessors\"") ||
                         has("\"nodes\"") || has("\"extensionsUsed\"");
    return type->format == Format::Gltf && !is_gltf ? std::string(kOtherJson) : kind_of(*type);
  }
  if (is_image(start))
    return std::string(image_type(start) == "image/png" ? kPicture : "a picture of another format");
  return start.find('\0') == std::string_view::npos ? "" : "a file of another kind";
}

/// As kind_of_content would call what is written under that name.
std::string kind_of_name(const fs::path& file) {
  const FileType* type = type_of_extension(extension_of(file));
  if (type == nullptr) return std::string(kPicture);
  return kind_of(*std::ranges::find(file_types(), &codec_of(*type),
                                    [](const FileType& first) { return &codec_of(first); }));
}

std::string checksum_of(const Json& json) { return Digest().add(to_text(json)).text(); }

}  // namespace

InputGuard::InputGuard(std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) add(input);
}

void InputGuard::add(const fs::path& input) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(input, error);
  if (!error) by_size_.emplace(size, input.native());
}

void InputGuard::refuse(const fs::path& output) const {
  std::error_code error;
  // A way through a folder that is yet to be made may still lead to an input.
  const fs::path resolved = fs::weakly_canonical(output, error);
  const std::uintmax_t size = fs::file_size(resolved, error);
  if (error) return;
  for (auto [input, end] = by_size_.equal_range(size); input != end; ++input) {
    if (!fs::equivalent(resolved, input->second, error)) continue;
    fail(ErrorKind::Usage, "{}: is an input, and inputs are never overwritten; choose another name",
         path_to_utf8(output));
  }
}

void InputGuard::add(const Asset& asset) {
  add(asset.file.path);
  for (const SideFile& side : side_files(asset)) add(side.found);
}

void refuse_replacing(const fs::path& file, std::string_view what_it_is) {
  fail(ErrorKind::Usage,
       "{}: {}, so it was left as it is; write elsewhere, or replace it with `force`",
       path_to_utf8(file), what_it_is);
}

void check_replaceable(const fs::path& output) {
  const std::string kind = kind_of_content(start_of(output));
  if (!kind.empty() && kind != kind_of_name(output))
    refuse_replacing(output, fmt::format("is {}", kind));
}

void check_replaceable(const fs::path& output, std::string_view mark) {
  const std::string start = start_of(output);
  if (start.empty() || start.find(mark) != std::string::npos) return;
  const std::string kind = kind_of_content(start);
  const bool is_telling = !kind.empty() && kind != kOtherJson;
  refuse_replacing(output, is_telling ? fmt::format("is {}", kind)
                                      : "holds something else, or was written by hand");
}

std::string with_checksum(const std::string& text) {
  Json json = Json::parse(text);
  json["checksum"] = checksum_of(json);
  return to_text(json);
}

void check_unedited(const fs::path& output, std::string_view format, const std::string& text) {
  check_replaceable(output, fmt::format("\"{}\"", format));
  const std::string bytes = read_part(output, 0, limits::kFileBytes.most);
  if (bytes.empty()) return;
  // A comment is an edit too, and fails here.
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*value*/) {
    return std::cmp_less(depth, limits::kNesting.most);
  };
  if (Json old = Json::parse(bytes, is_shallow, false); old.is_object()) {
    const Json stated = old["checksum"];
    old.erase("checksum");
    if (stated == checksum_of(old) || to_text(old) == text) return;
  }
  refuse_replacing(output, "may hold your edits");
}

}  // namespace understudy
