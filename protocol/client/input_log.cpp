#include "protocol/client/input_log.h"

#include <algorithm>

#include "protocol/io/input_error.h"
#include "protocol/stream/commands.h"

namespace tickbox::client {
namespace {

Tick due_tick(const SentInput& input) { return input.applied_at.value_or(input.tick.value_or(0)); }

bool sets(const SentInput& sent, std::uint32_t input) {
  const std::vector<InputChange>& changes = sent.command.changes;
  return std::ranges::find(changes, input, &InputChange::input) != changes.end();
}

}  // namespace

const SentInput& InputLog::add(InputCommand command, std::optional<Tick> tick, Milliseconds now) {
  if (unsettled_.size() >= kMaxUnsettled) {
    throw InputError("10,000 inputs are waiting for the server already");
  }
  note_change(tick.value_or(0));
  return unsettled_.emplace_back(SentInput{++seq_, std::move(command), tick, now});
}

const SentInput* InputLog::acknowledge(std::int64_t seq, Tick tick) {
  const auto found = std::ranges::find(unsettled_, seq, &SentInput::seq);
  if (found == unsettled_.end()) return nullptr;
  if (found->tick != tick) note_change(std::min(due_tick(*found), tick));
  found->applied_at = tick;
  return &*found;
}

template <class IsSettled>
void InputLog::settle_if(IsSettled is_settled) {
  for (const SentInput& sent : unsettled_) {
    if (!is_settled(sent)) continue;
    for (const InputChange& change : sent.command.changes) {
      const auto place = std::ranges::lower_bound(held_, change.input, {}, &InputChange::input);
      if (place == held_.end() || place->input != change.input) {
        held_.insert(place, change);
      } else {
        *place = change;
      }
    }
  }
  if (std::erase_if(unsettled_, is_settled) > 0) restored_ = {};
}

void InputLog::settle(Tick tick) {
  settle_if([tick](const SentInput& sent) { return sent.applied_at && *sent.applied_at <= tick; });
}

void InputLog::resume(std::string& out, const Welcome& welcome) {
  const Game& game = *welcome.facts;
  const std::int64_t seq = welcome.seq;
  settle_if([seq](const SentInput& sent) { return sent.seq <= seq; });
  seq_ = std::max(seq_, seq);
  note_change(0);

  // The disconnect released every input. Restoring one that is about to change could add a press.
  SentInput restore;
  restore.command.player = welcome.player;
  for (const InputChange& change : held_) {
    const auto changes_it_now = [&](const SentInput& sent) {
      return due_tick(sent) <= welcome.tick + 1 && sets(sent, change.input);
    };
    if (std::ranges::none_of(unsettled_, changes_it_now)) restore.command.changes.push_back(change);
  }
  if (!restore.command.changes.empty()) write_input(out, restore, game);
  restored_ = restore.command;
  for (SentInput& sent : unsettled_) {
    sent.resent = true;
    write_input(out, sent, game);
  }
}

void InputLog::clear() {
  held_.clear();
  restored_ = {};
  unsettled_.clear();
}

std::vector<Command> InputLog::applied_in(Tick tick) const {
  std::vector<Command> commands;
  for (const SentInput& sent : unsettled_) {
    if (sent.applied_at == tick) commands.emplace_back(sent.command);
  }
  return commands;
}

std::vector<Command> InputLog::expected_in(Tick tick, Tick confirmed) const {
  std::vector<Command> commands;
  if (tick == confirmed + 1 && !restored_.changes.empty()) commands.emplace_back(restored_);
  for (const SentInput& sent : unsettled_) {
    if (std::max(due_tick(sent), confirmed + 1) == tick) commands.emplace_back(sent.command);
  }
  return commands;
}

void write_input(std::string& out, const SentInput& input, const Game& game) {
  JsonWriter json(out);
  json.begin_line("input");
  if (input.seq != 0) json.field("seq", input.seq);
  if (input.tick) json.field("tick", *input.tick);
  write_input_members(json, input.command, game);
  json.end_line();
}

}  // namespace tickbox::client
