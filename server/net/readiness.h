#pragma once

#include <sys/epoll.h>

#include <array>
#include <cstdint>

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>

namespace tickbox {

/// Tells a loop's sockets when they can read or write. Asio's own reads ask the kernel again after
/// every message, only to hear that there is no other, and that is half of a server's reads.
class Readiness {
 public:
  class Watcher {
   public:
    virtual ~Watcher() = default;
    /// `events` are epoll's, and come when something has changed.
    virtual void on_ready(std::uint32_t events) = 0;
  };

  /// Throws NetError.
  explicit Readiness(asio::io_context& context);

  /// False if the kernel has no room for it.
  bool watch(int socket, Watcher& watcher);
  /// Also reports room to write, at once if there is some.
  void watch_writing(int socket, Watcher& watcher);
  /// May be called from any `on_ready`.
  void forget(int socket, const Watcher& watcher);

 private:
  bool control(int operation, int socket, Watcher& watcher, std::uint32_t more_events);
  void await_events();
  void report_events();

  asio::posix::stream_descriptor poller_;
  std::array<epoll_event, 256> events_{};
  int event_count_ = 0;  // while they are being reported
};

}  // namespace tickbox
