#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "server/core/session.h"
#include "server/net/connection.h"

namespace tickbox {

class Worker;
struct Site;

/// Joins a connection to its session. It starts on the front's thread, and moves to its room's.
class Guest final : public std::enable_shared_from_this<Guest>,
                    private Connection::Handler,
                    private Link {
 public:
  Guest(Site& site, Descriptor socket);
  ~Guest() override;

  void dismiss() { connection_.close(CloseCode::kGoingAway); }

 private:
  void on_line(std::string_view line) override;
  void on_long_line() override;
  void on_request(const HttpRequest& request) override;
  void on_drained() override;
  void on_hangup() override { session_.reset(); }
  void on_closed() override;

  void send(std::string_view lines) override { connection_.send(lines); }
  std::size_t unsent_bytes() const override { return connection_.unsent_bytes(); }
  void close() override;

  void move_to(Worker& destination);
  void arrive(Worker& worker);
  void await_join();
  void turn_away(const HttpResponse& error);

  Site& site_;
  Worker* worker_;
  /// It came when the server was full, and is let in only to ask about health or the like.
  const bool over_limit_;
  Instant waiting_since_ = SteadyClock::now();  // to join a room
  Connection connection_;
  std::optional<Session> session_;
  std::optional<Timer> join_timer_;
};

/// What a newcomer is told when the server has `limit` connections.
HttpResponse too_many_connections(std::size_t limit);

}  // namespace tickbox
