#include "server/core/room/tick_clock.h"
#include "tests/server/core/core_test.h"

namespace tickbox {
namespace {

class Play : public CoreTest {
 protected:
  /// Its room is at tick 2.
  VirtualConnection& settled_player(const std::string& members = "") {
    VirtualConnection& player = join(members);
    server().wait(200ms);
    hear(player);
    return player;
  }
};

TEST_F(Play, AnAckTellsTheTickAndTheMargin) {
  VirtualConnection& ann = settled_player();
  ann.say(R"({"type":"input","seq":0,"input":{"move":[1,0]}})");
  ann.say(R"({"type":"input","seq":2,"tick":4,"input":{"move":[0,1]}})");
  ann.say(R"({"type":"input","seq":3,"tick":1,"input":{"fire":true}})");
  ann.say(R"({"type":"input","seq":3,"input":{"move":[-1,0]}})");
  server().wait(200ms);
  EXPECT_THAT(hear(ann), ElementsAre(R"({"type":"ack","seq":0,"tick":3,"margin":0})",
                                     R"({"type":"ack","seq":3,"tick":3,"margin":-2})",
                                     R"({"type":"ack","seq":2,"tick":4,"margin":1})",
                                     HasSubstr(R"("position":[1,1])")));
}

TEST_F(Play, CommandsAreOrderedByPlayerAndThenArrival) {
  VirtualConnection& ann = join();
  VirtualConnection& bob = settled_player();
  for (const auto& [player, text] : {std::pair{&bob, "3"}, {&ann, "1"}, {&bob, "4"}, {&ann, "2"}}) {
    player->say(R"({"type":"message","name":"chat","data":)" + std::string(text) + '}');
    server().settle();
  }
  server().wait(100ms);
  std::string order;
  for (const std::string& line : hear(bob)) order += member_of(line, "data");
  EXPECT_EQ(order, "1234");
}

TEST_F(Play, ABadLineGetsAnErrorAndChangesNothing) {
  VirtualConnection& stranger = server().connect();
  EXPECT_THAT(ask(stranger, R"({"type":"input","input":{}})"), ElementsAre("error not_joined"));
  EXPECT_THAT(ask(stranger, R"({"type":"ping"})"), ElementsAre("pong "));
  VirtualConnection& ann = settled_player();
  const std::pair<std::string, std::string> cases[] = {
      {"hello", "bad_json"},
      {"\"\xff\"", "bad_json"},
      {"[]", "bad_message"},
      {"{}", "bad_message"},
      {R"({"type":"do","lua":"match.score = 9"})", "unknown_type"},
      {R"({"type":"input","seq":1,"input":{"move":[1,0],"jump":true}})", "bad_message"},
      {R"({"type":"input","seq":1,"input":{"move":true}})", "bad_message"},
      {R"({"type":"input","seq":1.5,"input":{}})", "bad_message"},
      {R"({"type":"advance","to":9})", "not_lockstep"}};
  for (const auto& [line, code] : cases) EXPECT_THAT(ask(ann, line), ElementsAre("error " + code));
  EXPECT_THAT(ask(ann, " \r"), IsEmpty());
  ann.say(R"({"type":"ping","id":[1,"a"]})");
  server().wait(200ms);
  EXPECT_THAT(hear(ann), ElementsAre(R"({"type":"pong","id":[1,"a"],"tick":2})",
                                     HasSubstr(R"("position":[0,0])")));
}

TEST_F(Play, PassingALimitClosesTheConnectionAndNamesTheLimit) {
  const std::pair<std::string, std::string> cases[] = {
      {std::string(65537, 'x'), "65536 bytes"},
      {std::string(65, '['), "64"},
      {R"({"type":"input","tick":22,"input":{}})", "20 ticks ahead"}};
  int room = 0;
  for (const auto& [line, limit] : cases) {
    VirtualConnection& ann = join(R"(,"room":")" + std::to_string(++room) + '"');
    ann.say(R"({"type":"input","tick":21,"input":{}})");
    ann.say(line);
    EXPECT_THAT(hear(ann), ElementsAre(HasSubstr(limit)));
    EXPECT_TRUE(ann.closed());
  }
}

TEST_F(Play, AFloodIsReadSlowlyAndNothingIsLost) {
  VirtualConnection& ann = settled_player();
  server().wait(1s);
  for (int i = 0; i < 300; ++i) ann.say(R"({"type":"ping"})");
  const auto pongs = [&] {
    const Lines lines = outline(ann);
    return std::count_if(lines.begin(), lines.end(),
                         [](const std::string& line) { return line.starts_with("pong"); });
  };
  EXPECT_EQ(pongs(), 101);
  server().wait(1s);
  EXPECT_EQ(pongs(), 100);
  server().wait(1s);
  EXPECT_EQ(pongs(), 99);
}

TEST_F(Play, ALongLineCountsAsSeveral) {
  VirtualConnection& ann = settled_player();
  server().wait(1s);
  for (int i = 0; i < 50; ++i) ann.say(R"({"type":"ping"})" + std::string(40'000, ' '));
  EXPECT_THAT(outline(ann), Contains(HasSubstr("pong")).Times(11));
}

TEST_F(Play, ASlowClientMissesSnapshotsButNoEvents) {
  VirtualConnection& ann = settled_player();
  ann.set_capacity(0);
  server().wait(1s);
  run_lua("world.emit('news')");
  server().wait(1s);
  EXPECT_THAT(outline(ann), ElementsAre("snapshot 4", "custom 13", "snapshot 22"));
  EXPECT_EQ(server().shard(0).metrics().snapshots_missed, 8);
}

TEST_F(Play, AClientThatNeverReadsIsCutOffAlone) {
  setup.settings.limits.unsent_bytes = 10'000;
  VirtualConnection& deaf = join();
  VirtualConnection& bob = settled_player();
  deaf.set_capacity(0);
  for (int i = 0; i < 15; ++i) {
    run_lua("world.emit('news', string.rep('x', 1000))");
    server().wait(100ms);
  }
  EXPECT_TRUE(deaf.closed());
  EXPECT_EQ(outline(deaf).back(), "error too_slow");
  const Lines heard = outline(bob);
  EXPECT_THAT(heard, Contains(HasSubstr("custom")).Times(15));
  EXPECT_THAT(heard, Contains(HasSubstr("disconnect")));
}

TEST_F(Play, CollisionsShareAWriteWithTheSnapshot) {
  offer(R"({"tickbox": 1, "entities": [
    {"colliders": [{"chain": [[-1, -9], [-1, 9], [1, 9], [1, -9]], "restitution": 1}]},
    {"body": "dynamic", "velocity": [50, 0], "colliders": [{"circle": 0.5, "friction": 0}]}]})");
  VirtualConnection& ann = settled_player();
  const std::size_t sends = ann.send_count();
  server().wait(1s);
  EXPECT_EQ(ann.send_count() - sends, 20);
  EXPECT_GT(hear(ann).size(), 60);
}

TEST_F(Play, AnEventForSomePlayersReachesOnlyThem) {
  VirtualConnection& watcher = join(R"(,"spectate":true)");
  VirtualConnection& ann = join();
  VirtualConnection& bob = settled_player();
  run_lua("world.emit('hand', {ace = 1, _deck = 2}, {world.player(2)})");
  server().wait(100ms);
  EXPECT_EQ(member_of(hear(bob).at(0), "data"), R"({"ace":1})");
  EXPECT_THAT(outline(ann), Not(Contains("custom 3")));
  EXPECT_THAT(outline(watcher), Not(Contains("custom 3")));
}

TEST_F(Play, APredictingClientGetsItsOwnEntityExactly) {
  join();
  VirtualConnection& bob = settled_player(R"(,"snapshots":"motion","predict":true)");
  server().wait(200ms);
  const std::string entities = member_of(hear(bob).back(), "entities");
  EXPECT_THAT(entities, testing::ContainsRegex("controller_state.*player2"));
  EXPECT_THAT(entities, Not(HasSubstr("player1")));
}

TEST_F(Play, TheTickThatAPlayerSawIsRecordedUpToItsInputsOwn) {
  std::string game(kDuel);
  offer(game.insert(game.find(R"("tick_rate")"), R"("rewind": 1,)"));
  setup.record = true;
  VirtualConnection& ann = settled_player();
  ann.say(R"({"type":"input","tick":6,"seen":4,"input":{"fire":true}})");
  ann.say(R"({"type":"input","tick":6,"seen":99,"input":{"fire":false}})");
  server().wait(400ms);
  EXPECT_THAT(server().files().at(0).bytes,
              testing::ContainsRegex("\"seen\":4[,}].*\"seen\":6[,}]"));
}

TEST_F(Play, ALateRoomSkipsNoTickAndCatchesUpOnlyALittle) {
  VirtualConnection& ann = settled_player();
  server().stall(10s);
  EXPECT_THAT(outline(ann), ElementsAre("snapshot 4", "snapshot 6"));
  server().wait(200ms);
  EXPECT_THAT(outline(ann), ElementsAre("snapshot 8"));
}

TEST(TickClock, DoesNotDriftAtARateThatDividesNoSecond) {
  const Instant start = Instant() + 1000h;
  TickClock clock(7, 0, start);
  for (int tick = 1; tick < 7 * 3600; ++tick) clock.advance(clock.due() + 1ms);
  EXPECT_EQ(clock.due(), start + 1h);
}

}  // namespace
}  // namespace tickbox
