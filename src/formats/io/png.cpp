#include "formats/io/png.h"

#include <libdeflate.h>

#include <cstdlib>
#include <memory>

namespace {

/// stb's own deflate is slow and loose. It frees what this returns.
unsigned char* deflate_for_png(const unsigned char* data, int size, int* packed_size, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) return nullptr;
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  auto* packed = static_cast<unsigned char*>(std::malloc(room));
  if (packed == nullptr) return nullptr;
  *packed_size =
      static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, packed, room));
  return packed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_for_png
#include <stb_image_write.h>

namespace understudy {

std::string encode_png(const std::uint8_t* pixels, int width, int height, int channels) {
  std::string png;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &png, width, height, channels, pixels, 0) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

}  // namespace understudy
