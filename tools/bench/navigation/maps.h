#pragma once

// Square tile maps of the kinds that pathfinding is usually measured on. A tile is 1 × 1.

#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/math/aabb.h"

namespace tickbox::bench {

class TileMap {
 public:
  /// "rooms", "scatter10", "scatter20", "scatter30", "caves" or "maze".
  TileMap(std::string_view kind, int size, unsigned seed)
      : size_(size), solid_(static_cast<std::size_t>(size) * size), random_(seed) {
    if (kind == "rooms") add_rooms();
    if (kind == "maze") add_maze();
    if (kind == "caves") add_caves();
    if (kind.starts_with("scatter")) scatter(10 * (kind[7] - '0'));
    for (int i = 0; i < size; ++i) at(i, 0) = at(0, i) = at(i, size - 1) = at(size - 1, i) = 1;
  }

  /// The solid tiles, merged along rows and then down, as a Tiled map's are.
  std::vector<Aabb> boxes() const {
    TileMap left = *this;
    std::vector<Aabb> boxes;
    for (int y = 0; y < size_; ++y) {
      for (int x = 0; x < size_; ++x) {
        int right = x;
        while (right < size_ && left.at(right, y) != 0) ++right;
        int bottom = y;
        while (right > x && bottom < size_ && left.take_row(x, right, bottom)) ++bottom;
        if (right > x) boxes.push_back({point(x, y), point(right, bottom)});
      }
    }
    return boxes;
  }

  /// The centres of the free tiles, for each region of them. The largest is first.
  std::vector<std::vector<Vec2>> regions() const {
    TileMap left = *this;
    std::vector<std::vector<Vec2>> regions;
    for (int tile = 0; tile < size_ * size_; ++tile) {
      std::vector<Vec2> region;
      for (std::vector<int> pending{tile}; !pending.empty();) {
        const int next = pending.back();
        pending.pop_back();
        if (std::exchange(left.solid_[next], 1) != 0) continue;
        region.push_back(point(next % size_, next / size_) + Vec2{0.5F, 0.5F});
        pending.insert(pending.end(), {next - 1, next + 1, next - size_, next + size_});
      }
      if (region.empty()) continue;
      regions.push_back(std::move(region));
      if (regions.back().size() > regions[0].size()) regions.back().swap(regions[0]);
    }
    return regions;
  }

 private:
  static Vec2 point(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }
  char& at(int x, int y) { return solid_[y * size_ + x]; }
  int below(int count) { return static_cast<int>(random_() % count); }

  bool take_row(int from, int to, int y) {
    for (int x = from; x < to; ++x) {
      if (at(x, y) == 0) return false;
    }
    for (int x = from; x < to; ++x) at(x, y) = 0;
    return true;
  }

  void scatter(int percent) {
    for (char& tile : solid_) tile = below(100) < percent ? 1 : 0;
  }

  /// Rooms of 7 × 7, with a door of one tile in four walls of five.
  void add_rooms() {
    for (int y = 0; y < size_; y += 8) {
      for (int x = 0; x < size_; x += 8) {
        for (int i = 0; i < 8; ++i) at(x + i, y) = at(x, y + i) = 1;
        if (below(5) > 0) at(x + 1 + below(6), y) = 0;
        if (below(5) > 0) at(x, y + 1 + below(6)) = 0;
      }
    }
  }

  /// A cellular automaton.
  void add_caves() {
    scatter(45);
    for (int pass = 0; pass < 4; ++pass) {
      TileMap old = *this;
      for (int y = 1; y + 1 < size_; ++y) {
        for (int x = 1; x + 1 < size_; ++x) {
          int walls = 0;
          for (int i = 0; i < 9; ++i) walls += old.at(x + i % 3 - 1, y + i / 3 - 1);
          at(x, y) = walls >= 5 ? 1 : 0;
        }
      }
    }
  }

  /// A depth-first maze with corridors of one tile, and one way between any two.
  void add_maze() {
    scatter(100);
    at(1, 1) = 0;
    for (std::vector<std::pair<int, int>> trail{{1, 1}}; !trail.empty();) {
      const auto [x, y] = trail.back();
      std::vector<std::pair<int, int>> ways;
      for (const auto& [dx, dy] : {std::pair(2, 0), {-2, 0}, {0, 2}, {0, -2}}) {
        const bool inside = std::min(x + dx, y + dy) > 0 && std::max(x + dx, y + dy) < size_ - 1;
        if (inside && at(x + dx, y + dy) != 0) ways.emplace_back(x + dx, y + dy);
      }
      if (ways.empty()) {
        trail.pop_back();
        continue;
      }
      const auto [next_x, next_y] = trail.emplace_back(ways[random_() % ways.size()]);
      at(next_x, next_y) = at((x + next_x) / 2, (y + next_y) / 2) = 0;
    }
  }

  int size_;
  std::vector<char> solid_;
  std::mt19937 random_;
};

}  // namespace tickbox::bench
