// A job's character and settings, as its engine and its options need them.
#pragma once
#include <string>
#include <vector>

#include "workflow/batch/job.h"

namespace understudy {

/// Throws Error if a mesh of the character is bound to nothing.
void check_is_skinned(const Asset& character);

/// That of the files which the job writes of the character, with its dot.
std::string extension_for(const Job& job, const Asset& character);

/// Loads the character, and sets `notes` to what the user should know of it. Throws Error.
RiggedAsset prepare_character(const Job& job, const std::string& name,
                              std::vector<std::string>& notes);

/// `settings`, which are the job's or one clip's, as they are used on that character.
Settings settings_for_character(const Job& job, Settings settings, const Rig& rig);

}  // namespace understudy
