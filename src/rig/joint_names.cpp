#include "rig/joint_names.h"

#include <charconv>
#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"

namespace understudy {
namespace {

/// A name that several nodes have leads to kNoNode.
template <typename Key>
std::unordered_map<std::string, int> index_by(const Skeleton& skeleton, const Key& key) {
  std::unordered_map<std::string, int> index{{"", kNoNode}};
  for (int node = 0; node < skeleton.size(); ++node) {
    const auto [entry, is_new] = index.emplace(key(skeleton.nodes[node].name), node);
    if (!is_new) entry->second = kNoNode;
  }
  return index;
}

}  // namespace

std::string joint_label(const Skeleton& skeleton, int node) {
  const std::string& name = skeleton.nodes[node].name;
  return !name.empty() && skeleton.find(name) == node ? name : fmt::format("#{}", node);
}

int find_joint(const Skeleton& skeleton, std::string_view label, std::string_view context) {
  if (const int node = skeleton.find(label); node != kNoNode) return node;
  if (label.starts_with('#')) {
    int index = kNoNode;
    const char* const last = std::to_address(label.end());
    const bool whole = std::from_chars(std::to_address(label.begin() + 1), last, index).ptr == last;
    if (whole && index >= 0 && index < skeleton.size()) return index;
  }
  // The same skeleton comes with other namespaces from export to export.
  const auto loose = index_by(skeleton, loose_name);
  if (const auto found = loose.find(loose_name(label));
      found != loose.end() && found->second != kNoNode) {
    return found->second;
  }
  std::vector<std::string> names;
  for (const Node& node : skeleton.nodes) {
    if (!node.name.empty()) names.push_back(node.name);
  }
  fail(ErrorKind::Usage, "{}: the skeleton has no joint '{}'; {}", context, label,
       suggest(label, names));
}

std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name.substr(name.find_last_of(":|") + 1));
  std::erase_if(loose, [](unsigned char letter) {
    return letter < 0x80 && (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9');
  });
  return loose;
}

std::vector<int> find_namesakes(const Skeleton& ours, const Skeleton& theirs) {
  const auto exact = index_by(theirs, [](const std::string& name) { return name; });
  const auto loose = index_by(theirs, loose_name);
  std::vector<int> namesakes;
  for (const Node& node : ours.nodes) {
    if (const auto same = exact.find(node.name); same != exact.end()) {
      namesakes.push_back(same->second);
    } else {
      const auto similar = loose.find(loose_name(node.name));
      namesakes.push_back(similar == loose.end() ? kNoNode : similar->second);
    }
  }
  return namesakes;
}

}  // namespace understudy
