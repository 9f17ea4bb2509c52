#include <zip.h>

#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/io/byte_reader.h"
#include "formats/smpl/numpy.h"

namespace understudy::smpl {
namespace {

[[noreturn]] void fail_archive(std::string_view cause) {
  fail(ErrorKind::Malformed, "{}; the archive is truncated or damaged, so copy or save it again",
       cause);
}

}  // namespace

Archive::Archive(std::string_view bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!zip_) zip_source_free(source);
  const zip_int64_t count = zip_get_num_entries(zip_.get(), 0);
  if (count < 1) fail_archive("the list of its arrays is missing");
  limits::kNodes.check(count);
  for (zip_int64_t index = 0; index < count; ++index) {
    const char* stated = zip_get_name(zip_.get(), index, 0);
    std::string_view name = stated == nullptr ? "" : stated;
    if (name.ends_with(".npy")) name.remove_suffix(4);
    members_[std::string(name)] = index;
  }
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> all;
  all.reserve(members_.size());
  for (const auto& [name, member] : members_) all.push_back(name);
  return all;
}

Array Archive::array(const std::string& name) const {
  return naming_file(fmt::format("array '{}'", name), [&] {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(zip_.get(), members_.at(name), 0), zip_fclose);
    if (!file) fail_archive(zip_strerror(zip_.get()));
    zip_stat_t stated{};
    zip_stat_index(zip_.get(), members_.at(name), 0, &stated);
    constexpr std::uint64_t kBestRatio = 1032;  // Of the deflate format.
    limits::kDecodedBytes.check(stated.size);
    if (stated.size / kBestRatio > stated.comp_size)
      fail_archive("its stated size cannot be right");
    // The checksum is compared on reading past the end.
    std::string bytes(stated.size + 1, '\0');
    if (std::cmp_not_equal(zip_fread(file.get(), bytes.data(), bytes.size()), stated.size) ||
        zip_fread(file.get(), &bytes.back(), 1) != 0) {
      fail_archive("its size or checksum is wrong");
    }
    bytes.pop_back();
    return Array(std::move(bytes));
  });
}

std::string_view first_zip_member(std::string_view bytes) {
  constexpr std::size_t kNameLengthAt = 26;
  constexpr std::size_t kNameAt = 30;
  if (!bytes.starts_with("PK\3\4") || bytes.size() < kNameAt) return {};
  return bytes.substr(kNameAt, ByteReader(bytes.substr(kNameLengthAt)).read<std::uint16_t>());
}

}  // namespace understudy::smpl
