#include "tests/server/faults/fault_run.h"

#include <algorithm>

#include "protocol/json/parse.h"
#include "tests/server/faults/audit.h"
#include "tests/server/virtual/invariant.h"

namespace tickbox {
namespace {

using std::chrono::milliseconds;

constexpr int kTurns = 80;
constexpr std::string_view kBounded = "every queue keeps its bound";

// Limits and timeouts are small enough to be reached within a second of virtual time.
VirtualSetup draw_setup(const std::shared_ptr<const LoadedGame>& game, Dice& dice) {
  VirtualSetup setup{{game}, {}, 1 + dice.below(2), /*record=*/true};
  ServerSettings& settings = setup.settings;
  settings.clock = dice.one_in(3) ? ClockKind::kLockstep : ClockKind::kReal;
  if (dice.one_in(2)) settings.seed = dice.below(1000);
  if (dice.one_in(3)) settings.token_secret = std::string(32, 'k');
  settings.grace = milliseconds(50 + dice.below(400));
  settings.room_idle = milliseconds(100);
  settings.lockstep_timeout = milliseconds(200);
  settings.checkpoint_ticks = 10 + dice.below(40);
  settings.stale_after = milliseconds(500);
  settings.admin_token = "admin";
  settings.limits.input_lead = milliseconds(300);
  settings.limits.messages_per_tick = 2 + static_cast<int>(dice.below(9));
  settings.limits.message_rate = 100 + dice.below(2000);
  settings.limits.waiting_commands = 16;
  settings.limits.unsent_bytes = 1000 + dice.below(4000);
  settings.limits.unwritten_bytes = 1000 + dice.below(4000);
  settings.limits.write_timeout = milliseconds(250);
  return setup;
}

class FaultRun {
 public:
  FaultRun(const std::shared_ptr<const LoadedGame>& game, std::uint64_t seed, FaultTally& tally)
      : dice_(seed), server_(draw_setup(game, dice_)), tally_(tally) {
    for (std::size_t count = 2 + dice_.below(3); count > 0; --count) {
      clients_.emplace_back(server_, dice_, connections_, "user" + std::to_string(count));
    }
  }

  void run() {
    for (int turn = 0; turn < kTurns; ++turn) {
      try {
        play_turn();
      } catch (const ProcessDied&) {
        crash(/*by_a_room=*/true);
      }
      if (dice_.one_in(100)) crash(/*by_a_room=*/false);
      if (dice_.one_in(150) && server_.setup().settings.clock == ClockKind::kReal) suspend();
    }
    shut_down();
    for (const VirtualFile& file : server_.files()) {
      tally_["ticks"] += static_cast<std::uint64_t>(audit_recording(
          file, server_.setup().settings, connections_, answered_dos(file), tally_));
      tally_["stale rooms closed"] += file.bytes.find(R"("reason":"stale")") != std::string::npos;
      tally_["rooms closed for crashes"] +=
          file.bytes.find(R"("reason":"crashed")") != std::string::npos;
    }
  }

 private:
  struct AdminDo {
    std::string lua;
    const VirtualFile* file;
    std::shared_ptr<std::optional<AdminReply>> answer;
  };

  PromisedTicks answered_dos(const VirtualFile& file) {
    PromisedTicks promised;
    for (const AdminDo& each : dos_) {
      const std::optional<AdminReply>& answer = *each.answer;
      if (each.file != &file || !answer || answer->status != 200) continue;
      promised[each.lua] = *parse_json(answer->json).find("tick")->as<Tick>();
    }
    tally_["answered dos"] += promised.size();
    return promised;
  }

  void play_turn() {
    // A mark that takes longer than a room waits for it is beyond any promise.
    for (VirtualFile& file : server_.files()) {
      if (file.marking) server_.finish_write(file);
    }
    server_.stall(milliseconds(dice_.one_in(200) ? 400 : dice_.below(25)));
    if (dice_.one_in(3)) tally_["recoveries"] += server_.recover_next();
    for (SimulatedClient& client : clients_) client.act();
    if (dice_.one_in(20)) administer();
    if (dice_.one_in(300)) curse();
    for (int round = 0; round < 2; ++round) {
      run_network();
      run_shards();
      run_disk();
    }
  }

  void curse() {
    if (server_.files().empty()) return;
    using enum VirtualFile::Curse;
    server_.files().back().curse = dice_.one_in(2) ? kOutOfMemory : kKillsProcess;
  }

  void lift_curses() {
    for (VirtualFile& file : server_.files()) {
      file.deaths_caused = 0;
      if (file.curse == VirtualFile::Curse::kKillsProcess) file.curse = VirtualFile::Curse::kNone;
    }
  }

  void run_network() {
    for (VirtualConnection& connection : server_.connections()) {
      if (dice_.one_in(3)) continue;
      while (connection.pump() && !dice_.one_in(30)) continue;
    }
  }

  void run_shards() {
    const ServerLimits& limits = server_.setup().settings.limits;
    for (std::size_t i = 0; i < server_.setup().shards; ++i) {
      if (dice_.one_in(5) || !server_.run_shard(i)) continue;
      const ShardMetrics metrics = server_.shard(i).metrics();
      check_invariant(metrics.largest_backlog_bytes <= limits.unsent_bytes, kBounded,
                      "unsent bytes");
      check_invariant(metrics.most_waiting_commands <= limits.waiting_commands, kBounded,
                      "commands");
    }
  }

  void run_disk() {
    for (VirtualFile& file : server_.files()) {
      check_unwritten(file);
      if (dice_.one_in(file.stalled ? 25 : 150)) file.stalled = !file.stalled;
      if (file.appends.empty()) continue;
      if (dice_.one_in(400)) server_.fail_write(file, dice_.below(file.appends.front().size()));
      while (!file.stalled && !dice_.one_in(4) && server_.finish_write(file)) continue;
    }
  }

  void check_unwritten(const VirtualFile& file) {
    std::size_t bytes = 0;
    for (const std::string& append : file.appends) {
      bytes += append.size();
      largest_write_bytes_ = std::max(largest_write_bytes_, append.size());
    }
    check_invariant(bytes <= server_.setup().settings.limits.unwritten_bytes + largest_write_bytes_,
                    kBounded, "unwritten bytes");
  }

  void administer() {
    const std::string advance = R"({"to":)" + std::to_string(dice_.below(30)) + '}';
    switch (dice_.below(16)) {
      case 0: server_.request({"DELETE", "/rooms/main", "admin", ""}); break;
      case 1: server_.request({"POST", "/rooms/main/advance", "admin", advance}); break;
      case 2: server_.shard(0).restart_rooms("faults"); break;
      case 3:
        server_.request({"POST", "/rooms", "admin", R"({"room":"side","vars":{"a":1}})"});
        break;
      default: send_do();
    }
  }

  void send_do() {
    const auto& files = server_.files();
    const auto file = std::find_if(files.rbegin(), files.rend(),
                                   [](const VirtualFile& each) { return each.room == "main"; });
    // One that waits for a recovery may reach a newer room than this.
    const bool waits = server_.recovering();
    const std::string lua = "match:add_score(1) -- " + std::to_string(++do_count_);
    auto answer =
        server_.request({"POST", "/rooms/main/do", "admin", R"({"lua":)" + to_json(lua) + '}'});
    if (file != files.rend() && !waits) dos_.push_back({lua, &*file, std::move(answer)});
  }

  void suspend() {
    lift_curses();
    server_.suspend();
    for (int round = 0; round < 3; ++round) {
      for (SimulatedClient& client : clients_) client.act();
      run_network();
      run_shards();
      run_disk();
    }
    if (dice_.one_in(4)) return crash(/*by_a_room=*/false);
    for (VirtualFile& file : server_.files()) file.stalled = false;
    server_.settle();
    check_idle();
    for (const VirtualFile& file : server_.files()) {
      if (file.abandoned || file.bytes.find(R"({"type":"suspend")") == std::string::npos) continue;
      ++tally_["suspensions"];
      for (const VirtualConnection& connection : server_.connections()) {
        if (connection.recording() != &file) continue;
        check_invariant(!connection.lines().back().text.starts_with(R"({"type":"end")"),
                        "a suspended room's clients hear of no end");
      }
    }
    crash(/*by_a_room=*/false);
  }

  void crash(bool by_a_room) {
    count_metrics();
    for (VirtualFile& file : server_.files()) {
      const bool had_part = by_a_room && file.crashes.activity == CrashRecord::Activity::kRunning;
      if (!had_part) file.deaths_caused = 0;
      check_invariant(file.deaths_caused <= 2,
                      "a room kills the server three times in a row at most");
    }
    // Any part of a write that was under way may have reached the file.
    for (VirtualFile& file : server_.files()) {
      if (file.appends.empty()) continue;
      file.bytes += file.appends.front().substr(0, dice_.below(file.appends.front().size() + 1));
    }
    server_.restart(milliseconds(dice_.one_in(8) ? 1000 : 0));
  }

  void check_idle() {
    for (std::size_t i = 0; i < server_.setup().shards; ++i) {
      check_invariant(server_.shard(i).idle(), "no room outlives a shutdown");
    }
  }

  void shut_down() {
    lift_curses();
    while (server_.recover_next()) continue;
    server_.lobby().drain();
    for (VirtualFile& file : server_.files()) file.stalled = false;
    for (std::size_t i = 0; i < server_.setup().shards; ++i) server_.shard(i).end_rooms();
    server_.settle();
    check_idle();
    std::size_t failures = 0;
    for (const VirtualFile& file : server_.files()) failures += file.failed_allocations;
    tally_["rooms out of memory"] += failures;
    check_invariant(count_in_log("internal error") == failures,
                    "a room fails if and only if its own allocation does", server_.log());
    for (const VirtualConnection& connection : server_.connections()) {
      tally_["joins that waited for a recovery"] += connection.hold_count();
      for (const VirtualConnection::Line& line : connection.lines()) {
        if (!line.text.starts_with(R"({"type":"error")")) continue;
        tally_["spectators kept out"] += line.text.find("no_spectators") != std::string::npos;
        tally_["seats taken over by a token"] += line.text.find("same token") != std::string::npos;
      }
      check_invariant(connection.violation().empty(), "a link is used as agreed",
                      connection.violation());
      check_invariant(connection.closed() || connection.recording() == nullptr,
                      "a room that ends closes its connections");
    }
    count_metrics();
  }

  std::size_t count_in_log(std::string_view text) const {
    std::size_t count = 0;
    const std::string& log = server_.log();
    for (std::size_t at = log.find(text); at != std::string::npos; at = log.find(text, at + 1))
      ++count;
    return count;
  }

  void count_metrics() {
    for (std::size_t i = 0; i < server_.setup().shards; ++i) {
      const ShardMetrics metrics = server_.shard(i).metrics();
      tally_["snapshots sent"] += metrics.snapshots_sent;
      tally_["snapshots missed"] += metrics.snapshots_missed;
      tally_["late inputs"] += metrics.late_inputs;
      tally_["resumes"] += metrics.resumes;
      tally_["clients too slow"] += metrics.dropped_slow;
      tally_["clients over a limit"] += metrics.dropped_over_limit;
      tally_["lockstep timeouts"] += metrics.dropped_lockstep;
      tally_["failed recordings"] += metrics.recording_failures;
    }
  }

  Dice dice_;
  VirtualServer server_;
  FaultTally& tally_;
  std::vector<ConnectionRecord> connections_;
  std::vector<SimulatedClient> clients_;
  std::vector<AdminDo> dos_;
  int do_count_ = 0;
  std::size_t largest_write_bytes_ = 0;
};

}  // namespace

void run_faults(const std::shared_ptr<const LoadedGame>& game, std::uint64_t seed,
                FaultTally& tally) {
  FaultRun(game, seed, tally).run();
}

}  // namespace tickbox
