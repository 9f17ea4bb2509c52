#include "formats/gltf/document.h"

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/side_files.h"
#include "formats/gltf/nodes.h"
#include "formats/io/byte_reader.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"

namespace understudy::gltf {
namespace {

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

[[noreturn]] void refuse_version(std::string_view version) {
  fail(ErrorKind::Unsupported, "this is glTF {}, and only 2.0 is read; export it as glTF 2.0",
       printable(version));
}

Chunks split_glb(std::string_view bytes) {
  ByteReader header(bytes);
  header.take(kGlbMagic.size());
  const auto version = header.read<std::uint32_t>();
  if (version != 2) refuse_version(std::to_string(version));
  ByteReader reader(ByteReader(bytes).take(header.read<std::uint32_t>()));
  reader.seek(header.position());

  Chunks chunks;
  constexpr std::size_t kChunkHeaderBytes = 8;
  while (reader.remaining() >= kChunkHeaderBytes && !chunks.binary) {
    const auto length = reader.read<std::uint32_t>();
    const std::string_view kind = reader.take(kJsonChunk.size());
    const std::string_view data = reader.take(length);
    if (kind == kJsonChunk && chunks.json.empty()) chunks.json = data;
    if (kind == kBinaryChunk) chunks.binary = data;
  }
  return chunks;
}

std::string decode_percents(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* const digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

std::string decode_data_uri(const Value& uri) {
  const std::string_view text = uri.text();
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.refuse("is a data URI with no data");
  std::string payload = decode_percents(text.substr(comma + 1));
  if (!lower_case(text.substr(0, comma)).ends_with(";base64")) return payload;

  // Some exporters use the alphabet for URLs.
  std::ranges::replace(payload, '-', '+');
  std::ranges::replace(payload, '_', '/');
  const auto is_base64 = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+/= \r\n").find(letter) != std::string_view::npos;
  };
  if (!std::ranges::all_of(payload, is_base64)) uri.refuse("is not valid base64");
  return from_base64(payload);
}

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

/// `item` is a buffer or an image.
SideFile find_file(const Value& item, const GltfDocument& owner) {
  const auto find = [&](std::string_view name) {
    const Value length = item["byteLength"];
    return length ? find_buffer(owner.path, name, length.whole(), owner.outside_files)
                  : find_texture(owner.path, name, owner.outside_files);
  };
  SideFile decoded = find(decode_percents(item["uri"].text()));
  if (!decoded.found.empty()) return decoded;
  // Some exporters do not encode, so "100%25.bin" may be the file's very name.
  const SideFile literal = find(item["uri"].text());
  return literal.found.empty() ? decoded : literal;
}

void load_buffers(GltfDocument& document, std::optional<std::string_view> binary_chunk) {
  double total = 0.0;
  for (const Value& buffer : document.root()["buffers"].items()) {
    std::optional<std::string> bytes;
    if (buffer["uri"]) {
      bytes = load_uri(buffer, document);
    } else if (document.buffers.empty()) {
      bytes = binary_chunk;
    }
    if (bytes) {
      limits::kFileBytes.check(total += static_cast<double>(bytes->size()));
      const std::size_t length = buffer["byteLength"].whole();
      if (bytes->size() < length) {
        buffer.refuse(fmt::format("is truncated: it has {} of {} bytes", bytes->size(), length));
      }
      bytes->resize(length);
    }
    document.buffers.push_back(std::move(bytes));
  }
}

}  // namespace

std::shared_ptr<GltfDocument> open_document(std::string bytes, const std::filesystem::path& path,
                                            bool outside_files) {
  const std::string file = std::move(bytes);
  const Chunks chunks = file.starts_with(kGlbMagic) ? split_glb(file) : Chunks{.json = file};
  auto document = std::make_shared<GltfDocument>();
  document->binary = file.starts_with(kGlbMagic);
  document->path = whole_path(path);
  document->outside_files = outside_files;
  document->json = parse_json(chunks.json);

  const Value asset = document->root()["asset"];
  if (!asset) {
    fail(ErrorKind::Unsupported,
         "this is JSON but not glTF, as it has no \"asset\"; export it as glTF 2.0");
  }
  const Value version = asset["version"];
  const std::string stated = !version            ? "2.0"
                             : version.is_text() ? std::string(version.text())
                                                 : fmt::format("{}", version.number());
  if (!stated.starts_with('2')) refuse_version(stated);
  load_buffers(*document, chunks.binary);

  Asset bare;
  const NodeTree tree = read_nodes(document->root(), bare);
  for (const std::size_t index : tree.order) {
    if (tree.nodes[index].in_skeleton != kNoNode) document->file_nodes.push_back(index);
  }
  return document;
}

std::optional<std::string> load_uri(const Value& item, const GltfDocument& owner) {
  if (is_data_uri(item["uri"].text())) return decode_data_uri(item["uri"]);
  const std::filesystem::path found = find_file(item, owner).found;
  return found.empty() ? std::nullopt : std::optional(read_file(found));
}

std::vector<SideFile> GltfDocument::side_files() const {
  std::vector<SideFile> files;
  for (const std::string_view list : {"buffers", "images"}) {
    for (const Value& item : root()[list].items()) {
      const std::string_view uri = item["uri"].text();
      if (!uri.empty() && !is_data_uri(uri)) files.push_back(find_file(item, *this));
    }
  }
  return files;
}

Value meshopt_of(const Value& view) {
  const Value first = view["extensions"][kMeshoptExtensions[0]];
  return first ? first : view["extensions"][kMeshoptExtensions[1]];
}

}  // namespace understudy::gltf
