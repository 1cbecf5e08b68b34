#include "tools/lint/checks.h"
#include "tools/lint/name_set.h"

namespace tickbox::lint {
namespace {

NameSet signals_sent(const Program& program) {
  NameSet sent;
  // As in `pcall(e.send, e, name)`.
  if (program.reads_key("send")) sent.add(Text::anything());
  program.each_call([&](const Chunk& /*chunk*/, const CallSite& call) {
    const Access& callee = *call.callee;
    const bool is_own_function =
        callee.is_global && program.globals().find(callee.path).kind == Found::Kind::kOther;
    if (callee.key() == "send" && !is_own_function) sent.add(program.texts_of(call.argument(1)));
  });
  return sent;
}

/// A machine with a name can also be given to an entity by a spawn.
bool only_the_match_runs(const Program& program, std::uint32_t machine) {
  const MachineUsers& users = program.users_of(machine);
  return users.match && !users.entity &&
         (program.game().machines[machine].name.empty() || !program.writes_key("machine"));
}

/// The signals that one kind of receiver has rules for.
struct Hearers {
  const char* nobody;
  Names signals = {};
};

struct Audience {
  Hearers all{"no rule"};
  Hearers match{"no rule of the match"};
  Hearers entities{"no rule of an entity"};

  /// Those whom a call to `send` can reach.
  const Hearers& of(const Program& program, const Chunk& chunk, const Path& callee) const {
    if (callee == Path{"match", "send"}) return match;
    if (callee == Path{"other", "send"} || callee == Path{"player", "entity", "send"})
      return entities;
    if (callee != Path{"self", "send"} || !chunk.machine) return all;
    if (!program.users_of(*chunk.machine).match) return entities;
    return only_the_match_runs(program, *chunk.machine) ? match : all;
  }
};

}  // namespace

void check_signals(const Program& program, Report& report) {
  const NameSet sent = signals_sent(program);
  Audience audience;
  each_rule(program.game(), [&](RulePlace place, const RuleDef& rule) {
    if (rule.trigger != Trigger::kSignal) return;
    audience.all.signals.insert(rule.subject);
    if (program.users_of(place.machine).match) audience.match.signals.insert(rule.subject);
    if (!only_the_match_runs(program, place.machine))
      audience.entities.signals.insert(rule.subject);
    if (sent.may_have(rule.subject)) return;
    report.warn(report.path_of(place, "name"), "nothing sends the signal " +
                                                   in_quotes(rule.subject) +
                                                   suggestion(rule.subject, sent.exact()));
  });
  program.each_call([&](const Chunk& chunk, const CallSite& call) {
    if (!program.calls_method(call, "send")) return;
    const Hearers& reached = audience.of(program, chunk, call.callee->path);
    for (const Text& name : program.texts_of(call.argument(1))) {
      if (!name.is_exact() || reached.signals.contains(name.head)) continue;
      const Hearers& named = audience.all.signals.contains(name.head) || &reached == &audience.match
                                 ? reached
                                 : audience.all;
      report.warn(chunk, call.line,
                  named.nobody + (" hears the signal " + in_quotes(name.head)) +
                      suggestion(name.head, reached.signals));
    }
  });
}

}  // namespace tickbox::lint
