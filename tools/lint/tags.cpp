#include "tools/lint/checks.h"
#include "tools/lint/name_set.h"

namespace tickbox::lint {
namespace {

struct Tags {
  NameSet names;
  /// How many lists under a key `tags` stay where a rule can get at them, and add to them.
  int kept_lists = 0;
};

/// Vars may hold the fields of a spawn.
void add_tags_in_vars(const Value& value, bool is_in_tags, Tags& tags) {
  if (const auto* text = value.as<std::string>(); text != nullptr && is_in_tags)
    tags.names.add(Text{*text});
  if (const auto* items = value.as<Value::List>()) {
    if (is_in_tags) ++tags.kept_lists;
    for (const Value& item : *items) add_tags_in_vars(item, is_in_tags, tags);
  }
  if (const auto* members = value.as<Value::Object>()) {
    for (const Member& each : *members) add_tags_in_vars(each.value, each.key == "tags", tags);
  }
}

void add_tags_in_files(const Program& program, Tags& tags) {
  for (const EntityDef* entity : program.definitions()) {
    for (const std::string& tag : entity->tags) tags.names.add(Text{tag});
    add_tags_in_vars(entity->vars, false, tags);
  }
  add_tags_in_vars(program.game().match_vars, false, tags);
  add_tags_in_vars(program.game().players.vars, false, tags);
}

/// Any table with the key `tags` may become the fields of a spawn.
void add_tags_in_lua(const Program& program, Tags& tags) {
  bool is_read = false;
  program.each_access([&](const Chunk& /*chunk*/, const Access& access) {
    if (access.key() != "tags") return;
    if (!access.is_write) {
      is_read |= access.path != Path{"self", "tags"} && access.path != Path{"other", "tags"};
      return;
    }
    ++tags.kept_lists;
    if (!is_a(access.written, Term::Kind::kTable)) return tags.names.add(Text::anything());
    for (const TermPtr& item : access.written->items) tags.names.add(program.texts_of(item));
  });
  program.each_call([&](const Chunk& /*chunk*/, const CallSite& call) {
    if (call.callee->key() != "spawn") return;
    const TermPtr fields = call.argument(call.is_to_world("spawn") ? 1 : 2);
    // A table that is made in the call is gone after it.
    const bool is_ours = call.is_to_world("spawn") || program.calls_method(call, "spawn");
    if (is_ours && is_a(fields, Term::Kind::kTable) &&
        std::ranges::count(fields->keys, "tags") > 0) {
      --tags.kept_lists;
    }
    // Fields that come from a message or from vars may have come from outside the game.
    if (is_a(fields, Term::Kind::kRead) && fields->read->is_global &&
        program.globals().find(fields->read->path).kind == Found::Kind::kUnknown) {
      tags.names.add(Text::anything());
    }
  });
  // As in `table.insert(fields.tags, name)`.
  if (is_read && tags.kept_lists > 0) tags.names.add(Text::anything());
}

NameSet tags_in(const Program& program) {
  Tags tags;
  add_tags_in_files(program, tags);
  add_tags_in_lua(program, tags);
  return tags.names;
}

TermPtr tag_asked_for(const Program& program, const CallSite& call) {
  if (call.is_to_world("tagged") || call.is_to_world("count")) return call.argument(0);
  const bool is_second = call.is_to_world("nearest") || program.calls_method(call, "has_tag") ||
                         program.calls_method(call, "touching");
  return is_second ? call.argument(1) : nullptr;
}

}  // namespace

void check_tags(const Program& program, Report& report) {
  const NameSet tags = tags_in(program);
  const auto message = [&tags](const std::string& tag) {
    return "nothing has the tag " + in_quotes(tag) + suggestion(tag, tags.exact());
  };
  each_rule(program.game(), [&](RulePlace place, const RuleDef& rule) {
    const bool is_collision =
        rule.trigger == Trigger::kCollisionBegin || rule.trigger == Trigger::kCollisionEnd;
    if (!is_collision || rule.subject.empty() || tags.may_have(rule.subject)) return;
    report.warn(report.path_of(place, "with"), message(rule.subject));
  });
  program.each_call([&](const Chunk& chunk, const CallSite& call) {
    for (const Text& tag : program.texts_of(tag_asked_for(program, call))) {
      if (tag.is_exact() && !tags.may_have(tag.head))
        report.warn(chunk, call.line, message(tag.head));
    }
  });
}

}  // namespace tickbox::lint
