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

}  // namespace

void check_signals(const Program& program, Report& report) {
  const NameSet sent = signals_sent(program);
  Names heard;
  Names heard_by_match;
  each_rule(program.game(), [&](RulePlace place, const RuleDef& rule) {
    if (rule.trigger != Trigger::kSignal) return;
    heard.insert(rule.subject);
    if (program.users_of(place.machine).match) heard_by_match.insert(rule.subject);
    if (sent.may_have(rule.subject)) return;
    report.warn(report.path_of(place, "name"), "nothing sends the signal " +
                                                   in_quotes(rule.subject) +
                                                   suggestion(rule.subject, sent.exact()));
  });
  program.each_call([&](const Chunk& chunk, const CallSite& call) {
    if (!program.calls_method(call, "send")) return;
    const bool is_to_match = call.callee->path == Path{"match", "send"};
    const Names& wanted = is_to_match ? heard_by_match : heard;
    for (const Text& name : program.texts_of(call.argument(1))) {
      if (!name.is_exact() || wanted.contains(name.head)) continue;
      report.warn(chunk, call.line,
                  (is_to_match ? "no rule of the match" : "no rule") +
                      (" hears the signal " + in_quotes(name.head)) +
                      suggestion(name.head, wanted));
    }
  });
}

}  // namespace tickbox::lint
