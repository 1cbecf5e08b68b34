#include "tools/cli/profiler.h"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <tuple>

#include "tools/cli/output.h"

namespace tickbox::cli {

void Profiler::script_ran(const ScriptRun& run) {
  const auto [entry, is_new] = rows_.try_emplace(&run.script);
  Row& row = entry->second;
  if (is_new) row.place = {"", run.script.file, run.script.line, run.script.field};
  if (row.of_tick.calls == 0) of_tick_.push_back(&row);
  for (Cost* cost : {&row.total, &row.of_tick}) {
    ++cost->calls;
    cost->lua += run.lua_units;
    cost->physics += run.physics_units;
  }
}

void Profiler::BudgetUse::note(Tick now, std::int64_t spent, std::int64_t allowed) {
  total += spent;
  if (limit > 0 && double(spent) / double(allowed) <= double(units) / double(limit)) return;
  tick = now;
  units = spent;
  limit = allowed;
}

void Profiler::close_tick(const Simulation& simulation) {
  const Tick tick = simulation.tick();
  for (Row* row : of_tick_) {
    const Cost cost = std::exchange(row->of_tick, {});
    if (cost.units() <= row->worst.units()) continue;
    row->worst = cost;
    row->worst_tick = tick;
  }
  of_tick_.clear();

  const Budget& lua = simulation.last_lua_budget();
  const PhysicsBudget& physics = simulation.world().last_physics_budget();
  std::int64_t of_messages = 0;
  for (const MessageCost& cost : simulation.message_costs()) of_messages += cost.units;
  budgets_[0].note(tick, lua.spent(), lua.units());
  budgets_[1].note(tick, physics.spent(), physics.units());
  budgets_[2].note(tick, of_messages, lua.units());
}

std::vector<const Profiler::Row*> Profiler::sorted_rows() const {
  std::vector<const Row*> rows;
  rows.reserve(rows_.size());
  for (const auto& [script, row] : rows_) rows.push_back(&row);
  std::ranges::sort(rows, {}, [](const Row* row) {
    const ScriptError& place = row->place;
    return std::tuple(-row->total.units(), std::string_view(place.file), place.line,
                      std::string_view(place.field));
  });
  return rows;
}

std::string Profiler::json_lines() const {
  std::string out;
  JsonWriter json(out);
  const auto write_cost = [&json](const Cost& cost) {
    json.field("calls", cost.calls).field("units", cost.units());
    json.field("lua", cost.lua).field("physics", cost.physics);
  };
  for (const Row* row : sorted_rows()) {
    json.begin_line("profile");
    if (!row->place.file.empty())
      json.field("file", row->place.file).field("line", row->place.line);
    json.field("field", row->place.field);
    write_cost(row->total);
    json.key("worst").begin_object().field("tick", row->worst_tick);
    write_cost(row->worst);
    json.end_object().end_line();
  }
  for (const BudgetUse& budget : budgets_) {
    json.begin_line("budget").field("name", budget.name).field("units", budget.total);
    json.key("worst").begin_object().field("tick", budget.tick).field("units", budget.units);
    json.field("limit", budget.limit).end_object().end_line();
  }
  return out;
}

std::string Profiler::table() const {
  constexpr std::size_t kMaxRows = 20;
  constexpr int kColumnWidth = 12;
  std::ostringstream out;
  const auto write_cells = [&](const auto&... cells) {
    ((out << std::setw(kColumnWidth) << cells), ...);
  };
  write_cells("lua", "physics", "calls", "worst tick", "at tick");
  const std::vector<const Row*> rows = sorted_rows();
  for (const Row* row : std::span(rows).first(std::min(rows.size(), kMaxRows))) {
    out << '\n';
    write_cells(row->total.lua, row->total.physics, row->total.calls, row->worst.units(),
                row->worst_tick);
    out << "  " << to_string(Diagnostic{"", 0, "", row->place.where()});
  }
  if (rows.size() > kMaxRows) out << "\nand " << rows.size() - kMaxRows << " more, on stdout";
  for (const BudgetUse& budget : budgets_) {
    out << "\nthe budget for " << budget.name << ": at most " << budget.units << " of "
        << budget.limit << " units (" << std::fixed << std::setprecision(1)
        << 100 * double(budget.units) / double(budget.limit) << "%), in tick " << budget.tick;
  }
  return out.str();
}

}  // namespace tickbox::cli
