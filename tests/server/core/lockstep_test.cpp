#include "tests/server/core/core_test.h"

namespace tickbox {
namespace {

class LockstepRoom : public CoreTest {
 protected:
  LockstepRoom() { setup.settings.clock = ClockKind::kLockstep; }

  VirtualConnection& join_quietly() { return join(R"(,"events":[])"); }
  static std::string advance(Tick to) {
    return R"({"type":"advance","to":)" + std::to_string(to) + '}';
  }
  /// A kilobyte of events in every tick.
  void offer_noisy_game() {
    offer(R"j({"tickbox": 1, "match": {"machine": {"rules": [
      {"do": "world.emit('noise', string.rep('x', 1000))"}]}}})j");
    setup.settings.limits.unsent_bytes = 50'000;
  }
};

TEST_F(LockstepRoom, RunsAsFarAsEveryPlayerAllowsAndAnswersEachAtItsOwnTick) {
  VirtualConnection& ann = join_quietly();
  VirtualConnection& bob = join_quietly();
  join(R"(,"spectate":true)");
  ann.say(advance(1));
  EXPECT_THAT(ask(ann, advance(5)), IsEmpty());
  EXPECT_THAT(ask(bob, advance(3)), ElementsAre("snapshot 2", "snapshot 3", "advanced 3"));
  EXPECT_THAT(outline(ann), ElementsAre("snapshot 1", "advanced 1", "snapshot 2"));
  EXPECT_THAT(ask(bob, advance(2)), ElementsAre("snapshot 3", "advanced 3"));
  EXPECT_THAT(ask(bob, advance(9)), ElementsAre("snapshot 4"));
  EXPECT_THAT(outline(ann), ElementsAre("snapshot 4", "snapshot 5", "advanced 5"));
}

TEST_F(LockstepRoom, OneWhoHoldsTheOthersUpIsDropped) {
  VirtualConnection& ann = join_quietly();
  VirtualConnection& bob = join_quietly();
  server().wait(100s);  // nobody is waiting yet
  ann.say(advance(1));
  server().wait(29s);
  EXPECT_THAT(hear(ann), IsEmpty());
  server().wait(1s);
  EXPECT_THAT(outline(bob), ElementsAre("error lockstep_timeout"));
  EXPECT_TRUE(bob.closed());
  EXPECT_THAT(outline(ann), ElementsAre("snapshot 1", "advanced 1"));
}

TEST_F(LockstepRoom, ResumingDoesNotPutTheTimeoutOff) {
  VirtualConnection& ann = join_quietly();
  const VirtualConnection& bob = join_quietly();
  ann.say(advance(1));
  server().wait(20s);
  VirtualConnection& bob_again = join(resuming(bob));
  server().wait(10s);
  EXPECT_THAT(outline(bob_again), ElementsAre("error lockstep_timeout"));
}

TEST_F(LockstepRoom, AHeapOfMessagesIsSpreadOverTicks) {
  setup.settings.limits.unsent_bytes *= 4;
  VirtualConnection& ann = join(R"(,"events":["custom"])");
  std::string zeros = "0";
  while (zeros.size() < 60'000) zeros += ",0";
  for (int i = 0; i < 64; ++i)
    ann.say(R"({"type":"message","name":"chat","data":[)" + zeros + "]}");
  ann.say(advance(20));
  const Lines lines = hear(ann);
  EXPECT_THAT(lines.back(), HasSubstr("advanced"));
  EXPECT_THAT(lines, Contains(HasSubstr(R"("type":"custom","tick":1,)")).Times(5));
  EXPECT_THAT(lines, Contains(HasSubstr(R"("type":"custom")")).Times(64));
}

TEST_F(LockstepRoom, StandsStillWithoutAPlayerUnlessTheAdminAdvancesIt) {
  VirtualConnection& watcher = join(R"(,"spectate":true)");
  server().wait(5s);
  EXPECT_THAT(hear(watcher), IsEmpty());
  const AdminReply reply = admin("POST", "/rooms/main/advance", R"({"to":2})");
  EXPECT_EQ(member_of(reply.json, "hash"), member_of(hear(watcher).at(0), "hash"));
  run_lua("match:finish()");
  EXPECT_EQ(member_of(admin("POST", "/rooms/main/advance", R"({"to":9})").json, "tick"), "3");
}

TEST_F(LockstepRoom, WaitingInputsHaveALimit) {
  setup.settings.limits.waiting_commands = 50;
  VirtualConnection& ann = join();
  for (int i = 0; i < 50; ++i) ann.say(R"({"type":"input","tick":100000,"input":{}})");
  EXPECT_THAT(hear(ann), IsEmpty());
  EXPECT_THAT(ask(ann, R"({"type":"input","input":{}})"), ElementsAre("error too_many_waiting"));
  EXPECT_TRUE(ann.closed());
}

TEST_F(LockstepRoom, ComingAndGoingCannotPileUpWhileItStandsStill) {
  setup.settings.limits.waiting_commands = 5;
  for (int i = 0; i < 6; ++i) ask(join(), R"({"type":"leave"})");
  EXPECT_THAT(outline(try_join()), ElementsAre("error room_full"));
}

TEST_F(LockstepRoom, DoesNotOutrunAClientThatReads) {
  offer_noisy_game();
  setup.record = true;
  VirtualConnection& ann = join();
  ann.set_capacity(4000);
  const Lines heard = ask(ann, advance(300));
  EXPECT_THAT(heard, Contains(HasSubstr("custom")).Times(300));
  EXPECT_EQ(heard.back(), "advanced 300");
}

TEST_F(LockstepRoom, WaitsOnlyBrieflyForAClientThatDoesNot) {
  offer_noisy_game();
  VirtualConnection& deaf = join(R"(,"spectate":true)");
  VirtualConnection& ann = join_quietly();
  deaf.set_capacity(0);
  ann.say(advance(300));
  server().wait(1s);
  EXPECT_EQ(outline(ann).back(), "advanced 300");
  EXPECT_EQ(outline(deaf).back(), "error too_slow");
}

}  // namespace
}  // namespace tickbox
