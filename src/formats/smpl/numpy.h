// NumPy's arrays of numbers, and its archives of them. Nothing is ever unpickled.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace understudy::smpl {

inline constexpr std::string_view kArrayMark = "\x93NUMPY";

class Array {
 public:
  /// The bytes of a .npy file. Throws Error unless it holds plain numbers, and all of them.
  explicit Array(std::string bytes);

  /// Without the axes of length 1, which batches of one clip have.
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  /// As NumPy prints it, with every axis.
  [[nodiscard]] const std::string& shape_text() const { return shape_text_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// `index` is below `size`, and runs fastest along the last axis whatever the file's order.
  [[nodiscard]] double operator[](std::size_t index) const;

 private:
  void read_type(std::string_view text);
  void read_shape(std::string_view text);

  std::string bytes_;
  std::size_t start_ = 0;
  std::vector<std::size_t> shape_;
  std::string shape_text_;
  std::size_t size_ = 1;
  std::size_t width_ = 0;
  bool is_float_ = false;
  bool is_signed_ = false;
  bool is_big_endian_ = false;
  bool is_column_major_ = false;
};

/// A .npz file, whose arrays are inflated only when asked for.
class Archive {
 public:
  /// `bytes` must outlive it. Throws Error.
  explicit Archive(std::string_view bytes);

  /// Without ".npy".
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has(const std::string& name) const { return members_.contains(name); }
  /// Throws Error, naming the array.
  [[nodiscard]] Array array(const std::string& name) const;

 private:
  std::shared_ptr<zip> zip_;
  std::map<std::string, std::int64_t> members_;  ///< Their indices.
};

/// The name of the first member of a zip archive; empty for any other file.
std::string_view first_zip_member(std::string_view bytes);

}  // namespace understudy::smpl
