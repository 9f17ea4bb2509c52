#include "udp.h"

#include <fmt/format.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <charconv>

#include "understudy/error.h"

namespace understudy::cli {
namespace {

using asio::ip::udp;

udp::endpoint endpoint_of(asio::io_context& context, const std::string& text, const char* flag) {
  const std::size_t colon = text.rfind(':');
  std::string host = colon == std::string::npos ? "127.0.0.1" : text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const char* const end = text.data() + text.size();
  std::uint16_t port = 0;
  const auto [stop, fault] = std::from_chars(text.data() + (colon + 1), end, port);
  if (fault != std::errc() || stop != end || host.empty()) {
    throw Error(
        ErrorKind::Usage,
        fmt::format("{} is '{}', but must be PORT or HOST:PORT, such as 39539", flag, text));
  }
  std::error_code error;
  const asio::ip::address address = asio::ip::make_address(host, error);
  if (!error) return {address, port};
  // VMC's programs speak IPv4.
  const auto found = udp::resolver(context).resolve(udp::v4(), host, std::to_string(port), error);
  if (error || found.empty())
    throw Error(ErrorKind::Io, fmt::format("{}: there is no computer called '{}'", flag, host));
  return found.begin()->endpoint();
}

}  // namespace

struct UdpLink::Sockets {
  asio::io_context context{1};
  udp::socket in{context};
  udp::socket out{context};
  udp::endpoint receiver;
  alignas(8) std::array<char, 1 << 16> packet{};
  bool is_waiting = false;
};

UdpLink::UdpLink(const std::string& listen_on, const std::string& send_to)
    : sockets_(std::make_unique<Sockets>()) {
  // A sender with a packet for each bone fills the usual buffer in three frames.
  constexpr int kBufferBytes = 4 << 20;
  const udp::endpoint own = endpoint_of(sockets_->context, listen_on, "--listen");
  std::error_code ignored;
  try {
    sockets_->in.open(own.protocol());
    sockets_->in.bind(own);
    sockets_->in.non_blocking(true);
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::Io,
                fmt::format("cannot listen on {}: {}; close the program that does, or "
                            "give another port with --listen",
                            listen_on, error.code().message()));
  }
  std::ignore = sockets_->in.set_option(udp::socket::receive_buffer_size(kBufferBytes), ignored);
  if (send_to.empty()) return;
  const udp::endpoint receiver = sockets_->receiver =
      endpoint_of(sockets_->context, send_to, "--send");
  const bool is_here = receiver.address() == own.address() ||
                       (own.address().is_unspecified() && receiver.address().is_loopback());
  if (is_here && receiver.port() == sockets_->in.local_endpoint().port()) {
    throw Error(ErrorKind::Usage,
                "--send names the port that it listens on; give the other program another");
  }
  sockets_->out.open(receiver.protocol());
  sockets_->out.non_blocking(true);
}

UdpLink::~UdpLink() = default;

std::string UdpLink::address() const {
  const udp::endpoint own = sockets_->in.local_endpoint();
  return fmt::format("{}:{}", own.address().to_string(), own.port());
}

std::optional<std::string_view> UdpLink::receive(std::chrono::milliseconds patience) {
  Sockets& sockets = *sockets_;
  std::error_code error;
  std::size_t size = sockets.in.receive(asio::buffer(sockets.packet), 0, error);
  if (error) {
    if (!std::exchange(sockets.is_waiting, true)) {
      sockets.in.async_wait(udp::socket::wait_read, [&sockets](const std::error_code& /*error*/) {
        sockets.is_waiting = false;
      });
    }
    sockets.context.restart();
    sockets.context.run_one_for(patience);
    size = sockets.in.receive(asio::buffer(sockets.packet), 0, error);
  }
  if (error) return std::nullopt;
  return std::string_view(sockets.packet.data(), size);
}

void UdpLink::send(std::string_view packet) {
  std::error_code ignored;
  sockets_->out.send_to(asio::buffer(packet), sockets_->receiver, 0, ignored);
}

}  // namespace understudy::cli
