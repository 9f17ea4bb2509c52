#include "formats/gltf/accessors.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace understudy::gltf {
namespace {

/// Calls `work` with a zero of the C++ type that `format` stores.
template <typename Work>
void with_component(const Value& format, const Work& work) {
  const Value type = format["componentType"];
  const auto is = [code = type.whole()](Component component) {
    return code == static_cast<std::size_t>(component);
  };
  if (is(Component::Float)) return work(float{});
  if (is(Component::Int8)) return work(std::int8_t{});
  if (is(Component::Uint8)) return work(std::uint8_t{});
  if (is(Component::Int16)) return work(std::int16_t{});
  if (is(Component::Uint16)) return work(std::uint16_t{});
  if (is(Component::Uint32)) return work(std::uint32_t{});
  type.refuse("is not a component type");
}

template <typename Number, typename Stored>
Number convert(Stored stored, bool normalised) {
  if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
    constexpr auto kMost = static_cast<Number>(std::numeric_limits<Stored>::max());
    if (normalised) return std::max(static_cast<Number>(stored) / kMost, Number{-1});
  } else if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Stored>) {
    // Some exporters store joint indices as floats. What is no index fails the range check later.
    if (!std::isfinite(stored) || stored < 0.0F || stored > 1e9F) {
      return std::numeric_limits<Number>::max();
    }
  }
  return static_cast<Number>(stored);
}

/// The library asserts on strides that the specification forbids, so they are checked first.
void undo_filter(const Value& filter, std::string& bytes, std::size_t count, std::size_t stride) {
  const std::string_view name = filter.text("NONE");
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (name == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (name != "NONE") {
    filter.refuse("is not a filter for this data");
  }
}

}  // namespace

std::size_t width_of(std::string_view type) {
  if (type == "SCALAR") return 1;
  if (type == "VEC2") return 2;
  if (type == "VEC3") return 3;
  if (type == "VEC4") return 4;
  return type == "MAT4" ? 16 : 0;
}

void refuse_infinite(const Value& source, std::span<const float> values) {
  if (!std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e18F; })) {
    source.refuse("holds a value that is infinite or not a number");
  }
}

std::vector<float> Accessors::floats(const Value& reference, std::size_t width) {
  const Value accessor = reference.follow("accessors");
  std::vector<float> values = decode<float>(accessor, width);
  refuse_infinite(accessor, values);
  return values;
}

std::vector<std::uint32_t> Accessors::integers(const Value& reference, std::size_t width) {
  return decode<std::uint32_t>(reference.follow("accessors"), width);
}

void Accessors::refuse_required_extensions(const Value& object) const {
  if (!object["extensions"]) return;
  for (const Value& required : document_.root()["extensionsRequired"].items()) {
    const std::string_view name = required.text();
    if (!object["extensions"][name] || std::ranges::count(kMeshoptExtensions, name) > 0) continue;
    fail(ErrorKind::Unsupported, "it needs the extension {}, which is not read; export it without",
         printable(name));
  }
}

template <typename Number>
std::vector<Number> Accessors::decode(const Value& accessor, std::size_t width) {
  refuse_required_extensions(accessor);
  if (width_of(accessor["type"].text()) != width) {
    accessor.refuse(fmt::format("should have {} numbers in each element", width));
  }
  const std::size_t count = accessor["count"].whole();
  spend(static_cast<double>(count) * static_cast<double>(width * sizeof(Number)));
  const Value view = accessor["bufferView"];
  if (view && count * width > view_bytes(view).size()) accessor.refuse("runs past its buffer view");
  std::vector<Number> values(count * width);
  if (view) copy_elements<Number>(accessor, accessor, width, values);

  if (const Value sparse = accessor["sparse"]) {
    const std::size_t changed = sparse["count"].whole();
    if (changed > count) sparse.refuse("has more elements than its accessor");
    std::vector<std::uint32_t> indices(changed);
    std::vector<Number> replacements(changed * width);
    copy_elements<std::uint32_t>(sparse["indices"], sparse["indices"], 1, indices);
    copy_elements<Number>(sparse["values"], accessor, width, replacements);
    for (std::size_t i = 0; i < changed; ++i) {
      if (indices[i] >= count) sparse.refuse("has an index past the end of its accessor");
      std::copy_n(&replacements[i * width], width, &values[indices[i] * width]);
    }
  }
  return values;
}

template <typename Number>
void Accessors::copy_elements(const Value& source, const Value& format, std::size_t width,
                              std::span<Number> values) {
  if (values.empty()) return;
  const std::string_view bytes = view_bytes(source["bufferView"]);
  const std::size_t offset = source["byteOffset"].whole_or(0);
  const std::size_t stated = source["bufferView"].follow("bufferViews")["byteStride"].whole_or(0);
  const bool normalised = format["normalized"].flag();
  with_component(format, [&](auto stored) {
    const std::size_t count = values.size() / width;
    const std::size_t element_bytes = width * sizeof(stored);
    const std::size_t stride = stated > 0 ? stated : element_bytes;
    if (offset + ((count - 1) * stride) + element_bytes > bytes.size()) {
      source.refuse("runs past its buffer view");
    }
    for (std::size_t element = 0; element < count; ++element) {
      const char* const first = bytes.data() + offset + (element * stride);
      for (std::size_t part = 0; part < width; ++part) {
        std::memcpy(&stored, first + (part * sizeof(stored)), sizeof(stored));
        values[(element * width) + part] = convert<Number>(stored, normalised);
      }
    }
  });
}

std::string_view Accessors::view_bytes(const Value& reference) {
  return view_bytes(reference.index_in("bufferViews"));
}

std::string_view Accessors::view_bytes(std::size_t index) {
  const Value view = document_.root()["bufferViews"][index];
  refuse_required_extensions(view);
  const Value compression = meshopt_of(view);
  if (!compression) return buffer_range(view);
  if (!decompressed_.contains(index)) decompressed_.emplace(index, decompress(compression));
  return decompressed_[index];
}

std::string_view Accessors::buffer_range(const Value& range) const {
  const Value buffer = range["buffer"].follow("buffers");
  refuse_required_extensions(buffer);
  const std::optional<std::string>& bytes = document_.buffers[range["buffer"].whole()];
  if (!bytes && !buffer["uri"]) buffer.refuse("has no data");
  if (!bytes) {
    fail(ErrorKind::Io,
         "its buffer '{}' is missing, or lies elsewhere and does not look like its own; put it in "
         "the file's folder, or allow any file with `outside_files`",
         printable(buffer["uri"].text()));
  }
  const std::size_t offset = range["byteOffset"].whole_or(0);
  const std::size_t length = range["byteLength"].whole();
  if (offset + length > bytes->size()) range.refuse("runs past its buffer");
  return std::string_view(*bytes).substr(offset, length);
}

std::string Accessors::decompress(const Value& compression) {
  const std::string_view packed = buffer_range(compression);
  const std::size_t count = compression["count"].whole();
  const std::size_t stride = compression["byteStride"].whole();
  const std::string_view mode = compression["mode"].text();
  const bool index_stride = stride == 2 || stride == 4;

  decltype(&meshopt_decodeVertexBuffer) decoder = nullptr;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) {
    decoder = meshopt_decodeVertexBuffer;
  } else if (mode == "TRIANGLES" && index_stride && count % 3 == 0) {
    decoder = meshopt_decodeIndexBuffer;
  } else if (mode == "INDICES" && index_stride) {
    decoder = meshopt_decodeIndexSequence;
  } else {
    compression.refuse("has a mode, stride and count that do not go together");
  }
  spend(static_cast<double>(count) * static_cast<double>(stride));
  std::string bytes(count * stride, '\0');
  const auto* const source = reinterpret_cast<const unsigned char*>(packed.data());
  if (decoder(bytes.data(), count, stride, source, packed.size()) != 0) {
    if (packed.starts_with('\xA1')) {
      fail(ErrorKind::Unsupported,
           "it needs version 1 of the meshopt codec (KHR_meshopt_compression), which is not read; "
           "export it with EXT_meshopt_compression or none");
    }
    compression.refuse("cannot be decompressed");
  }
  undo_filter(compression["filter"], bytes, count, stride);
  return bytes;
}

void Accessors::spend(double bytes) { limits::kDecodedBytes.check(spent_ += bytes); }

}  // namespace understudy::gltf
