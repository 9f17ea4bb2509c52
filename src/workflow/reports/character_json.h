// The JSON that the fronts print or serve of saved characters.
#pragma once
#include <span>
#include <string>

#include "workflow/library/library.h"

namespace understudy {

std::string characters_json(std::span<const SavedCharacter> characters);
std::string character_json(const SavedCharacter& saved, const Rig& rig);

}  // namespace understudy
