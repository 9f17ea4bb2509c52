#include "formats/fbx/record.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace understudy::fbx {
namespace {

/// A cast that is defined for every input: what does not fit an integer becomes 0.
template <typename To, typename From>
To convert(From number) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    constexpr auto kBound = -static_cast<From>(std::numeric_limits<To>::min());
    return number > -kBound && number < kBound ? static_cast<To>(number) : 0;
  } else {
    return static_cast<To>(number);
  }
}

[[noreturn]] void fail_damaged(const Record& record) {
  fail(ErrorKind::Malformed, "a '{}' array does not hold the {} numbers it claims; export it again",
       shown(record.name), record.length());
}

}  // namespace

Value int_value(std::int64_t number, char type) {
  return {.type = type, .integer = number, .real = static_cast<double>(number)};
}

Value real_value(double number, char type) {
  return {.type = type, .integer = convert<std::int64_t>(number), .real = number};
}

Value text_value(std::string_view text) { return {.type = 'S', .bytes = text}; }

std::size_t element_size(char type) {
  if (type == 'b' || type == 'c') return 1;
  if (type == 'i' || type == 'f') return 4;
  return type == 'l' || type == 'd' ? 8 : 0;
}

const Record* Record::find(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Record::name);
  return found == children.end() ? nullptr : &*found;
}

Record* Record::find(std::string_view child_name) {
  return const_cast<Record*>(std::as_const(*this).find(child_name));
}

const Record& Record::child(std::string_view child_name) const {
  static const Record kEmpty;
  const Record* found = find(child_name);
  return found != nullptr ? *found : kEmpty;
}

Record& Record::ensure(std::string_view child_name) {
  Record* found = find(child_name);
  return found != nullptr ? *found : add(child_name);
}

Record& Record::add(std::string_view child_name, std::vector<Value> child_values) {
  const bool needs_block = child_values.empty();
  children.push_back(
      {.name = child_name, .values = std::move(child_values), .has_block = needs_block});
  return children.back();
}

std::string_view Record::text(std::size_t index) const {
  return index < values.size() && values[index].is_text() ? values[index].bytes : "";
}

std::int64_t Record::integer(std::size_t index, std::int64_t fallback) const {
  return index < values.size() ? values[index].integer : fallback;
}

double Record::real(std::size_t index, double fallback) const {
  return index < values.size() ? values[index].real : fallback;
}

std::size_t Record::length() const {
  return !values.empty() && values[0].is_array() ? values[0].count : values.size();
}

Value Arena::object_name(std::string_view name, std::string_view class_name) {
  return text(std::string(name).append("\0\1", 2).append(class_name));
}

Value Arena::deflate(const Value& plain) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), plain.bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), plain.bytes.data(), plain.bytes.size(),
                                         packed.data(), packed.size()));
  if (packed.size() >= plain.bytes.size()) return plain;
  return {
      .type = plain.type, .deflated = true, .count = plain.count, .bytes = keep(std::move(packed))};
}

ArrayDecoder::ArrayDecoder()
    : inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {
  if (!inflater_) throw std::bad_alloc();
}

template <typename Stored, typename Number>
std::vector<Number> ArrayDecoder::decode(const Record& record) {
  constexpr std::size_t kBestDeflateRatio = 1032;
  const Value& array = record.values[0];
  const std::size_t size = std::size_t{array.count} * sizeof(Stored);
  if (size > array.bytes.size() * (array.deflated ? kBestDeflateRatio : 1)) fail_damaged(record);

  std::vector<Stored> stored(array.count);
  if (!array.deflated) {
    std::memcpy(stored.data(), array.bytes.data(), size);
  } else if (libdeflate_zlib_decompress(inflater_.get(), array.bytes.data(), array.bytes.size(),
                                        stored.data(), size, nullptr) != LIBDEFLATE_SUCCESS) {
    fail_damaged(record);
  }
  if constexpr (std::is_same_v<Stored, Number>) {
    return stored;
  } else {
    std::vector<Number> converted(stored.size());
    std::ranges::transform(stored, converted.begin(), convert<Number, Stored>);
    return converted;
  }
}

template <typename Number>
std::vector<Number> ArrayDecoder::numbers(const Record& record) {
  if (record.length() == 0) return {};
  const char type = record.values[0].type;
  decoded_bytes_ += std::uint64_t{record.length()} * std::max(sizeof(Number), element_size(type));
  limits::kDecodedBytes.check(decoded_bytes_);
  if (type == 'd') return decode<double, Number>(record);
  if (type == 'f') return decode<float, Number>(record);
  if (type == 'l') return decode<std::int64_t, Number>(record);
  if (type == 'i') return decode<std::int32_t, Number>(record);
  if (record.values[0].is_array()) return decode<std::uint8_t, Number>(record);

  std::vector<Number> row(record.values.size());
  std::ranges::transform(record.values, row.begin(), [](const Value& value) {
    return value.is_real() ? convert<Number>(value.real) : convert<Number>(value.integer);
  });
  return row;
}

template std::vector<float> ArrayDecoder::numbers(const Record&);
template std::vector<double> ArrayDecoder::numbers(const Record&);
template std::vector<std::int32_t> ArrayDecoder::numbers(const Record&);
template std::vector<std::int64_t> ArrayDecoder::numbers(const Record&);

std::string shown(std::string_view name) { return printable(to_utf8(name.substr(0, 100))); }

}  // namespace understudy::fbx
