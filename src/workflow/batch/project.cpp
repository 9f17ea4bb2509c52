#include "understudy/project.h"

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "formats/json/json.h"
#include "understudy/files.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

class ProjectReader {
 public:
  ProjectReader(const std::string& text, fs::path path)
      : root_(JsonValue::parse(text, kProjectFormat, kProjectVersion)), path_(std::move(path)) {
    // The last two are the studio's alone.
    root_.allow_only({"character", "partner", "sources", "settings", "clips", "output",
                      "references", "selected"});
    if (const auto sources = root_.find("sources")) sources_ = sources->items();
    if (const auto clips = root_.find("clips")) clips_ = clips->items();
    for (std::size_t index = 0; index < clips_.size(); ++index) {
      clips_[index].allow_only({"name", "source", "take", "take_name", "export", "settings",
                                "contacts", "contact_edits", "face", "parts", "beside"});
      if (!by_name_.emplace(clips_[index].at("name").text(), index).second)
        clips_[index].at("name").refuse("another clip has that name");
    }
  }

  Build read(const fs::path& folder) && {
    const auto character = root_.find("character");
    if (!character)
      fail(ErrorKind::Unusable, "it has no character yet; drop one on it in the studio");
    job_.characters = {path_to_utf8(file_of(*character))};
    job_.target_rig.spec = rig_of(*character);
    if (const auto settings = root_.find("settings"))
      job_.settings = parse_settings(settings->dump());
    read_output(folder);
    for (const JsonValue& clip : clips_) {
      const auto chosen = clip.find("export");
      if (!chosen || chosen->boolean()) job_.listed_clips.push_back(listed(clip));
    }
    if (job_.listed_clips.empty())
      fail(ErrorKind::Unusable, "it has no clip that is chosen for export");
    if (!missing_.empty())
      fail(ErrorKind::Io, "{}; put it back, or drop it on the project in the studio",
           list_some(missing_, 3));
    build_.jobs.push_back(job_);
    add_partners_job();
    return std::move(build_);
  }

 private:
  fs::path file_of(const JsonValue& entry) {
    const auto digest = entry.find("digest");
    const FoundFile found = finder_.find(entry.at("file").text(), digest ? digest->text() : "");
    std::vector<std::string>& list = found.exists ? build_.notes : missing_;
    if (!found.note.empty() && std::ranges::count(list, found.note) == 0)
      list.push_back(found.note);
    return found.path;
  }

  [[nodiscard]] RigSpec rig_of(const JsonValue& entry) const {
    const auto rig = entry.find("rig");
    return rig ? parse_rig_file(rig->dump(), path_) : RigSpec();
  }

  [[nodiscard]] const JsonValue& source_named(const JsonValue& number) const {
    if (number.integer() < 1 || number.integer() > std::ssize(sources_))
      number.refuse(fmt::format("must count one of the {} sources, from 1", sources_.size()));
    return sources_[number.integer() - 1];
  }

  [[nodiscard]] const JsonValue& plain_clip_named(const JsonValue& name) const {
    const auto found = by_name_.find(name.text());
    if (found == by_name_.end() || !clips_[found->second].find("source"))
      name.refuse(fmt::format("there is no clip '{}' that comes from a file", name.text()));
    return clips_[found->second];
  }

  void read_output(const fs::path& given) {
    const JsonValue output =
        root_.find("output").value_or(JsonValue::parse("{}", kProjectFormat, 1));
    output.allow_only(
        {"folder", "one_file", "engine", "format", "add_root", "meshes", "keep_clips"});
    fs::path folder = "export";
    if (const auto stated = output.find("folder")) {
      // A project may come from anyone.
      folder = path_from_utf8(stated->text()).lexically_normal();
      if (given.empty() && (folder.empty() || folder.has_root_path() || *folder.begin() == ".."))
        stated->refuse(
            "must lie below the project's own folder; name any other as the output of the build");
    }
    job_.output = (given.empty() ? path_.parent_path() / folder : given) / "";
    if (const auto engine = output.find("engine")) job_.engine = engine->word<Engine>();
    if (const auto format = output.find("format")) {
      job_.format = format->text();
      if (std::ranges::count(extensions_for(job_.engine), job_.format) == 0)
        format->refuse(fmt::format("'{}' files cannot be written for this engine", job_.format));
    }
    if (const auto add_root = output.find("add_root")) job_.add_root = add_root->boolean();
    if (const auto meshes = output.find("meshes")) job_.meshes = meshes->boolean();
    if (const auto keep = output.find("keep_clips"); keep && !keep->boolean())
      job_.keep_clips = false;
    if (const auto name = output.find("one_file"))
      job_.output /= path_from_utf8(safe_file_name(name->text()) + output.at("format").text());
  }

  /// Without its parts and its partner.
  ListedClip plain(const JsonValue& json) {
    ListedClip clip{.name = json.at("name").text()};
    const auto own = json.find("settings");
    Json settings = own ? Json::parse(own->dump()) : Json::object();
    if (const auto number = json.find("source")) {
      const JsonValue& source = source_named(*number);
      source.allow_only({"file", "digest", "actor", "rig", "chains"});
      const fs::path file = file_of(source);
      clip.source = static_cast<int>(std::ranges::find(job_.sources, file) - job_.sources.begin());
      if (clip.source == std::ssize(job_.sources)) job_.sources.push_back(file);
      if (const auto actor = source.find("actor")) clip.actor = actor->text();
      if (const auto take = json.find("take")) clip.take = take->integer() - 1;
      if (const auto name = json.find("take_name")) clip.take_name = name->text();
      if (const auto chains = source.find("chains"))
        settings["chains"] = Json::parse(chains->dump());
      clip.source_spec = rig_of(source);
    }
    clip.settings = settings.dump();
    naming_file(fmt::format("clip '{}'", clip.name), [&] { return parse_settings(clip.settings); });
    if (const auto face = json.find("face")) {
      face->allow_only({"source", "offset"});
      clip.face.file = file_of(source_named(face->at("source")));
      if (const auto offset = face->find("offset")) clip.face.offset = offset->number();
    }
    if (const auto contacts = json.find("contacts"))
      job_.edited_contacts[clip.name] =
          parse_contacts(fmt::format(R"({{"clips": {{"": {}}}}})", contacts->dump())).at("");
    return clip;
  }

  ListedClip listed(const JsonValue& json) {
    ListedClip clip = plain(json);
    if (!json.find("source")) {
      for (const JsonValue& part : json.at("parts").items()) {
        part.allow_only({"clip", "how", "blend"});
        ListedClip& added = clip.parts.emplace_back(plain(plain_clip_named(part.at("clip"))));
        if (const auto how = part.find("how")) added.join.mode = how->word<JoinMode>();
        if (const auto blend = part.find("blend"))
          added.join.blend_seconds = static_cast<float>(blend->number());
      }
      if (clip.parts.empty()) json.at("parts").refuse("must list a clip");
      clip.source = clip.parts[0].source;
    }
    if (const auto beside = json.find("beside")) {
      const JsonValue partner = root_.at("partner");
      ListedClip& other = clip.beside.emplace_back(plain(plain_clip_named(*beside)));
      // The two share their timing, and nothing that was set for one body.
      Json settings = Json::parse(clip.settings);
      settings["fixes"] = settings["chains"] = Json::array();
      other.settings = settings.dump();
      other.name = clip.name + " (partner)";
      other.character = {file_of(partner), {}, rig_of(partner)};
    }
    return clip;
  }

  /// The same scenes from the other side.
  void add_partners_job() {
    Job job = job_;
    job.listed_clips.clear();
    for (ListedClip clip : job_.listed_clips) {
      if (clip.beside.empty()) continue;
      ListedClip other = std::exchange(clip.beside, {}).front();
      job.characters = {path_to_utf8(other.character.file)};
      job.target_rig.spec = std::exchange(other.character, {}).spec;
      clip.character = {path_from_utf8(job_.characters[0]), {}, job_.target_rig.spec};
      clip.leads = true;
      other.beside.push_back(std::move(clip));
      job.listed_clips.push_back(std::move(other));
    }
    if (job.listed_clips.empty()) return;
    const fs::path partner = path_from_utf8(job.characters[0]);
    if (job.format == ".vrm" && !has_extension(partner, ".vrm")) job.format = ".glb";
    job.output = job_.output.parent_path() / "partner" / job_.output.filename();
    if (job.output.has_filename()) job.output.replace_extension(job.format);
    build_.jobs.push_back(std::move(job));
  }

  JsonValue root_;
  fs::path path_;
  FileFinder finder_{path_};
  std::vector<JsonValue> sources_;
  std::vector<JsonValue> clips_;
  std::map<std::string, std::size_t> by_name_;
  std::vector<std::string> missing_;
  Job job_;
  Build build_;
};

}  // namespace

Build parse_project(const std::string& text, const fs::path& path, const fs::path& folder) {
  return ProjectReader(text, path).read(folder);
}

Build read_project(const fs::path& path, const fs::path& folder) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] { return parse_project(text, path, folder); });
}

}  // namespace understudy
