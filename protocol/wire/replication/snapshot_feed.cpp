#include "protocol/wire/replication/snapshot_feed.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "protocol/stream/description.h"
#include "protocol/stream/snapshot.h"
#include "protocol/stream/tiles.h"
#include "protocol/sync/exact_state.h"

namespace tickbox {
namespace {

using Ids = std::span<const EntityId>;

Ids ids_of(const IdList& list) { return list ? Ids(*list) : Ids(); }

/// Whether a client with these lists has the entity, and so may be told its id.
bool has(const IdList& actors, const IdList& scenery, EntityId id) {
  return std::ranges::binary_search(ids_of(actors), id) ||
         std::ranges::binary_search(ids_of(scenery), id);
}

}  // namespace

/// Tests ids, given in ascending order, for membership in a sorted list.
class IdCursor {
 public:
  explicit IdCursor(Ids ids) : next_(ids.begin()), end_(ids.end()) {}

  bool has(EntityId id) {
    while (next_ != end_ && *next_ < id) ++next_;
    return next_ != end_ && *next_ == id;
  }

 private:
  Ids::iterator next_;
  Ids::iterator end_;
};

/// Writes one snapshot: the difference between what a feed's client has and what it is to have.
class SnapshotFeed::Encoder {
 public:
  Encoder(std::string& out, const SnapshotFeed& before, SnapshotCache& cache,
          const Selection& shown, PlayerId predictor)
      : json_(out),
        before_(before),
        cache_(cache),
        world_(cache.simulation().world()),
        shown_(shown),
        predictor_(predictor),
        limited_(shown.limited || before.shown_.limited),
        tick_(world_.tick()),
        keyframe_(before.tick_ < 0),
        whole_(keyframe_ || before.form_ == SnapshotForm::kFull),
        with_rows_(!keyframe_ && before.form_ == SnapshotForm::kMotion),
        owes_rows_(before.owes_rows_ || shown.rows != before.shown_.rows),
        scenery_to_visit_(scenery_differs() ? ids_of(cache.scenery_ids()) : Ids()),
        had_scenery_(ids_of(before.scenery_)) {}

  void write() {
    json_.begin_line("snapshot").field("tick", tick_).key("hash").hash(cache_.simulation().hash());
    if (keyframe_) json_.field("keyframe", true);
    if (whole_ || cache_.match().changed > before_.tick_) {
      json_.key("match").begin_object().raw(cache_.match().status);
      cache_.match().vars.write(json_, vars_known());
      json_.end_object();
    }
    if (whole_ || cache_.roster().changed() > before_.tick_ ||
        !std::ranges::equal(*shown_.named, ids_of(before_.shown_.named))) {
      cache_.roster().write(json_.key("players"), *shown_.named, vars_known());
    }
    if (before_.exact_) write_exact();
    write_entities();
    if (!keyframe_) write_removed();
    write_tile_members(json_, world_, before_.tick_);
    if (with_rows_) json_.key("moving").begin_list().raw(rows_).end_list();
    json_.end_line();
  }

 private:
  Tick vars_known() const { return before_.keeps_vars_ ? before_.tick_ : -1; }
  bool scenery_differs() const { return before_.scenery_ != cache_.scenery_ids(); }

  bool has_now(EntityId id) const { return has(shown_.actors, cache_.scenery_ids(), id); }
  bool had_before(EntityId id) const { return has(before_.shown_.actors, before_.scenery_, id); }

  void write_exact() {
    const auto write_part = [this](std::string_view key, const SentExact& part) {
      if (part.changed() > before_.tick_) part.write(json_.key(key), before_.tick_);
    };
    json_.key("exact").begin_object().field("clock", world_.clock());
    write_part("match", cache_.exact_match());
    write_part("players", cache_.exact_players());
    if (shown_.joints != before_.shown_.joints) json_.field("joints", shown_.joints);
    json_.end_object();
  }

  void write_entities() {
    json_.key("entities").begin_list();
    if (with_rows_) shown_.rows->open(tick_);
    IdCursor had(ids_of(before_.shown_.actors));
    for (std::size_t i = 0; i < shown_.actors->size(); ++i) {
      CachedActor& actor = cache_.actors()[shown_.limited ? shown_.places[i] : i];
      write_scenery_below(actor.id());
      write_actor(actor, had.has(actor.id()));
    }
    write_scenery_below(std::numeric_limits<EntityId>::max());
    json_.end_list();
  }

  void write_actor(CachedActor& actor, bool known) {
    const bool predicted = predictor_ != 0 && actor.entity().owner == predictor_;
    const bool controlled = predicted && actor.entity().controller() != nullptr;
    const bool by_row = with_rows_ && actor.has_velocity() && !predicted;
    const bool names_parent = actor.parent() != 0 && has_now(actor.parent());
    const bool needs_exact =
        before_.exact_ && (actor.exact(world_).changed() > before_.tick_ || !known);
    const bool needs_record = whole_ || !known || controlled || needs_exact ||
                              (actor.parent() != 0 && names_parent != had_before(actor.parent())) ||
                              (by_row ? actor.status_changed() : actor.changed()) > before_.tick_;
    if (needs_record) {
      json_.begin_object().raw(actor.state(world_));
      if (!actor.vars().empty()) actor.vars().write(json_, known ? vars_known() : -1);
      if (names_parent) json_.field("parent", actor.parent());
      if (needs_exact) actor.exact(world_).write(json_.key("exact"), known ? before_.tick_ : -1);
      if (controlled) write_controller_state(actor.entity());
      if (!known || actor.description_changed() > before_.tick_)
        json_.raw(actor.description(world_));
      json_.end_object();
    }
    if (by_row) write_row(actor, /*past_hidden=*/limited_ && (!known || owes_rows_), needs_record);
  }

  void write_row(CachedActor& actor, bool past_hidden, bool has_record) {
    const RowFormat& format = cache_.row_format();
    RowBook::Entry& entry = shown_.rows->entry(actor.id());
    if (std::exchange(entry.checked, tick_) != tick_ &&
        (std::exchange(entry.expired, false) || past_hidden ||
         !format.predicts(entry.row, actor.motion(), tick_))) {
      entry.row = actor.present_row(format, tick_);
    }
    JsonWriter rows(rows_);
    if (past_hidden && entry.row.tick != tick_) {
      // The rest of its audience has been left with the old row, so all get a new one next time.
      entry.expired = true;
      actor.write_row(rows, format, actor.present_row(format, tick_), tick_);
    } else if (has_record || owes_rows_ || entry.row.tick > before_.tick_) {
      actor.write_row(rows, format, entry.row, tick_);
    }
  }

  void write_controller_state(const Entity& entity) {
    const ControllerState& state = entity.control->state;
    json_.key("controller_state").begin_object().field("started", state.started);
    json_.field("coyote_ticks", state.coyote_ticks).field("buffer_ticks", state.buffer_ticks);
    json_.field("drifting", state.drifting).field("recovery_ticks", state.recovery_ticks);
    if (const Character* character = world_.physics().character(entity.body)) {
      const bool names_ground = !limited_ || has_now(character->ground);
      json_.field("dropping", character->dropping);
      json_.field("ground", names_ground ? character->ground : 0);
    }
    json_.end_object();
  }

  // Scenery is sent so seldom that keeping its text would cost more than it saves.
  void write_scenery_below(EntityId limit) {
    for (; next_scenery_ < scenery_to_visit_.size() && scenery_to_visit_[next_scenery_] < limit;
         ++next_scenery_) {
      const EntityId id = scenery_to_visit_[next_scenery_];
      if (had_scenery_.has(id) && cache_.scenery_stamps()[next_scenery_] <= before_.tick_) continue;
      const Entity& entity = *world_.entity(id);
      write_entity_members(json_.begin_object(), world_, entity, Privacy::kPublic);
      write_description(json_, world_, entity);
      json_.end_object();
    }
  }

  void write_removed() {
    std::vector<EntityId> removed;
    if (!whole_ && before_.shown_.actors != shown_.actors)
      add_missing(removed, ids_of(before_.shown_.actors));
    if (scenery_differs()) add_missing(removed, ids_of(before_.scenery_));
    if (whole_ && removed.empty()) return;
    std::sort(removed.begin(), removed.end());
    json_.key("removed").begin_list();
    for (const EntityId id : removed) json_.value(id);
    json_.end_list();
  }

  // Scenery that is given vars becomes an actor, so an id may only have changed lists.
  void add_missing(std::vector<EntityId>& missing, Ids had) const {
    IdCursor actors(*shown_.actors);
    IdCursor scenery(ids_of(cache_.scenery_ids()));
    std::copy_if(had.begin(), had.end(), std::back_inserter(missing),
                 [&](EntityId id) { return !actors.has(id) && !scenery.has(id); });
  }

  JsonWriter json_;
  const SnapshotFeed& before_;
  SnapshotCache& cache_;
  const World& world_;
  const Selection& shown_;
  PlayerId predictor_;  // whose entities are sent exactly, if anyone's
  bool limited_;        // in what it sees, now or in its last snapshot
  Tick tick_;
  bool keyframe_;
  bool whole_;  // every actor in view is listed, changed or not
  bool with_rows_;
  bool owes_rows_;  // the client has none from this book
  Ids scenery_to_visit_;
  std::size_t next_scenery_ = 0;
  IdCursor had_scenery_;
  std::string rows_;
};

void SnapshotFeed::write(std::string& out, SnapshotCache& cache, const Interest& interest) {
  cache.refresh();
  std::optional<PlayerSight> view = interest.view(cache.sight());
  Selection shown =
      view ? select(cache, *view, interest.player())
           : Selection{cache.actor_ids(), cache.roster().entities(), cache.public_rows()};
  if (exact_) {
    std::vector<Joint> joints = cache.simulation().world().physics().joints();
    std::erase_if(joints, [&](const Joint& joint) {
      return !has(shown.actors, cache.scenery_ids(), joint.entity_a) ||
             !has(shown.actors, cache.scenery_ids(), joint.entity_b);
    });
    shown.joints = pack_joints(joints);
  }
  const PlayerId predictor = predict_ ? interest.player() : 0;
  const bool keyframe = tick_ < 0;
  if (predictor != 0 || (view && !view->has_team())) {
    Encoder(out, *this, cache, shown, predictor).write();
  } else {
    SnapshotCache::SharingKey key{keyframe ? SnapshotForm::kFull : form_, tick_,
                                  shown_.actors.get(), owes_rows_ || shown.rows != shown_.rows};
    key.selection = {shown.actors.get(), shown_.named.get(), shown.named.get(), shown.rows.get()};
    key.limited = shown.limited || shown_.limited;
    key.keeps_vars = keeps_vars_ && !keyframe;
    std::string& shared = cache.shared_snapshot(key);
    if (shared.empty()) Encoder(shared, *this, cache, shown, predictor).write();
    out += shared;
  }
  tick_ = cache.simulation().tick();
  owes_rows_ = keyframe && form_ == SnapshotForm::kMotion;
  shown_ = std::move(shown);
  scenery_ = cache.scenery_ids();
}

SnapshotFeed::Selection SnapshotFeed::select(SnapshotCache& cache, PlayerSight& view,
                                             PlayerId player) {
  const World& world = cache.simulation().world();
  std::vector<std::uint32_t> places = view.seen_actors();
  std::vector<EntityId> actors(places.size());
  const Ids all = *cache.actor_ids();
  std::ranges::transform(places, actors.begin(), [all](std::uint32_t place) { return all[place]; });

  // A radius alone leaves the roster whole.
  const auto only_far = [&](const Entity& entity) {
    return entity.visible_to == Visibility::kAll && parent_id(entity) == 0;
  };
  std::vector<EntityId> named = *cache.roster().entities();
  for (EntityId& id : named) {
    if (id == 0 || (view.plain() && only_far(*world.entity(id)))) continue;
    if (!std::ranges::binary_search(actors, id)) id = 0;
  }

  if (view.has_team()) {
    own_rows_ = nullptr;
  } else if (!own_rows_) {
    own_rows_ = std::make_shared<RowBook>();
  }
  const auto keep = [&](std::vector<EntityId>& ids) {
    return view.has_team() ? cache.shared_list(std::move(ids))
                           : std::make_shared<const std::vector<EntityId>>(std::move(ids));
  };
  return {keep(actors), keep(named),
          own_rows_ ? own_rows_ : cache.rows_of_team(*world.player(player)->team), true,
          std::move(places)};
}

}  // namespace tickbox
