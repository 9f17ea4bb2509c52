// Composes small ASCII FBX files for the tests.
#pragma once
#include <string>
#include <vector>

#include "understudy/asset.h"

namespace understudy::test {

inline constexpr long long kTicksPerSecond = 46'186'158'000;

/// One line of a Properties70 list.
std::string property(const std::string& name, const std::string& values,
                     const std::string& type = "Number");
std::string properties(const std::string& lines);
std::string array(const std::string& name, const std::string& numbers);
/// The body of an AnimationCurve whose keys share their attributes. `flags` 4 is linear.
std::string keys(const std::vector<double>& seconds, const std::string& values, int flags = 4,
                 const std::string& attributes = "0,0,0,0");

/// Starts as a file in metres at 10 frames a second, with one take ("own") of one layer.
struct FbxText {
  static constexpr int kStack = 1;
  static constexpr int kBaseLayer = 2;

  FbxText();

  /// Adds an object that is connected to `owner`, and returns its id.
  int add(const std::string& kind, const std::string& name, const std::string& type,
          const std::string& body, int owner = 0, const std::string& owner_property = "");
  int joint(const std::string& name, int parent = 0, const std::string& property_lines = "");
  void link(int source, int target, const std::string& target_property = "");
  /// Drives one channel of a property, such as "X", by a curve with that body.
  void animate(int target, const std::string& name, const std::string& channel,
               const std::string& curve, int layer = kBaseLayer);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Asset read(const ReadOptions& options = {}) const;

  std::string header = "FBXHeaderVersion: 1003\n";
  std::string settings;  ///< Property lines; later ones win.
  std::string definitions;
  std::string objects;
  std::string connections;
  std::string takes;
  int last_id = 0;
};

/// World transforms in a frame of the asset's first clip.
Pose world_at(const Asset& asset, int frame);

}  // namespace understudy::test
