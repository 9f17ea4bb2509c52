// What the page can ask for. These routes are private to it, and web/src/api mirrors them.
#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "understudy/stream.h"

namespace understudy::studio {

/// For a host that is stopped and started without notice, as a browser's worker is.
struct Host {
  std::string run;  ///< The files of this run keep their numbers, and those of any other go.
  std::function<void(double)> on_progress;  ///< Of an export, which such a host cannot ask about.
  std::function<StreamState()> live;        ///< As in Options.
};

/// Threads may share it. The replies are packets (see packet.h), and all calls throw Error.
class Api {
 public:
  explicit Api(const std::vector<std::filesystem::path>& files, const Host& host = {});
  Api(const Api&) = delete;
  Api(Api&&) = delete;
  Api& operator=(const Api&) = delete;
  Api& operator=(Api&&) = delete;
  ~Api();

  /// `request` is JSON.
  std::string answer(std::string_view route, const std::string& request);
  std::string upload(const std::string& drop, const std::string& name, std::string_view bytes);
  /// A page that leads to `address`, in a folder that only the user can read. Every user of the
  /// machine can see what a browser is started with, so it gets this in place of the secret.
  std::filesystem::path write_start_page(const std::string& address);
  /// Ends an export that is under way.
  void cancel();

  /// An error's message without the studio's own folders, which mean nothing to the user.
  [[nodiscard]] std::string plain_message(std::string message) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace understudy::studio
