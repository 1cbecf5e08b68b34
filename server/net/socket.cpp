#include "server/net/socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>

#include "server/net/readiness.h"

namespace tickbox {
namespace {

using asio::ip::tcp;

void set_socket_option(int socket, int level, int option, int value) {
  ::setsockopt(socket, level, option, &value, sizeof value);
}

}  // namespace

struct Socket::State final : Readiness::Watcher, std::enable_shared_from_this<State> {
  State(EventLoop& its_loop, Descriptor its_socket, Observer& owner)
      : loop(its_loop), socket(std::move(its_socket)), observer(&owner) {}

  void on_ready(std::uint32_t events) override {
    const std::shared_ptr<State> self = shared_from_this();  // the observer may destroy the Socket
    if ((events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR | EPOLLPRI)) != 0) short_reads_drain = false;
    if ((events & ~EPOLLOUT) != 0) has_input = true;
    if ((events & (EPOLLOUT | EPOLLHUP | EPOLLERR)) != 0 && std::exchange(awaits_room, false)) {
      observer->on_writable();
    }
    receive();
  }

  void receive() {
    if (observer == nullptr || !reading || !has_input) return;
    std::array<char, std::size_t{16} << 10> bytes;  // NOLINT(*-member-init)
    const ssize_t size =
        reading_ended ? 0 : ::recv(socket.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) {
      has_input = false;
      return;
    }
    if (size > 0 && size < std::ssize(bytes) && short_reads_drain) has_input = false;
    reading = false;
    observer->on_read({bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))});
  }

  EventLoop& loop;
  Descriptor socket;
  Observer* observer;  // null once the Socket has gone and only a posted read holds this
  bool reading = false;
  bool reading_ended = false;
  bool has_input = false;
  bool short_reads_drain = true;  // not with the end of the stream, or urgent data, behind them
  bool awaits_room = false;
};

Socket::Socket(EventLoop& loop, Descriptor descriptor, Observer& observer)
    : state_(std::make_shared<State>(loop, std::move(descriptor), observer)) {
  // Snapshots that wait in the kernel only grow stale: they should be missed instead.
  constexpr int kKernelUnsentBytes = 64 * 1024;
  const int socket = state_->socket.get();
  set_socket_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kKernelUnsentBytes);
  set_socket_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  if (!loop.readiness().watch(socket, *state_)) end_reading();
}

Socket::~Socket() { release(); }

void Socket::read() {
  if (std::exchange(state_->reading, true) || !state_->has_input) return;
  asio::post(state_->loop.context(), [state = state_] { state->receive(); });
}

std::optional<std::size_t> Socket::write(std::string_view bytes) {
  const ssize_t size =
      ::send(state_->socket.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (size < 0 && errno != EAGAIN) return std::nullopt;
  return std::max<ssize_t>(size, 0);
}

void Socket::await_writable() {
  state_->awaits_room = true;
  state_->loop.readiness().watch_writing(state_->socket.get(), *state_);
}

void Socket::end_reading() { state_->reading_ended = state_->has_input = true; }

void Socket::shut_down_writing() { ::shutdown(state_->socket.get(), SHUT_WR); }

bool Socket::unanswered_for(SteadyClock::duration time) const {
  tcp_info info{};
  socklen_t size = sizeof info;
  if (::getsockopt(state_->socket.get(), IPPROTO_TCP, TCP_INFO, &info, &size) != 0) {
    return true;
  }
  const bool retrying = info.tcpi_retransmits > 1 || info.tcpi_probes > 1;
  return retrying && std::chrono::milliseconds(info.tcpi_last_ack_recv) >= time;
}

Descriptor Socket::release() {
  if (std::exchange(state_->observer, nullptr) != nullptr) {
    state_->loop.readiness().forget(state_->socket.get(), *state_);
  }
  return std::move(state_->socket);
}

void connect_to(EventLoop& loop, const Address& address,
                std::function<void(Descriptor, const std::string&)> done) {
  asio::error_code unresolved;
  const tcp::resolver::results_type endpoints =
      tcp::resolver(loop.context())
          .resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service,
                   unresolved);
  auto socket = std::make_shared<tcp::socket>(loop.context());
  asio::async_connect(*socket, endpoints,
                      [socket, unresolved, done = std::move(done)](asio::error_code error,
                                                                   const tcp::endpoint& /*peer*/) {
                        if (error) return done({}, (unresolved ? unresolved : error).message());
                        done(Descriptor(socket->release(error)), "");
                      });
}

void enable_keep_alive(const Descriptor& socket, SteadyClock::duration silence) {
  constexpr int kProbes = 3;
  const int silence_s = static_cast<int>(std::chrono::ceil<std::chrono::seconds>(silence).count());
  const int interval_s = std::max(1, silence_s / 2 / kProbes);
  set_socket_option(socket.get(), SOL_SOCKET, SO_KEEPALIVE, 1);
  set_socket_option(socket.get(), IPPROTO_TCP, TCP_KEEPIDLE, silence_s);
  set_socket_option(socket.get(), IPPROTO_TCP, TCP_KEEPINTVL, interval_s);
  set_socket_option(socket.get(), IPPROTO_TCP, TCP_KEEPCNT, kProbes);
}

}  // namespace tickbox
