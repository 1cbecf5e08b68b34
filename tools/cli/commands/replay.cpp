#include "protocol/recording/replay.h"

#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/tick_printer.h"

namespace tickbox::cli {
namespace {

class ReplayCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.text("RECORDING", file_, "A .jsonl, .jsonl.zst or .jsonl.gz; - is stdin").required();
    options.integer("--from", from_, 0, kMaxTick, "Start with this tick's snapshot").shown_as("T");
    options.integer("--to", to_, 0, kMaxTick, "Stop at this tick").shown_as("T");
    printer_.declare(options);
    options.example("tickbox replay match.jsonl --quiet", "Check a whole match");
    options.example("tickbox replay match.jsonl --from 90000 --to 90060 --every 1",
                    "Look at one second, tick by tick");
  }

  Exit run() override {
    if (from_ && to_ && *from_ > *to_) throw InputError("--from is after --to");
    try {
      return play(open_recording(file_));
    } catch (const ReplayMismatch& mismatch) {
      printer_.flush();
      std::string out;
      JsonWriter json(out);
      json.begin_line("mismatch").field("tick", mismatch.tick());
      write_diagnostic_members(json, mismatch.diagnostics().front());
      json.end_line();
      print(out);
      print_note(mismatch.what());
      return Exit::kCheckFailed;
    } catch (const InputError&) {
      printer_.flush();
      throw;
    }
  }

 private:
  void print_tick(const Replay& replay) {
    printer_.print_tick(replay.simulation(), replay.events(), replay.log());
  }

  Exit play(const RecordingText& text) {
    Replay replay(text, print_warning);
    if (from_ && !replay.seek(*from_)) {
      throw InputError(text.file, 0,
                       "--from " + std::to_string(*from_) + " is after its last tick, " +
                           std::to_string(replay.tick()));
    }
    from_ ? printer_.print_tick(replay.simulation(), {}, {}) : print_tick(replay);
    Progress progress;
    while (replay.tick() < to_.value_or(kMaxTick) && replay.step()) {
      print_tick(replay);
      const double of_file = double(replay.reader().complete_bytes()) / double(text.lines.size());
      progress.update(replay.tick(),
                      std::max(of_file, double(replay.tick()) / double(to_.value_or(kMaxTick))));
    }
    const RoomEnd stop = end_of(replay.simulation(), replay.tick() == to_ ? "ticks" : "cut");
    return printer_.print_end(replay.simulation(), replay.end().value_or(stop));
  }

  std::string file_;
  std::optional<Tick> from_;
  std::optional<Tick> to_;
  TickPrinter printer_;
};

}  // namespace

std::unique_ptr<Subcommand> make_replay() { return std::make_unique<ReplayCommand>(); }

}  // namespace tickbox::cli
