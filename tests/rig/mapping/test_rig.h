// Skeletons to map in tests, and ways to disguise them.
#pragma once
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "rig/mapping/mapper.h"

namespace understudy::test {

struct TestRig {
  Skeleton skeleton;
  std::vector<glm::vec3> positions;
  std::vector<int> skinned;

  /// Adds a joint under the one named `parent`, or as a root if there is none.
  void add(const std::string& name, const std::string& parent, const glm::vec3& at);
  /// Adds a joint on the left and its mirror image; "#" in a name stands for L and for R.
  void add_pair(const std::string& name, const std::string& parent, const glm::vec3& left);
  /// Turns everything below the joint about it.
  void bend(const std::string& name, const glm::vec3& axis, float degrees);

  /// The same rig with its nodes in a random order, parents still first.
  [[nodiscard]] TestRig shuffled(unsigned seed) const;
  /// The same rig in another unit, orientation and place.
  [[nodiscard]] TestRig moved(unsigned seed) const;
  [[nodiscard]] TestRig nameless() const;

  [[nodiscard]] Mapping map(const std::map<Slot, PinnedSlot>& pinned = {}) const;
  /// A node's name; "-" for kNoNode.
  [[nodiscard]] std::string name(int node) const;
  /// A chain as "base: joint joint > tip"; "none" if the mapping lacks it.
  [[nodiscard]] std::string chain(const Mapping& mapping, const std::string& chain_name) const;
  /// Each twist joint as "joint of slot".
  [[nodiscard]] std::vector<std::string> twists(const Mapping& mapping) const;
  /// Each follower as "joint with leader", or "joint on leader" if it snaps.
  [[nodiscard]] std::vector<std::string> followers(const Mapping& mapping) const;
};

/// Checks what a Mapping promises, whether or not its guesses are right.
testing::AssertionResult is_well_formed(const Skeleton& skeleton, const Mapping& mapping);

}  // namespace understudy::test
