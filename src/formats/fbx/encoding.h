// Between bytes and the tree of records.
#pragma once
#include <string>
#include <string_view>

#include "formats/fbx/record.h"
#include "formats/io/file_draft.h"

namespace understudy::fbx {

inline constexpr std::string_view kBinaryMagic = "Kaydara FBX Binary";

Tree parse_binary(std::string bytes);
/// Gives every value the type that it has in a binary file, so that the tree can be saved as one.
Tree parse_ascii(std::string text);

/// Gives `root` the FileId and CreationTime that go with the footer which `write_binary` writes.
/// The Autodesk SDK refuses a file in which the three do not match.
void set_file_identity(Record& root);
void write_binary(const Record& root, int version, const Sink& sink);

}  // namespace understudy::fbx
