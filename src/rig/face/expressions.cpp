#include "rig/face/expressions.h"

#include <algorithm>
#include <cassert>
#include <unordered_map>

#include "base/text.h"
#include "rig/joint_names.h"
#include "understudy/face.h"

namespace understudy {
namespace {

std::string filled_in(std::string_view pattern, char mark, std::string_view word) {
  std::string text(pattern);
  if (const std::size_t at = text.find(mark); at != std::string::npos) text.replace(at, 1, word);
  return text;
}

class ExpressionIndex {
 public:
  struct Entry : Spelling {
    bool takes_prefix = true;
  };

  ExpressionIndex() {
    for (const ExpressionRow& row : kExpressionRows) {
      if (row.name.ends_with('*')) {
        add(row, "Left");
        add(row, "Right");
      } else {
        add(row, "");
      }
    }
    for (const ExpressionRow& row : kExpressionRows) {
      if (row.kind == ExpressionKind::Action && row.name.ends_with('*')) add_pair(row);
    }
    assert(expressions[kFaceChannelCount - 1].kind == ExpressionKind::Angle &&
           expressions[kFaceChannelCount].kind == ExpressionKind::Sum);
  }

  [[nodiscard]] int index_of_name(std::string_view name) const {
    return static_cast<int>(std::ranges::find(expressions, name, &Expression::name) -
                            expressions.begin());
  }

  std::vector<Expression> expressions;
  std::unordered_map<std::string, Entry> spellings;

 private:
  [[nodiscard]] std::vector<Ingredient> parse_recipe(std::string_view text,
                                                     std::string_view side) const {
    std::vector<Ingredient> recipe;
    const std::vector<std::string_view> words = split(text, ' ');
    for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
      const std::string name = filled_in(words[at], '*', side);
      const auto weight = static_cast<float>(parse_number(words[at + 1]).value_or(0.0));
      for (const char* ending : {"", "Left", "Right"}) {
        const int channel = index_of_name(name + ending);
        if (channel < kFaceChannelCount) recipe.push_back({channel, weight});
      }
    }
    return recipe;
  }

  void add_spelling(std::string_view pattern, std::string_view side, Entry entry) {
    entry.needs_joints = pattern.starts_with('+');
    pattern.remove_prefix(entry.needs_joints ? 1 : 0);
    entry.takes_prefix =
        !pattern.starts_with('=') && pattern.front() >= 'a' && pattern.front() <= 'z';
    pattern.remove_prefix(pattern.starts_with('=') ? 1 : 0);
    if (const auto sides = split(pattern, '|'); sides.size() > 1)
      pattern = sides[side == "Left" ? 0 : 1];
    for (const std::string_view word : {"left", "l", "right", "r"}) {
      if (!side.empty() && (side == "Left") != word.starts_with('l')) continue;
      for (const char* lip : {"u", "d"}) {
        const std::string spelling = filled_in(filled_in(pattern, '*', word), '%', lip);
        const auto [known, is_new] = spellings.emplace(spelling, entry);
        if (!is_new && known->second.expression == entry.expression)
          known->second.takes_prefix &= entry.takes_prefix;
      }
    }
  }

  void add(const ExpressionRow& row, std::string_view side) {
    const auto index = static_cast<int>(expressions.size());
    expressions.push_back({row.kind, filled_in(row.name, '*', side),
                           index < kFaceChannelCount ? std::vector<Ingredient>{{index}}
                                                     : parse_recipe(row.recipe, side)});
    const std::string own = lower_case(row.name);
    add_spelling(own, side, {{index}});
    if (!side.empty()) add_spelling("=*" + own.substr(0, own.size() - 1), side, {{index}});
    int rank = 0;
    std::string_view stem;
    for (const std::string_view pattern : split(row.spellings, ' ')) {
      if (pattern.empty()) continue;
      // Character Creator has a shape for each lip.
      const std::size_t lower_lip = pattern.find("down*");
      if (lower_lip == std::string_view::npos || !stem.starts_with(pattern.substr(0, lower_lip)))
        ++rank;
      stem = pattern;
      add_spelling(pattern, side, {{index, rank}});
    }
  }

  /// Both sides of an action in one shape, unless the table has a row for that.
  void add_pair(const ExpressionRow& row) {
    const std::string name = filled_in(row.name, '*', "");
    if (spellings.contains(lower_case(name))) return;
    const auto index = static_cast<int>(expressions.size());
    expressions.push_back({ExpressionKind::Sum, name, parse_recipe(name + " 1", "")});
    add_spelling(lower_case(name), "", {{index}});
    for (const std::string_view pattern : split(row.spellings, ' ')) {
      if (pattern.starts_with('=')) add_spelling(filled_in(pattern, '*', ""), "", {{index, 1}});
    }
  }
};

const ExpressionIndex& expression_index() {
  static const ExpressionIndex kIndex;
  return kIndex;
}

}  // namespace

std::span<const Expression> all_expressions() { return expression_index().expressions; }

int expression_index(std::string_view name) { return expression_index().index_of_name(name); }

std::optional<Spelling> find_expression(std::string_view name) {
  constexpr std::size_t kLongest = 128;  // Bytes; what comes before is a prefix.
  name.remove_prefix(name.size() - std::min(name.size(), kLongest));
  // Blender numbers a name that it has seen on another mesh.
  const std::size_t dot = name.find_last_not_of("0123456789");
  if (dot != std::string_view::npos && name[dot] == '.' && name.size() == dot + 4)
    name = name.substr(0, dot);
  const auto& spellings = expression_index().spellings;
  for (std::size_t start = 0; start < name.size(); ++start) {
    const char before = start == 0 ? '.' : name[start - 1];
    if (before != '.' && before != '_' && before != ' ') continue;
    const auto found = spellings.find(loose_name(name.substr(start)));
    if (found != spellings.end() && (before == '.' || found->second.takes_prefix))
      return static_cast<const Spelling&>(found->second);
  }
  return std::nullopt;
}

std::string expression_key(const std::string& name) {
  const auto spelling = find_expression(name);
  return spelling ? all_expressions()[spelling->expression].name : name;
}

std::vector<std::string> expression_names() {
  std::vector<std::string> names;
  for (const Expression& expression : all_expressions()) {
    if (expression.kind != ExpressionKind::Angle) names.push_back(expression.name);
  }
  return names;
}

}  // namespace understudy
