#include "protocol/wire/sight/sight.h"

#include <algorithm>

namespace tickbox {

using vision::Lookout;
using vision::Target;

void Observer::follow(const World& world) {
  const Player* own = world.player(player);
  if (own == nullptr) return;
  radius = own->view;
  if (const Entity* entity = world.entity(own->entity)) {
    viewpoint = world.viewpoint(*entity);
  } else if (own->last_viewpoint) {
    viewpoint = own->last_viewpoint;
  }
}

PlayerSight Sight::of(PlayerId player) {
  Observer observer{player, world_.game().players.view, std::nullopt};
  observer.follow(world_);
  return of(observer);
}

PlayerSight Sight::of(const Observer& observer) {
  catch_up();
  const Player* player = world_.player(observer.player);
  Lookout* team = player != nullptr && player->team ? &lookout_of_team(*player->team) : nullptr;
  const bool shares = team != nullptr && team->has_viewpoint();
  return {*this, observer, team, shares ? *team : lookout_of(observer, player)};
}

void Sight::catch_up() {
  if (world_.tick() == tick_ && world_.hash() == hash_) return;
  tick_ = world_.tick();
  hash_ = world_.hash();
  // A tick's events may concern only some of the players, so a lookout is kept for a while.
  constexpr std::uint32_t kKeptEpochs = 64;
  if (++epoch_ % kKeptEpochs == 0) {
    const auto unused = [&](const auto& entry) {
      return epoch_ - entry.second.epoch() > kKeptEpochs;
    };
    std::erase_if(teams_, unused);
    std::erase_if(loners_, unused);
  }
  targets_.resize(std::max(targets_.size(), vision::slots_for_actors(world_)));
  actors_.clear();
  lost_parents_.clear();
  for (const Entity* parent : world_.despawned()) {
    for (const EntityId child : parent->tombstone->dropped) {
      lost_parents_.emplace_back(child, parent->id);
    }
  }
  std::ranges::sort(lost_parents_);
  if (world_.game().players.sight_blockers != 0) blockers_.update(world_);
}

Lookout& Sight::lookout_of_team(const std::string& team) {
  Lookout& lookout = teams_.try_emplace(team, blockers_).first->second;
  if (lookout.epoch() == epoch_) return lookout;
  lookout.begin(epoch_);
  for (const Player* member : world_.players()) {
    if (member->team != team) continue;
    lookout.add_member(member->id);
    if (const Entity* body = world_.entity(member->entity)) {
      lookout.add_viewpoint(world_, world_.viewpoint(*body), body->id, member->view);
    }
  }
  return lookout;
}

Lookout& Sight::lookout_of(const Observer& observer, const Player* player) {
  Lookout& lookout = loners_.try_emplace(observer.player, blockers_).first->second;
  if (lookout.epoch() == epoch_) return lookout;
  lookout.begin(epoch_);
  if (observer.viewpoint) {
    const EntityId body = player != nullptr ? player->entity : 0;
    lookout.add_viewpoint(world_, *observer.viewpoint, body, observer.radius);
  }
  return lookout;
}

const Target* Sight::make_target(EntityId id) {
  const Entity* entity = world_.entity(id);
  if (entity == nullptr) return nullptr;
  CachedTarget& cached = targets_[id & (targets_.size() - 1)];
  cached = {epoch_, target_of(*entity)};
  return &cached.target;
}

Target Sight::target_of(const Entity& entity) const {
  Target target = vision::target_of(world_, entity);
  if (target.parent != 0) return target;
  const auto lost = std::ranges::lower_bound(lost_parents_, std::pair(entity.id, EntityId{0}));
  if (lost != lost_parents_.end() && lost->first == entity.id) target.parent = lost->second;
  return target;
}

std::span<const Target> Sight::actors() {
  if (actors_.empty()) {
    for (const Entity* actor : world_.actors()) actors_.push_back(target_of(*actor));
  }
  return actors_;
}

PlayerSight::PlayerSight(Sight& sight, const Observer& observer, const Lookout* team,
                         Lookout& lookout)
    : sight_(&sight),
      player_(observer.player),
      dropped_unseen_(observer.dropped_unseen),
      team_(team),
      lookout_(&lookout),
      plain_(team == nullptr && sight.world().game().players.sight_blockers == 0),
      unlimited_(!observer.radius && sight.world().game().players.sight_blockers == 0) {}

PlayerSight::Access PlayerSight::access_to(const Target& target) const {
  if (target.scenery) return Access::kGranted;
  if (target.owner == 0) {
    return target.visible_to == Visibility::kAll ? Access::kInSight : Access::kDenied;
  }
  const bool own = target.owner == player_;
  const bool allied = own || (team_ != nullptr && team_->has_member(target.owner));
  if (target.visible_to == Visibility::kOwner) return own ? Access::kGranted : Access::kDenied;
  if (target.visible_to == Visibility::kTeam) return allied ? Access::kGranted : Access::kDenied;
  // A radius alone also trims one's own entities, such as bullets that have flown far.
  return allied && (!plain_ || target.parent != 0) ? Access::kGranted : Access::kInSight;
}

bool PlayerSight::in_sight(const Target& target) {
  if (!target.despawned) return unlimited_ || lookout_->sees(target);
  if (std::ranges::binary_search(dropped_unseen_, target.id)) return false;
  if (unlimited_ || lookout_->sees(target)) return true;
  // A bullet often ends inside the wall that it hit.
  const World& world = sight_->world();
  const std::optional<Target> before =
      vision::target_before_despawn(world, *world.entity(target.id));
  return before && lookout_->would_see(*before);
}

// A child that showed while its parent is hidden would give that away.
bool PlayerSight::sees(EntityId entity) {
  constexpr int kLongestChain = 64;  // lost parents can form a loop
  const Target* target = sight_->target(entity);
  for (int depth = 0; target != nullptr && depth < kLongestChain; ++depth) {
    const Access access = access_to(*target);
    if (access != Access::kInSight) return access == Access::kGranted;
    if (!in_sight(*target)) return false;
    if (target->parent == 0) return true;
    target = sight_->target(target->parent);
  }
  return false;
}

std::vector<std::uint32_t> PlayerSight::seen_actors() {
  const std::span<const Target> actors = sight_->actors();
  const auto surveyed = unlimited_ ? std::span<const std::uint8_t>() : lookout_->survey(actors);
  std::vector<std::uint32_t> places(actors.size());
  std::size_t count = 0;
  for (std::uint32_t place = 0; place < actors.size(); ++place) {
    const Target& actor = actors[place];
    std::size_t seen = unlimited_ ? 1 : surveyed[place];
    if (const Access access = access_to(actor); access != Access::kInSight) {
      seen = access == Access::kGranted ? 1 : 0;
    } else if (actor.parent != 0 && seen != 0) {
      seen = sees(actor.parent) ? 1 : 0;
    }
    places[count] = place;
    count += seen;
  }
  places.resize(count);
  return places;
}

bool PlayerSight::sees_at(EntityId entity, Vec2 position) {
  if (!sees(entity)) return false;
  Target moved = *sight_->target(entity);
  if (unlimited_ || access_to(moved) == Access::kGranted) return true;
  moved.pose.position = position;
  return lookout_->would_see(moved);
}

bool hides_entities(const Game& game) {
  const auto concealed = [](const EntityDef& def) { return def.visible_to != Visibility::kAll; };
  return game.players.view || game.players.sight_blockers != 0 ||
         std::ranges::any_of(game.prefabs,
                             [&](const auto& one) { return concealed(one.second); }) ||
         std::ranges::any_of(game.entities.patterns(), concealed);
}

bool hides_entities(const World& world) {
  const auto has_radius = [](const Player* player) { return player->view.has_value(); };
  return world.has_concealed() || std::ranges::any_of(world.players(), has_radius);
}

}  // namespace tickbox
