// Textures as PNG or JPEG, which every reader of glTF and FBX takes.
#pragma once
#include <span>
#include <string_view>

#include "understudy/material.h"

namespace understudy {

/// Four bytes a pixel, from the top row down. None where decoding failed.
struct Pixels {
  int width = 0;
  int height = 0;
  std::unique_ptr<std::uint8_t, void (*)(void*)> data{nullptr, nullptr};

  [[nodiscard]] std::span<std::uint8_t, 4> at(std::size_t x, std::size_t y) const {
    return std::span<std::uint8_t, 4>(data.get() + (4 * ((y * width) + x)), 4);
  }
  [[nodiscard]] bool is_opaque() const {
    constexpr std::uint8_t kNearlyOpaque = 250;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (at(x, y)[3] < kNearlyOpaque) return false;
      }
    }
    return true;
  }
};

Pixels decode_pixels(std::string_view bytes);

/// The MIME type, by content, since extensions lie. Empty for what glTF does not take as an image.
std::string_view image_type(std::string_view bytes);

/// Whether a file that starts with `header` is a picture, in any format that textures come in.
bool is_image(std::string_view header);

/// PNG and JPEG stay as they are; WebP, TGA, BMP, GIF and PSD become PNG. Null for anything else.
/// `file_name` may have a folder and an extension.
std::shared_ptr<const Image> portable_image(std::string_view file_name, std::string bytes);

/// `colour` with the alpha of `opacity`, or with its brightness as alpha if it has none. Null if
/// that is opaque all over, or if either cannot be decoded.
std::shared_ptr<const Image> with_opacity(const std::shared_ptr<const Image>& colour,
                                          const Image& opacity);

}  // namespace understudy
