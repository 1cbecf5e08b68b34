#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "protocol/io/input_error.h"
#include "protocol/json/writer.h"
#include "sim/model/log_line.h"

namespace tickbox::cli {

/// Writes to stdout at once. Throws if that fails, as on a full disk.
void print(std::string_view lines);
/// These write a line to stderr.
void print_note(const std::string& text);
void print_warning(const std::string& text);
/// "FILE: tick 6: lib.lua:3: hello". `file` may be empty.
void print_log_line(const std::string& file, Tick tick, const LogLine& line);

/// Writes the members `file`, `line`, `field` and `message`.
void write_diagnostic_members(JsonWriter& json, const Diagnostic& diagnostic);

/// A file that is created or truncated. Each failure throws InputError with its path.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view bytes);

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Throws InputError if writing `output` would destroy `input`.
void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace tickbox::cli
