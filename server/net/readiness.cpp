#include "server/net/readiness.h"

#include "server/net/net_error.h"

namespace tickbox {

Readiness::Readiness(asio::io_context& context) : poller_(context) {
  const int poller = ::epoll_create1(EPOLL_CLOEXEC);
  if (poller < 0) throw NetError("cannot watch sockets: too many files are open");
  poller_.assign(poller);
  await_events();
}

bool Readiness::watch(int socket, Watcher& watcher) {
  return control(EPOLL_CTL_ADD, socket, watcher, 0);
}

void Readiness::watch_writing(int socket, Watcher& watcher) {
  control(EPOLL_CTL_MOD, socket, watcher, EPOLLOUT);
}

void Readiness::forget(int socket, const Watcher& watcher) {
  ::epoll_ctl(poller_.native_handle(), EPOLL_CTL_DEL, socket, nullptr);
  for (int i = 0; i < event_count_; ++i) {
    if (events_[i].data.ptr == &watcher) events_[i].data.ptr = nullptr;
  }
}

bool Readiness::control(int operation, int socket, Watcher& watcher, std::uint32_t more_events) {
  epoll_event event{EPOLLET | EPOLLIN | EPOLLPRI | EPOLLRDHUP | more_events, {&watcher}};
  return ::epoll_ctl(poller_.native_handle(), operation, socket, &event) == 0;
}

void Readiness::await_events() {
  poller_.async_wait(asio::posix::stream_descriptor::wait_read, [this](asio::error_code error) {
    if (error) return;
    report_events();
    await_events();
  });
}

void Readiness::report_events() {
  event_count_ = ::epoll_wait(poller_.native_handle(), events_.data(), events_.size(), 0);
  for (int i = 0; i < event_count_; ++i) {
    auto* watcher = static_cast<Watcher*>(events_[i].data.ptr);
    if (watcher != nullptr) watcher->on_ready(events_[i].events);
  }
  event_count_ = 0;
}

}  // namespace tickbox
