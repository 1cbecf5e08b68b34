#include "server/net/event_loop.h"

#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <utility>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>

#include "server/net/readiness.h"

namespace tickbox {

struct EventLoop::State {
  static constexpr int kThreads = 1;

  asio::io_context context{kThreads};
  Readiness readiness{context};
  std::optional<asio::signal_set> signals;
  std::function<void(int)> on_signal;

  std::function<std::optional<SteadyClock::time_point>()> nap_until;
  std::mutex nap_mutex;
  std::condition_variable nap_end;
  bool posted = false;

  void nap() {
    const std::optional<SteadyClock::time_point> end = nap_until ? nap_until() : std::nullopt;
    if (!end) return;
    std::unique_lock lock(nap_mutex);
    nap_end.wait_until(lock, *end, [this] { return posted; });
    posted = false;
  }

  void await_signal() {
    signals->async_wait([this](const asio::error_code& error, int signal) {
      if (error) return;
      await_signal();
      on_signal(signal);
    });
  }
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run() {
  const auto keep_running = asio::make_work_guard(state_->context);
  while (state_->context.run_one() > 0) {
    state_->context.poll();
    state_->nap();
  }
}

void EventLoop::stop() { state_->context.stop(); }

void EventLoop::post(Task task) {
  asio::post(state_->context, std::move(task));
  std::unique_lock lock(state_->nap_mutex);
  state_->posted = true;
  lock.unlock();
  state_->nap_end.notify_one();
}

void EventLoop::take_naps(std::function<std::optional<SteadyClock::time_point>()> until) {
  state_->nap_until = std::move(until);
}

void EventLoop::on_stop_signal(std::function<void(int)> handler) {
  state_->on_signal = std::move(handler);
  state_->signals.emplace(state_->context, SIGINT, SIGTERM);
  state_->await_signal();
}

asio::io_context& EventLoop::context() { return state_->context; }
Readiness& EventLoop::readiness() { return state_->readiness; }

struct Timer::State {
  explicit State(asio::io_context& loop_context) : context(loop_context), timer(loop_context) {}

  asio::io_context& context;
  asio::steady_timer timer;
  Task task;
  // Asio cannot recall a wait that has already fired, so each wait checks that it is the latest.
  std::uint64_t setting = 0;
};

Timer::Timer(EventLoop& loop) : state_(std::make_shared<State>(loop.context())) {}

Timer::~Timer() {
  ++state_->setting;
  state_->task = nullptr;
  asio::error_code ignored;
  state_->timer.cancel(ignored);
}

void Timer::at(SteadyClock::time_point time, Task task) {
  state_->task = std::move(task);
  auto fire = [state = state_, setting = ++state_->setting](asio::error_code /*error*/ = {}) {
    if (state->setting == setting) std::exchange(state->task, nullptr)();
  };
  if (time <= SteadyClock::now()) {
    asio::post(state_->context, std::move(fire));
    return;
  }
  state_->timer.expires_at(time);
  state_->timer.async_wait(std::move(fire));
}

}  // namespace tickbox
