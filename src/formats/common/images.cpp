#include "formats/common/images.h"

#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <climits>
#include <span>

#include "formats/io/png.h"

namespace understudy {

Pixels decode_pixels(std::string_view bytes) {
  constexpr double kMostPixels = 8192.0 * 8192.0;
  Pixels pixels{.data = {nullptr, stbi_image_free}};
  if (bytes.size() > INT_MAX) return pixels;
  const auto* const source = reinterpret_cast<const std::uint8_t*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int channels = 0;
  const bool webp = WebPGetInfo(source, bytes.size(), &pixels.width, &pixels.height) != 0;
  if (!webp && stbi_info_from_memory(source, size, &pixels.width, &pixels.height, &channels) == 0) {
    return pixels;
  }
  if (std::abs(static_cast<double>(pixels.width) * pixels.height) > kMostPixels) return pixels;
  if (webp) {
    pixels.data = {WebPDecodeRGBA(source, bytes.size(), &pixels.width, &pixels.height), WebPFree};
  } else {
    pixels.data.reset(
        stbi_load_from_memory(source, size, &pixels.width, &pixels.height, &channels, 4));
  }
  return pixels;
}

namespace {

std::shared_ptr<const Image> as_png(std::string name, const Pixels& pixels) {
  if (!pixels.data) return nullptr;
  return std::make_shared<const Image>(
      Image{std::move(name), encode_png(pixels.data.get(), pixels.width, pixels.height, 4)});
}

}  // namespace

std::string_view image_type(std::string_view bytes) {
  const auto has_at = [&](std::size_t at, std::string_view mark) {
    return bytes.substr(std::min(at, bytes.size())).starts_with(mark);
  };
  if (has_at(0, "\x89PNG")) return "image/png";
  if (has_at(0, "\xFF\xD8\xFF")) return "image/jpeg";
  if (has_at(8, "WEBP")) return "image/webp";
  if (has_at(1, "KTX 20")) return "image/ktx2";
  if (has_at(4, "ftypavif")) return "image/avif";
  return has_at(0, "DDS ") ? "image/vnd-ms.dds" : "";
}

bool is_image(std::string_view header) {
  using namespace std::string_view_literals;
  constexpr std::array kTiffAndExr{"II*\0"sv, "MM\0*"sv, "v/1\1"sv};
  const auto has_mark = [&](std::string_view mark) { return header.starts_with(mark); };
  return !image_type(header).empty() || std::ranges::any_of(kTiffAndExr, has_mark) ||
         stbi_info_from_memory(reinterpret_cast<const std::uint8_t*>(header.data()),
                               static_cast<int>(header.size()), nullptr, nullptr, nullptr) != 0;
}

std::shared_ptr<const Image> portable_image(std::string_view file_name, std::string bytes) {
  file_name.remove_prefix(file_name.find_last_of("/\\") + 1);
  std::string name(file_name.substr(0, file_name.rfind('.')));
  const std::string_view type = image_type(bytes);
  if (type != "image/png" && type != "image/jpeg") {
    return as_png(std::move(name), decode_pixels(bytes));
  }
  return std::make_shared<const Image>(Image{std::move(name), std::move(bytes)});
}

std::shared_ptr<const Image> with_opacity(const std::shared_ptr<const Image>& colour,
                                          const Image& opacity) {
  const Pixels mask = decode_pixels(opacity.bytes);
  if (!mask.data) return nullptr;
  const bool has_alpha = !mask.is_opaque();
  if (colour->bytes == opacity.bytes) return has_alpha ? colour : nullptr;

  const Pixels merged = decode_pixels(colour->bytes);
  if (!merged.data) return nullptr;
  for (int y = 0; y < merged.height; ++y) {
    for (int x = 0; x < merged.width; ++x) {
      const auto source = mask.at(std::int64_t{x} * mask.width / merged.width,
                                  std::int64_t{y} * mask.height / merged.height);
      merged.at(x, y)[3] = source[has_alpha ? 3 : 1];
    }
  }
  return merged.is_opaque() ? nullptr : as_png(colour->name, merged);
}

}  // namespace understudy
