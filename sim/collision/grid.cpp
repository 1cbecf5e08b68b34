#include "sim/collision/grid.h"

namespace tickbox {

Grid::Grid(float cell_size) : cells_per_unit_(1 / cell_size) { resize_table(16); }

Grid::Ticket Grid::add(const Aabb& box, std::uint32_t item) {
  if (living_nodes_ > heads_.size()) resize_table(heads_.size() * 4);
  extent_ = empty() ? box : merged(extent_, box);

  Ticket first = 0;
  std::uint32_t last = 0;
  for_each_cell(cells_of(box), [&](std::uint32_t bucket, std::uint32_t edges) {
    const std::uint32_t node = take_node();
    nodes_[node] = {.box = box, .item = item, .edges = edges};
    link(node, bucket);
    if (last == 0) first = node;
    nodes_[last].sibling = node;
    last = node;
  });
  return first;
}

void Grid::remove(Ticket ticket) {
  std::uint32_t at = ticket;
  for_each_cell(cells_of(nodes_[ticket].box), [&](std::uint32_t bucket, std::uint32_t /*edges*/) {
    Node& node = nodes_[at];
    (node.previous != 0 ? nodes_[node.previous].next : heads_[bucket]) = node.next;
    nodes_[node.next].previous = node.previous;

    const std::uint32_t sibling = node.sibling;
    node.sibling = free_node_;
    node.edges = 0;
    free_node_ = at;
    --living_nodes_;
    at = sibling;
  });
}

// Nothing here branches on what it loads, or the loads could not run ahead.
void Grid::Survey::finish(const Grid& grid) {
  for (Walk& walk : walks_) walk.at = grid.heads_[walk.at];
  while (!walks_.empty()) {
    std::size_t answered = answers.size();
    std::size_t walking = 0;
    answers.resize(answered + walks_.size());
    for (const Walk& walk : walks_) __builtin_prefetch(&grid.nodes_[walk.at]);
    for (const Walk walk : walks_) {
      const Node& node = grid.nodes_[walk.at];
      answers[answered] = {walk.asker, node.item};
      answered += static_cast<std::size_t>(walk.at != 0) &
                  static_cast<std::size_t>(node.answers(walk.box, walk.edges));
      walks_[walking] = walk;
      walks_[walking].at = node.next;
      walking += static_cast<std::size_t>(node.next != 0);
    }
    answers.resize(answered);
    walks_.resize(walking);
  }
}

std::uint32_t Grid::take_node() {
  ++living_nodes_;
  if (free_node_ == 0) {
    nodes_.emplace_back();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t node = free_node_;
  free_node_ = nodes_[node].sibling;
  return node;
}

void Grid::link(std::uint32_t node, std::uint32_t bucket) {
  nodes_[node].previous = 0;
  nodes_[node].next = heads_[bucket];
  nodes_[heads_[bucket]].previous = node;
  heads_[bucket] = node;
}

void Grid::resize_table(std::size_t buckets) {
  heads_.assign(buckets, 0);
  // Cells of a row are neighbours in the table. Rows start a golden section of it apart, which
  // spreads them evenly whether the world is square, wide or tall.
  row_stride_ = static_cast<std::uint32_t>(static_cast<double>(buckets) * 0.6180339887) | 1;

  for (std::uint32_t first = 1; first < nodes_.size(); ++first) {
    if (nodes_[first].edges != kFirstCell) continue;
    std::uint32_t at = first;
    for_each_cell(cells_of(nodes_[first].box), [&](std::uint32_t bucket, std::uint32_t /*edges*/) {
      link(at, bucket);
      at = nodes_[at].sibling;
    });
  }
}

}  // namespace tickbox
