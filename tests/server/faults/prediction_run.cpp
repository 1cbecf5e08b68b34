#include "tests/server/faults/prediction_run.h"

#include <cmath>
#include <list>
#include <set>

#include "protocol/json/writer.h"
#include "tests/server/faults/dice.h"
#include "tests/server/virtual/invariant.h"
#include "tests/server/virtual/virtual_host.h"

namespace tickbox {
namespace {

using std::chrono::milliseconds;

constexpr int kStormyFrames = 70;
constexpr int kCalmFrames = 100;
constexpr std::string_view kOnce =
    "a predicted event is told once, then confirmed or cancelled once";

VirtualSetup setup_for(const std::shared_ptr<const LoadedGame>& game) {
  VirtualSetup setup{{game}, {}, 1, /*record=*/true};
  setup.settings.checkpoint_ticks = 30;
  return setup;
}

class PredictionRun {
 public:
  PredictionRun(const std::shared_ptr<const LoadedGame>& game, std::uint64_t seed,
                FaultTally& tally)
      : dice_(seed), server_(setup_for(game)), tally_(tally) {}

  void run() {
    join(R"({"predict": true})");
    join(R"({"predict": true, "snapshots": "motion"})");
    for (int frame = 0; frame < kStormyFrames; ++frame) {
      if (frame == kStormyFrames / 3) join(dice_.one_in(2) ? "{}" : R"({"predict": true})");
      cause_trouble();
      for (Watched& each : clients_) play(each);
      pass_a_frame();
    }

    for (int frame = 0; frame < kCalmFrames; ++frame) {
      for (Watched& each : clients_) calm_down(each);
      pass_a_frame();
    }
    for (Watched& each : clients_) {
      check_at_rest(each);
      each.host.request(R"({"type": "leave"})");
      read_notices(each);
      check_invariant(each.pending.empty(), kOnce, "one is left");
    }
  }

 private:
  struct Watched {
    Watched(VirtualServer& server, std::string_view options, VirtualHost::Delay delay,
            std::uint64_t seed)
        : host(server, options, delay, seed) {}

    VirtualHost host;
    bool calm = false;
    std::set<std::int64_t> pending;
  };

  void join(std::string_view options) {
    const VirtualHost::Delay delay{milliseconds(dice_.below(120)), milliseconds(dice_.below(60))};
    clients_.emplace_back(server_, options, delay, dice_.below(1000));
  }

  void cause_trouble() {
    // A client that has never joined does not try again.
    if (!std::ranges::all_of(clients_, [](Watched& each) { return each.host.client().state(); }))
      return;
    if (dice_.one_in(60)) server_.stall(milliseconds(dice_.below(400)));
    if (dice_.one_in(80)) {
      server_.crash(milliseconds(dice_.below(300)));
      ++tally_["crashes under predicting clients"];
    }
    for (Watched& each : clients_) {
      VirtualConnection* connection = each.host.connection();
      if (connection != nullptr && !connection->closed() && dice_.one_in(70)) connection->drop();
    }
  }

  void play(Watched& each) {
    if (each.host.client().state() == nullptr || dice_.one_in(2)) return;
    if (dice_.one_in(40)) return each.host.request(R"({"type": "message", "name": "pause"})");
    constexpr std::string_view kButtons[] = {"fire", "fire", "grab", "tie", "duck"};
    const auto lean = [this] { return static_cast<float>(dice_.below(3)) - 1; };
    std::string request;
    JsonWriter json(request);
    json.begin_line("input").key("input").begin_object();
    if (dice_.one_in(3)) json.field("move", Vec2{lean(), lean()});
    json.field(kButtons[dice_.below(std::size(kButtons))], dice_.one_in(2));
    json.end_object().end_line();
    each.host.request(request);
  }

  static void calm_down(Watched& each) {
    if (each.host.client().state() == nullptr) return;
    each.host.request(R"({"type": "message", "name": "calm"})");  // a drop may lose one
    if (!std::exchange(each.calm, true))
      each.host.request(R"({"type": "input", "input": {"move": [0, 0]}})");
  }

  void pass_a_frame() {
    for (int part = 0; part < 3; ++part) {
      server_.wait(milliseconds(5 + dice_.below(15)));
      for (Watched& each : clients_) {
        each.host.pump();
        check_hash(each.host.client().state());
      }
    }
    for (Watched& each : clients_) {
      if (!dice_.one_in(10)) check_frame(each.host.client().frame(each.host.now()));
      read_notices(each);
    }
  }

  void check_hash(const client::State* state) {
    if (state == nullptr) return;
    check_invariant(hashes_.try_emplace(state->tick, state->hash).first->second == state->hash,
                    "all clients confirm the same hash for a tick");
  }

  void check_frame(const client::Frame* frame) {
    if (frame == nullptr) return;
    EntityId last = 0;
    std::set<EntityId> keys;
    for (const client::Placed& placed : frame->bodies) {
      check_invariant(
          std::exchange(last, placed.body->id) < placed.body->id && keys.insert(placed.key).second,
          "a frame draws each entity once", *placed.body->status);
      check_invariant(std::isfinite(placed.pose.x + placed.pose.y + placed.pose.angle),
                      "a frame's poses are finite");
      tally_["predicted spawns drawn"] += placed.key != placed.body->id;
    }
  }

  void read_notices(Watched& each) {
    for (const Value& notice : each.host.take_notices()) {
      const Field fields(notice);
      const std::string& type = fields.required("type").text();
      check_invariant(
          type != "error" && (type != "close" || fields.required("code").text() == "left"),
          "a client neither parts from the server nor gives up", to_json(notice));
      const Value* number =
          notice.find("event") != nullptr ? notice.find("event")->find("predicted") : nullptr;
      if (number == nullptr) continue;
      const std::int64_t id = *number->as<std::int64_t>();
      const bool holds =
          type == "predicted" ? each.pending.insert(id).second : each.pending.erase(id) == 1;
      check_invariant(holds, kOnce, to_json(notice));
      ++tally_[type == "predicted" ? "events predicted"
               : type == "event"   ? "predicted events confirmed"
                                   : "predicted events cancelled"];
    }
  }

  /// Nothing moves any more, so what is drawn must be what the server has.
  static void check_at_rest(Watched& each) {
    constexpr std::string_view kConverges = "at rest, a client draws what the server has";
    client::Client& client = each.host.client();
    const client::Frame* frame = client.frame(each.host.now());
    check_invariant(frame != nullptr, kConverges, "it never joined");
    const client::Bodies& confirmed = client.state()->bodies;
    check_invariant(frame->bodies.size() == confirmed.size(), kConverges, "other entities");
    for (const client::Placed& placed : frame->bodies) {
      const client::Body* body = find(confirmed, placed.body->id);
      check_invariant(body != nullptr &&
                          std::hypot(placed.pose.x - body->pose.x, placed.pose.y - body->pose.y) <
                              0.02 + std::hypot(body->velocity.x, body->velocity.y) / 2,
                      kConverges, *placed.body->status);
    }
  }

  Dice dice_;
  VirtualServer server_;
  FaultTally& tally_;
  std::list<Watched> clients_;
  std::map<Tick, std::uint64_t> hashes_;
};

}  // namespace

void run_prediction_faults(const std::shared_ptr<const LoadedGame>& game, std::uint64_t seed,
                           FaultTally& tally) {
  PredictionRun(game, seed, tally).run();
}

}  // namespace tickbox
