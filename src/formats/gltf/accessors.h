#pragma once
#include <map>

#include "formats/gltf/document.h"

namespace understudy::gltf {

/// Decodes accessors: strided, sparse, quantised and meshopt-compressed. All that one of these
/// decodes counts towards one size limit, since a small file can use an accessor many times.
class Accessors {
 public:
  explicit Accessors(const GltfDocument& document) : document_(document) {}

  /// The finite values of the accessor that `reference` names, `width` for each element.
  std::vector<float> floats(const Value& reference, std::size_t width);
  std::vector<std::uint32_t> integers(const Value& reference, std::size_t width);

  /// Throws Error (Unsupported) if `object` has an extension that the file says a reader needs,
  /// other than meshopt's.
  void refuse_required_extensions(const Value& object) const;
  /// Counts memory that is about to be taken towards the limit.
  void spend(double bytes);
  /// The bytes of the buffer view that `reference` names, decompressed.
  std::string_view view_bytes(const Value& reference);
  std::string_view view_bytes(std::size_t index);
  [[nodiscard]] const GltfDocument& document() const { return document_; }

 private:
  template <typename Number>
  std::vector<Number> decode(const Value& accessor, std::size_t width);
  template <typename Number>
  void copy_elements(const Value& source, const Value& format, std::size_t width,
                     std::span<Number> values);
  [[nodiscard]] std::string_view buffer_range(const Value& range) const;
  std::string decompress(const Value& compression);

  const GltfDocument& document_;
  std::map<std::size_t, std::string> decompressed_;
  double spent_ = 0.0;
};

/// The numbers in an element of an accessor's `type`; 0 if that is not read.
std::size_t width_of(std::string_view type);

/// Throws Error, naming `source`, unless the values and their squares are finite.
void refuse_infinite(const Value& source, std::span<const float> values);

}  // namespace understudy::gltf
