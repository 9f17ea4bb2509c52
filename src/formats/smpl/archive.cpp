// As much of zip as NumPy writes: stored and deflated members, with or without zip64.
#include <libdeflate.h>

#include <array>
#include <memory>

#include "base/limits.h"
#include "base/text.h"
#include "formats/io/byte_reader.h"
#include "formats/smpl/numpy.h"

namespace understudy::smpl {
namespace {

constexpr std::string_view kMemberMark = "PK\3\4";
constexpr std::string_view kEntryMark = "PK\1\2";
constexpr std::string_view kEndMark = "PK\5\6";
constexpr std::string_view kLocatorMark = "PK\6\7";
constexpr std::size_t kNameLengthAt = 26;  ///< In a member's own header.

[[noreturn]] void fail_archive(std::string_view cause) {
  fail(ErrorKind::Malformed, "{}; the archive is truncated or damaged, so copy or save it again",
       cause);
}

std::uint64_t find_directory(std::string_view bytes) {
  constexpr std::size_t kLocatorBytes = 20;
  const std::size_t end = bytes.rfind(kEndMark);
  if (end == std::string_view::npos) fail_archive("the list of its arrays is missing");
  ByteReader in(bytes);
  if (end < kLocatorBytes || !bytes.substr(end - kLocatorBytes).starts_with(kLocatorMark)) {
    in.seek(end + 16);
    return in.read<std::uint32_t>();
  }
  in.seek(end - kLocatorBytes + 8);
  in.seek(in.read<std::uint64_t>());
  in.take(48);
  return in.read<std::uint64_t>();
}

/// A field whose bits are all set has its true value in the zip64 record among the extras.
void widen(std::string_view extras, std::initializer_list<std::uint64_t*> fields) {
  for (ByteReader in(extras, "a zip record"); in.remaining() >= 4;) {
    const bool is_zip64 = in.read<std::uint16_t>() == 1;
    ByteReader record(in.take(in.read<std::uint16_t>()), "a zip record");
    for (std::uint64_t* field : fields) {
      if (is_zip64 && *field == UINT32_MAX) *field = record.read<std::uint64_t>();
    }
  }
}

std::string inflated(std::string_view stored, std::uint64_t size) {
  constexpr std::uint64_t kBestRatio = 1032;  // Of the deflate format.
  limits::kDecodedBytes.check(size);
  if (size > kBestRatio * stored.size()) fail_archive("its stated size cannot be right");
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::string bytes(size, '\0');
  if (libdeflate_deflate_decompress(inflater.get(), stored.data(), stored.size(), bytes.data(),
                                    bytes.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    fail_archive("it cannot be inflated");
  }
  return bytes;
}

}  // namespace

Archive::Archive(std::string_view bytes) : bytes_(bytes) {
  ByteReader in(bytes);
  in.seek(find_directory(bytes));
  while (in.take(4) == kEntryMark) {
    Member member;
    in.take(6);
    member.method = in.read<std::uint16_t>();
    in.take(4);
    member.checksum = in.read<std::uint32_t>();
    member.stored_size = in.read<std::uint32_t>();
    member.size = in.read<std::uint32_t>();
    const auto [name_bytes, extra_bytes, comment_bytes] = in.read<std::array<std::uint16_t, 3>>();
    in.take(8);
    member.start = in.read<std::uint32_t>();
    std::string_view name = in.take(name_bytes);
    widen(in.take(extra_bytes), {&member.size, &member.stored_size, &member.start});
    in.take(comment_bytes);
    if (name.ends_with(".npy")) name.remove_suffix(4);
    members_[to_utf8(name)] = member;
    limits::kNodes.check(members_.size());
  }
  if (members_.empty()) fail_archive("the list of its arrays is empty");
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> all;
  all.reserve(members_.size());
  for (const auto& [name, member] : members_) all.push_back(name);
  return all;
}

Array Archive::array(const std::string& name) const {
  return naming_file(fmt::format("array '{}'", name),
                     [&] { return Array(contents(members_.at(name))); });
}

std::string Archive::contents(const Member& member) const {
  constexpr std::uint16_t kStored = 0;
  constexpr std::uint16_t kDeflated = 8;
  if (member.method != kStored && member.method != kDeflated) {
    fail(ErrorKind::Unsupported, "it is not compressed as NumPy does; save it with np.savez");
  }
  ByteReader in(bytes_);
  in.seek(member.start);
  in.take(kNameLengthAt);
  const auto [name_bytes, extra_bytes] = in.read<std::array<std::uint16_t, 2>>();
  in.take(std::size_t{name_bytes} + extra_bytes);
  const std::string_view stored = in.take(member.stored_size);
  std::string bytes =
      member.method == kStored ? std::string(stored) : inflated(stored, member.size);
  if (libdeflate_crc32(0, bytes.data(), bytes.size()) != member.checksum) {
    fail_archive("its checksum is wrong");
  }
  return bytes;
}

std::string_view first_zip_member(std::string_view bytes) {
  constexpr std::size_t kNameAt = kNameLengthAt + 4;
  if (!bytes.starts_with(kMemberMark) || bytes.size() < kNameAt) return {};
  return bytes.substr(kNameAt, ByteReader(bytes.substr(kNameLengthAt)).read<std::uint16_t>());
}

}  // namespace understudy::smpl
