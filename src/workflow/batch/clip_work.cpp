#include "workflow/batch/clip_work.h"

#include <utility>

#include "base/fail.h"
#include "check/preview/sheet.h"
#include "understudy/contacts.h"
#include "understudy/settings.h"
#include "workflow/batch/records.h"
#include "workflow/batch/stamps.h"
#include "workflow/digest.h"
#include "workflow/engines/engines.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

const ClipContacts* given_contacts(const ClipWork& work, const SourceClip& pick) {
  for (const std::string& name : {pick.listed_name, pick.name}) {
    const auto found = find_named(work.contacts, name, &ContactSheet::value_type::first);
    if (!name.empty() && found != work.contacts.end()) return &found->second;
  }
  return nullptr;
}

std::string picture_of(const ClipWork& work) {
  fs::path folder = picture_folder(work.job);
  if (folder.empty()) return {};
  if (work.job.characters.size() > 1) folder /= path_from_utf8(work.destination.name());
  // In one file a clip may have any name, and two of those may come to the same safe one.
  std::string name = safe_file_name(work.pick.name);
  if (name != work.pick.name) name += "-" + Digest().add(work.pick.name).text().substr(0, 8);
  return path_to_utf8(folder / path_from_utf8(name + ".png"));
}

void write_picture(const ClipWork& work, const std::string& picture, const std::string& png) {
  write_own_file(path_from_utf8(picture), {}, work.job.execution.force,
                 [&](const fs::path& path) { write_file(path, png); });
  write_stamp({.output = picture}, "", {});
}

std::string digest_of_work(const ClipWork& work, const std::string& motion) {
  Digest digest;
  digest.add(work.destination.digest(), work.pick.performer->digest, motion,
             settings_text(work.settings), work.pick.clip.name, work.contacts.empty());
  if (const ClipContacts* given = given_contacts(work, work.pick))
    digest.add(contacts_text({{"", *given}}));
  if (const auto& partner = work.pick.partner) {
    digest.add(partner->digest, partner->leads);
    if (const auto edited = work.contacts.find(partner->name); edited != work.contacts.end())
      digest.add(contacts_text({{"", edited->second}}));
  }
  for (const auto& [pick, destination, retargeter] : work.cast) {
    digest.add(destination->digest(), pick->performer->digest, digest_of_clip(pick->clip));
    if (const ClipContacts* given = given_contacts(work, *pick))
      digest.add(contacts_text({{"", *given}}));
  }
  return digest.text();
}

/// Each character's task solves the whole scene, so that none waits for another.
Retargeted solve_in_cast(const ClipWork& work) {
  std::vector<Role> roles;
  for (const CastMember& member : work.cast)
    roles.push_back({member.retargeter, &member.pick->clip, given_contacts(work, *member.pick)});
  const auto own = std::ranges::find(work.cast, &work.pick, &CastMember::pick);
  return std::move(retarget_together(roles)[own - work.cast.begin()]);
}

Retargeted solve_beside(const ClipWork& work, const ScenePartner& partner) {
  const auto edited = work.contacts.find(partner.name);
  std::array roles{Role{work.retargeter, &work.pick.clip, given_contacts(work, work.pick)},
                   Role{partner.retargeter, &partner.clip,
                        edited == work.contacts.end() ? nullptr : &edited->second}};
  if (partner.leads) std::swap(roles[0], roles[1]);
  return std::move(retarget_together(roles)[partner.leads ? 1 : 0]);
}

Retargeted solve_clip(const ClipWork& work) {
  const Clip& clip = work.pick.clip;
  const ClipContacts* given = given_contacts(work, work.pick);
  std::string place = path_to_utf8(work.pick.performer->asset.file.path);
  if (work.source.picks.size() > 1) place += fmt::format(": clip '{}'", clip.name);
  if (work.job.characters.size() > 1) place += fmt::format(": on {}", work.destination.name());
  Retargeted result = naming_file(place, [&] {
    if (!work.cast.empty()) return solve_in_cast(work);
    if (work.pick.partner) return solve_beside(work, *work.pick.partner);
    return given == nullptr ? work.retargeter.retarget(clip, work.threads)
                            : work.retargeter.retarget(clip, *given, work.threads);
  });
  if (given == nullptr && !work.job.contacts.empty()) {
    result.notes.push_back(
        fmt::format("the contacts file has no clip '{}', so they were detected", work.pick.name));
  }
  return result;
}

}  // namespace

ClipOutcome ClipWork::make_clip() const {
  const Character& character = destination.character();
  const Performer& performer = *pick.performer;
  Retargeted result = solve_clip(*this);
  ClipSummary summary{.name = pick.name,
                      .output = path_to_utf8(job.output),
                      .picture = picture_of(*this),
                      .rate = result.clip.rate,
                      .scale = result.scale,
                      .loops = result.loops,
                      .speed = result.speed,
                      .contacts = result.contacts,
                      .touches = result.touches,
                      .floor = result.floor,
                      .unplaced_curves = result.unplaced_curves};
  for (const int node : result.unused_joints) {
    summary.unused_joints.push_back(joint_label(performer.asset.skeleton, node));
  }
  {
    const Clip& original = result.edited_source ? *result.edited_source : pick.clip;
    const measure::Comparison comparison =
        measure::line_up(playback_of(character.asset, character.rig, result.clip, result),
                         Playback{performer.asset, performer.rig, original});
    if (!result.is_face_alone) summary.assessment = assess(comparison, {.with_skin = false});
    if (!summary.picture.empty()) {
      write_picture(*this, summary.picture, preview::draw_sheet(comparison, {}).to_png());
    }
  }
  fit_to_engine(job.engine, character.rig, settings, result);
  summary.frames = result.clip.frame_count;
  summary.notes = std::move(result.notes);
  return {.summary = std::move(summary), .clip = std::move(result.clip)};
}

ClipOutcome ClipWork::make_file(const InputGuard& inputs) const {
  const fs::path file = destination.file_of_clip(pick.name);
  inputs.refuse(file);
  Ingredients ingredients = destination.ingredients();
  ingredients.clip = {
      digest_of_place(pick.performer->asset.file.path, destination.folder(), pick.take),
      digest_of_clip(pick.clip)};
  const std::string key = digest_of_work(*this, ingredients.clip.content);
  ClipSummary earlier{
      .name = pick.name, .output = path_to_utf8(file), .picture = picture_of(*this)};
  if (!job.execution.force && recall_stamp(earlier, key)) return {std::move(earlier)};

  ClipOutcome outcome = make_clip();
  outcome.summary.output = earlier.output;
  std::vector<Clip> clips;
  clips.push_back(*std::exchange(outcome.clip, std::nullopt));
  ingredients.provenance = clips.front().provenance;
  Delivery& delivery = outcome.delivery.emplace();
  write_own_file(file, ingredients, job.execution.force, [&](const fs::path& path) {
    delivery = destination.write_clips(path, std::move(clips));
  });
  add_import_settings(job.engine, file, outcome.summary.rate, delivery);
  write_stamp(outcome.summary, delivery.faults.empty() ? key : "", ingredients);
  return outcome;
}

}  // namespace understudy
