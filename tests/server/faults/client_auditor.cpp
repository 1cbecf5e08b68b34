#include "tests/server/faults/client_auditor.h"

#include <algorithm>

#include "protocol/io/hex.h"
#include "protocol/json/parse.h"
#include "protocol/stream/snapshot.h"
#include "tests/server/virtual/invariant.h"

namespace tickbox {
namespace {

constexpr std::string_view kSeenIsRecorded = "no client sees a tick that the recording lacks";
constexpr std::string_view kNothingLost =
    "a client gets just its events, and an ack for just the inputs applied, in order";

Tick tick_of_line(const Value& line) { return *line.find("tick")->as<std::int64_t>(); }

}  // namespace

ClientAuditor::ClientAuditor(const ConnectionRecord& record, const ServerSettings& settings)
    : record_(record), settings_(settings), replica_(record.subscription.form) {
  parse_next();
}

void ClientAuditor::parse_next() {
  const auto& lines = record_.connection->lines();
  for (next_.reset(); line_ < lines.size(); ++line_) {
    const std::string& text = lines[line_].text;
    check_invariant(text.find("_secret") == std::string::npos, "private vars stay private", text);
    if (text.starts_with(R"({"type":"error")")) continue;
    if (Value line = parse_json(text); line.find("tick") != nullptr) {
      next_ = std::move(line);
      return;
    }
  }
}

void ClientAuditor::follow(ReplayedTick& tick) {
  if (!next_) return;
  if (welcomed_) {
    look(tick);
    expect(tick);
  }
  while (next_ && tick_of_line(*next_) <= tick.simulation.tick()) {
    check_line(tick);
    ++line_;
    parse_next();
  }
  note_drops(tick.simulation.world());
}

void ClientAuditor::note_drops(const World& world) {
  dropped_by_.clear();
  for (const Entity* gone : world.despawned()) {
    const auto known = despawns_.find(gone->id);
    for (const EntityId child : gone->tombstone->dropped) {
      dropped_by_[child] = known != despawns_.end() ? known->second.seen : Seen::kMaybe;
    }
  }
}

void ClientAuditor::finish() const {
  if (!next_) return;
  const VirtualConnection::Line& line = record_.connection->lines()[line_];
  check_invariant(line.recorded_bytes == VirtualConnection::kUnlimited, kSeenIsRecorded, line.text);
}

void ClientAuditor::look(const ReplayedTick& tick) {
  const Player* player = tick.simulation.world().player(sight_.player);
  if (player == nullptr) return;
  sight_.radius = player->view;
  if (tick.view_centres.contains(player->id)) sight_.last_place = tick.view_centres.at(player->id);
}

bool ClientAuditor::limited_by_place(const World& world) const {
  return sight_.radius || world.game().players.sight_blockers != 0;
}

Seen ClientAuditor::shows(const ReplayedTick& tick, EntityId id) const {
  const World& world = tick.simulation.world();
  if (sight_.player == 0 || id == 0) return Seen::kYes;
  const Entity* entity = world.entity(id);
  if (entity != nullptr && entity->alive()) return sight_.sees(world, *entity, tick.earlier);
  const bool by_place = limited_by_place(world);
  if (!by_place && !world.has_concealed()) return Seen::kYes;

  // A collision ends a tick after a despawn, and is told to those who saw that. A server does not
  // keep track of who did while it hides nothing.
  const auto known = despawns_.find(id);
  if (known == despawns_.end()) return by_place ? Seen::kNo : Seen::kMaybe;
  const Despawn& despawn = known->second;
  const bool certain = despawn.tick == world.tick() || despawn.concealed ||
                       (despawn.seen == Seen::kYes ? despawn.by_place : by_place);
  return certain ? despawn.seen : Seen::kMaybe;
}

Seen ClientAuditor::may_hear(const ReplayedTick& tick, const Event& event) const {
  const World& world = tick.simulation.world();
  return std::visit(
      [&](const auto& happened) {
        if constexpr (requires { happened.audience; }) {
          const bool addressed =
              !happened.audience || *happened.audience == std::vector{sight_.player};
          return addressed ? Seen::kYes : Seen::kNo;
        } else if constexpr (requires { happened.a; }) {
          return std::min(shows(tick, happened.a), shows(tick, happened.b));
        } else if constexpr (requires { happened.position; }) {
          const Entity& spawned = *world.entity(happened.entity);
          return std::min(shows(tick, spawned.id),
                          sight_.would_see(world, spawned, happened.position));
        } else if constexpr (requires { happened.entity; }) {
          return shows(tick, happened.entity);
        } else {
          return Seen::kYes;
        }
      },
      event);
}

void ClientAuditor::expect(const ReplayedTick& tick) {
  const World& world = tick.simulation.world();
  for (const Event& event : tick.simulation.events()) {
    const auto* despawn = std::get_if<DespawnEvent>(&event);
    if (despawn == nullptr) continue;
    const Entity& entity = *world.entity(despawn->entity);
    Seen seen = sight_.sees(world, entity, tick.earlier);
    if (dropped_by_.contains(entity.id) && dropped_by_.at(entity.id) != Seen::kYes) {
      seen = std::min(seen, Seen::kMaybe);
    }
    despawns_[entity.id] = {world.tick(), seen, limited_by_place(world),
                            entity.visible_to != Visibility::kAll};
  }
  for (const Event& event : tick.simulation.events()) {
    if (!record_.subscription.events[type_of(event)]) continue;
    const Seen seen = may_hear(tick, event);
    tick.tally["events withheld"] += seen == Seen::kNo;
    if (seen == Seen::kNo) continue;
    std::string line;
    write_event(line, world.tick(), event, Privacy::kPublic);
    line.pop_back();
    expected_.push_back({std::move(line), seen == Seen::kMaybe});
  }
  for (const AppliedInput& input : tick.inputs) {
    if (input.player != sight_.player) continue;
    expected_.push_back({R"({"type":"ack","seq":)" + std::to_string(input.seq) + R"(,"tick":)" +
                         std::to_string(world.tick()) + ','});
  }
}

void ClientAuditor::pass_optional_lines(std::string_view text) {
  while (!expected_.empty() && expected_.front().optional &&
         !text.starts_with(expected_.front().start)) {
    expected_.pop_front();
  }
}

void ClientAuditor::check_line(ReplayedTick& tick) {
  const VirtualConnection::Line& line = record_.connection->lines()[line_];
  check_invariant(tick_of_line(*next_) == tick.simulation.tick(), "lines come in tick order",
                  line.text);
  check_invariant(line.recorded_bytes > tick.recorded_bytes, kSeenIsRecorded, line.text);
  if (const Value* hash = next_->find("hash")) {
    check_invariant(*hash->as<std::string>() == to_hex(tick.simulation.hash()),
                    "a replay has the hashes that clients saw", line.text);
  }
  pass_optional_lines(line.text);
  const std::string type = *next_->find("type")->as<std::string>();
  if (type == "welcome") {
    welcomed_ = true;
    welcome_tick_ = tick.simulation.tick();
    const auto* player = next_->find("player")->as<std::int64_t>();
    sight_.player = player != nullptr ? static_cast<PlayerId>(*player) : 0;
    check_invariant(sight_.player < kFirstBotId, "no client plays a bot", line.text);
    const auto has_radius = [](const Player* other) { return other->view.has_value(); };
    if (player != nullptr && std::ranges::any_of(tick.simulation.world().players(), has_radius)) {
      sight_.radius = 0;  // until it is in the world
    }
    look(tick);
  } else if (type == "snapshot" || type == "pong" || type == "advanced" || type == "end") {
    check_invariant(expected_.empty(), kNothingLost,
                    expected_.empty() ? "" : expected_.front().start);
    if (type == "snapshot") check_snapshot(tick);
  } else {
    check_invariant(!expected_.empty() && line.text.starts_with(expected_.front().start),
                    kNothingLost, line.text);
    expected_.pop_front();
  }
}

void ClientAuditor::check_secrets(ReplayedTick& tick) const {
  const World& world = tick.simulation.world();
  if (sight_.player != 0 && !record_.subject.empty() && world.tick() > welcome_tick_) {
    check_invariant(tick.seated.emplace(record_.subject, &record_).first->second == &record_,
                    "a token's subject plays through one connection at a time");
  }
  if (settings_.clock == ClockKind::kLockstep) return;
  check_invariant(*next_->find("hash")->as<std::string>() != to_hex(world.hash()),
                  "on the real clock, a hash confirms no guess");
  if (sight_.player != 0 || !record_.subject.empty()) return;
  const auto has_radius = [](const Player* player) { return player->view.has_value(); };
  const auto concealed = [](const Entity* one) { return one->visible_to != Visibility::kAll; };
  check_invariant(world.game().players.sight_blockers == 0 &&
                      std::ranges::none_of(world.players(), has_radius) &&
                      std::ranges::none_of(world.all_entities(), concealed),
                  "a spectator with no token sees nothing that is hidden from a player");
}

void ClientAuditor::check_snapshot(ReplayedTick& tick) {
  check_secrets(tick);
  const World& world = tick.simulation.world();
  replica_.apply(std::move(*next_));
  std::map<EntityId, bool> shown;
  for (const Entity* entity : world.all_entities()) {
    const Seen seen = sight_.sees(world, *entity, tick.earlier);
    shown[entity->id] =
        seen == Seen::kYes || (seen == Seen::kMaybe && replica_.entities().contains(entity->id));
    const bool open = entity->visible_to == Visibility::kAll;
    const bool root = parent_id(*entity) == 0;
    tick.tally["entities hidden by blockers"] +=
        seen == Seen::kNo && open && root && !sight_.radius;
    tick.tally["entities hidden by visible_to"] += seen == Seen::kNo && !open;
    tick.tally["children hidden"] += seen == Seen::kNo && !root;
    tick.tally["entities at the edge of sight"] += seen == Seen::kMaybe;
  }
  if (!tick.expected_world) tick.expected_world.emplace(world);
  tick.expected_world->check(
      replica_, [&](const Entity& entity) { return shown.at(entity.id); },
      [&](const Entity& entity) { return sight_.names_anyway(world, entity); });
}

}  // namespace tickbox
