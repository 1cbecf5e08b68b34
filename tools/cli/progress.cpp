#include "tools/cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

namespace tickbox::cli {
namespace {

constexpr std::chrono::milliseconds kQuietAtFirst(300);
constexpr std::chrono::milliseconds kRedrawEvery(100);
constexpr std::size_t kBarWidth = 30;

bool progress_is_shown = false;

}  // namespace

Progress::Progress()
    : on_terminal_(::isatty(STDERR_FILENO) != 0),
      due_(std::chrono::steady_clock::now() + kQuietAtFirst) {}

void Progress::erase() {
  if (std::exchange(progress_is_shown, false)) std::fputs("\r\x1b[K", stderr);
}

void Progress::draw_if_due(Tick tick, double done) {
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  due_ = now + kRedrawEvery;
  done = std::clamp(done, 0.0, 1.0);
  std::string bar(static_cast<std::size_t>(done * kBarWidth), '#');
  bar.resize(kBarWidth, '.');
  std::fprintf(stderr, "\r[%s] %3d%%  tick %lld", bar.c_str(), static_cast<int>(done * 100),
               static_cast<long long>(tick));
  progress_is_shown = true;
}

}  // namespace tickbox::cli
