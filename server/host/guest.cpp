#include "server/host/guest.h"

#include <utility>

#include "server/host/routes.h"
#include "server/host/site.h"

namespace tickbox {

HttpResponse too_many_connections(std::size_t limit) {
  return http_error(
      503, "too_many_connections",
      "the server has its limit of " + std::to_string(limit) + " connections (--max-connections)");
}

Guest::Guest(Site& site, Descriptor socket)
    : site_(site),
      worker_(&site.front),
      over_limit_(++site.connections.open > site.settings.max_connections),
      connection_(worker_->loop(), std::move(socket), site.connection_settings, *this) {
  ++site.connections.accepted;
  session_.emplace(worker_->shard(), static_cast<Link&>(*this));
  await_join();
}

Guest::~Guest() {
  session_.reset();
  --site_.connections.open;
}

void Guest::on_line(std::string_view line) {
  if (over_limit_) return turn_away(too_many_connections(site_.settings.max_connections));
  const NextStep next = session_->receive(line);
  if (next.move_to_shard) return move_to(*site_.workers[*next.move_to_shard]);
  if (next.pause > Duration::zero()) connection_.pause(next.pause);
}

void Guest::on_long_line() { session_->refuse_long_line(); }

void Guest::on_request(const HttpRequest& request) {
  if (over_limit_ && asks_for_websocket(request)) {
    ++site_.connections.refused;
    return connection_.respond(too_many_connections(site_.settings.max_connections));
  }
  route_request(site_, request, [guest = weak_from_this()](const HttpResponse& response) {
    if (const std::shared_ptr<Guest> self = guest.lock()) self->connection_.respond(response);
  });
}

void Guest::on_drained() {
  if (session_) session_->writable();
}

void Guest::on_closed() { worker_->let_go(*this); }

void Guest::close() {
  connection_.close(site_.lobby.draining() ? CloseCode::kGoingAway : CloseCode::kNormal);
}

void Guest::move_to(Worker& destination) {
  connection_.detach();
  join_timer_.reset();
  // The connection is still at work further up this stack, so the hand-over waits its turn here.
  worker_->loop().post([self = shared_from_this(), &destination]() mutable {
    destination.loop().post([self = std::move(self), &destination] { self->arrive(destination); });
  });
  worker_->let_go(*this);
}

void Guest::arrive(Worker& worker) {
  worker_ = &worker;
  worker.keep(shared_from_this());
  connection_.attach(worker.loop());
  session_->arrive(worker.shard());
  if (session_->in_room()) return;
  await_join();
}

void Guest::await_join() {
  join_timer_.emplace(worker_->loop());
  if (over_limit_) {
    return join_timer_->after(std::chrono::seconds(1), [this] {
      turn_away(too_many_connections(site_.settings.max_connections));
    });
  }
  join_timer_->at(waiting_since_ + site_.settings.join_timeout, [this] {
    if (!session_ || session_->in_room()) return;
    if (connection_.speaks_http()) {  // it may yet become a WebSocket
      waiting_since_ = SteadyClock::now();
      return await_join();
    }
    turn_away(http_error(408, "join_timeout", "no room was joined in time (--join-timeout)"));
  });
}

void Guest::turn_away(const HttpResponse& error) {
  if (connection_.closing()) return;
  if (!connection_.speaks_http()) {
    ++site_.connections.refused;
    connection_.send(error.body);
  }
  connection_.close(CloseCode::kPolicy);
}

}  // namespace tickbox
