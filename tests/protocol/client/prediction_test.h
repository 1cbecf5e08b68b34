#pragma once

#include <list>

#include "tests/server/core/core_test.h"
#include "tests/server/virtual/virtual_host.h"

namespace tickbox {

/// Clients that draw 60 frames a second, 150 ms of round trip and 30 ms of jitter from their
/// server.
class PredictionTest : public CoreTest {
 protected:
  /// `members` are a game file's, without its braces, version and level.
  void offer_at(const std::string& level, const std::string& members) {
    offer(R"({"tickbox": 1, "prediction": ")" + level + R"(", )" + members + '}');
  }

  VirtualHost& connect(const std::string& options = R"({"predict": true})") {
    return hosts_.emplace_back(server(), options, VirtualHost::Delay{75ms, 15ms}, hosts_.size());
  }

  /// `after_frame` is called once each client has drawn.
  void play(Duration time, const std::function<void()>& after_frame = nullptr) {
    constexpr int kPumpsPerFrame = 4;
    for (const Instant end = server().now() + time; server().now() < end;) {
      for (int i = 0; i < kPumpsPerFrame; ++i) {
        server().wait(Duration(1s) / (60 * kPumpsPerFrame));
        for (VirtualHost& host : hosts_) host.pump();
      }
      for (VirtualHost& host : hosts_) host.client().frame(host.now());
      if (after_frame) after_frame();
    }
  }
  void next_frame() { play(1ms); }

  static void input(VirtualHost& host, const std::string& members) {
    host.request(R"({"type": "input", "input": {)" + members + "}}");
  }
  static void press(VirtualHost& host, const std::string& button) {
    input(host, '"' + button + R"(": true)");
    input(host, '"' + button + R"(": false)");
  }

  /// The bodies of the present frame whose status holds that text.
  static std::vector<client::Placed> drawn(VirtualHost& host, std::string_view text) {
    std::vector<client::Placed> found = host.client().frame(host.now())->bodies;
    std::erase_if(found, [&](const client::Placed& placed) {
      return placed.body->status->find(text) == std::string::npos;
    });
    return found;
  }
  static client::Pose pose_of(VirtualHost& host, const std::string& name) {
    return drawn(host, R"("name":")" + name + '"').at(0).pose;
  }

  static double largest_correction(const VirtualHost& host) {
    const std::vector<Value> corrections = host.notices("correction");
    EXPECT_GT(corrections.size(), 10U);
    double largest = 0;
    for (const Value& each : corrections) {
      largest = std::max(largest, Field(each).required("distance").number());
    }
    return largest;
  }

  /// One member of each notice of that type, as JSON without its quotes.
  static Lines told(const VirtualHost& host, std::string_view type, std::string_view key) {
    Lines members;
    for (const Value& notice : host.notices(type)) {
      std::erase(members.emplace_back(to_json(Field(notice).required(key).value())), '"');
    }
    return members;
  }

 private:
  std::list<VirtualHost> hosts_;
};

}  // namespace tickbox
