// What the npm package asks of the library. src/index.ts is the other side.
#pragma once
#include <map>
#include <memory>
#include <variant>

#include "packet.h"
#include "understudy/character.h"
#include "understudy/live.h"

namespace understudy::js {

using studio::Json;

/// The library's advice names settings, which here are options.
std::string with_options(const std::string& message);

/// Holds characters, results and live retargeters by number, until they are closed.
class Calls {
 public:
  /// Returns a packet. Throws Error.
  std::string answer(std::string_view route, const Json& request, std::string_view bytes);

 private:
  /// Files stay while a character from them does, since writing it reads its textures.
  using Folder = std::shared_ptr<const std::filesystem::path>;
  struct Body {
    Folder folder;
    std::shared_ptr<const Character> character;
  };
  struct Result {
    Body target;
    Clip clip;
  };
  struct Player {
    LiveRetargeter retargeter;
    LiveState state;
    Pose source;
    Pose target;
  };
  using Held = std::variant<Folder, Body, Result, Player>;

  int hold(Held held);
  template <typename Kind>
  Kind& held(const Json& number);
  Folder new_folder();

  Json open(const Json& request, studio::Packet& packet);
  Json retarget(const Json& request, studio::Packet& packet);
  Json write(const Json& request, studio::Packet& packet);
  Json start_live(const Json& request);
  Json step(const Json& request, std::string_view pose, studio::Packet& packet);

  std::map<int, Held> held_;
  int numbers_ = 0;
};

}  // namespace understudy::js
