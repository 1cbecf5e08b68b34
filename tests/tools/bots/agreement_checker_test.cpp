#include "tools/bots/agreement_checker.h"

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <deque>

#include "server/net/listener.h"
#include "tests/server/support/background_loop.h"
#include "tools/bots/run_bots.h"

namespace tickbox::bots {
namespace {

std::string verdict(const std::string& first, const std::string& second) {
  AgreementChecker checker(/*compare_entities=*/true);
  for (const std::string& members : {first, second}) {
    const std::string line = R"({"type":"snapshot","tick":3,)" + members + "}";
    checker.check_snapshot(read_line_head(line), line);
  }
  return checker.first_disagreement();
}

TEST(AgreementChecker, FindsADifferentHashMatchOrEntity) {
  EXPECT_EQ(verdict(R"("hash":"a")", R"("hash": "b")"), "tick 3: hashes differ");
  EXPECT_EQ(verdict(R"("hash":"a","match":{"score":1})", R"("hash":"a","match":{"score":2})"),
            "tick 3: snapshots differ");
  EXPECT_EQ(verdict(R"("hash":"a","entities":[{"id":1,"angle":0},{"id":2,"angle":1}])",
                    R"("hash":"a","entities":[{"id":2,"angle":2}])"),
            "tick 3: snapshots differ");
}

TEST(AgreementChecker, AllowsARosterToLeaveOutAnEntityButNothingElse) {
  const std::string whole = R"("hash":"a","players":[{"id":1,"entity":5,"score":0}])";
  EXPECT_EQ(verdict(whole, R"("hash":"a","players":[{"id":1,"score":0}])"), "");
  EXPECT_NE(verdict(whole, R"("hash":"a","players":[{"id":1,"entity":6,"score":0}])"), "");
  EXPECT_NE(verdict(whole, R"("hash":"a","players":[{"id":1,"entity":5}])"), "");
}

TEST(AgreementChecker, AllowsForViewsAndDeltas) {
  EXPECT_EQ(verdict(R"("hash":"a","match":{},"entities":[{"id":1},{"id":2,"body":"static"}])",
                    R"("hash":"a","entities":[{"id":2},{"id":3}])"),
            "");
}

/// Tells each bot that connects the next script, and ends the match.
Report report_on(std::deque<std::string> scripts) {
  EventLoop loop;
  std::deque<Descriptor> sockets;
  const auto tell = [&](Descriptor socket) {
    const std::string lines =
        R"({"type":"welcome","tick":0,"tick_rate":60,"inputs":{},"resume":"r"})"
        "\n" +
        scripts.at(sockets.size()) +
        "\n"
        R"({"type":"end","tick":9,"reason":"finished"})"
        "\n";
    ::send(socket.get(), lines.data(), lines.size(), MSG_NOSIGNAL);
    ::shutdown(socket.get(), SHUT_WR);
    sockets.push_back(std::move(socket));
  };
  const Listener listener(loop, {.port = 0}, tell, tell);
  const testing::BackgroundLoop running(loop);
  BotSettings settings;
  settings.address = listener.address();
  settings.clients = scripts.size();
  return run_bots(settings);
}

TEST(AgreementChecker, FailsARunInWhichOneClientMissesAnEvent) {
  const std::string score = R"({"type":"score","tick":2,"score":1,"change":1})";
  const std::string secret = R"({"type":"custom","tick":2,"name":"your card"})";
  EXPECT_TRUE(report_on({score, score + "\n" + secret}).passed());
  const Report report = report_on({score, secret});
  EXPECT_FALSE(report.passed());
  EXPECT_TRUE(report.problems.contains("clients of room main disagree at tick 2: events differ"));
}

TEST(Percentiles, AreExactToThreeDigits) {
  Percentiles durations;
  for (int ms = 1; ms <= 200; ++ms) durations.add(std::chrono::microseconds(ms * 1000 + 4));
  EXPECT_EQ(durations.at_ms(0.5), 100);
  EXPECT_EQ(durations.at_ms(0.99), 198);
  EXPECT_EQ(durations.at_ms(1), 200);
}

}  // namespace
}  // namespace tickbox::bots
