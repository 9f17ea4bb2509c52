// What the readers and writers of all formats have in common.
#pragma once
#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "formats/common/side_files.h"
#include "formats/io/file_draft.h"
#include "understudy/asset.h"

namespace understudy {

/// A joint to put between a node of the skeleton and its children, with no transform of its own.
struct NewRoot {
  std::string name;
  int parent = kNoNode;
  std::vector<int> children;
  glm::dmat4 bind{1.0};  ///< Its world matrix.
};

/// A format whose files are edited when clips are added derives its own, and its writer casts back
/// to it. One that is always written anew, such as BVH, needs none.
class Document {
 public:
  Document() = default;
  Document(const Document&) = delete;
  Document(Document&&) = delete;
  Document& operator=(const Document&) = delete;
  Document& operator=(Document&&) = delete;
  virtual ~Document() = default;

  /// The asset, without its `document`. The skeleton is the same for any options. Throws Error.
  [[nodiscard]] virtual Asset read(const ReadOptions& options) const = 0;
  /// A copy with `root` in the hierarchy and the skins; null if this version cannot be edited.
  [[nodiscard]] virtual std::shared_ptr<const Document> with_root(const NewRoot& root) const = 0;

  /// The textures and buffers that it names. A name may repeat.
  [[nodiscard]] virtual std::vector<SideFile> side_files() const { return {}; }

  /// The asset with its appearance and no clips. It is read once, however many files a batch
  /// writes.
  [[nodiscard]] const Asset& with_appearance() const {
    const std::scoped_lock lock(mutex_);
    if (!with_appearance_) with_appearance_ = read({.clips = false, .appearance = true});
    return *with_appearance_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Asset> with_appearance_;
};

/// A writer turns this into bytes. The clips are known to fit the skeleton and to be finite.
struct WriteRequest {
  const Asset& character;
  std::span<const Clip> clips;
  WriteOptions options;
  std::filesystem::path path;  ///< Where the bytes will go.
};

/// The functions of one family of formats. Its folder has a header that declares them.
struct Codec {
  /// Whether `bytes` begin as this family does. Text has lost its byte-order mark by now.
  bool (*recognises)(std::string_view bytes);
  /// `path` is empty for bytes from memory.
  Asset (*read)(std::string bytes, const std::filesystem::path& path, const ReadOptions& options);
  void (*write)(const WriteRequest& request, WriteReport& report, const Sink& sink) = nullptr;
};

// These look into the table in table.cpp, and give null for what is not in it.
const FileType* type_of_extension(std::string_view extension);
/// The first file type whose codec recognises `bytes`.
const FileType* type_of_content(std::string_view bytes);
const Codec& codec_of(const FileType& type);

Capacity capacity_of(std::string_view extension);

/// Throws Error (Unsupported) that says what the file is, if that is known, and what to do instead.
[[noreturn]] void refuse_unsupported(std::string_view bytes, const std::filesystem::path& path);

}  // namespace understudy
