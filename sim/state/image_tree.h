#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <utility>

namespace tickbox {

/// Keeps versions of a set of objects that have integer keys, at a cost in proportion to what
/// differs between them. An Image is a copy of one object.
///
/// It is a persistent radix tree (Driscoll, Sarnak, Sleator and Tarjan, 1989). The owner reports
/// each object that it writes, which copies the path to its leaf and flags that path stale. `mark`
/// fills in the stale leaves. `rewind` compares two trees, and skips the subtrees that they share.
/// Nodes are counted and reused, so neither allocates in a steady state.
template <class Image>
class ImageTree {
  struct Node;
  struct Pool;

  /// A leaf is at level 0. A node at level n covers 16^n keys.
  struct Subtree {
    Node* node = nullptr;
    int level = 0;
  };

 public:
  using Key = std::uint32_t;

  /// The images of one moment. It may outlive its tree.
  class Version {
   public:
    Version() = default;
    Version(const Version&) = delete;
    Version& operator=(const Version&) = delete;
    Version& operator=(Version&& other) noexcept {
      std::swap(pool_, other.pool_);
      std::swap(root_, other.root_);
      return *this;
    }
    ~Version() { release(); }

   private:
    friend ImageTree;

    void release() {
      if (root_.node != nullptr) pool_->release(root_);
    }
    void share(const Version& other) {
      if (other.root_.node != nullptr) ++other.root_.node->references;
      release();
      root_ = other.root_;
      pool_ = other.pool_;
    }

    std::shared_ptr<Pool> pool_;
    Subtree root_;
  };

  /// Until `start`, reports are ignored. After it, `touch` every object that exists.
  bool started() const { return present_.pool_ != nullptr; }
  void start() { present_.pool_ = std::make_shared<Pool>(); }

  /// Reports that an object was created or written.
  void touch(Key key) {
    if (started()) make_stale(key);
  }
  /// Reports that an object is gone.
  void erase(Key key) {
    if (started() && covers(key)) erase_below(present_.root_.node, present_.root_.level, key);
  }

  /// Calls `fill(key, image)` for each touched object. The image holds some earlier object, whose
  /// memory it can reuse.
  template <class Fill>
  void mark(Version& into, Fill&& fill) {
    fill_below(present_.root_, 0, fill);
    into.share(present_);
  }

  /// Calls `visit(key, image)` in key order for each object that may differ from `version`. The
  /// image is null if the object does not exist there. `visit` must not report to this tree.
  template <class Visit>
  void compare(const Version& version, Visit&& visit) const {
    const int level = std::max(present_.root_.level, version.root_.level);
    compare_below(present_.root_, version.root_, level, 0, visit);
  }
  /// Like `compare`, where `restore` makes each object equal to its image.
  template <class Restore>
  void rewind(const Version& version, Restore&& restore) {
    compare(version, restore);
    present_.share(version);
  }

 private:
  static constexpr int kBits = 4;
  static constexpr Key kFanOut = 1 << kBits;

  struct Node {
    std::uint32_t references = 0;
    bool stale = false;  // such a node is in no Version but the present
    Node* next_spare = nullptr;
  };
  struct Branch : Node {
    std::array<Node*, kFanOut> children{};
  };
  struct Leaf : Node {
    Image image;
  };

  static std::array<Node*, kFanOut>& children_of(Node* node) {
    return static_cast<Branch*>(node)->children;
  }

  template <class Kind>
  struct Store {
    std::forward_list<Kind> nodes;
    Node* spare = nullptr;

    Node* take() {
      Node* node =
          spare != nullptr ? std::exchange(spare, spare->next_spare) : &nodes.emplace_front();
      node->references = 1;
      node->stale = true;
      return node;
    }
    void give_back(Node* node) { node->next_spare = std::exchange(spare, node); }
  };

  struct Pool {
    Store<Branch> branches;  // a spare one has no children
    Store<Leaf> leaves;

    void release(Subtree tree) {
      if (--tree.node->references > 0) return;
      if (tree.level == 0) return leaves.give_back(tree.node);
      for (Node*& child : children_of(tree.node)) {
        if (child != nullptr) release({std::exchange(child, nullptr), tree.level - 1});
      }
      branches.give_back(tree.node);
    }
  };

  static Key digit(Key key, int level) { return key >> (kBits * (level - 1)) & (kFanOut - 1); }
  bool covers(Key key) const { return std::uint64_t{key} >> (kBits * present_.root_.level) == 0; }

  /// Makes the node stale, and first replaces it with a copy if it is shared.
  void own(Node*& node, int level) {
    if (node != nullptr && node->references == 1) {
      node->stale = true;
      return;
    }
    Pool& pool = *present_.pool_;
    Node* shared = std::exchange(node, level == 0 ? pool.leaves.take() : pool.branches.take());
    if (shared == nullptr) return;
    --shared->references;
    if (level == 0) return;
    for (Node* child : children_of(node) = children_of(shared)) {
      if (child != nullptr) ++child->references;
    }
  }

  void make_stale(Key key) {
    Subtree& root = present_.root_;
    for (; !covers(key); ++root.level) {
      if (root.node == nullptr) continue;
      Node* above = present_.pool_->branches.take();
      children_of(above)[0] = std::exchange(root.node, above);
    }
    Node** link = &root.node;
    for (int level = root.level; level > 0; --level) {
      own(*link, level);
      link = &children_of(*link)[digit(key, level)];
    }
    own(*link, 0);
  }

  void erase_below(Node*& node, int level, Key key) {
    if (node == nullptr) return;
    if (level > 0) {
      own(node, level);
      auto& children = children_of(node);
      erase_below(children[digit(key, level)], level - 1, key);
      if (children != decltype(Branch::children){}) return;
    }
    present_.pool_->release({std::exchange(node, nullptr), level});
  }

  template <class Fill>
  static void fill_below(Subtree tree, Key prefix, Fill& fill) {
    if (tree.node == nullptr || !tree.node->stale) return;
    if (tree.level == 0) fill(prefix, static_cast<Leaf*>(tree.node)->image);
    for (Key i = 0; tree.level > 0 && i < kFanOut; ++i) {
      fill_below({children_of(tree.node)[i], tree.level - 1}, prefix << kBits | i, fill);
    }
    tree.node->stale = false;
  }

  /// A tree that is lower than `level` counts as the first child of a node at that level.
  static Subtree child_of(Subtree tree, int level, Key index) {
    if (tree.node == nullptr || tree.level < level) return index == 0 ? tree : Subtree{};
    return {children_of(tree.node)[index], level - 1};
  }

  template <class Visit>
  static void compare_below(Subtree from, Subtree to, int level, Key prefix, Visit& visit) {
    if (from.node == to.node) return;
    if (level == 0) {
      visit(prefix, to.node != nullptr ? &static_cast<const Leaf*>(to.node)->image : nullptr);
      return;
    }
    for (Key i = 0; i < kFanOut; ++i) {
      const Subtree a = child_of(from, level, i);
      const Subtree b = child_of(to, level, i);
      if (a.node != b.node) compare_below(a, b, level - 1, prefix << kBits | i, visit);
    }
  }

  Version present_;
};

}  // namespace tickbox
