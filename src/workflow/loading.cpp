#include "workflow/loading.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "formats/io/files.h"
#include "rig/rig_data.h"
#include "workflow/library/library.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

Rig rig_from(const Asset& asset, RigSpec spec, const fs::path& rig_file, const RigChoice& choice) {
  if (!choice.pose.empty()) spec.pose = choice.pose;
  if (!choice.pose_file.empty()) {
    spec.pose = path_to_utf8(choice.pose_file.stem());
    spec.poses[spec.pose] = {.origin = PoseOrigin::File, .file = choice.pose_file};
  }
  try {
    return Rig(asset, spec);
  } catch (const Error& error) {
    if (rig_file.empty() || error.kind() != ErrorKind::Usage) throw;
    fail(error.kind(), "{} (with the rig file {})", error.what(), path_to_utf8(rig_file));
  }
}

/// Removing a chain that is not there is a mistake only in the file that the spec was written for.
void drop_idle_removals(RigSpec& spec, const Asset& asset, const fs::path& rig_file) {
  const auto removes = [](const ChainSpec& chain) { return chain.joints.empty(); };
  if (std::ranges::none_of(spec.chains, removes)) return;
  const Rig automatic = rig_from(asset, {.slots = spec.slots}, rig_file, {});
  std::erase_if(spec.chains, [&](const ChainSpec& chain) {
    return removes(chain) && automatic.mapping().chain(chain.name) == nullptr;
  });
}

Rig rig_as_saved(const Asset& asset, const std::string& name, const RigChoice& choice) {
  CharacterLibrary::Description saved = CharacterLibrary().description_for(name, asset);
  if (!saved.same_file) drop_idle_removals(saved.spec, asset, saved.rig_file);
  return rig_from(asset, saved.spec, saved.rig_file, choice);
}

/// How the front spells the choice of that saved character's description.
std::string option_for(const std::string& name, const RigChoice& choice) {
  if (choice.option.ends_with('=')) return fmt::format("{}'{}'", choice.option, name);
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  return std::ranges::all_of(name, is_plain) ? fmt::format("{} {}", choice.option, name)
                                             : fmt::format("{} '{}'", choice.option, name);
}

}  // namespace

bool names_saved_character(const std::string& text) {
  std::error_code ignored;
  return !text.empty() && text.find_first_of("./\\") == std::string::npos &&
         !fs::is_regular_file(path_from_utf8(text), ignored);
}

fs::path skeleton_for(const fs::path& file, const fs::path& skeleton_file) {
  const std::string pair =
      lower_case(path_to_utf8(file.extension()) + path_to_utf8(skeleton_file.extension()));
  return pair == ".amc.pmx" || pair == ".vmd.asf" ? fs::path() : skeleton_file;
}

Asset read_chosen(const fs::path& file, const RigChoice& choice) {
  return read_asset(file, {.outside_files = choice.outside_files,
                           .skeleton_file = skeleton_for(file, choice.skeleton_file),
                           .up = choice.up});
}

std::vector<Actor> cast_of(Asset asset, const std::string& stem) {
  std::vector<Actor> cast = split_actors(asset);
  std::vector<int> actors_in_take(asset.clips.size());
  for (const Actor& actor : cast) {
    for (const int take : actor.takes) ++actors_in_take[take];
  }
  for (Actor& actor : cast) {
    for (std::size_t clip = 0; clip < actor.takes.size(); ++clip) {
      std::string& name = actor.asset.clips[clip].name;
      if (says_nothing(name, asset.clips.size() == 1)) name = stem;
      if (actors_in_take[actor.takes[clip]] > 1) name += "_" + actor.name;
    }
  }
  if (cast.empty()) {
    std::vector<int> takes(asset.clips.size());
    std::iota(takes.begin(), takes.end(), 0);
    cast.push_back({"", std::move(asset), std::move(takes)});
  }
  return cast;
}

Asset with_actor_alone(Asset asset, const std::string& actor) {
  if (actor.empty()) return asset;
  const fs::path file = asset.file.path;
  std::vector<Actor> cast = cast_of(std::move(asset), to_utf8(path_to_utf8(file.stem())));
  if (cast.front().name.empty()) return std::move(cast.front().asset);
  return std::move(
      cast[naming_file(path_to_utf8(file), [&] { return find_actor(cast, actor); })].asset);
}

Rig describe_rig(const Asset& asset, const RigChoice& choice) {
  if (const std::string name = path_to_utf8(choice.rig_file); names_saved_character(name)) {
    return rig_as_saved(asset, name, choice);
  }
  if (!choice.rig_file.empty()) {
    return rig_from(asset, read_rig_file(choice.rig_file), choice.rig_file, choice);
  }
  const auto saved = CharacterLibrary().recognise(asset);
  if (!saved) return rig_from(asset, {}, {}, choice);
  if (saved->same_file) {
    return RigData::with_note(
        rig_as_saved(asset, saved->name, choice),
        fmt::format("is the saved character '{}', whose rig file is used", saved->name));
  }
  Rig rig = rig_from(asset, {}, {}, choice);
  if (choice.option.empty()) return rig;
  return RigData::with_note(
      std::move(rig),
      fmt::format("has the skeleton of the saved character '{}'; {} would use its rig file",
                  saved->name, option_for(saved->name, choice)));
}

NamedAsset::NamedAsset(const std::string& name, const RigChoice& choice) : choice_(choice) {
  if (!names_saved_character(name)) {
    asset = with_actor_alone(read_chosen(path_from_utf8(name), choice), choice.actor);
    return;
  }
  CharacterLibrary::Loaded saved = CharacterLibrary().load(name, choice.rig_file.empty());
  asset = std::move(saved.asset);
  if (!choice.rig_file.empty()) return;
  saved_spec_ = std::move(saved.spec);
  choice_.rig_file = saved.rig_file;
}

Rig NamedAsset::rig() const {
  return saved_spec_ ? rig_from(asset, *saved_spec_, choice_.rig_file, choice_)
                     : describe_rig(asset, choice_);
}

RiggedAsset load_saved_character(const std::string& name) {
  CharacterLibrary::Loaded saved = CharacterLibrary().load(name);
  Rig rig = rig_from(saved.asset, saved.spec, saved.rig_file, {});
  return {std::move(saved.asset), std::move(rig)};
}

RiggedAsset load_character(const std::string& file, const RigChoice& choice) {
  NamedAsset named(file, choice);
  Rig rig = named.rig();
  return {std::move(named.asset), std::move(rig)};
}

}  // namespace understudy
