#pragma once
#include <cstdint>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace understudy::preview {

/// Colours are given as linear light and stored as 8-bit RGB with a gamma of 2.
class Picture {
 public:
  Picture(int width, int height, const glm::vec3& colour);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  /// Pixels outside the picture are ignored.
  void set(int x, int y, const glm::vec3& colour);
  void paste(int left, int top, const Picture& other);
  /// One line, 18 pixels high. Characters beyond ASCII show as question marks.
  void write(int left, int top, std::string_view text, const glm::vec3& colour);

  [[nodiscard]] std::string to_png() const;

 private:
  int width_;
  int height_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace understudy::preview
