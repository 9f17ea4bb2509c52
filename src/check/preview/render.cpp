#include "check/preview/render.h"

#include <algorithm>
#include <limits>

#include "math/math.h"

namespace understudy::preview {
namespace {

constexpr int kSamples = 3;  ///< Along each side of a pixel.
constexpr int kNoTriangle = -1;

/// The nearest triangle at each pixel of a camera.
class DepthMap {
 public:
  DepthMap(const Model& model, const Camera& camera)
      : camera_(camera),
        depths_(static_cast<std::size_t>(camera.width) * camera.height,
                std::numeric_limits<float>::lowest()),
        triangles_(depths_.size(), kNoTriangle) {
    points_.reserve(model.positions.size());
    for (const glm::vec3& position : model.positions) points_.push_back(project(position));
    for (int i = 0; i < std::ssize(model.triangles); ++i) draw(model, i);
  }

  /// Pixels from the top left, and metres towards the viewer.
  [[nodiscard]] glm::vec3 project(const glm::vec3& world) const {
    const glm::vec3 view = camera_.to_view * (world - camera_.centre);
    return {(0.5F * camera_.width) + (view.x * camera_.pixels_per_metre),
            (0.5F * camera_.height) - (view.y * camera_.pixels_per_metre), view.z};
  }

  [[nodiscard]] int triangle_at(int x, int y) const { return triangles_[(y * camera_.width) + x]; }

  /// The weights of a triangle's corners at the middle of a pixel.
  [[nodiscard]] glm::vec3 weights(const glm::uvec3& corners, int x, int y) const {
    const glm::vec2 middle(x + 0.5F, y + 0.5F);
    const glm::vec2 a = glm::vec2(points_[corners.x]) - middle;
    const glm::vec2 b = glm::vec2(points_[corners.y]) - middle;
    const glm::vec2 c = glm::vec2(points_[corners.z]) - middle;
    const glm::vec3 areas((b.x * c.y) - (b.y * c.x), (c.x * a.y) - (c.y * a.x),
                          (a.x * b.y) - (a.y * b.x));
    return areas / (areas.x + areas.y + areas.z);
  }

  /// The share of the pixels within `reach` of `world` at which nothing hides it.
  [[nodiscard]] float visibility(const glm::vec3& world, int reach) const {
    const glm::vec3 point = project(world);
    const auto inside = [&](float at, int size) { return at > reach + 1 && at < size - reach - 1; };
    if (!inside(point.x, camera_.width) || !inside(point.y, camera_.height)) return 1.0F;
    const glm::ivec2 pixel(point);
    const glm::vec2 past = glm::vec2(point) - glm::vec2(pixel);
    const auto cover = [&](int offset, float share) {
      if (offset == -reach) return 1.0F - share;
      return offset == reach ? share : 1.0F;
    };
    float seen = 0.0F;
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        if (depths_[((pixel.y + y) * camera_.width) + pixel.x + x] > point.z) continue;
        seen += cover(x, past.x) * cover(y, past.y);
      }
    }
    return seen / static_cast<float>(4 * reach * reach);
  }

 private:
  void draw(const Model& model, int index) {
    const glm::uvec3& corners = model.triangles[index];
    const bool has_holes = !model.paints.empty() && model.paints[index].has_holes;
    const glm::vec3& a = points_[corners.x];
    const glm::vec3& b = points_[corners.y];
    const glm::vec3& c = points_[corners.z];
    if (!std::isfinite(a.x + a.y + b.x + b.y + c.x + c.y)) return;
    const glm::vec2 size(camera_.width, camera_.height);
    const auto to_pixel = [&](const glm::vec3& point) {
      return glm::ivec2(glm::clamp(glm::vec2(point) + 0.5F, glm::vec2(0.0F), size));
    };
    const glm::ivec2 low = to_pixel(glm::min(a, glm::min(b, c)));
    const glm::ivec2 high = to_pixel(glm::max(a, glm::max(b, c)));
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const glm::vec3 w = weights(corners, x, y);
        const bool covered = w.x >= 0.0F && w.y >= 0.0F && w.z >= 0.0F;
        if (!covered) continue;
        const float depth = glm::dot(w, glm::vec3(a.z, b.z, c.z));
        const int at = (y * camera_.width) + x;
        if (depth <= depths_[at] || (has_holes && model.paint_at(index, w).a < 0.5F)) continue;
        depths_[at] = depth;
        triangles_[at] = index;
      }
    }
  }

  Camera camera_;
  std::vector<glm::vec3> points_;
  std::vector<float> depths_;
  std::vector<int> triangles_;
};

Camera finer(Camera camera) {
  camera.width *= kSamples;
  camera.height *= kSamples;
  camera.pixels_per_metre *= kSamples;
  return camera;
}

/// Looks along the light at all of the model.
Camera lamp_camera(const Model& model, const glm::vec3& to_lamp) {
  constexpr int kSide = 400;
  Camera lamp{.to_view = arc(to_lamp, kForward), .width = kSide, .height = kSide};
  glm::vec3 low(std::numeric_limits<float>::max());
  glm::vec3 high = -low;
  for (const glm::vec3& position : model.positions) {
    low = glm::min(low, lamp.to_view * position);
    high = glm::max(high, lamp.to_view * position);
  }
  lamp.centre = glm::conjugate(lamp.to_view) * (0.5F * (low + high));
  lamp.pixels_per_metre = 0.94F * kSide / std::max({high.x - low.x, high.y - low.y, 0.01F});
  return lamp;
}

/// Metres from the outline of a sole; negative inside.
float distance_to(const Footprint& print, const glm::vec3& point) {
  const glm::vec3 along = print.ball - print.heel;
  const float share = glm::clamp(
      glm::dot(point - print.heel, along) / std::max(glm::dot(along, along), 1e-8F), -0.2F, 1.15F);
  return glm::distance(point, print.heel + share * along) - (0.036F + (0.014F * share));
}

class Renderer {
 public:
  Renderer(const Model& model, const Floor& floor, const Camera& camera)
      : model_(model), floor_(floor), camera_(camera) {}

  /// Each triangle is shaded once for a run of samples in a pixel.
  [[nodiscard]] glm::vec3 pixel(int x, int y) const {
    glm::vec3 sum(0.0F);
    glm::vec3 colour(0.0F);
    int shaded = kNoTriangle;
    int empty = 0;
    for (int row = y * kSamples; row < (y + 1) * kSamples; ++row) {
      for (int column = x * kSamples; column < (x + 1) * kSamples; ++column) {
        const int triangle = view_.triangle_at(column, row);
        if (triangle == kNoTriangle) {
          ++empty;
          continue;
        }
        if (triangle != shaded) colour = shade(triangle, column, row);
        shaded = triangle;
        sum += colour;
      }
    }
    if (empty > 0) sum += static_cast<float>(empty) * background(x, y);
    return sum / static_cast<float>(kSamples * kSamples);
  }

 private:
  [[nodiscard]] glm::vec3 shade(int triangle, int x, int y) const {
    const glm::uvec3& t = model_.triangles[triangle];
    const glm::vec3 w = view_.weights(t, x, y);
    const auto blend = [&](const std::vector<glm::vec3>& values) {
      return w.x * values[t.x] + w.y * values[t.y] + w.z * values[t.z];
    };
    const glm::vec3 point = blend(model_.positions);
    glm::vec3 normal = unit_or(blend(model_.normals), to_eye_);
    if (glm::dot(normal, to_eye_) < -0.25F) normal = -normal;

    const float bias = 3.0F / lamp_.pixels_per_metre;
    const float lit = std::max(glm::dot(normal, to_lamp_), 0.0F) *
                      shadows_.visibility(point + bias * (normal + to_lamp_), 1);
    const float facing = std::max(glm::dot(normal, to_eye_), 0.0F);
    const glm::vec3 light =
        glm::vec3(0.9F, 0.95F, 1.05F) * (0.2F + 0.08F * normal.y + 0.3F * facing) +
        glm::vec3(0.78F, 0.74F, 0.68F) * lit;
    const float gloss = std::pow(std::max(glm::dot(normal, halfway_), 0.0F), 28.0F);
    const glm::vec3 colour =
        point.y < model_.marked_below
            ? glm::vec3(0.9F, 0.03F, 0.55F)
            : model_.colours[triangle] * glm::vec3(model_.paint_at(triangle, w));
    return colour * light + 0.12F * gloss * lit;
  }

  [[nodiscard]] glm::vec3 background(int x, int y) const {
    if (to_eye_.y < 0.2F) return kBackdrop;  // The floor is seen edge on, or from below.
    const float pixel_size = 1.0F / camera_.pixels_per_metre;
    const glm::vec3 on_screen(x + 0.5F - (0.5F * camera_.width), (0.5F * camera_.height) - y - 0.5F,
                              0.0F);
    const glm::vec3 start = camera_.centre + to_world_ * (on_screen * pixel_size);
    const glm::vec3 point = start - to_eye_ * (start.y / to_eye_.y);
    const float reach = std::max(2.4F, camera_.width * pixel_size);
    const float presence =
        1.0F - smoothstep(reach / 3.0F, reach, glm::distance(point, floor_.centre));
    if (presence <= 0.0F) return kBackdrop;

    // Squares of half a metre.
    const float blur = pixel_size / to_eye_.y;
    const glm::vec3 wave = glm::abs(glm::fract(point - floor_.shift) - 0.5F) - 0.25F;
    const glm::vec3 sign = glm::clamp(wave * (2.0F / blur), -1.0F, 1.0F);
    glm::vec3 colour = kBackdrop * (0.82F + 0.045F * sign.x * sign.z);
    float ink = 0.0F;
    glm::vec3 ink_colour(0.0F);
    for (const Footprint& print : floor_.footprints) {
      const glm::vec3 away = point - print.ball;
      if (glm::dot(away, away) > 0.4F) continue;
      const float cover = 1.0F - smoothstep(-0.4F * blur, 0.4F * blur, distance_to(print, point));
      if (cover > ink) ink_colour = print.colour;
      ink = std::max(ink, cover);
    }
    colour = glm::mix(colour, ink_colour, 0.6F * ink);
    colour *= 0.58F + 0.42F * shadows_.visibility(point, 2);
    return glm::mix(kBackdrop, colour, presence);
  }

  const Model& model_;
  const Floor& floor_;
  const Camera& camera_;
  glm::quat to_world_ = glm::conjugate(camera_.to_view);
  glm::vec3 to_eye_ = to_world_ * kForward;
  glm::vec3 to_lamp_ = to_world_ * glm::normalize(glm::vec3(-0.38F, 0.72F, 0.7F));
  glm::vec3 halfway_ = glm::normalize(to_eye_ + to_lamp_);
  Camera lamp_ = lamp_camera(model_, to_lamp_);
  DepthMap shadows_{model_, lamp_};
  DepthMap view_{model_, finer(camera_)};
};

}  // namespace

Picture render(const Model& model, const Floor& floor, const Camera& camera) {
  const Renderer renderer(model, floor, camera);
  Picture picture(camera.width, camera.height, kBackdrop);
  for (int y = 0; y < camera.height; ++y) {
    for (int x = 0; x < camera.width; ++x) picture.set(x, y, renderer.pixel(x, y));
  }
  return picture;
}

}  // namespace understudy::preview
