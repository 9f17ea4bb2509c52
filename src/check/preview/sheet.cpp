#include "check/preview/sheet.h"

#include <algorithm>
#include <future>
#include <limits>

#include "base/fail.h"
#include "base/slots.h"
#include "check/metrics/footing.h"
#include "check/preview/render.h"
#include "formats/io/files.h"
#include "math/math.h"

namespace understudy::preview {
namespace {
using measure::Performance;

constexpr int kUsualColumns = 6;
constexpr int kMostColumns = 24;
constexpr int kSheetWidth = 1680;
constexpr int kTitleHeight = 34;
constexpr int kMargin = 10;
const glm::vec3 kInk{0.05F, 0.06F, 0.08F};
const glm::vec3 kPaper{1.0F};

/// What both rows share.
struct SheetLayout {
  std::vector<int> frames;
  std::optional<Slot> focus;
  float view_degrees = 0.0F;
  Camera camera;
};

bool shows_face(const std::optional<Slot>& focus) {
  return focus && (*focus == Slot::Head || is_face(*focus));
}

/// From the head's joint to the top of the skin, along the head's own up.
float head_height(const Model& model, const glm::vec3& joint, const glm::vec3& up) {
  constexpr float kLeastHeight = 0.15F;
  float height = kLeastHeight;
  for (const glm::vec3& position : model.positions) {
    const float along = glm::dot(position - joint, up);
    if (glm::length(reject(position - joint, up)) < 0.3F * along) height = std::max(height, along);
  }
  return height;
}

Floor floor_at(const Performance& body, const measure::Footing& footing, int frame) {
  const auto frame_seconds = static_cast<float>(body.rate().seconds_at(1));
  std::vector<glm::vec3> shifts{glm::vec3(0.0F)};
  for (const glm::vec3& speed : footing.ground)
    shifts.push_back(shifts.back() + speed * frame_seconds);
  Floor floor{.centre = horizontal(body.hips(frame)), .shift = shifts[frame]};
  // Every planted step leaves a print, so a foot that slides leaves a smear.
  for (const measure::FootTrace& foot : footing.feet) {
    glm::vec3 last(std::numeric_limits<float>::max());
    for (int then = std::max(0, frame - (60 * body.step())); then <= frame; then += body.step()) {
      if (foot.support[then] != measure::Support::Ball) continue;
      const glm::vec3 ball = horizontal(foot.ball[then]) + shifts[frame] - shifts[then];
      if (glm::distance(ball, last) < 0.01F) continue;
      const glm::vec3 sole = foot.ball[then] - foot.heel[then];
      const glm::vec3 heel = ball - unit_or(horizontal(sole), kForward) * glm::length(sole);
      floor.footprints.push_back({heel, ball, side_colour(foot.side)});
      last = ball;
    }
  }
  return floor;
}

/// Cameras at one scale and height that each take in a model and the floor below it.
std::vector<Camera> whole_views(const Performance& body, const SheetLayout& layout,
                                const std::vector<Model>& models) {
  const Camera& common = layout.camera;
  const glm::quat to_world = glm::conjugate(common.to_view);
  float bottom = -0.15F;
  float top = 0.0F;
  float width = 0.1F;
  std::vector<Camera> cameras(models.size(), common);
  for (std::size_t i = 0; i < models.size(); ++i) {
    const glm::vec3 below = horizontal(body.hips(layout.frames[i]));
    glm::vec3 low(0.0F);
    glm::vec3 high(0.0F);
    for (const glm::vec3& position : models[i].positions) {
      low = glm::min(low, common.to_view * (position - below));
      high = glm::max(high, common.to_view * (position - below));
    }
    bottom = std::min(bottom, low.y);
    top = std::max(top, high.y);
    width = std::max(width, high.x - low.x);
    cameras[i].centre = below + to_world * glm::vec3(0.5F * (low.x + high.x), 0.0F, 0.0F);
  }
  for (Camera& camera : cameras) {
    camera.centre += to_world * glm::vec3(0.0F, 0.5F * (bottom + top), 0.0F);
    camera.pixels_per_metre =
        std::min(0.86F * common.height / (top - bottom), 0.94F * common.width / width);
  }
  return cameras;
}

std::vector<Camera> close_views(const Performance& body, const SheetLayout& layout,
                                const std::vector<Model>& models) {
  const int node = body.mapping().node(*layout.focus);
  if (node == kNoNode) {
    fail(ErrorKind::Usage, "{}: has no {} to focus on; its mapping lists its slots",
         path_to_utf8(body.asset().file.path), slot_name(*layout.focus));
  }
  // Short legs make a body large at human size, and its hands with it.
  std::vector<Camera> cameras = whole_views(body, layout, models);
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    cameras[i].centre = body.pose(layout.frames[i])[node].translation;
    cameras[i].pixels_per_metre *= 3.5F;
    const int head = body.mapping().node(Slot::Head);
    if (!shows_face(layout.focus) || head == kNoNode) continue;
    // The camera goes with the head, so that only the face changes.
    const Transform place = body.pose(layout.frames[i])[head];
    const glm::quat turn = place.rotation * glm::conjugate(body.standing()[head].rotation);
    const float height = head_height(models[i], place.translation, turn * kUp);
    cameras[i].centre = place.translation + (turn * glm::vec3(0.0F, 0.35F, 0.3F) * height);
    cameras[i].to_view = glm::angleAxis(-layout.view_degrees * kDegree, kUp) * glm::conjugate(turn);
    cameras[i].pixels_per_metre = static_cast<float>(cameras[i].width) / (1.15F * height);
  }
  return cameras;
}

Picture draw_row(const Performance& body, const measure::Footing& footing,
                 const SheetLayout& layout, bool is_source) {
  const glm::vec3 tint = is_source ? glm::vec3(0.4F, 0.45F, 0.52F) : glm::vec3(0.74F, 0.5F, 0.3F);
  const Looks looks(body.asset(), shows_face(layout.focus));
  std::vector<Model> models;
  models.reserve(layout.frames.size());
  for (const int frame : layout.frames) models.push_back(pose_model(body, looks, frame, tint));
  const std::vector<Camera> cameras =
      (layout.focus ? close_views : whole_views)(body, layout, models);

  const int columns = static_cast<int>(models.size());
  const int pitch = layout.camera.width + 2;
  Picture row((columns * pitch) - 2, kTitleHeight + layout.camera.height, kPaper);
  row.write(kMargin, kMargin,
            fmt::format("{}:  {}{}{}", is_source ? "Source" : "Result",
                        path_to_utf8(body.asset().file.path.filename()),
                        body.asset().file.path.empty() ? "" : ",  ", body.clip().name),
            kInk);
  for (int column = 0; column < columns; ++column) {
    const int frame = layout.frames[column];
    Picture tile = render(models[column], floor_at(body, footing, frame), cameras[column]);
    tile.write(kMargin, kMargin, std::to_string(body.clip_frame(frame)), 4.0F * kInk);
    row.paste(column * pitch, kTitleHeight, tile);
  }
  return row;
}

std::vector<int> frames_to_draw(const Performance& result, const PreviewOptions& options) {
  const std::vector<int>& asked = options.frames;
  if (asked.empty()) return telling_frames(result, kUsualColumns, shows_face(options.focus));
  if (asked.size() > kMostColumns) {
    fail(ErrorKind::Usage, "a picture has room for {} frames, not {}", kMostColumns, asked.size());
  }
  std::vector<int> frames;
  for (const int frame : asked) {
    if (frame < 0 || frame >= result.clip().frame_count) {
      fail(ErrorKind::Usage, "there is no frame {}; '{}' has frames 0 to {}", frame,
           result.clip().name, result.clip().frame_count - 1);
    }
    frames.push_back(std::max(frame - result.clip_frame(0), 0));
  }
  return frames;
}

/// Which way the hips face on the whole, in radians about the vertical.
float usual_heading(const Performance& body, const std::vector<int>& frames) {
  const int hips = body.mapping().node(Slot::Hips);
  glm::vec3 left(0.0F);
  for (const int frame : frames) {
    left +=
        body.pose(frame)[hips].rotation * (glm::conjugate(body.standing()[hips].rotation) * kLeft);
  }
  return std::atan2(-left.z, left.x);
}

}  // namespace

Picture draw_sheet(const measure::Comparison& comparison, const PreviewOptions& options) {
  if (!std::isfinite(options.view_degrees)) fail(ErrorKind::Usage, "the view must be a number");
  SheetLayout layout{frames_to_draw(comparison.result, options), options.focus,
                     options.view_degrees};
  const float heading = usual_heading(comparison.result, layout.frames);
  layout.camera = {
      .to_view = glm::angleAxis(16.0F * kDegree, kLeft) *
                 glm::angleAxis(-heading - (options.view_degrees * kDegree), kUp),
      .width = std::clamp(kSheetWidth / static_cast<int>(layout.frames.size()), 200, 560) - 2};
  layout.camera.height = std::clamp(layout.camera.width * 3 / 2, 360, 560);

  const measure::Footings footings = measure::find_footings(comparison);
  if (!comparison.source) return draw_row(comparison.result, footings.result, layout, false);
  auto drawing =
      std::async([&] { return draw_row(*comparison.source, *footings.source, layout, true); });
  const Picture result = draw_row(comparison.result, footings.result, layout, false);
  Picture sheet(result.width(), 2 * result.height(), kPaper);
  sheet.paste(0, 0, drawing.get());
  sheet.paste(0, result.height(), result);
  return sheet;
}

}  // namespace understudy::preview

std::string understudy::draw_preview(const Playback& result, const std::optional<Playback>& source,
                                     const PreviewOptions& options) {
  return preview::draw_sheet(measure::line_up(result, source), options).to_png();
}

std::vector<int> understudy::extreme_frames(const Playback& played, int count) {
  const measure::Performance body = measure::line_up(played, {}).result;
  std::vector<int> frames = preview::telling_frames(body, count);
  for (int& frame : frames) frame = body.clip_frame(frame);
  return frames;
}
