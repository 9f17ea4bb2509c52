// UDP sockets. Asio is used in udp.cpp alone.
#pragma once
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace understudy::cli {

/// Addresses are "PORT" or "HOST:PORT". With no host it is this computer's loopback address. The
/// constructor throws Error.
class UdpLink {
 public:
  /// `send_to` may be empty.
  UdpLink(const std::string& listen_on, const std::string& send_to);
  UdpLink(const UdpLink&) = delete;
  UdpLink& operator=(const UdpLink&) = delete;
  ~UdpLink();

  [[nodiscard]] std::string address() const;
  /// None if no packet came in time. The bytes last until the next call.
  std::optional<std::string_view> receive(std::chrono::milliseconds patience);
  /// Never waits, and does not mind if nobody listens.
  void send(std::string_view packet);

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace understudy::cli
