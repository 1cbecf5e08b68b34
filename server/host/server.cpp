#include "server/host/server.h"

#include <pthread.h>
#include <sys/socket.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <utility>
#include <vector>

#include "server/host/guest.h"
#include "server/host/log.h"

namespace tickbox {
namespace {

constexpr std::chrono::milliseconds kStopPollInterval(10);

}  // namespace

Server::Server(HostSettings settings)
    : site_(std::move(settings)), stop_timer_(site_.front.loop()) {
  listener_.emplace(
      site_.front.loop(), site_.settings.address,
      [this](Descriptor socket) { admit(std::move(socket)); },
      [this](Descriptor socket) {
        turn_away(socket, http_error(503, "too_many_connections",
                                     "the server has its limit of open files (ulimit -n)"));
      });
  address_ = listener_->address();
  if (!site_.writer) return;
  for (OrphanedRoom& orphan : take_orphaned_rooms(site_.settings.record_folder)) {
    const std::shared_ptr<const RoomPlace> place = site_.lobby.place(orphan.room.name);
    site_.workers[place->shard]->carry_on(place, std::move(orphan));
  }
}

void Server::run() {
  std::vector<std::thread> threads;
  for (const std::unique_ptr<Worker>& worker : site_.workers) {
    threads.emplace_back([&loop = worker->loop()] {
      pthread_setname_np(pthread_self(), "rooms");
      loop.run();
    });
  }
  site_.front.loop().run();
  for (const std::unique_ptr<Worker>& worker : site_.workers) worker->loop().stop();
  for (std::thread& thread : threads) thread.join();
  if (site_.writer) site_.writer->finish();
}

void Server::stop() {
  site_.front.loop().post([this] { site_.lobby.draining() ? end_rooms() : drain(); });
}

void Server::stop_on_signals() {
  site_.front.loop().on_stop_signal([this](int signal) {
    write_log(LogLevel::kInfo, signal == SIGINT ? "stopping on SIGINT" : "stopping on SIGTERM");
    stop();
  });
}

void Server::reload_game(LoadedGame game) {
  const std::string name = game.game->name;
  write_log(LogLevel::kInfo, "reloaded " + name);
  site_.lobby.add_game(std::make_shared<const LoadedGame>(std::move(game)));
  site_.on_every_worker(
      [name](Worker& worker, std::size_t /*index*/) { worker.shard().restart_rooms(name); }, [] {});
}

void Server::report_reload_error(const std::string& game, std::string message) {
  write_log(LogLevel::kError, "cannot reload " + game + ": " + message);
  site_.lobby.set_reload_error(game, std::move(message));
  site_.on_every_worker(
      [game](Worker& worker, std::size_t /*index*/) { worker.shard().announce_reload_error(game); },
      [] {});
}

void Server::check_threads(Task done) {
  site_.on_every_worker([](Worker& /*worker*/, std::size_t /*index*/) {}, std::move(done));
}

void Server::admit(Descriptor socket) {
  // A few more are let in for a moment, so that a full server still answers its health checks.
  constexpr std::size_t kSpareConnections = 32;
  const std::size_t limit = site_.settings.max_connections;
  if (site_.connections.open >= limit + kSpareConnections) {
    return turn_away(socket, too_many_connections(limit));
  }
  site_.front.keep(std::make_shared<Guest>(site_, std::move(socket)));
}

void Server::turn_away(const Descriptor& socket, const HttpResponse& error) {
  ++site_.connections.refused;
  if (!address_.tls) ::send(socket.get(), error.body.data(), error.body.size(), MSG_NOSIGNAL);
}

void Server::drain() {
  site_.lobby.drain();
  if (site_.settings.drain == Duration::zero()) return end_rooms();
  write_log(LogLevel::kInfo, "draining " + std::to_string(site_.lobby.room_count()) + " rooms");
  site_.on_every_worker([](Worker& worker, std::size_t /*index*/) { worker.shard().run(); }, [] {});
  poll_until([this] { return ending_ || site_.lobby.room_count() == 0; },
             SteadyClock::now() + site_.settings.drain, [this] { end_rooms(); });
}

void Server::end_rooms() {
  if (std::exchange(ending_, true)) return;
  listener_.reset();
  site_.on_every_worker([](Worker& worker, std::size_t /*index*/) { worker.shard().end_rooms(); },
                        [this] { await_last_writes(); });
}

// This ends, because a shard gives up on a write that takes too long.
void Server::await_last_writes() {
  const auto busy = std::make_shared<std::atomic<bool>>(false);
  site_.on_every_worker(
      [busy](Worker& worker, std::size_t /*index*/) {
        if (!worker.shard().idle()) *busy = true;
      },
      [this, busy] {
        if (!*busy) return dismiss_guests();
        stop_timer_.after(kStopPollInterval, [this] { await_last_writes(); });
      });
}

void Server::dismiss_guests() {
  constexpr std::chrono::milliseconds kTimeForLastWords(500);
  site_.front.dismiss_guests();
  site_.on_every_worker([](Worker& worker, std::size_t /*index*/) { worker.dismiss_guests(); },
                        [] {});
  poll_until([this] { return site_.connections.open == 0; }, SteadyClock::now() + kTimeForLastWords,
             [this] { site_.front.loop().stop(); });
}

void Server::poll_until(std::function<bool()> condition, Instant deadline, Task then) {
  if (condition() || SteadyClock::now() >= deadline) return then();
  stop_timer_.after(kStopPollInterval,
                    [this, condition = std::move(condition), deadline, then = std::move(then)] {
                      poll_until(condition, deadline, then);
                    });
}

}  // namespace tickbox
