// A take with several performers, as one asset for each.
#pragma once
#include <string>
#include <vector>

#include "understudy/asset.h"

namespace understudy {

struct Actor {
  std::string name;        ///< Its namespace, its container or its top joint; unique in the file.
  Asset asset;             ///< With the clips in which it moves, and without a document.
  std::vector<int> takes;  ///< For each of those, its index among the file's clips.
};

/// None if the file has one body. Else those that move, in the order of the file; or all, if none
/// does.
std::vector<Actor> split_actors(const Asset& asset);

/// The index of the one of that name, in any letter case, or number from 1. Throws Error.
std::size_t find_actor(const std::vector<Actor>& actors, const std::string& wanted);

}  // namespace understudy
