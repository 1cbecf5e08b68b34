#include "server/net/socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

namespace tickbox {
namespace {

using asio::ip::tcp;
// Naming the executor spares every operation the cost of Asio's type-erased one.
using TcpSocket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

constexpr std::size_t kLeastReadBytes = 1024;
constexpr std::size_t kMostReadBytes = 16 * kLeastReadBytes;

void set_socket_option(int socket, int level, int option, int value) {
  ::setsockopt(socket, level, option, &value, sizeof value);
}

}  // namespace

struct Socket::State {
  State(asio::io_context& context, Observer& owner) : socket(context), observer(&owner) {}

  /// It follows the traffic: a quiet connection holds little, and a busy one needs few reads.
  asio::mutable_buffer next_buffer() {
    std::size_t size = bytes.size();
    if (last_read_bytes == size) size = std::min(4 * size, kMostReadBytes);
    if (last_read_bytes < size / 16) size = std::max(size / 2, kLeastReadBytes);
    if (size != bytes.size()) bytes = std::vector<char>(size);
    return asio::buffer(bytes, reading_ended ? 0 : size);
  }

  TcpSocket socket;
  Observer* observer;  // null once the Socket has gone and only Asio's handlers hold this
  bool reading = false;
  bool reading_ended = false;
  std::vector<char> bytes = std::vector<char>(kLeastReadBytes);
  std::size_t last_read_bytes = 0;
};

Socket::Socket(EventLoop& loop, Descriptor descriptor, Observer& observer)
    : state_(std::make_shared<State>(loop.context(), observer)) {
  // Snapshots that wait in the kernel only grow stale: they should be missed instead.
  constexpr int kKernelUnsentBytes = 64 * 1024;
  set_socket_option(descriptor.get(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, kKernelUnsentBytes);
  set_socket_option(descriptor.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  // The family matters only to calls that give an address. After a failure the first read ends.
  asio::error_code error;
  state_->socket.assign(tcp::v4(), descriptor.get(), error);
  if (!error) descriptor.release();
  state_->socket.non_blocking(true, error);
}

Socket::~Socket() {
  state_->observer = nullptr;
  asio::error_code ignored;
  state_->socket.close(ignored);
}

void Socket::read() {
  if (std::exchange(state_->reading, true)) return;
  state_->socket.async_read_some(state_->next_buffer(),
                                 [state = state_](asio::error_code /*error*/, std::size_t size) {
                                   state->reading = false;
                                   state->last_read_bytes = size;
                                   if (state->observer != nullptr)
                                     state->observer->on_read({state->bytes.data(), size});
                                 });
}

std::optional<std::size_t> Socket::write(std::string_view bytes) {
  asio::error_code error;
  const std::size_t size = state_->socket.write_some(asio::buffer(bytes), error);
  if (error && error != asio::error::would_block) return std::nullopt;
  return size;
}

void Socket::await_writable() {
  state_->socket.async_wait(TcpSocket::wait_write, [state = state_](asio::error_code /*error*/) {
    if (state->observer != nullptr) state->observer->on_writable();
  });
}

void Socket::end_reading() { state_->reading_ended = true; }

void Socket::shut_down_writing() {
  asio::error_code ignored;
  state_->socket.shutdown(TcpSocket::shutdown_send, ignored);
}

bool Socket::unanswered_for(SteadyClock::duration time) const {
  tcp_info info{};
  socklen_t size = sizeof info;
  if (::getsockopt(state_->socket.native_handle(), IPPROTO_TCP, TCP_INFO, &info, &size) != 0) {
    return true;
  }
  const bool retrying = info.tcpi_retransmits > 1 || info.tcpi_probes > 1;
  return retrying && std::chrono::milliseconds(info.tcpi_last_ack_recv) >= time;
}

Descriptor Socket::release() {
  state_->observer = nullptr;
  asio::error_code ignored;
  return Descriptor(state_->socket.release(ignored));
}

void connect_to(EventLoop& loop, const Address& address,
                std::function<void(Descriptor, const std::string&)> done) {
  asio::error_code unresolved;
  const tcp::resolver::results_type endpoints =
      tcp::resolver(loop.context())
          .resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service,
                   unresolved);
  auto socket = std::make_shared<TcpSocket>(loop.context());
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
