#include "sim/rules/scripts.h"

#include "sim/rules/interpreter.h"

namespace tickbox {
namespace {

/// A stack is no part of the match's memory, so a tick keeps only so many.
constexpr std::size_t kMaxStacks = 100;

}  // namespace

Scripts::Scripts(const Game& game) : game_(game) {}
Scripts::~Scripts() = default;

ChunkId Scripts::add(const Script& script, bool is_condition) {
  if (script.empty()) return 0;
  chunks_.push_back({&script, is_condition});
  return static_cast<ChunkId>(chunks_.size());
}

std::vector<ScriptError> Scripts::load() {
  std::vector<ScriptError> errors;
  if (chunks_.empty() && game_.scripts.empty()) return errors;
  interpreter_ = std::make_unique<lua::Interpreter>(game_);
  for (const Script& file : game_.scripts) interpreter_->run_file(file, errors);
  for (const Chunk& chunk : chunks_)
    interpreter_->add_chunk(*chunk.script, chunk.is_condition, errors);
  interpreter_->freeze(errors);
  return errors;
}

Scripts::Outcome Scripts::call(const Chunk& chunk, World& world, Budget& budget, EntityId self,
                               const TriggerContext& context) {
  ++calls_;
  const Script& script = *chunk.script;
  const PhysicsBudget& physics = world.physics().budget();
  const std::int64_t lua_before = budget.spent();
  const std::int64_t physics_before = physics.spent();
  budget.spend(cost::kScript);
  const std::optional<bool> result = interpreter_->call(world, budget, self, context);
  if (observer_ != nullptr) {
    observer_->script_ran(
        {script, self, budget.spent() - lua_before, physics.spent() - physics_before});
  }
  if (physics.exhausted()) budget.exhaust(physics.message());
  if (result && !budget.exhausted()) return *result ? Outcome::kTrue : Outcome::kFalse;

  const ScriptError caller{"", script.file, script.line, script.field};
  const ScriptError error = result ? caller : interpreter_->error(script);
  last_error_location_ = error.where();
  if (error.field.empty()) last_error_location_ += ", called from " + caller.where();
  last_error_stack_.clear();
  if (++errors_ <= kMaxStacks) {
    last_error_stack_ = result ? std::vector{caller.where()} : interpreter_->error_stack(script);
  }
  budget.charge(cost::kEvent);
  world.reserve_transient(text_bytes(error.message));
  world.report(ScriptErrorEvent{error.message, std::exchange(last_error_location_, {}),
                                std::exchange(last_error_stack_, {})});
  return Outcome::kError;
}

Scripts::Outcome Scripts::run(ChunkId chunk, World& world, Budget& budget, EntityId self,
                              const TriggerContext& context) {
  interpreter_->select_chunk(chunk);
  return call(chunks_[chunk - 1], world, budget, self, context);
}

void Scripts::run_command(const std::string& source, World& world, Budget& budget) {
  if (!interpreter_) {
    std::vector<ScriptError> none;
    interpreter_ = std::make_unique<lua::Interpreter>(game_);
    interpreter_->freeze(none);
  }
  budget.charge(std::ssize(source));
  command_.source = source;
  if (const std::optional<ScriptError> error = interpreter_->select_command(command_)) {
    world.report(ScriptErrorEvent{error->message, error->where()});
  } else {
    call({&command_}, world, budget, 0, kNoTrigger);
  }
}

std::span<const LogLine> Scripts::log() const {
  return interpreter_ ? interpreter_->log().lines() : std::span<const LogLine>();
}

void Scripts::clear_log() {
  if (interpreter_) interpreter_->log().clear();
  errors_ = 0;
}

}  // namespace tickbox
