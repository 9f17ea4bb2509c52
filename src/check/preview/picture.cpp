#include "check/preview/picture.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "formats/io/png.h"

namespace understudy::preview {
namespace {

constexpr int kChannels = 3;

struct FontCorner {
  float x, y, z;
  std::uint32_t colour;
};

}  // namespace

Picture::Picture(int width, int height, const glm::vec3& colour)
    : width_(width), height_(height), bytes_(static_cast<std::size_t>(kChannels) * width * height) {
  set(0, 0, colour);
  for (std::size_t i = kChannels; i < bytes_.size(); ++i) bytes_[i] = bytes_[i - kChannels];
}

void Picture::set(int x, int y, const glm::vec3& colour) {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
  for (int channel = 0; channel < kChannels; ++channel) {
    const float light = colour[channel] > 0.0F ? std::min(colour[channel], 1.0F) : 0.0F;
    bytes_[(kChannels * ((y * width_) + x)) + channel] =
        static_cast<std::uint8_t>(255.99F * std::sqrt(light));
  }
}

void Picture::paste(int left, int top, const Picture& other) {
  const int columns = std::min(other.width_, width_ - left);
  for (int y = 0; y < std::min(other.height_, height_ - top); ++y) {
    std::copy_n(other.bytes_.begin() + (kChannels * y * other.width_), kChannels * columns,
                bytes_.begin() + (kChannels * (((top + y) * width_) + left)));
  }
}

void Picture::write(int left, int top, std::string_view text, const glm::vec3& colour) {
  std::string ascii;
  for (const char byte : text.substr(0, width_)) {
    const bool continues_character = (byte & 0xC0) == 0x80;
    if (!continues_character) ascii += byte >= ' ' && byte <= '~' ? byte : '?';
  }
  constexpr int kZoom = 2;
  constexpr int kMostCornersPerLetter = 64;
  std::vector<FontCorner> corners(kMostCornersPerLetter * ascii.size());
  const int quads = stb_easy_font_print(0, 0, ascii.data(), nullptr, corners.data(),
                                        static_cast<int>(corners.size() * sizeof(FontCorner)));
  for (int quad = 0; quad < quads; ++quad) {
    const FontCorner& low = corners[4 * quad];
    const FontCorner& high = corners[(4 * quad) + 2];
    for (int y = kZoom * static_cast<int>(low.y); y < kZoom * static_cast<int>(high.y); ++y) {
      for (int x = kZoom * static_cast<int>(low.x); x < kZoom * static_cast<int>(high.x); ++x) {
        set(left + x, top + y, colour);
      }
    }
  }
}

std::string Picture::to_png() const {
  return encode_png(bytes_.data(), width_, height_, kChannels);
}

}  // namespace understudy::preview
