#include "formats/fbx/read/curve.h"

#include <algorithm>
#include <cmath>

#include "formats/fbx/read/keys.h"

namespace understudy::fbx {
namespace {

/// A time this near a key is on it, so that rounding never puts a frame before a step.
constexpr double kOnKeySeconds = 1e-7;
constexpr std::string_view kBefore = "Pre-Extrapolation";
constexpr std::string_view kAfter = "Post-Extrapolation";

Extrapolation read_extrapolation(const Record& record) {
  const Record& type = record.child("Type");
  const char mode = type.text().empty() ? static_cast<char>(type.integer()) : type.text()[0];
  if (std::string_view("KRMA").find(mode) == std::string_view::npos) return {};
  return {.mode = mode, .repeats = record.child("Repetition").integer(0, -1)};
}

double bezier(double p0, double p1, double p2, double p3, double t) {
  const double u = 1.0 - t;
  return (u * u * ((u * p0) + (3.0 * t * p1))) + (t * t * ((3.0 * u * p2) + (t * p3)));
}

/// The parameter at which a span with these handles has used up the share `x` of its time.
double parameter_at(double x, float out_weight, float in_weight) {
  if (out_weight == Tangent().weight && in_weight == Tangent().weight) return x;
  double low = 0.0;
  double high = 1.0;
  for (int step = 0; step < 32; ++step) {
    const double middle = (low + high) / 2.0;
    (bezier(0.0, out_weight, 1.0 - in_weight, 1.0, middle) < x ? low : high) = middle;
  }
  return (low + high) / 2.0;
}

double interpolate(const Key& from, const Key& to, double seconds) {
  if (from.onward == Interpolation::Hold) return from.value;
  if (from.onward == Interpolation::HoldNext) return to.value;
  const double span = to.seconds - from.seconds;
  const double x = (seconds - from.seconds) / span;
  if (from.onward == Interpolation::Linear) return from.value + (x * (to.value - from.value));
  return bezier(from.value, from.value + (span * from.out.weight * from.out.slope),
                to.value - (span * to.in.weight * to.in.slope), to.value,
                parameter_at(x, from.out.weight, to.in.weight));
}

}  // namespace

KeyCurve::KeyCurve(const Record& record, KeyReader& reader)
    : record_(record),
      reader_(reader),
      times_(reader.times(record)),
      values_(reader.values(record)),
      before_(read_extrapolation(record.child(kBefore))),
      after_(read_extrapolation(record.child(kAfter))) {}

std::size_t KeyCurve::key_count(const Record& record) {
  const Record* list = record.find("Key");
  if (list == nullptr) return record.child("KeyTime").length();
  const auto most = static_cast<std::int64_t>(list->values.size() / 3);
  return std::clamp<std::int64_t>(record.child("KeyCount").integer(0, most), 0, most);
}

bool KeyCurve::extrapolates(const Record& record) {
  return read_extrapolation(record.child(kBefore)).mode != 'C' ||
         read_extrapolation(record.child(kAfter)).mode != 'C';
}

const Key& KeyCurve::shaped_key(std::size_t index) {
  if (shaped_keys_.empty()) shaped_keys_ = reader_.shaped_keys(record_, times_, values_);
  return shaped_keys_[index];
}

double KeyCurve::at(double seconds) {
  const bool beyond =
      seconds < times_.front() - kOnKeySeconds || seconds > times_.back() + kOnKeySeconds;
  return beyond ? beyond_keys(seconds) : between_keys(seconds);
}

double KeyCurve::between_keys(double seconds) {
  const double reach = seconds + kOnKeySeconds;
  const auto passes = [&](std::size_t key) { return key < times_.size() && times_[key] <= reach; };
  if (passes(cursor_ + 1)) ++cursor_;
  if (!passes(cursor_) || passes(cursor_ + 1)) {
    const auto next = std::ranges::upper_bound(times_, reach);
    cursor_ = std::max<std::ptrdiff_t>(next - times_.begin() - 1, 0);
  }
  if (cursor_ + 1 == times_.size() || seconds - times_[cursor_] <= kOnKeySeconds) {
    return values_[cursor_];
  }
  const Key& from = shaped_key(cursor_);
  return interpolate(from, shaped_key(cursor_ + 1), seconds);
}

double KeyCurve::beyond_keys(double seconds) {
  const bool early = seconds < times_.front();
  const Extrapolation& rule = early ? before_ : after_;
  const std::size_t nearest = early ? 0 : times_.size() - 1;
  const double period = times_.back() - times_.front();
  if (rule.mode == 'C' || rule.repeats == 0 || period <= 0.0) return values_[nearest];
  const Key& edge = shaped_key(nearest);
  const Key& far_edge = shaped_key(times_.size() - 1 - nearest);
  if (rule.mode == 'K') {
    return edge.value + ((seconds - edge.seconds) * (early ? edge.out : edge.in).slope);
  }
  double periods = std::abs(seconds - edge.seconds) / period;
  if (rule.repeats > 0) periods = std::min(periods, static_cast<double>(rule.repeats));
  const double repeat = std::ceil(periods);  // Counted from 1.
  double phase = periods - repeat + 1.0;
  if (rule.mode == 'M' && std::fmod(repeat, 2.0) == 1.0) phase = 1.0 - phase;
  const double value = between_keys(std::lerp(far_edge.seconds, edge.seconds, phase));
  return rule.mode == 'A' ? value + (repeat * (edge.value - far_edge.value)) : value;
}

}  // namespace understudy::fbx
