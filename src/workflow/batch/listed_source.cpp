// The clips of a job that lists them: plain, joined, or beside a partner.
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "edit/clip_edits.h"
#include "workflow/batch/destination.h"
#include "workflow/batch/source.h"
#include "workflow/digest.h"
#include "workflow/engines/engines.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

class ListReader {
 public:
  ListReader(const Job& job, const Destination& destination, const ContactSheet& contacts,
             fs::path model)
      : job_(job), destination_(destination), contacts_(contacts), model_(std::move(model)) {}

  Source read(int index) && {
    for (const ListedClip& listed : job_.listed_clips) {
      if (listed.source != index) continue;
      SourceClip pick = listed.parts.empty()
                            ? plain(listed)
                            : joined(listed, destination_.character(), destination_.digest());
      pick.clip.name = engine_name(job_.engine, renamed(listed.name, pick.settings));
      if (!listed.beside.empty()) pick.partner = partner_of(listed.beside.front());
      source_.picks.push_back(std::move(pick));
    }
    return std::move(source_);
  }

 private:
  const Asset& asset_of(const ListedClip& listed) {
    if (listed.source < 0 || listed.source >= std::ssize(job_.sources))
      fail(ErrorKind::Usage, "the clip list takes '{}' from source {}, which is not given",
           listed.name, listed.source + 1);
    const std::pair whole{listed.source, std::string()};
    if (!assets_.contains(whole))
      assets_[whole] = read_motion(job_, job_.sources[listed.source], model_);
    const std::pair own{listed.source, listed.actor};
    if (!assets_.contains(own)) assets_[own] = with_actor_alone(assets_[whole], listed.actor);
    return assets_[own];
  }

  /// A new export may have its takes in another order, or its only one under another name.
  [[nodiscard]] const Clip& take_of(const ListedClip& listed, const Asset& asset) const {
    const std::vector<Clip>& clips = asset.clips;
    const bool is_there = listed.take >= 0 && listed.take < std::ssize(clips);
    if (is_there && (listed.take_name.empty() || clips[listed.take].name == listed.take_name ||
                     clips.size() == 1))
      return clips[listed.take];
    const auto named = std::ranges::find(clips, listed.take_name, &Clip::name);
    if (!listed.take_name.empty() && named != clips.end()) return *named;
    fail(ErrorKind::Usage, "{}: has no take {} for the clip '{}'",
         path_to_utf8(job_.sources[listed.source]),
         listed.take_name.empty() ? std::to_string(listed.take + 1) : "'" + listed.take_name + "'",
         listed.name);
  }

  SourceClip plain(const ListedClip& listed) {
    const Asset& asset = asset_of(listed);
    const Clip& clip = take_of(listed, asset);
    SourceClip pick{.clip = clip,
                    .take = clip.name,
                    .settings = parse_settings(listed.settings, job_.settings),
                    .listed_name = listed.name};
    const std::string rig =
        listed.source_spec ? digest_of_spec(*listed.source_spec) : path_to_utf8(listed.source_rig);
    auto& performer = performers_[{&asset, rig, pick.settings.source_pose}];
    if (!performer) {
      RigChoice choice = job_.source_rig;
      if (!listed.source_rig.empty()) choice.rig_file = listed.source_rig;
      if (listed.source_spec) choice.spec = listed.source_spec;
      Asset copy = asset;
      performer = describe_performer(copy, choice, pick.settings, source_);
    }
    pick.performer = performer;
    join_face(listed.face.file.empty() ? job_.face : listed.face, pick, source_);
    return pick;
  }

  /// The character is its own source.
  SourceClip joined(const ListedClip& listed, const Character& character,
                    const std::string& digest) {
    if (job_.characters.size() > 1)
      fail(ErrorKind::Usage, "the joined clip '{}' needs a job with one character", listed.name);
    const bool is_ours = &character == &destination_.character();
    std::vector<SourceClip> picks;
    picks.reserve(listed.parts.size());
    std::vector<JoinPart> parts;
    for (const ListedClip& part : listed.parts) {
      const SourceClip& pick = picks.emplace_back(plain(part));
      const auto edited = contacts_.find(part.name);
      parts.push_back(
          {pick.performer->rig, &pick.clip,
           is_ours ? destination_.settings_for(pick.performer->rig, pick.settings) : pick.settings,
           edited == contacts_.end() ? nullptr : &edited->second, part.join});
    }
    const Asset body{.file = character.asset.file, .skeleton = character.asset.skeleton};
    SourceClip pick{
        .clip = naming_file(listed.name, [&] { return join_clips(character.rig, parts); }),
        .take = listed.name,
        .performer = std::make_shared<const Performer>(Performer{body, character.rig, digest}),
        .settings = settings_for_joined(
            parse_settings(listed.settings, inherited_by_joined(job_.settings))),
        .listed_name = listed.name};
    join_face(listed.face, pick, source_);
    return pick;
  }

  std::shared_ptr<const ScenePartner> partner_of(const ListedClip& listed) {
    const auto& [file, rig_file, spec] = listed.character;
    const Character character =
        load_character(path_to_utf8(file), {.rig_file = rig_file, .spec = spec});
    const std::string body = digest_of_character(character);
    SourceClip pick = listed.parts.empty() ? plain(listed) : joined(listed, character, body);
    const Retargeter retargeter(pick.performer->rig, character.rig, pick.settings);
    std::string digest = Digest()
                             .add(body, pick.performer->digest, digest_of_clip(pick.clip),
                                  settings_text(pick.settings))
                             .text();
    return std::make_shared<const ScenePartner>(ScenePartner{
        retargeter, std::move(pick.clip), listed.name, listed.leads, std::move(digest)});
  }

  const Job& job_;
  const Destination& destination_;
  const ContactSheet& contacts_;
  fs::path model_;
  Source source_;
  std::map<std::pair<int, std::string>, Asset> assets_;  ///< By source and actor.
  std::map<std::tuple<const Asset*, std::string, std::string>, std::shared_ptr<const Performer>>
      performers_;
};

}  // namespace

Source read_listed_source(const Job& job, int index, const fs::path& model,
                          const Destination& destination, const ContactSheet& contacts) {
  return ListReader(job, destination, contacts, model).read(index);
}

}  // namespace understudy
