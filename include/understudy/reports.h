// The JSON and HTML that the commands print and write. The settings that notes and advice name are
// spelt by `speller`.
#pragma once

#include "understudy/audit.h"
#include "understudy/job.h"

namespace understudy {

[[nodiscard]] std::string job_json(const JobReport& report, const Speller& speller = {});
/// One page without scripts, with the worst clips first. `page` is where it will be kept, for the
/// way to the pictures.
[[nodiscard]] std::string job_html(const JobReport& report, const std::filesystem::path& page,
                                   const Speller& speller = {});
[[nodiscard]] std::string check_json(const Review& review, const std::vector<CheckedClip>& clips,
                                     const Speller& speller = {});
[[nodiscard]] std::string inspection_json(const Inspection& inspection,
                                          const Speller& speller = {});
[[nodiscard]] std::string mapping_json(const Rig& rig, const Speller& speller = {});
[[nodiscard]] std::string characters_json(std::span<const SavedCharacter> characters);
[[nodiscard]] std::string character_json(const SavedCharacter& saved, const Rig& rig);

}  // namespace understudy
