// The module's way in: one request at a time, as bytes. src/core.ts is the other side.
#include <cstdlib>
#include <optional>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#endif

#include "api.h"
#include "calls.h"
#include "understudy/error.h"

namespace understudy::js {
namespace {

/// Any other status is an ErrorKind.
constexpr int kAnswered = -1;
constexpr int kOutOfMemory = -2;
constexpr int kFailed = -3;

void report_progress([[maybe_unused]] double share) {
#ifdef __EMSCRIPTEN__
  EM_ASM(Module["onProgress"]($0), share);
#endif
}

class Module {
 public:
  static Module& one() {
    static Module module;
    return module;
  }

  /// The request is a route, JSON and bytes, one after another.
  int call(std::size_t route_size, std::size_t json_size) noexcept try {
    const std::string whole = std::move(request);
    const std::string_view route = std::string_view(whole).substr(0, route_size);
    try {
      reply = answer(route, whole.substr(route_size, json_size),
                     std::string_view(whole).substr(route_size + json_size));
      return kAnswered;
    } catch (const Error& error) {
      reply = studio_ ? studio_->plain_message(error.what()) : with_options(error.what());
      return static_cast<int>(error.kind());
    }
  } catch (const Json::exception& error) {
    reply = std::string("an argument is missing or of the wrong type: ") + error.what();
    return static_cast<int>(ErrorKind::Usage);
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  } catch (const std::length_error&) {
    return kOutOfMemory;
  } catch (const std::exception& error) {
    reply = error.what();
    return kFailed;
  }

  std::string request;
  std::string reply;

 private:
  std::string answer(std::string_view route, const std::string& json, std::string_view bytes) {
    if (studio_ && route != "upload") return studio_->answer(route, json);
    const Json parsed = Json::parse(json);
    if (studio_) return studio_->upload(parsed.at("drop"), parsed.at("name"), bytes);
    if (route != "studio") return calls_.answer(route, parsed, bytes);
    // From here on the module is a studio's.
    setenv("UNDERSTUDY_HOME", parsed.at("home").get<std::string>().c_str(), 1);
    studio_.emplace(std::vector<std::filesystem::path>(),
                    studio::Host{parsed.at("run"), report_progress});
    return studio::Packet().with(nullptr);
  }

  std::optional<studio::Api> studio_;
  Calls calls_;
};

}  // namespace

extern "C" {

/// Where to put the next request, or null if there is no room. The last reply goes.
char* understudy_room(std::size_t size) try {
  Module& module = Module::one();
  std::string().swap(module.reply);
  module.request.assign(size, '\0');
  return module.request.data();
} catch (const std::exception&) {
  return nullptr;
}

int understudy_call(std::size_t route_size, std::size_t json_size) {
  return Module::one().call(route_size, json_size);
}

/// A packet, or the message of a failure.
const char* understudy_reply() { return Module::one().reply.data(); }
std::size_t understudy_reply_size() { return Module::one().reply.size(); }
}

}  // namespace understudy::js
