#include "commands.h"
#include "terminal.h"
#include "understudy/library.h"
#include "understudy/reports.h"

namespace understudy::cli {
namespace {

/// The rig for a new version of a saved character: the user's edits stay if they still fit.
Rig rig_to_save(const CharacterLibrary& library, const AddCharacterCommand& command,
                const Asset& asset) {
  RigChoice choice = command.rig;
  choice.library = library;
  if (command.replace && choice.rig_file.empty()) choice.rig_file = library.rig_file(command.name);
  try {
    return describe_rig(asset, choice);
  } catch (const Error& error) {
    if (choice.rig_file == command.rig.rig_file || error.kind() != ErrorKind::Usage) throw;
    throw Error(error.kind(),
                fmt::format("{}; mend that file, give another with --rig, or remove '{}' first",
                            error.what(), command.name));
  }
}

}  // namespace

int run(const AddCharacterCommand& command) {
  const CharacterLibrary library;
  check_character_name(command.name);
  const Asset asset = read_asset(command.file);
  const Rig rig = rig_to_save(library, command, asset);
  const RigChoice& choice = command.rig;
  const bool is_corrected =
      !choice.rig_file.empty() || !choice.pose.empty() || !choice.pose_file.empty();
  const auto lacking = command.replace && !is_corrected && !library.rig_file(command.name).empty()
                           ? library.replace_file(command.name, asset)
                           : library.add(command.name, asset, rig.to_spec(), command.replace);
  say("saved {}: {}", command.name, describe(summarise(asset, rig)));
  say("to correct its mapping, edit {}", path_to_utf8(library.rig_file(command.name)));
  for (const std::string& note : rig.notes()) print_message("note", note);
  if (!lacking.empty()) {
    print_message("warning", fmt::format("these textures were not found: {}; put them beside the "
                                         "character, and add it again with --replace",
                                         list_some(lacking, 3)));
  }
  return kDone;
}

int run(const ListCharactersCommand& command) {
  const std::vector<SavedCharacter> characters = CharacterLibrary().list();
  if (command.json) {
    print_json(characters_json(characters));
    return kDone;
  }
  for (const SavedCharacter& saved : characters) {
    if (saved.fault.empty()) {
      say("{:<20} {}, {}", saved.name, path_to_utf8(saved.file.filename()),
          count_of(saved.joints, "joint"));
    } else {
      say("{:<20} cannot be used: {}", saved.name, saved.fault);
    }
  }
  if (characters.empty()) {
    print_message("note", "no character is saved; 'understudy character add NAME FILE' saves one");
  }
  return kDone;
}

int run(const ShowCharacterCommand& command) {
  const SavedCharacter saved = CharacterLibrary().get(command.name);
  const auto [asset, rig, notes, prepared] = load_saved_character(CharacterLibrary(), command.name);
  if (command.json) {
    print_json(character_json(saved, rig));
    return kDone;
  }
  say("{}: {}", saved.name, describe(summarise(asset, rig)));
  say("file: {}", path_to_utf8(saved.file));
  say("rig file, to edit: {}", path_to_utf8(saved.rig_file));
  print_mapping(rig);
  return kDone;
}

int run(const RemoveCharacterCommand& command) {
  CharacterLibrary().remove(command.name);
  say("removed {}", command.name);
  return kDone;
}

int run(const RestoreCharacterCommand& command) {
  CharacterLibrary().restore(command.name);
  say("restored {}; the same command swaps them back", command.name);
  return kDone;
}

}  // namespace understudy::cli
