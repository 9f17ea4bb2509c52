// Textures as PNG or JPEG, which every reader of glTF and FBX takes.
#pragma once
#include <string_view>

#include "understudy/material.h"

namespace understudy {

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
