#include <algorithm>

#include "check/metrics/comparison.h"
#include "check/metrics/joint_figures.h"
#include "check/metrics/skin_figures.h"

namespace understudy::measure {
namespace {

/// Returns the number of arm vertices.
int measure_skin(const Performance& body, const std::optional<Performance>& source,
                 Readings& readings) {
  const SkinGauge gauge(body);
  gauge.measure_floor(source ? *source : body, readings);
  gauge.measure_tears(readings);
  if (source) gauge.measure_hands(palm_touches(*source), readings);
  return gauge.measure_arms_in_body(readings);
}

std::optional<float> limit_for(const Measurement& measurement, const Limits& limits) {
  const FigureInfo& about = info(measurement.figure);
  const auto stated = limits.find(measurement.figure);
  const std::optional<float> limit = stated == limits.end() ? about.limit : stated->second;
  if (!limit || !about.baseline) return limit;
  if (!measurement.source) return *limit * about.baseline->usual;
  return *limit * std::max(about.judged(*measurement.source), about.baseline->least);
}

}  // namespace

const Measurement* Assessment::find(Figure figure) const {
  const auto found = std::ranges::find(measurements, figure, &Measurement::figure);
  return found == measurements.end() ? nullptr : &*found;
}

bool Assessment::passes() const { return std::ranges::all_of(measurements, &Measurement::passes); }

Assessment assess(const Comparison& comparison, const CheckOptions& options) {
  const auto& [result, source, unclosed, in_fixed_scene] = comparison;
  const Footings footings = find_footings(comparison);
  Assessment assessment{.in_place = footings.result.in_place, .first_frame = result.clip_frame(0)};
  Readings ours;
  Readings theirs;
  measure_feet(result, source ? *source : result, footings.result, ours);
  measure_smoothness(result, ours);
  if (source) {
    measure_feet(unclosed ? *unclosed : *source, *source, *footings.source, theirs);
    measure_smoothness(*source, theirs);
    measure_likeness(result, *source, ours);
    measure_pops(result, *source, ours);
    if (!in_fixed_scene) measure_hip_height(result, *source, ours);
    if (in_fixed_scene) {
      assessment.notes.emplace_back(
          "it goes by its scene, so hip height and drift are not measured");
    } else if (footings.result.in_place == footings.source->in_place) {
      measure_drift(result, *source, ours);
    } else {
      assessment.notes.emplace_back("only one of the two clips travels, so drift is not measured");
    }
  }
  if (!ours.contains(Figure::Slide)) {
    assessment.notes.emplace_back("no foot is seen to stand still, so slide is not measured");
  }
  if (options.with_skin) {
    assessment.arm_vertices = measure_skin(result, source, ours);
    measure_loose_skin(result, ours);
    if (ours.contains(Figure::SkinUnderFloor)) {
      if (source) measure_skin(*source, source, theirs);
      if (source) SkinGauge(result).measure_hands_on_body(SkinGauge(*source).hands_on_body(), ours);
      if (source && !ours.contains(Figure::TouchGap) && !palm_touches(*source).empty()) {
        assessment.notes.emplace_back("no mesh follows the hands, so their touch is not measured");
      }
    } else {
      assessment.notes.emplace_back("there is no mesh, so skin and touches are not measured");
    }
  }

  for (const auto& [figure, reading] : ours) {
    Measurement measurement{.figure = figure, .result = reading};
    if (theirs.contains(figure)) measurement.source = theirs.at(figure);
    measurement.limit = limit_for(measurement, options.limits);
    assessment.measurements.push_back(measurement);
  }
  return assessment;
}

}  // namespace understudy::measure

understudy::measure::Assessment understudy::check_motion(const Playback& result,
                                                         const std::optional<Playback>& source,
                                                         const CheckOptions& options) {
  return assess(measure::line_up(result, source), options);
}
