#include "workflow/overwriting.h"

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/acclaim/acclaim.h"
#include "formats/bvh/bvh.h"
#include "formats/common/images.h"
#include "formats/common/side_files.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/io/files.h"
#include "formats/mmd/mmd.h"
#include "formats/smpl/smpl.h"
#include "workflow/digest.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kTellingBytes = 4096;
constexpr std::string_view kChecksumKey = "  \"checksum\": \"";

std::string start_of(const fs::path& file) {
  return without_byte_order_mark(read_part(file, 0, kTellingBytes));
}

/// Empty for what is of no kind that we know.
std::string_view kind_of_content(std::string_view start) {
  if (fbx::recognises(start)) return "an FBX file";
  if (gltf::recognises(start)) {
    // All of glTF's top-level keys come with one of these soon.
    const auto has = [&](const char* key) { return start.find(key) != std::string_view::npos; };
    const bool is_gltf = start.starts_with("glTF") || has("\"asset\"") || has("\"accessors\"") ||
                         has("\"nodes\"") || has("\"extensionsUsed\"");
    return is_gltf ? "a glTF file" : "a JSON file";
  }
  if (bvh::recognises(start)) return "a BVH file";
  if (mmd::recognises(start)) return start.starts_with("PMX") ? "a PMX model" : "a VMD file";
  if (smpl::recognises(start)) return "a NumPy file";
  if (acclaim::recognises(start)) return "an ASF or AMC file";
  if (image_type(start) == "image/png") return "a PNG picture";
  if (is_image(start)) return "a picture of another format";
  const bool is_binary = start.find('\0') != std::string_view::npos;
  return is_binary ? "a file of another kind" : "";
}

std::string_view kind_of_name(const fs::path& file) {
  if (has_extension(file, ".fbx")) return "an FBX file";
  if (has_extension(file, ".bvh")) return "a BVH file";
  if (has_extension(file, ".vmd")) return "a VMD file";
  return has_extension(file, ".png") ? "a PNG picture" : "a glTF file";
}

std::string without_checksum(std::string text) {
  const std::size_t start = text.find(kChecksumKey);
  return start == std::string::npos ? text : text.erase(start, text.find('\n', start) + 1 - start);
}

std::string checksum_line(const std::string& text) {
  return fmt::format("{}{}\",\n", kChecksumKey, Digest().add(text).text());
}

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
       "{}: {}, so it was left as it is; write elsewhere, or replace it with --force",
       path_to_utf8(file), what_it_is);
}

void check_replaceable(const fs::path& output) {
  const std::string_view kind = kind_of_content(start_of(output));
  if (!kind.empty() && kind != kind_of_name(output))
    refuse_replacing(output, fmt::format("is {}", kind));
}

void check_replaceable(const fs::path& output, std::string_view mark) {
  const std::string start = start_of(output);
  if (start.empty() || start.find(mark) != std::string::npos) return;
  const std::string_view kind = kind_of_content(start);
  const bool is_telling = !kind.empty() && kind != "a JSON file";
  refuse_replacing(output, is_telling ? fmt::format("is {}", kind)
                                      : "holds something else, or was written by hand");
}

std::string with_checksum(const std::string& text) {
  // After the brace, the format and the version.
  const std::size_t place = text.find('\n', text.find("\"version\"")) + 1;
  return std::string(text).insert(place, checksum_line(text));
}

void check_unedited(const fs::path& output, std::string_view format, const std::string& text) {
  check_replaceable(output, fmt::format("\"{}\"", format));
  std::string old = read_part(output, 0, limits::kFileBytes.most);
  std::erase(old, '\r');  // Version control may have changed the line ends.
  const std::string content = without_checksum(old);
  if (content == text || old.empty() || old.find(checksum_line(content)) != std::string::npos)
    return;
  refuse_replacing(output, "may hold your edits");
}

}  // namespace understudy
