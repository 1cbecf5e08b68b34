#include "tests/server/virtual/virtual_host.h"

#include "protocol/json/parse.h"

namespace tickbox {
namespace {

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    lines.emplace_back(text.substr(0, end));
  }
  return lines;
}

}  // namespace

VirtualHost::VirtualHost(VirtualServer& server, std::string_view options, Delay delay,
                         std::uint64_t seed)
    : server_(server), client_(parse_json(options)), delay_(delay), random_(seed) {}

client::Milliseconds VirtualHost::now() const {
  return std::chrono::duration<double, std::milli>(server_.now().time_since_epoch()).count();
}

// As on TCP, a line never overtakes another.
void VirtualHost::launch(std::deque<InFlight>& way, std::string line) {
  const Duration jitter(random_.up_to(static_cast<std::uint64_t>(delay_.jitter.count())));
  const Instant due = server_.now() + delay_.least + jitter;
  way.push_back({way.empty() ? due : std::max(due, way.back().due), std::move(line)});
}

void VirtualHost::pump() {
  if (connection_ != nullptr) {
    for (; !up_.empty() && std::max(up_.front().due, stalled_until_) <= server_.now();
         up_.pop_front()) {
      connection_->say(std::move(up_.front().line));
    }
    while (const VirtualConnection::Line* line = connection_->read()) launch(down_, line->text);
    for (; !down_.empty() && down_.front().due <= server_.now(); down_.pop_front()) {
      if (tamper) tamper(down_.front().line);
      client_.on_received(down_.front().line + '\n', now());
    }
    if (connection_->closed() && down_.empty()) {
      client_.on_closed();
      connection_ = nullptr;
    }
  }

  client::SocketOrder order{};
  do {
    order = client_.update(now(), load * (now() - std::exchange(updated_at_, now())));
    collect();
  } while (client_.has_unread_lines());
  if (order == client::SocketOrder::kKeep) return;

  if (connection_ != nullptr && !connection_->closed()) {
    for (InFlight& last : up_) connection_->say(std::move(last.line));
    while (connection_->pump()) continue;
    if (!connection_->closed()) connection_->drop();
  }
  up_.clear();
  down_.clear();
  connection_ = order == client::SocketOrder::kOpen ? &server_.connect() : nullptr;
  if (connection_ != nullptr) client_.on_opened();
  collect();
}

void VirtualHost::request(std::string_view json) {
  const Value fields = parse_json(json);
  client_.request(Field(fields), now());
  collect();
}

void VirtualHost::collect() {
  std::string lines;
  client_.take_outgoing(lines);
  for (std::string& line : split_lines(lines)) launch(up_, std::move(line));
  client_.take_notices(lines);
  for (const std::string& line : split_lines(lines)) {
    notices_.push_back(parse_json(line, kMaxOutputJsonDepth));
  }
}

std::vector<Value> VirtualHost::notices(std::string_view type) const {
  std::vector<Value> found;
  for (const Value& notice : notices_) {
    if (Field(notice).required("type").text() == type) found.push_back(notice);
  }
  return found;
}

std::vector<Value> VirtualHost::take_notices() { return std::exchange(notices_, {}); }

}  // namespace tickbox
