// The canonical expressions, and which of them a name means.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rig/face/expression_table.h"

namespace understudy {

/// The actions and then the angles. They come first among the expressions.
inline constexpr int kFaceChannelCount = 57;
using FaceChannels = std::array<float, kFaceChannelCount>;

struct Ingredient {
  int channel = 0;
  float weight = 1.0F;
};

struct Expression {
  ExpressionKind kind;
  std::string name;
  std::vector<Ingredient> recipe;  ///< A channel's is itself.
};

std::span<const Expression> all_expressions();

struct Spelling {
  int expression = 0;
  /// Lower for a better name. Shapes of one rank are parts of one expression, on several meshes or
  /// sides; those of another rank are another way to make it.
  int rank = 0;
  bool needs_joints = false;
};

/// What a shape or curve of that name is, whatever its case, separators and prefix.
std::optional<Spelling> find_expression(std::string_view name);

/// The index of one of the table's own names.
int expression_index(std::string_view name);

/// The canonical name that `name` means, or else `name`.
std::string expression_key(const std::string& name);

}  // namespace understudy
