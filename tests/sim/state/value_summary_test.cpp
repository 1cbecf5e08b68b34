#include "sim/state/value_summary.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "sim/model/shared_content.h"
#include "sim/state/binary_archive.h"
#include "sim/state/value_walk.h"

namespace tickbox {
namespace {

std::string saved_bytes(Value& value) {
  SavingArchive archive;
  walk(archive, "", value);
  return archive.take_bytes();
}

/// It shares nothing, and has no sums.
Value restored_from(const std::string& bytes) {
  RestoringArchive archive(bytes);
  Value value;
  walk(archive, "", value);
  return value;
}

class RandomEditor {
 public:
  explicit RandomEditor(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t end) { return random_() % end; }

  Value make(int depth) {
    const std::size_t kind = below(depth < 2 ? 8 : 4);
    if (kind == 0) return std::string(below(4) == 0 ? 600 : 3, char('a' + below(26)));
    if (kind < 6) return static_cast<std::int64_t>(below(9));
    Value container = kind == 6 ? Value(Value::List()) : Value(Value::Object());
    for (std::size_t parts = below(2) == 0 ? below(90) : below(4); parts > 0; --parts) {
      kind == 6 ? container.insert_item(0, make(depth + 1))
                : void(container.set(key(), make(depth + 1)));
    }
    return container;
  }

  void edit(Value& value, int depth) {
    const std::size_t choice = below(8);
    if (const auto* items = std::as_const(value).as<Value::List>()) {
      const std::size_t size = items->size();
      if (size == 0 || choice == 0) return value.insert_item(below(size + 1), make(depth + 1));
      if (choice == 1) return value.insert_item(size, make(depth + 1));
      if (choice == 2) return value.erase_item(below(2) == 0 ? size - 1 : below(size));
      if (choice == 3) return value.as<Value::List>()->resize(below(size + 20));
      return edit(value.edit_item(below(size)), depth + 1);
    }
    if (std::as_const(value).as<Value::Object>() == nullptr) return void(value = make(depth));
    const std::string name = key();
    if (choice == 0) return value.erase(name);
    Value* member = value.find(name);
    member != nullptr ? edit(*member, depth + 1) : void(value.set(name, make(depth + 1)));
  }

 private:
  std::string key() { return std::to_string(below(40)); }

  std::mt19937 random_;
};

TEST(ValueSummary, IsThatOfAFreshCopyAfterAnyWrites) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    RandomEditor editor(seed);
    Value value = seed % 2 == 0 ? Value(Value::List(70, Value())) : Value(Value::Object());
    for (int round = 0; round < 60; ++round) {
      // Only what no copy has is written in place.
      Value copy = editor.below(2) == 0 ? value : Value();
      const std::string copy_before = saved_bytes(copy);
      for (std::size_t edits = editor.below(12); edits > 0; --edits) editor.edit(value, 0);
      ASSERT_EQ(saved_bytes(copy), copy_before);

      Value fresh = restored_from(saved_bytes(value));
      const std::pair sizes(value_bytes(fresh), logical_size(fresh));
      ASSERT_EQ(std::pair(value_bytes(value), logical_size(value)), sizes);
      if (editor.below(4) == 0) continue;
      ASSERT_TRUE(value == fresh);
      ASSERT_EQ(summarize(value), summarize(fresh));
      ASSERT_EQ(std::pair(value_bytes(value), logical_size(value)), sizes);
    }
  }
}

TEST(ValueSummary, DoesNotDependOnWhatIsShared) {
  const Value small = Value::List{std::int64_t{1}, std::string("two")};
  Value plain = small;
  Value shared = small;
  shared.share();
  EXPECT_EQ(summarize(shared), summarize(plain));
  EXPECT_EQ(plain.shared(), nullptr);
  EXPECT_EQ(saved_bytes(shared), saved_bytes(plain));
}

TEST(ValueSummary, TellsApartOrdersKeysAndTypes) {
  using List = Value::List;
  using Object = Value::Object;
  const Value one = std::int64_t{1};
  const Value two = std::int64_t{2};
  const List values = {List{one, two},
                       List{two, one},
                       List{true, two},
                       List{EntityRef{1}, two},
                       List{PlayerRef{1}, two},
                       List{one, two, Value()},
                       List{List{one}, List{two}},
                       List{List{two}, List{one}},
                       List{Value(List())},
                       List{Value(Object())},
                       Object{{"a", one}, {"b", two}},
                       Object{{"a", two}, {"b", one}},
                       Object{{"a", one}, {"c", two}}};
  std::set<std::uint64_t> digests;
  for (Value value : values) digests.insert(summarize(value));
  EXPECT_EQ(digests.size(), values.size());
}

TEST(ValueSummary, SumsOnlyTheChunkOfAWrittenCell) {
  Value grid = Value::List(65'536, std::int64_t{0});
  summarize(grid);
  const SharedContent* content = grid.shared();
  ASSERT_NE(content, nullptr);
  grid.edit_item(40'000) = std::int64_t{1};
  ASSERT_EQ(grid.shared(), content);
  std::vector<std::size_t> chunks;
  content->for_each_unsummed([&](std::size_t chunk) { chunks.push_back(chunk); });
  EXPECT_EQ(chunks, std::vector{40'000 / SharedContent::kChunkParts});
}

}  // namespace
}  // namespace tickbox
