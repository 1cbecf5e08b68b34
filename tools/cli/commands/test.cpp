#include <algorithm>
#include <chrono>
#include <set>

#include "tools/cli/command.h"
#include "tools/cli/junit.h"
#include "tools/cli/output.h"
#include "tools/lint/lint.h"

namespace tickbox::cli {
namespace {

std::vector<std::string> scenarios_under(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    const std::string name = entry.path().filename().string();
    // macOS leaves a "._" file of its own beside each one that it copies.
    if (name.ends_with(".test.json") && !name.starts_with("._") && !entry.is_directory()) {
      files.push_back(entry.path().string());
    }
  }
  if (files.empty()) throw InputError(path, 0, "there is no *.test.json in this folder");
  std::sort(files.begin(), files.end());
  return files;
}

/// Records scenarios into one folder, each under a name of its own.
class FailureRecorder {
 public:
  explicit FailureRecorder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Returns the recording's path: "maze/walls.test.json" gives "walls.test.jsonl".
  std::string record(const Scenario& scenario) {
    const std::string stem = std::filesystem::path(scenario.file).stem().string();
    std::string name = stem + ".jsonl";
    for (int copy = 2; !names_.insert(name).second; ++copy) {
      name = stem + '-' + std::to_string(copy) + ".jsonl";
    }
    const std::filesystem::path path = folder_ / name;
    refuse_to_overwrite(path, scenario.file);
    OutputFile file(path);
    record_scenario(scenario, [&file](std::string_view piece) { file.write(piece); });
    return path.string();
  }

 private:
  std::filesystem::path folder_;
  std::set<std::string> names_;
};

ScenarioResult try_scenario(const std::string& file, bool rewind, FailureRecorder* recorder) {
  const auto start = std::chrono::steady_clock::now();
  ScenarioResult result;
  result.file = file;
  std::optional<Scenario> scenario;
  try {
    scenario = load_scenario(read_file(file), file);
    for (const Diagnostic& warning : warnings_of(scenario->game)) print_warning(to_string(warning));
    result.about = scenario->about;
    result.failures = run_scenario(*scenario, print_warning, rewind, [&](const Simulation& match) {
      for (const LogLine& line : match.log()) print_log_line(file, match.tick(), line);
    });
  } catch (const InputError& error) {
    result.errors = error.in(file).diagnostics();
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (recorder != nullptr && scenario && !result.failures.empty()) {
    result.recording = recorder->record(*scenario);
  }
  return result;
}

void write_failure(JsonWriter& json, const Failure& failure) {
  json.begin_object().field("tick", failure.tick);
  if (!failure.entity.is_null()) json.field("entity", failure.entity);
  if (const std::optional<Mismatch>& mismatch = failure.mismatch) {
    json.field("path", mismatch->field).field("wanted", mismatch->wanted);
    if (mismatch->seen) json.field("seen", *mismatch->seen);
  }
  write_diagnostic_members(json, failure.diagnostic);
  if (!failure.stack.empty()) {
    json.key("stack").begin_list();
    for (const std::string& frame : failure.stack) json.value(frame);
    json.end_list();
  }
  json.end_object();
}

void print_result(const ScenarioResult& result) {
  std::string out;
  JsonWriter json(out);
  json.begin_line("scenario").field("file", result.file).field("about", result.about);
  json.field("passed", result.failures.empty() && result.errors.empty());
  if (!result.failures.empty()) {
    json.key("failures").begin_list();
    for (const Failure& failure : result.failures) write_failure(json, failure);
    json.end_list();
  }
  if (!result.errors.empty()) {
    json.key("errors").begin_list();
    for (const Diagnostic& error : result.errors) {
      write_diagnostic_members(json.begin_object(), error);
      json.end_object();
    }
    json.end_list();
  }
  if (!result.recording.empty()) json.field("recording", result.recording);
  json.end_line();
  print(out);
  for (const Failure& failure : result.failures) {
    print_note(to_string(failure.diagnostic));
    if (failure.stack.size() < 2) continue;  // the message has that one
    for (const std::string& frame : failure.stack) print_note(to_string({"", 0, "", "  " + frame}));
  }
  if (!result.recording.empty()) {
    print_note(to_string({result.file, 0, "", "recorded in " + result.recording}));
  }
  for (const Diagnostic& error : result.errors) print_note(to_string(error));
}

class TestCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.list("PATH", paths_, "Scenarios, or folders with *.test.json under them").required();
    options.text("--junit", junit_, "Also write a JUnit XML report").shown_as("FILE");
    options.text("--record", record_, "Write a recording of each scenario that fails here")
        .shown_as("DIR");
    options.flag("--rewind", rewind_, "Also rewind and replay every tick, and compare the state");
    options.example("tickbox test . --junit report.xml",
                    "Every scenario here, with a report for CI");
  }

  Exit run() override {
    std::vector<std::string> files;
    for (const std::string& path : paths_) {
      for (std::string& file : scenarios_under(path)) files.push_back(std::move(file));
    }
    for (const std::string& file : files) refuse_to_overwrite(junit_, file);
    FailureRecorder recorder(record_);
    std::vector<ScenarioResult> results;
    std::size_t failed = 0;
    std::size_t broken = 0;
    for (const std::string& file : files) {
      const ScenarioResult& result =
          results.emplace_back(try_scenario(file, rewind_, record_.empty() ? nullptr : &recorder));
      failed += result.failures.empty() ? 0 : 1;
      broken += result.errors.empty() ? 0 : 1;
      print_result(result);
    }
    std::string out;
    JsonWriter json(out);
    json.begin_line("summary").field("passed", results.size() - failed - broken);
    json.field("failed", failed).field("errors", broken).end_line();
    print(out);
    if (!junit_.empty()) OutputFile(junit_).write(junit_report(results));
    if (broken > 0) return Exit::kBadInput;
    return failed > 0 ? Exit::kCheckFailed : Exit::kDone;
  }

 private:
  std::vector<std::string> paths_;
  std::string junit_;
  std::string record_;
  bool rewind_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_test() { return std::make_unique<TestCommand>(); }

}  // namespace tickbox::cli
