#include "rig/mapping/names.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/text.h"

namespace understudy::mapping {
namespace {

using Tokens = std::vector<std::string>;

constexpr std::size_t kLongestName = 128;  // Bytes; what comes before is a path or a prefix.

enum class Letter : std::uint8_t { Separator, Figure, Small, Capital, Foreign };

Letter kind_of(char c) {
  if (c >= '0' && c <= '9') return Letter::Figure;
  if (c >= 'a' && c <= 'z') return Letter::Small;
  if (c >= 'A' && c <= 'Z') return Letter::Capital;
  return static_cast<unsigned char>(c) >= 0x80 ? Letter::Foreign : Letter::Separator;
}

/// Takes accents off Latin letters and turns full-width forms into ASCII.
std::string fold(std::string_view name) {
  // U+00C0 to U+00FF.
  constexpr std::string_view kPlain =
      "AAAAAAACEEEEIIIIDNOOOOO_OUUUUY_saaaaaaaceeeeiiiidnooooo_ouuuuy_y";
  const auto byte = [&](std::size_t at) {
    return at < name.size() ? static_cast<unsigned char>(name[at]) : 0U;
  };
  std::string folded;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (byte(at) == 0xC3) {
      if (byte(at + 1) == 0x9F) folded += 's';
      folded += kPlain[byte(++at) & 0x3FU];
    } else if (byte(at) == 0xEF && (byte(at + 1) == 0xBC || byte(at + 1) == 0xBD)) {
      folded += static_cast<char>((byte(at + 2) & 0x3FU) + (byte(at + 1) == 0xBC ? 0x20 : 0x60));
      at += 2;
    } else {
      folded += name[at];
    }
  }
  return folded;
}

bool starts_token(const std::string& text, std::size_t at) {
  const Letter before = kind_of(text[at - 1]);
  const Letter here = kind_of(text[at]);
  if (before == Letter::Capital && here == Letter::Small) return false;
  if (before != here) return true;
  return here == Letter::Capital && kind_of(text[at + 1]) == Letter::Small;  // "LThumb"
}

Tokens tokenise(std::string_view name) {
  name.remove_prefix(name.size() - std::min(name.size(), kLongestName));
  name.remove_prefix(name.find_last_of(":|") + 1);
  const std::string text = fold(name);
  Tokens tokens;
  for (std::size_t start = 0, end = 1; end <= text.size(); ++end) {
    if (end < text.size() && !starts_token(text, end)) continue;
    if (kind_of(text[start]) != Letter::Separator) {
      tokens.push_back(lower_case(std::string_view(text).substr(start, end - start)));
    }
    start = end;
  }
  return tokens;
}

/// A word that starts nearly every name, such as the character's own, says nothing of a joint.
void drop_shared_prefix(std::vector<Tokens>& names) {
  constexpr int kMostWords = 4;
  constexpr std::size_t kFewestNames = 8;
  for (int round = 0; round < kMostWords; ++round) {
    std::map<std::string, std::size_t> counts;
    for (const Tokens& tokens : names) {
      if (tokens.size() > 1) ++counts[tokens.front()];
    }
    const auto shared = std::ranges::find_if(counts, [&](const auto& count) {
      return count.second >= std::max(kFewestNames, names.size() * 4 / 5);
    });
    if (shared == counts.end()) return;
    const Meaning* meaning = look_up(shared->first);
    if (meaning != nullptr && meaning->side != Side::Centre) return;
    for (Tokens& tokens : names) {
      if (tokens.size() > 1 && tokens.front() == shared->first) tokens.erase(tokens.begin());
    }
  }
}

void add(Label& label, const Meaning& word) {
  label.part = std::max(label.part, word.part);
  label.marks |= word.marks;
  if (word.side != Side::Centre) label.side = word.side;
  label.digit = std::max(label.digit, word.digit);
}

/// Splits a run such as "lhipjoint" into known words. False unless they cover all of it.
bool add_compound(Label& label, std::string_view run) {
  std::vector<std::size_t> word_length(run.size() + 1, 0);  // Of a word that leads to the end.
  for (std::size_t at = run.size(); at-- > 0;) {
    for (std::size_t length = std::min(kLongestWord, run.size() - at); length > 0; --length) {
      const bool last = at + length == run.size();
      if (!last && word_length[at + length] == 0) continue;
      const std::string_view word = run.substr(at, length);
      // Very short words turn up by chance inside others.
      const bool distinct = length > 2 || word == "ik" || word == "fk" || word == "up" ||
                            (length == 1 && (at == 0 || last));
      if (!distinct || look_up(word) == nullptr) continue;
      word_length[at] = length;
      break;
    }
  }
  if (word_length[0] == 0) return false;
  for (std::size_t at = 0; at < run.size(); at += word_length[at]) {
    add(label, *look_up(run.substr(at, word_length[at])));
  }
  return true;
}

/// Picks known words of at least `shortest` bytes out of a run, the longest first.
void add_embedded(Label& label, std::string_view run, std::size_t shortest) {
  bool leftover = false;
  for (std::size_t at = 0; at < run.size();) {
    std::size_t length = std::min(kLongestWord, run.size() - at);
    while (length >= shortest && look_up(run.substr(at, length)) == nullptr) --length;
    if (length >= shortest) add(label, *look_up(run.substr(at, length)));
    leftover = leftover || length < shortest;
    at += length >= shortest ? length : 1;
  }
  if (leftover) ++label.unknown_words;
}

/// Tells fingers from toes.
void place_digit(Label& label) {
  const bool on_foot = label.part == NameClass::Foot || label.part == NameClass::Toes;
  const bool on_hand = label.part == NameClass::None || label.part == NameClass::Hand ||
                       label.part == NameClass::Palm || label.part == NameClass::Finger;
  if (label.digit != kNoDigit && on_foot) label.part = NameClass::Toes;
  if (label.digit != kNoDigit && on_hand) label.part = NameClass::Finger;
  if (label.part == NameClass::Finger && label.has(kOfLeg) && !label.has(kFront))
    label.part = NameClass::Toes;
  if (label.part != NameClass::Finger) label.digit = kNoDigit;
}

/// Turns the words of a name into one part: "upper" and "leg" make a thigh.
void combine_words(Label& label) {
  place_digit(label);
  if (label.part == NameClass::Arm && label.has(kLower | kFront)) label.part = NameClass::Forearm;
  if (label.has(kFront)) {  // An animal's front leg is its arm.
    if (label.part == NameClass::Leg) label.part = NameClass::Arm;
    if (label.part == NameClass::Thigh) label.part = NameClass::UpperArm;
    if (label.part == NameClass::Shin) label.part = NameClass::Forearm;
    if (label.part == NameClass::Foot || label.part == NameClass::Ankle)
      label.part = NameClass::Hand;
  }
  if (label.has(kUpper | kLower)) {
    if (label.part == NameClass::Arm)
      label.part = label.has(kUpper) ? NameClass::UpperArm : NameClass::Forearm;
    if (label.part == NameClass::Leg)
      label.part = label.has(kUpper) ? NameClass::Thigh : NameClass::Shin;
  }
}

Label read_name(const Tokens& tokens) {
  constexpr std::size_t kShortestForeignWord = 3;
  constexpr std::size_t kShortestEmbeddedWord = 5;
  Label label;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& token = tokens[at];
    const Letter kind = kind_of(token.front());
    // A word may have been cut in two, as in "ForeTwist" and "pony_tail".
    const bool more = at + 1 < tokens.size();
    if (const Meaning* joined = more ? look_up(token + tokens[at + 1]) : nullptr) {
      add(label, *joined);
      ++at;
    } else if (kind == Letter::Figure) {
      if (label.part == NameClass::Finger && label.finger_number < 0) {
        label.finger_number = token.front() - '0';
      }
    } else if (const Meaning* word = look_up(token)) {
      add(label, *word);
    } else if (kind == Letter::Foreign) {
      add_embedded(label, token, kShortestForeignWord);
    } else if (!add_compound(label, token)) {
      add_embedded(label, token, kShortestEmbeddedWord);
    }
  }
  combine_words(label);
  return label;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) { return tokenise(name); }

std::vector<Label> read_names(const Skeleton& skeleton) {
  std::vector<Tokens> names;
  names.reserve(skeleton.nodes.size());
  for (const Node& node : skeleton.nodes) names.push_back(tokenise(node.name));
  drop_shared_prefix(names);

  std::vector<Label> labels;
  labels.reserve(names.size());
  bool c_has_sides = false;
  for (const Tokens& tokens : names) {
    Label& label = labels.emplace_back(read_name(tokens));
    label.control_prefix = !tokens.empty() && tokens.front() == "c";
    c_has_sides = c_has_sides || (label.control_prefix && label.side != Side::Centre);
  }
  // As "centre", it would be on every joint of the spine.
  const auto has_spine = [&](bool prefixed) {
    return std::ranges::count_if(labels, [&](const Label& label) {
             return label.part == NameClass::Spine && label.control_prefix == prefixed;
           }) > 1;
  };
  const bool means_control = c_has_sides || (has_spine(true) && has_spine(false));
  for (Label& label : labels) label.control_prefix = label.control_prefix && means_control;
  return labels;
}

}  // namespace understudy::mapping
