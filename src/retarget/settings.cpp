// Checks settings, and spells their names in messages.

#include "understudy/settings.h"

#include "base/fail.h"
#include "base/text.h"
#include "edit/clip_edits.h"
#include "retarget/setting_table.h"

namespace understudy {

namespace {

template <typename T>
void check_bounds(const std::string& name, const T& value, Bounds bounds) {
  if constexpr (std::is_same_v<T, float>) {
    if (value >= bounds.least && value <= bounds.most) return;
    fail(ErrorKind::Usage, "{} is {}, but must be from {} to {}", name, value, bounds.least,
         bounds.most);
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    for (int axis = 0; axis < 3; ++axis) check_bounds(name, value[axis], bounds);
  } else if constexpr (kIsList<T>) {
    for (const auto& item : value) check_bounds(name, item, bounds);
  } else if constexpr (kIsSided<T>) {
    check_bounds(name, value.left, bounds);
    check_bounds(name, value.right, bounds);
  } else if constexpr (std::is_aggregate_v<T>) {
    each_field(value, [&](const auto& field, const About& about) {
      check_bounds(name.empty() ? about.key : name + "." + about.key, field, about.bounds);
    });
  }
}

/// Whether a key such as "root.motion" names a setting, or an option of reading, writing or a job.
bool is_known_key(std::string_view key) {
  constexpr std::array kOptions{
      "add_root",   "characters",  "clip",   "contacts",      "engine",
      "force",      "library.add", "meshes", "outside_files", "pictures",
      "replace",    "reports",     "rig",    "skeleton_file", "source_clip",
      "source_rig", "target_rig",  "up",     "face_file",     "face_offset"};
  bool is_known = std::ranges::count(kOptions, key) > 0;
  const Settings any;
  each_field(any, [&](const auto& /*field*/, const About& about) {
    is_known = is_known || key.substr(0, key.find('.')) == about.key;
  });
  return is_known;
}

}  // namespace

void check_settings(const Settings& settings) {
  check_bounds("", settings, {});
  check_trim(settings.trim);
  for (const Fix& fix : settings.fixes)
    naming_file(fmt::format("the frames of the fix of '{}'", fix.joint),
                [&] { check_trim(fix.frames); });
  if (settings.fps > 0.0F) check_bounds("fps", settings.fps, {1.0F, 1000.0F});
  for (const Rename& rule : settings.rename) {
    if (rule.to.empty()) fail(ErrorKind::Usage, "rename needs a new name, as NEW or OLD=NEW");
  }
}

std::string spell(std::string_view message, const Speller& speller) {
  std::string spelt;
  while (speller) {
    const std::size_t open = message.find('`');
    const std::size_t close = message.find('`', open + 1);
    if (open == std::string_view::npos || close == std::string_view::npos) break;
    const std::string mark(message.substr(open + 1, close - open - 1));
    const std::string key = mark.substr(0, mark.find('='));
    // Other backquotes belong to a name from the user's file.
    const bool starts_word = open == 0 || message[open - 1] == ' ';
    const bool is_mark = starts_word && is_known_key(key);
    spelt += message.substr(0, is_mark ? open : open + 1);
    if (is_mark) spelt += speller(key, mark.substr(std::min(key.size() + 1, mark.size())));
    message.remove_prefix(is_mark ? close + 1 : open + 1);
  }
  return spelt.append(message);
}

}  // namespace understudy
