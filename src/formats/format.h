// What the readers and writers of all formats have in common.
#pragma once
#include <filesystem>
#include <span>

#include "understudy/asset.h"

namespace understudy {

/// Each format derives its own, and its writer casts back to it.
class Document {
 public:
  Document() = default;
  Document(const Document&) = delete;
  Document(Document&&) = delete;
  Document& operator=(const Document&) = delete;
  Document& operator=(Document&&) = delete;
  virtual ~Document() = default;
};

/// A writer turns this into bytes. The clips are known to fit the skeleton and to be finite.
struct WriteRequest {
  const Asset& character;
  std::span<const Clip> clips;
  WriteOptions options;
  std::filesystem::path path;  ///< Where the bytes will go, for paths relative to it.
};

}  // namespace understudy
