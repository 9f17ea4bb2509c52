#pragma once
#include <cstdint>
#include <string>

namespace understudy {

/// `pixels` has `channels` bytes each (3 for RGB, 4 for RGBA), from the top row down.
std::string encode_png(const std::uint8_t* pixels, int width, int height, int channels);

}  // namespace understudy
