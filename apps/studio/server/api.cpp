#include "api.h"

#include "demo.h"
#include "exporter.h"
#include "projects.h"
#include "solving.h"
#include "understudy/job.h"
#include "understudy/library.h"
#include "understudy/project.h"
#include "understudy/settings.h"
#include "views.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

Json engine_views() {
  Json engines = Json::array();
  for (std::size_t index = 0; index < kWords<Engine>.size(); ++index) {
    const auto engine = static_cast<Engine>(index);
    Settings settings;
    apply_engine_defaults(engine, settings);
    engines.push_back({{"name", word_for(engine)},
                       {"extensions", extensions_for(engine)},
                       {"splits", splits_character(engine)},
                       {"defaults", Json::parse(settings_text(settings))}});
  }
  return engines;
}

Json library_view() {
  Json characters = Json::array();
  for (const SavedCharacter& saved : CharacterLibrary().list()) {
    characters.push_back({{"name", saved.name},
                          {"file", path_to_utf8(saved.file.filename())},
                          {"fault", saved.fault}});
  }
  return characters;
}

}  // namespace

struct Api::State {
  explicit State(const Host& host)
      : workspace(host.run), exporter(workspace, catalogue, host.on_progress), live(host.live) {}

  Json start() {
    Json slots = Json::array();
    for (int index = 0; index < kAllSlotCount; ++index)
      slots.push_back(slot_name(static_cast<Slot>(index)));
    return {{"run", path_to_utf8(workspace.folder().filename())},
            {"files", given},
            {"resume", projects.to_resume(given)},
            {"passedOver", passed_over},
            {"slots", slots},
            {"engines", engine_views()},
            {"isLive", bool(live)},
            {"expressions", expression_names()},
            {"mostBytes", kUploadBytes}};
  }

  Json live_view(Packet& packet) const {
    const StreamState state = live();
    return {{"pose", packet.pose(state.pose)},
            {"shapes", state.shapes},
            {"weights", packet.floats(state.weights)},
            {"frames", state.frames},
            {"fault", state.fault}};
  }

  Json add_samples() {
    Json files = Json::array();
    for (const fs::path& path : samples::write_demo(workspace.folder() / "samples")) {
      files.push_back(catalogue.add({path}));
    }
    return files;
  }

  Json add_saved(const std::string& name) {
    const SavedCharacter saved = CharacterLibrary().get(name);
    return catalogue.add({fs::absolute(saved.file), saved.name});
  }

  /// Returns the side files that could not be kept.
  Json save(const Json& request) {
    const Body body = catalogue.body(request.at("body"));
    catalogue.check_unchanged(request.at("body").at("file").get<int>());
    // The library copies the side files, which only the document names.
    const Settings paired = parse_settings(request.at("pairs").get<std::string>());
    return CharacterLibrary().add(request.at("name").get<std::string>(),
                                  read_asset(body.asset->file.path), body.rig->to_spec(),
                                  request.at("replace").get<bool>(), &paired.chains);
  }

  /// None if the route is not one of theirs.
  std::optional<Json> project_route(std::string_view name, const Json& request) {
    const auto id = [&] { return request.at("id").get<std::string>(); };
    if (name == "projects") return projects.list();
    if (name == "project") return projects.open(id());
    if (name == "import") return projects.open_dropped(request.at("file").get<int>());
    if (name == "store") return projects.save(request);
    if (name == "rename") return projects.rename(id(), request.at("name").get<std::string>());
    if (name == "pack") return exporter.offer_files(projects.folder_of(id()));
    if (name != "discard") return std::nullopt;
    projects.remove(id());
    return std::optional<Json>(std::in_place);
  }

  Json route(std::string_view name, const Json& request, Packet& packet) {
    const auto file = [&] { return request.at("file").get<int>(); };
    if (auto reply = project_route(name, request)) return *std::move(reply);
    if (name == "start") return start();
    if (name == "live" && live) return live_view(packet);
    if (name == "samples") return add_samples();
    if (name == "library") return library_view();
    if (name == "libraryfiles") return exporter.offer_library();
    if (name == "saved") return add_saved(request.at("name").get<std::string>());
    if (name == "save") return save(request);
    if (name == "restore") {
      CharacterLibrary().restore(request.at("name").get<std::string>());
      return nullptr;
    }
    if (name == "forget") {
      CharacterLibrary().remove(request.at("name").get<std::string>());
      return nullptr;
    }
    if (name == "file") return file_view(catalogue, file());
    if (name == "model") return model_view(catalogue, catalogue.file(request), packet);
    if (name == "rig") return rig_view(*catalogue.body(request).rig, packet);
    if (name == "audit") return audit_view(catalogue.body(request));
    if (name == "solve") return solver.motion({catalogue, request}, packet);
    if (name == "figures") {
      return solver.figures({catalogue, request}, request.at("withSkin").get<bool>());
    }
    if (name == "export") return exporter.run(request);
    if (name == "progress") return exporter.progress();
    if (name == "download") return packet.bytes(exporter.download(file()));
    if (name != "cancel")
      throw Error(ErrorKind::Usage, fmt::format("there is no route '{}'", name));
    exporter.cancel();
    return nullptr;
  }

  Workspace workspace;
  Catalogue catalogue{workspace};
  Projects projects{workspace, catalogue};
  Solver solver;
  Exporter exporter;
  std::function<StreamState()> live;
  std::vector<int> given;
  std::vector<std::string> passed_over;  ///< What of the given folders is not among those, and why.
};

Api::Api(const std::vector<fs::path>& files, const Host& host)
    : state_(std::make_unique<State>(host)) {
  std::vector<fs::path> others;
  for (const fs::path& file : files) {
    if (file.extension() == kProjectExtension) {
      state_->projects.give(file);
    } else {
      others.push_back(file);
    }
  }
  const Listing listing = list_inputs(others, {});
  if (listing.files.empty() && !listing.failures.empty()) throw Error(listing.failures.front());
  state_->passed_over = listing.notes;
  for (const Error& error : listing.failures) state_->passed_over.emplace_back(error.what());
  for (const fs::path& file : listing.files) {
    std::error_code error;
    if (!fs::is_regular_file(file, error)) {
      throw Error(ErrorKind::Io,
                  fmt::format("{}: there is no such file; check the path", path_to_utf8(file)));
    }
    state_->given.push_back(state_->catalogue.add({fs::absolute(file).lexically_normal()}));
  }
}

Api::~Api() = default;

std::string Api::answer(std::string_view route, const std::string& request) {
  Packet packet;
  try {
    return packet.with(state_->route(route, parse_shallow(request, true), packet));
  } catch (const Json::exception& error) {
    throw Error(
        ErrorKind::Usage,
        fmt::format("the request is not valid JSON, or a part of it is missing: {}", error.what()));
  } catch (const fs::filesystem_error& error) {
    throw Error(ErrorKind::Io,
                fmt::format("{}: {}", path_to_utf8(error.path1()), error.code().message()));
  }
}

std::string Api::upload(const std::string& drop, const std::string& name, std::string_view bytes) {
  return Packet().with(state_->catalogue.add({state_->workspace.store(drop, name, bytes)}));
}

fs::path Api::write_start_page(const std::string& address) {
  fs::path page = state_->workspace.start_page();
  write_file(page, fmt::format(R"(<!doctype html><meta charset="utf-8"><title>Understudy</title>
<meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Open the studio</a>
)",
                               address));
  return page;
}

void Api::cancel() { state_->exporter.cancel(); }

std::string Api::plain_message(std::string message) const {
  const std::string folder = path_to_utf8(state_->workspace.folder()) + "/";
  for (std::size_t at = message.find(folder); at != std::string::npos; at = message.find(folder)) {
    const std::size_t slash = message.find('/', at + folder.size());
    message.erase(at, slash == std::string::npos ? folder.size() : slash + 1 - at);
  }
  return message;
}

}  // namespace understudy::studio
