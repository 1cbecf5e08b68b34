#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "protocol/client/client.h"
#include "tests/server/virtual/virtual_server.h"

namespace tickbox {

/// Hosts the client library's core, and carries its lines to a virtual server and back.
class VirtualHost {
 public:
  /// Each way.
  struct Delay {
    Duration least{};
    Duration jitter{};
  };

  /// `options` are those of the client, as JSON.
  VirtualHost(VirtualServer& server, std::string_view options, Delay delay, std::uint64_t seed);

  client::Client& client() { return client_; }
  client::Milliseconds now() const;
  /// Null while it has none.
  VirtualConnection* connection() const { return connection_; }

  /// Moves the lines that are due, and updates the client.
  void pump();
  void request(std::string_view json);
  /// Nothing that the client sends arrives for so long, and then it all does.
  void stall_uplink(Duration time) { stalled_until_ = server_.now() + time; }

  /// All of them so far, with that type.
  std::vector<Value> notices(std::string_view type) const;
  /// Removes and returns all so far.
  std::vector<Value> take_notices();

  /// May change each of the server's lines on its way.
  std::function<void(std::string&)> tamper;
  /// The share of the time that it says that the client takes.
  double load = 0;

 private:
  struct InFlight {
    Instant due;
    std::string line;
  };

  void launch(std::deque<InFlight>& way, std::string line);
  void collect();

  VirtualServer& server_;
  client::Client client_;
  Delay delay_;
  Random random_;
  VirtualConnection* connection_ = nullptr;
  Instant stalled_until_{};
  std::deque<InFlight> up_;
  std::deque<InFlight> down_;
  std::vector<Value> notices_;
  client::Milliseconds updated_at_ = now();
};

}  // namespace tickbox
