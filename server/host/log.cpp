#include "server/host/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <memory>
#include <string>
#include <thread>

#include "protocol/json/writer.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxWaitingLogLines = 1024;
constexpr std::size_t kMaxLogTextBytes = 8192;

spdlog::level::level_enum spdlog_level(LogLevel level) {
  switch (level) {
    case LogLevel::kDebug: return spdlog::level::debug;
    case LogLevel::kInfo: return spdlog::level::info;
    case LogLevel::kWarning: return spdlog::level::warn;
    default: return spdlog::level::err;
  }
}

/// Spdlog's own sink would hold the lock of `stderr` while it is blocked, and `exit` needs that.
class StderrSink final : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    [[maybe_unused]] const ssize_t nobody_to_tell =
        ::write(STDERR_FILENO, line.data(), line.size());
  }
  void flush_() override {}
};

struct ActiveLog {
  explicit ActiveLog(LogFormat line_format) : format(line_format) {}
  ~ActiveLog() { thread.reset(); }  // it writes the last lines, so it goes before the logger

  LogFormat format;
  std::shared_ptr<spdlog::details::thread_pool> thread =
      std::make_shared<spdlog::details::thread_pool>(kMaxWaitingLogLines, 1);
  std::shared_ptr<spdlog::logger> logger =
      std::make_shared<spdlog::async_logger>("tickbox", std::make_shared<StderrSink>(), thread,
                                             spdlog::async_overflow_policy::overrun_oldest);
};

std::unique_ptr<ActiveLog> active_log;

}  // namespace

LogScope::LogScope(LogLevel least, LogFormat format) {
  active_log = std::make_unique<ActiveLog>(format);
  active_log->logger->set_level(spdlog_level(least));
  active_log->logger->set_pattern(
      format == LogFormat::kJson
          ? R"({"type":"log","time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})"
          : "%Y-%m-%dT%H:%M:%S.%eZ %l: %v",
      spdlog::pattern_time_type::utc);
}

// The last lines get a moment to go out, but a stderr that nobody reads must not keep us alive.
LogScope::~LogScope() {
  std::packaged_task<void()> flush([log = std::move(active_log)]() mutable { log.reset(); });
  const std::future<void> flushed = flush.get_future();
  std::thread flusher(std::move(flush));
  if (flushed.wait_for(std::chrono::seconds(2)) == std::future_status::ready) {
    flusher.join();
  } else {
    flusher.detach();
  }
}

void write_log(LogLevel level, std::string_view text) {
  if (!active_log || !active_log->logger->should_log(spdlog_level(level))) return;
  text = text.substr(0, kMaxLogTextBytes);
  std::string line;
  if (active_log->format == LogFormat::kJson) {
    JsonWriter(line).value(text);
  } else {
    line = text;
    const auto is_control = [](unsigned char c) { return c < ' ' || c == '\x7f'; };
    std::replace_if(line.begin(), line.end(), is_control, ' ');
  }
  active_log->logger->log(spdlog_level(level), spdlog::string_view_t(line));
}

}  // namespace tickbox
