// The binary encoding, in and out.
#include <algorithm>
#include <cstring>
#include <utility>

#include "formats/fbx/encoding.h"
#include "formats/io/byte_reader.h"

namespace understudy::fbx {
namespace {

using namespace std::string_view_literals;

constexpr auto kHeader = "Kaydara FBX Binary  \0\x1a\0"sv;
constexpr auto kCreationTime = "1970-01-01 10:00:00:000"sv;
constexpr auto kFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr auto kFooterCode = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;
constexpr auto kFooterMagic = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;

/// Bytes in each of the three sizes that open a record.
std::size_t size_width(int version) { return version >= 7500 ? 8 : 4; }

class BinaryParser {
 public:
  BinaryParser(ByteReader reader, int version) : reader_(reader), width_(size_width(version)) {}

  /// Reads records up to a null record or the byte `end`.
  void read_children(Record& parent, std::size_t end, int depth) {
    limits::kNesting.check(depth);
    while (reader_.position() < end) {
      const std::size_t start = reader_.position();
      const std::uint64_t record_end = read_size();
      const std::uint64_t value_count = read_size();
      const std::uint64_t value_bytes = read_size();
      const std::string_view name = reader_.take(reader_.read<std::uint8_t>());
      if (record_end == 0) return;
      const std::size_t values_start = reader_.position();
      if (record_end > end || record_end < values_start ||
          value_bytes > record_end - values_start || value_count > value_bytes) {
        fail_record(name, start);
      }
      items_ += value_count + 1;
      kTreeItems.check(items_);

      Record& record = parent.children.emplace_back();
      record.name = name;
      record.values.reserve(value_count);
      for (std::uint64_t i = 0; i < value_count; ++i) record.values.push_back(read_value());
      if (reader_.position() > values_start + value_bytes) fail_record(name, start);
      reader_.seek(values_start + value_bytes);
      record.has_block = reader_.position() < record_end;
      read_children(record, record_end, depth + 1);
      reader_.seek(record_end);
    }
    // Without its null record, the file may have lost whole sections.
    if (depth == 0) fail_record("", end);
  }

 private:
  [[noreturn]] static void fail_record(std::string_view name, std::size_t start) {
    fail(ErrorKind::Malformed,
         "the record '{}' at byte {} does not fit; the file is truncated or damaged, so copy or "
         "export it again",
         shown(name), start);
  }

  std::uint64_t read_size() {
    return width_ == 8 ? reader_.read<std::uint64_t>() : reader_.read<std::uint32_t>();
  }

  Value read_value() {
    const char type = reader_.read<char>();
    switch (type) {
      case 'B':
      case 'C':
      case 'Z':
        return int_value(reader_.read<std::uint8_t>(), type);
      case 'Y':
        return int_value(reader_.read<std::int16_t>(), type);
      case 'I':
        return int_value(reader_.read<std::int32_t>(), type);
      case 'L':
        return int_value(reader_.read<std::int64_t>(), type);
      case 'F':
        return real_value(reader_.read<float>(), type);
      case 'D':
        return real_value(reader_.read<double>(), type);
      case 'S':
      case 'R':
        return {.type = type, .bytes = reader_.take(reader_.read<std::uint32_t>())};
      default:
        return read_array(type);
    }
  }

  Value read_array(char type) {
    const std::size_t start = reader_.position() - 1;
    const auto count = reader_.read<std::uint32_t>();
    const auto encoding = reader_.read<std::uint32_t>();
    if (element_size(type) == 0 || encoding > 1) {
      fail(ErrorKind::Malformed,
           "the value at byte {} is of no known type; the file is damaged, so export it again",
           start);
    }
    return {.type = type,
            .deflated = encoding == 1,
            .count = count,
            .bytes = reader_.take(reader_.read<std::uint32_t>())};
  }

  ByteReader reader_;
  std::size_t width_;
  std::uint64_t items_ = 0;
};

std::size_t stored_size(const Value& value) {
  switch (value.type) {
    case 'B':
    case 'C':
    case 'Z':
      return 2;
    case 'Y':
      return 3;
    case 'I':
    case 'F':
      return 5;
    case 'L':
    case 'D':
      return 9;
    default:
      return (value.is_array() ? 13 : 5) + value.bytes.size();
  }
}

std::size_t stored_size(std::span<const Value> values) {
  std::size_t size = 0;
  for (const Value& value : values) size += stored_size(value);
  return size;
}

bool has_list(const Record& record) { return record.has_block || !record.children.empty(); }

/// A record opens with the place of its end, so all are measured before any is written.
class Serialiser {
 public:
  Serialiser(int version, const Sink& sink)
      : version_(version), width_(size_width(version)), sink_(sink) {}

  void write_file(const Record& root) && {
    constexpr std::size_t kMostFooterBytes = 256;
    const std::size_t end = find_ends(root, kHeader.size() + sizeof(std::uint32_t));
    limits::kFileBytes.check(end + kMostFooterBytes);
    put_bytes(kHeader);
    put<std::uint32_t>(version_);
    write_children(root);
    put_bytes(kFooterCode);
    put_bytes(std::string(16 - (end % 16) + 4, '\0'));
    put<std::uint32_t>(version_);
    put_bytes(std::string(120, '\0'));
    put_bytes(kFooterMagic);
    flush();
  }

 private:
  [[nodiscard]] std::size_t head_size() const { return (3 * width_) + 1; }

  /// Notes where each record below `parent` ends if they begin at `place`, and returns the end.
  std::size_t find_ends(const Record& parent, std::size_t place) {
    for (const Record& record : parent.children) {
      const std::size_t index = ends_.size();
      ends_.emplace_back();
      place += head_size() + record.name.size() + stored_size(record.values);
      if (has_list(record)) place = find_ends(record, place);
      ends_[index] = place;
    }
    return place + head_size();
  }

  void flush() { sink_({buffer_.data(), std::exchange(buffered_, 0)}); }

  void put_bytes(std::string_view bytes) {
    if (bytes.size() > buffer_.size() - buffered_) flush();
    if (bytes.size() > buffer_.size()) return sink_(bytes);
    std::ranges::copy(bytes, buffer_.data() + buffered_);
    buffered_ += bytes.size();
  }

  template <typename Stored, typename Number>
  void put(Number number) {
    const auto stored = static_cast<Stored>(number);
    if (sizeof stored > buffer_.size() - buffered_) flush();
    std::memcpy(&buffer_[buffered_], &stored, sizeof stored);
    buffered_ += sizeof stored;
  }

  void put_head(std::size_t end, std::span<const Value> values, std::string_view name) {
    for (const std::size_t size : {end, values.size(), stored_size(values)}) {
      width_ == 8 ? put<std::uint64_t>(size) : put<std::uint32_t>(size);
    }
    put<std::uint8_t>(name.size());
    put_bytes(name);
  }

  void write_children(const Record& parent) {
    for (const Record& record : parent.children) {
      put_head(ends_[written_++], record.values, record.name);
      for (const Value& value : record.values) write_value(value);
      if (has_list(record)) write_children(record);
    }
    put_head(0, {}, {});
  }

  void write_value(const Value& value) {
    put<char>(value.type);
    switch (value.type) {
      case 'B':
      case 'C':
      case 'Z':
        return put<std::uint8_t>(value.integer);
      case 'Y':
        return put<std::int16_t>(value.integer);
      case 'I':
        return put<std::int32_t>(value.integer);
      case 'L':
        return put<std::int64_t>(value.integer);
      case 'F':
        return put<float>(value.real);
      case 'D':
        return put<double>(value.real);
      default:
        if (value.is_array()) {
          put<std::uint32_t>(value.count);
          put<std::uint32_t>(value.deflated);
        }
        put<std::uint32_t>(value.bytes.size());
        put_bytes(value.bytes);
    }
  }

  int version_;
  std::size_t width_;
  const Sink& sink_;
  std::vector<std::size_t> ends_;  ///< In the order of writing.
  std::size_t written_ = 0;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::size_t buffered_ = 0;
};

}  // namespace

Tree parse_binary(std::string bytes) {
  Tree tree{.binary = true};
  const std::string_view file = tree.storage.keep(std::move(bytes));
  ByteReader reader(file);
  if (reader.take(kHeader.size()).back() != '\0') {
    fail(ErrorKind::Unsupported, "this FBX file is big-endian; export it again on a PC or Mac");
  }
  tree.version = reader.read<std::int32_t>();
  BinaryParser(reader, tree.version).read_children(tree.root, file.size(), 0);
  return tree;
}

void set_file_identity(Record& root) {
  std::erase_if(root.children, [](const Record& record) {
    return record.name == "FileId" || record.name == "CreationTime";
  });
  auto place = std::ranges::find(root.children, "FBXHeaderExtension", &Record::name);
  place = place == root.children.end() ? root.children.begin() : place + 1;
  root.children.insert(place, {{.name = "FileId", .values = {{.type = 'R', .bytes = kFileId}}},
                               {.name = "CreationTime", .values = {text_value(kCreationTime)}}});
}

void write_binary(const Record& root, int version, const Sink& sink) {
  Serialiser(version, sink).write_file(root);
}

}  // namespace understudy::fbx
