#pragma once

// A player or a spectator in one room, with no socket and no clock. Its host moves bytes and tells
// the time; every client library that predicts is such a host. docs/embedding.md has the requests
// and the notices.

#include <deque>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "protocol/client/link.h"
#include "protocol/client/load_meter.h"
#include "protocol/client/session.h"

namespace tickbox::client {

class Client {
 public:
  /// `options` are the members of a `join`, and `reconnect_ms`. Throws FieldError.
  explicit Client(Value options);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // The socket that the last kOpen asked for.
  void on_opened();
  /// Any piece of the stream of lines. They are read by the next `update`.
  void on_received(std::string_view bytes, Milliseconds now);
  /// It has closed, or could not be opened.
  void on_closed() { socket_closed_ = true; }

  /// Call after news from the socket, and at least every 50 ms. `busy` is the time spent in this
  /// client since the last call.
  SocketOrder update(Milliseconds now, Milliseconds busy = 0);
  /// An `update` stops after an `advanced`, so that the host can read that tick's state.
  bool has_unread_lines() const { return !arrivals_.empty(); }

  /// An `input`, `message`, `advance`, `subscribe` or `leave`. Returns an input's `seq`, else 0.
  /// Throws FieldError or InputError, having changed nothing.
  std::int64_t request(const Field& request, Milliseconds now);

  // Each replaces `lines` with those that have gathered since its last call.
  void take_outgoing(std::string& lines);
  void take_notices(std::string& lines);

  /// These two are null until the first `welcome` notice.
  const State* state() const { return session_ ? session_->state() : nullptr; }
  const Frame* frame(Milliseconds now) { return session_ ? &session_->frame(now) : nullptr; }
  EntityId key_of(EntityId id) const { return memory_.ledger.key_of(id); }

 private:
  /// Where a line ends in `inbox_`, and when it had all come.
  struct Arrival {
    std::size_t end = 0;
    Milliseconds at = 0;
  };

  // Reading: client_lines.cpp.
  void read_lines(Milliseconds now);
  /// Returns whether to stop after it.
  bool read_line(std::string_view text, Milliseconds at);
  void on_welcome(const Field& line);
  void on_error(const Field& line, Milliseconds now);
  void on_sync(const Field& line);
  void on_ack(const Field& line);
  void on_pong(const Field& line, Milliseconds now);
  void on_end(const Field& line, std::string_view text, Milliseconds now);
  void confirm(Milliseconds now);
  void announce_state(Milliseconds now);
  void start_session(Milliseconds now);
  void fall_back(std::string_view code, const std::string& message);
  /// The one that the socket's lines belong to.
  Session& reading_session() { return next_session_ ? *next_session_ : *session_; }

  std::int64_t request_input(const Field& request, Milliseconds now);
  void subscribe(const std::optional<Field>& events);
  bool is_connected() const { return link_.phase() == Link::Phase::kJoined && !next_session_; }
  void reconnect(Milliseconds now);
  void rejoin();
  void drop_connection();
  void close(std::string_view code, std::string_view message);
  void set_status(std::string_view status);
  void notify_error(std::string_view code, std::string_view message);

  Value join_;
  Session::Options options_;
  Link link_;
  Memory memory_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Session> next_session_;  // it has its welcome, and waits for its first state
  Value welcome_line_;                     // of `next_session_`
  std::string_view status_ = "connecting";

  bool has_unsent_filter_ = false;  // `join_` asks for other events than the server sends
  bool socket_closed_ = false;
  std::string inbox_;
  std::deque<Arrival> arrivals_;
  std::string outgoing_;
  std::vector<std::string> unsent_messages_;
  std::set<Tick> advances_;  // that have not been answered

  bool has_new_state_ = false;
  std::optional<Prediction> announced_level_;
  int desyncs_ = 0;
  bool fell_back_ = false;
  LoadMeter load_;
};

}  // namespace tickbox::client
