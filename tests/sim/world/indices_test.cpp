#include <gmock/gmock.h>

#include <set>

#include "sim/world/world.h"

namespace tickbox {
namespace {

TEST(TimerQueue, ACopyOfAFrozenQueueKeepsItsOwnPlace) {
  constexpr EntityId kEntities = 3000;
  const auto due_of = [](EntityId id) { return 10 + Tick{id} % 7; };
  TimerQueue timers;
  for (EntityId id = 1; id <= kEntities; ++id) {
    timers.add(due_of(id), id);
    timers.prune([](Tick /*due*/, EntityId /*id*/) { return true; });
  }
  TimerQueue copy;
  copy.copy_from(timers);
  for (TimerQueue* queue : {&timers, &copy}) {
    std::size_t taken = 0;
    for (Tick now = 1; now < 20; ++now) {
      for (const EntityId id : queue->take(now)) {
        EXPECT_EQ(due_of(id), now);
        ++taken;
      }
    }
    EXPECT_EQ(taken, kEntities);
  }
}

TEST(TimerQueue, GivesEachEntityWhenItIsDueThroughAnyPruning) {
  Random random(1);
  TimerQueue timers;
  std::map<EntityId, Tick> wanted;
  for (Tick now = 1; now < 500; ++now) {
    std::vector<EntityId> due;
    std::vector<EntityId> taken;
    for (const auto& [id, tick] : wanted) {
      if (tick == now) due.push_back(id);
    }
    for (const EntityId id : timers.take(now)) {
      if (wanted[id] == now) taken.push_back(id);
    }
    ASSERT_EQ(taken, due);
    for (int i = 0; i < 5; ++i) {
      const auto id = static_cast<EntityId>(1 + random.up_to(40));
      timers.add(wanted[id] = now + 1 + static_cast<Tick>(random.up_to(i * 20ULL)), id);
    }
    timers.prune([&](Tick tick, EntityId id) { return wanted[id] == tick; });
  }
}

TEST(EntitySet, StaysInIdOrder) {
  Random random(2);
  EntityTable table;
  EntitySet set;
  std::set<EntityId> wanted;
  for (int round = 0; round < 100; ++round) {
    std::set<EntityId> toggled;
    while (toggled.size() < 30) toggled.insert(static_cast<EntityId>(1 + random.up_to(1500)));
    for (auto id = toggled.rbegin(); id != toggled.rend(); ++id) {
      wanted.insert(*id).second ? set.add(table.add(*id))
                                : (wanted.erase(*id), set.remove(*table.find(*id)));
    }
    ASSERT_EQ(set.size(), wanted.size());
    set.compact();
    for (const EntityId id : toggled) {
      if (!wanted.contains(id)) table.erase(id);
    }
    ASSERT_THAT(table.all(), testing::ElementsAreArray(set.entries().begin(), set.entries().end()));
    ASSERT_EQ(table.all().size(), wanted.size());
  }
}

TEST(PlayerIdSet, KnowsIdsAddedInAnyOrder) {
  PlayerIdSet ids;
  for (const PlayerId id : {5U, 2U, 3U, 9U, 4U, 6U}) ids.add(id);
  std::string members;
  for (PlayerId id = 1; id <= 10; ++id) members += ids.contains(id) ? 'x' : '.';
  EXPECT_EQ(members, ".xxxxx..x.");
  EXPECT_EQ(ids.highest_below(100), 9U);
}

}  // namespace
}  // namespace tickbox
