#pragma once

#include <thread>

#include "server/net/event_loop.h"

namespace tickbox::testing {

/// Runs a loop on a thread of its own. Declare it after everything that is on that loop.
class BackgroundLoop {
 public:
  explicit BackgroundLoop(EventLoop& loop) : loop_(loop), thread_([&loop] { loop.run(); }) {}
  ~BackgroundLoop() {
    loop_.stop();
    thread_.join();
  }

 private:
  EventLoop& loop_;
  std::thread thread_;
};

}  // namespace tickbox::testing
