#include "tools/cli/output.h"

#include <cerrno>
#include <system_error>

#include "tools/cli/progress.h"

namespace tickbox::cli {
namespace {

bool write_all(std::FILE* stream, std::string_view bytes) {
  return bytes.empty() || (std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() &&
                           std::fflush(stream) == 0);
}

}  // namespace

void print(std::string_view lines) {
  Progress::erase();
  if (!write_all(stdout, lines)) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

void print_note(const std::string& text) {
  Progress::erase();
  write_all(stderr, text + "\n");
}

void print_warning(const std::string& text) { print_note("warning: " + text); }

void print_log_line(const std::string& file, Tick tick, const LogLine& line) {
  const std::string text =
      to_string({file, 0, "tick " + std::to_string(tick), line.where + ": " + line.message});
  line.kind == LogLine::Kind::kWarning ? print_warning(text) : print_note(text);
}

void write_diagnostic_members(JsonWriter& json, const Diagnostic& diagnostic) {
  json.field("file", diagnostic.file);
  if (diagnostic.line > 0) json.field("line", diagnostic.line);
  if (!diagnostic.field.empty()) json.field("field", diagnostic.field);
  json.field("message", diagnostic.message);
}

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(nullptr, std::fclose) {
  std::error_code shown_by_fopen;
  std::filesystem::create_directories(path_.parent_path(), shown_by_fopen);
  file_.reset(std::fopen(path_.c_str(), "wbe"));
  if (!file_) fail();
}

void OutputFile::write(std::string_view bytes) {
  if (!write_all(file_.get(), bytes)) fail();
}

void OutputFile::fail() const {
  throw InputError(path_.string(), 0,
                   "cannot be written: " + std::generic_category().message(errno));
}

void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, input, missing)) {
    throw InputError(output.string(), 0, "is an input of this command, so it is not overwritten");
  }
}

}  // namespace tickbox::cli
