// The server, and its guards. cpp-httplib is used in this file alone.
#include <httplib.h>

#include <atomic>
#include <csignal>
#include <future>

#include "api.h"
#include "page_files.h"
#include "studio.h"
#include "system.h"
#include "workspace.h"

namespace understudy::studio {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr const char* kBinary = "application/octet-stream";

std::atomic<bool> asked_to_stop = false;

/// A second signal kills.
void stop_serving(int signal) {
  asked_to_stop = true;
  std::signal(signal, SIG_DFL);
}

/// Through a provider, as cpp-httplib would compress a body, which takes longer than sending it.
void send(Response& response, std::string bytes, std::string_view type) {
  const auto kept = std::make_shared<const std::string>(std::move(bytes));
  response.set_content_provider(
      kept->size(), std::string(type),
      [kept](std::size_t offset, std::size_t /*length*/, httplib::DataSink& sink) {
        return offset < kept->size() && sink.write(kept->data() + offset, kept->size() - offset);
      });
}

void refuse(Response& response, int status, const std::string& why) {
  response.status = status;
  send(response, why, kPlainText);
}

/// Takes as long wherever the difference lies.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at) difference |= text[at] ^ secret[at];
  return difference == 0;
}

/// Whether the request may go on. If not, its body is never read.
bool admit(const Request& request, Response& response, int port, const std::string& base) {
  // Another Host is a name that someone has pointed at this computer.
  const std::string host = request.get_header_value("Host");
  const std::string own_port = port == 80 ? "" : fmt::format(":{}", port);
  const bool is_own_host = host == kLoopback + own_port || host == "localhost" + own_port;
  const bool is_own_page =
      !request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host;
  const auto length = parse_number(request.get_header_value("Content-Length"));
  if (!is_own_host || !is_own_page || !starts_with_secret(request.path, base)) {
    refuse(response, 403, "Open the whole address that 'understudy studio' has printed.");
  } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
             request.has_header("Range") || (request.method != "GET" && !length)) {
    refuse(response, 400, "A request must be whole and uncompressed, and state its length.");
  } else if (length > static_cast<double>(kUploadBytes)) {
    refuse(response, 413, fmt::format("A file may have {} MiB at most.", kUploadBytes >> 20));
  } else {
    return true;
  }
  return false;
}

httplib::Headers protective_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
           "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
           "frame-ancestors 'none'"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "same-origin"},
          {"Cache-Control", "no-store"}};
}

void add_routes(httplib::Server& server, Api& api, const std::string& base) {
  server.Get(base + "([a-z0-9.]{0,40})", [](const Request& request, Response& response) {
    const std::string name =
        request.matches[1].length() > 0 ? request.matches[1].str() : "index.html";
    for (const PageFile& file : page_files()) {
      if (file.name == name) return send(response, std::string(file.bytes), file.type);
    }
    refuse(response, 404, "There is no such page.");
  });
  server.Post(base + "api/([a-z]{1,20})", [&api](const Request& request, Response& response) {
    const std::string route = request.matches[1];
    try {
      send(response,
           route == "upload" ? api.upload(request.get_param_value("drop"),
                                          request.get_param_value("name"), request.body)
                             : api.answer(route, request.body),
           kBinary);
    } catch (const Error& error) {
      refuse(response, 422, api.plain_message(error.what()));
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
  });
}

int bind_port(httplib::Server& server, int wanted) {
  // cpp-httplib's own options would let a second program listen on the same port.
  server.set_socket_options([](socket_t socket) {
#ifdef _WIN32
    constexpr int kOption = SO_EXCLUSIVEADDRUSE;
#else
    constexpr int kOption = SO_REUSEADDR;
#endif
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, kOption, reinterpret_cast<const char*>(&yes), sizeof(yes));
  });
  const int port = wanted == 0 ? server.bind_to_any_port(kLoopback) : wanted;
  if (port < 0 || (wanted != 0 && !server.bind_to_port(kLoopback, wanted))) {
    throw Error(
        ErrorKind::Io,
        fmt::format("port {} is in use or not allowed; give another, or leave --port out", wanted));
  }
  return port;
}

}  // namespace

void serve(const Options& options, const std::function<void(const std::string&)>& on_ready) {
  Api api(options.files, {.live = options.live});
  httplib::Server server;
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1000);
  server.set_keep_alive_timeout(1);  // Stopping waits for idle connections.
  server.set_payload_max_length(kUploadBytes);
  server.set_default_headers(protective_headers());
  const int port = bind_port(server, options.port);
  const std::string base = fmt::format("/{}/", random_digits(32));
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    using enum httplib::Server::HandlerResponse;
    return admit(request, response, port, base) ? Unhandled : Handled;
  });
  add_routes(server, api, base);

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop_serving);
#ifdef _WIN32
  // Windows ends the program when this returns, so closing the window waits for the tidying up.
  SetConsoleCtrlHandler(
      [](DWORD event) -> BOOL {
        if (event != CTRL_CLOSE_EVENT) return FALSE;
        asked_to_stop = true;
        Sleep(INFINITE);
        return TRUE;
      },
      TRUE);
#endif
  // A signal handler may do no more than set a flag.
  std::promise<void> ending;
  [[maybe_unused]] const auto watcher =
      std::async(std::launch::async, [&, ended = ending.get_future()] {
        while (ended.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
          if (options.has_ended && options.has_ended()) asked_to_stop = true;
          if (!asked_to_stop || !server.is_running()) continue;
          api.cancel();
          return server.stop();
        }
      });
  const std::promise<void> while_serving = std::move(ending);  // Goes before the watcher does.
  const std::string address = fmt::format("http://{}:{}{}", kLoopback, port, base);
  on_ready(address);
  if (options.opens_browser) open_in_browser(api.write_start_page(address));
  server.listen_after_bind();
}

}  // namespace understudy::studio
