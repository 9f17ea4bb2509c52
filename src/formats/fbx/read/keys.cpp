#include "formats/fbx/read/keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/fail.h"

namespace understudy::fbx {
namespace {

/// How a key is shaped, as the file states it.
struct Attributes {
  std::uint32_t flags = key_flag::kLinear;
  /// The slopes out of this key and into the next; or tension, continuity and bias.
  std::array<float, 3> data{};
  float out_weight = Tangent().weight;
  float next_in_weight = Tangent().weight;
};

/// The attributes of a curve's keys, each for a number of keys in a row.
struct Runs {
  std::vector<Attributes> attributes;
  std::vector<std::int32_t> lengths;
};

[[noreturn]] void fail_keys(std::string_view cause) {
  fail(ErrorKind::Malformed, "a curve {}; export the file again with the animation baked", cause);
}

Attributes unpack_attributes(std::uint32_t flags, std::span<const float, 4> data) {
  Attributes attributes{.flags = flags, .data = {data[0], data[1], data[2]}};
  // The third float is two 16-bit weights, on a scale that ends at 9999.
  const auto weights = std::bit_cast<std::uint32_t>(data[2]);
  if ((flags & key_flag::kWeightedOut) != 0) attributes.out_weight = (weights & 0xFFFFU) / 9999.0F;
  if ((flags & key_flag::kWeightedNextIn) != 0) {
    attributes.next_in_weight = (weights >> 16U) / 9999.0F;
  }
  return attributes;
}

void check_numbers(std::span<const double> numbers) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    fail_keys("has a key that is not a number");
  }
}

Runs read_runs(const Record& curve, ArrayDecoder& decoder) {
  const auto flags = decoder.numbers<std::int32_t>(curve.child("KeyAttrFlags"));
  const auto data = decoder.numbers<float>(curve.child("KeyAttrDataFloat"));
  Runs runs{.lengths = decoder.numbers<std::int32_t>(curve.child("KeyAttrRefCount"))};
  runs.attributes.resize(std::min({flags.size(), data.size() / 4, runs.lengths.size()}));
  for (std::size_t run = 0; run < runs.attributes.size(); ++run) {
    runs.attributes[run] =
        unpack_attributes(flags[run], std::span(data).subspan(run * 4).first<4>());
  }
  return runs;
}

/// FBX 6 lists each key as its time and value, then letters with the numbers that they call for.
class KeyList {
 public:
  explicit KeyList(const Record& list) : rest_(list.values) {
    while (!rest_.empty()) {
      ticks.push_back(number());
      values.push_back(number());
      runs.attributes.push_back(read_attributes());
      runs.lengths.push_back(1);
    }
  }

  std::vector<double> ticks;
  std::vector<double> values;
  Runs runs;

 private:
  /// The next value if it is a letter, and else 0.
  char letter() {
    if (rest_.empty() || (rest_[0].type != 'C' && !rest_[0].is_text())) return 0;
    const Value& value = take();
    return value.bytes.empty() ? static_cast<char>(value.integer) : value.bytes[0];
  }

  double number() { return take().real; }

  const Value& take() {
    if (rest_.empty()) fail_keys("ends in the middle of a key");
    const Value& value = rest_[0];
    rest_ = rest_.subspan(1);
    return value;
  }

  Attributes read_attributes() {
    const char mode = letter();
    if (mode == 'L') return {};
    if (mode == 'C') {
      return {.flags = key_flag::kConstant | (letter() == 'n' ? key_flag::kConstantNext : 0)};
    }
    if (mode != 'U') fail_keys("has a key of an unknown kind");

    Attributes attributes = read_cubic(letter());
    while (const char weights = letter()) {
      if (weights == 'a' || weights == 'r') attributes.out_weight = static_cast<float>(number());
      if (weights == 'a' || weights == 'l') {
        attributes.next_in_weight = static_cast<float>(number());
      }
    }
    return attributes;
  }

  Attributes read_cubic(char tangent) {
    Attributes attributes{.flags = key_flag::kCubic};
    int count = 0;
    if (tangent == 's' || tangent == 'b') {
      attributes.flags |= key_flag::kUser;
      count = 2;
    } else if (tangent == 't') {
      attributes.flags |= key_flag::kTcb;
      count = 3;
    } else {
      attributes.flags |= key_flag::kAuto | key_flag::kTimeIndependent | key_flag::kNoOvershoot;
      count = tangent == 'p' || tangent == 'q' ? 2 : static_cast<int>(tangent == 'd');
    }
    for (int i = 0; i < count; ++i) attributes.data[i] = static_cast<float>(number());
    return attributes;
  }

  std::span<const Value> rest_;
};

/// The straight lines to a key's neighbours. A span is 0 where there is no neighbour.
struct Chords {
  double in_span = 0.0;
  double out_span = 0.0;
  double in_slope = 0.0;
  double out_slope = 0.0;

  [[nodiscard]] bool at_end() const { return in_span <= 0.0 || out_span <= 0.0; }
};

Chords chords_at(std::span<const Key> keys, std::size_t i) {
  Chords chords;
  if (i > 0) chords.in_span = keys[i].seconds - keys[i - 1].seconds;
  if (i + 1 < keys.size()) chords.out_span = keys[i + 1].seconds - keys[i].seconds;
  if (chords.in_span > 0.0) chords.in_slope = (keys[i].value - keys[i - 1].value) / chords.in_span;
  if (chords.out_span > 0.0) {
    chords.out_slope = (keys[i + 1].value - keys[i].value) / chords.out_span;
  }
  return chords;
}

/// After Kochanek and Bartels, 1984.
void set_tcb_slopes(Key& key, const Chords& chords, const std::array<float, 3>& data) {
  const auto [tension, continuity, bias] = data;
  const double share = (chords.at_end() ? 1.0 : 0.5) * (1.0 - tension);
  const double behind = share * (1.0 + bias) * chords.in_slope;
  const double ahead = share * (1.0 - bias) * chords.out_slope;
  key.in.slope = static_cast<float>((behind * (1.0 - continuity)) + (ahead * (1.0 + continuity)));
  key.out.slope = static_cast<float>((behind * (1.0 + continuity)) + (ahead * (1.0 - continuity)));
}

/// `bias`, in per cent, leans the slope towards the chord ahead, or if negative the one behind.
float auto_slope(const Key& key, const Chords& chords, std::uint32_t flags, double bias) {
  const bool no_overshoot = (flags & key_flag::kNoOvershoot) != 0;
  if (chords.at_end()) {
    return no_overshoot ? 0.0F : static_cast<float>(chords.in_slope + chords.out_slope);
  }
  if ((flags & key_flag::kClamp) != 0 && chords.in_slope * chords.out_slope == 0.0) return 0.0F;

  const double place = chords.in_span / (chords.in_span + chords.out_span);
  double slope = std::lerp(chords.out_slope, chords.in_slope, place);
  if ((flags & key_flag::kTimeIndependent) == 0) {
    slope = std::lerp((chords.in_slope + chords.out_slope) / 2.0,
                      bias > 0.0 ? chords.out_slope : chords.in_slope, std::abs(bias) / 100.0);
  }
  if (no_overshoot) {
    const double sign = std::copysign(1.0, slope);
    const double steepest = std::min(sign * chords.in_slope / std::max(key.in.weight, 1e-6F),
                                     sign * chords.out_slope / std::max(key.out.weight, 1e-6F));
    slope = sign * std::min(std::abs(slope), std::max(steepest, 0.0));
  }
  return static_cast<float>(slope);
}

float finite_or_zero(float value) { return std::isfinite(value) ? value : 0.0F; }

Tangent make_tangent(float slope, float weight) {
  return {finite_or_zero(slope), std::clamp(finite_or_zero(weight), 0.0F, 1.0F)};
}

/// Completes key `i`, and returns the tangent that it hands to the next key.
Tangent shape_key(std::span<Key> keys, std::size_t i, const Attributes& attributes) {
  Key& key = keys[i];
  const std::uint32_t flags = attributes.flags;
  if ((flags & key_flag::kConstant) != 0) {
    const bool next = (flags & key_flag::kConstantNext) != 0;
    key.onward = next ? Interpolation::HoldNext : Interpolation::Hold;
    return {};
  }
  if ((flags & key_flag::kCubic) == 0) {
    key.out.slope = static_cast<float>(chords_at(keys, i).out_slope);
    return key.out;
  }
  key.onward = Interpolation::Cubic;
  if ((flags & key_flag::kTcb) != 0) {
    set_tcb_slopes(key, chords_at(keys, i), attributes.data);
    return {};
  }
  key.out = make_tangent(attributes.data[0], attributes.out_weight);
  if ((flags & key_flag::kUser) == 0) {
    // An automatic key stores its biases where the slopes would be.
    const Chords chords = chords_at(keys, i);
    key.in.slope = auto_slope(key, chords, flags, -key.in.slope);
    key.out.slope = auto_slope(key, chords, flags, key.out.slope);
  }
  return make_tangent(attributes.data[1], attributes.next_in_weight);
}

}  // namespace

std::span<const double> KeyReader::times(const Record& curve) {
  const Record* list = curve.find("Key");
  const Record& ticks = curve.child("KeyTime");
  StoredTimes stored{0, false, 0, {}, &curve};
  if (list == nullptr && !ticks.values.empty() && ticks.values[0].is_array()) {
    const Value& array = ticks.values[0];
    stored = {array.type, array.deflated, array.count, array.bytes, nullptr};
  }
  if (const auto known = times_.find(stored); known != times_.end()) return known->second;

  std::vector<double> times =
      list != nullptr ? KeyList(*list).ticks : decoder_.numbers<double>(ticks);
  for (double& time : times) time /= ticks_per_second_;
  check_numbers(times);
  if (!std::ranges::is_sorted(times)) fail_keys("has keys out of order");
  return times_[stored] = std::move(times);
}

std::vector<double> KeyReader::values(const Record& curve) {
  std::vector<double> values;
  if (const Record* list = curve.find("Key")) {
    values = KeyList(*list).values;
  } else {
    const Record* floats = curve.find("KeyValueFloat");
    const auto stored =
        decoder_.numbers<float>(floats != nullptr ? *floats : curve.child("KeyValueDouble"));
    if (stored.size() != curve.child("KeyTime").length()) {
      fail_keys("has unequal numbers of times and values");
    }
    values.assign(stored.begin(), stored.end());
  }
  if (bridges_gaps) {
    const auto is_number = [](double value) { return std::isfinite(value); };
    const auto first = std::ranges::find_if(values, is_number);
    double held = first == values.end() ? 0.0 : *first;
    for (double& value : values) held = value = is_number(value) ? value : held;
  }
  check_numbers(values);
  return values;
}

std::vector<Key> KeyReader::shaped_keys(const Record& curve, std::span<const double> times,
                                        std::span<const double> values) {
  const Record* list = curve.find("Key");
  const Runs runs = list != nullptr ? KeyList(*list).runs : read_runs(curve, decoder_);
  std::vector<Key> keys(times.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {times[i], values[i]};

  Attributes attributes;
  Tangent handed_on;
  std::size_t run = 0;
  std::int64_t left_in_run = 0;
  for (std::size_t i = 0; i < keys.size(); ++i, --left_in_run) {
    for (; left_in_run <= 0 && run < runs.attributes.size(); ++run) {
      attributes = runs.attributes[run];
      left_in_run = runs.lengths[run];
    }
    keys[i].in = handed_on;
    handed_on = shape_key(keys, i, attributes);
  }
  return keys;
}

}  // namespace understudy::fbx
