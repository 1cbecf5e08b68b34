#include "tests/server/faults/simulated_client.h"

#include <algorithm>

#include "protocol/json/parse.h"
#include "protocol/json/writer.h"
#include "protocol/wire/auth/join_token.h"

namespace tickbox {
namespace {

std::string act_line(std::size_t act) {
  return R"({"type":"message","name":"act","data":)" + std::to_string(act) + '}';
}

}  // namespace

void SimulatedClient::act() {
  if (connection_ != nullptr) read();
  if (connection_ == nullptr || connection_->closed()) {
    if (dice_.one_in(3)) connect();
  } else if (dice_.one_in(25)) {
    misbehave();
  } else if (welcomed_) {
    play();
  }
}

void SimulatedClient::connect() {
  Subscription subscription;
  subscription.form = static_cast<SnapshotForm>(dice_.below(3));
  subscription.predict = dice_.one_in(4);
  if (dice_.one_in(4)) subscription.events = EventTypes(dice_.below(1U << kEventTypeCount));
  connection_ = &server_.connect();
  connection_->set_capacity(dice_.one_in(2) ? dice_.below(1000) : VirtualConnection::kUnlimited);
  connection_->say(join_line(subscription));
  const bool has_tokens = !server_.setup().settings.token_secret.empty();
  connections_.push_back({connection_, subscription, has_tokens ? subject_ : ""});
  welcomed_ = false;
  turns_not_reading_ = 0;
}

std::string SimulatedClient::join_line(const Subscription& subscription) {
  constexpr std::string_view kForms[] = {"full", "delta", "motion"};
  std::string line;
  JsonWriter json(line);
  json.begin_line("join").field("predict", subscription.predict);
  json.field("snapshots", kForms[static_cast<std::size_t>(subscription.form)]);
  json.key("events").begin_list();
  for (std::size_t type = 0; type < kEventTypeCount; ++type) {
    if (subscription.events[type]) json.value(kEventTypes[type]);
  }
  json.end_list();
  if (!resume_.empty()) {
    json.field("resume", resume_).end_object();
    return line;
  }
  const std::string room = dice_.one_in(6) ? "side" : "main";
  const bool spectate = dice_.one_in(6);
  json.field("room", room).field("spectate", spectate);
  if (const std::string& secret = server_.setup().settings.token_secret; !secret.empty()) {
    std::string claims;
    JsonWriter token(claims);
    token.begin_object().field("room", room).field("spectate", spectate).field("sub", subject_);
    token.field("jti", token_count_).field("exp", VirtualServer::kUnixTimeS + 60).end_object();
    json.field("token", sign_token(claims, secret));
  }
  json.end_object();
  return line;
}

void SimulatedClient::read() {
  if (turns_not_reading_ > 0) {
    --turns_not_reading_;
    return;
  }
  while (const VirtualConnection::Line* line = connection_->read()) {
    // The audit reads the rest; parsing them twice would double the cost of a seed.
    for (const std::string_view start :
         {R"({"type":"welcome")", R"({"type":"error")", R"({"type":"ack")"}) {
      if (line->text.starts_with(start)) hear(parse_json(line->text));
    }
  }
}

void SimulatedClient::hear(const Value& message) {
  if (const Value* code = message.find("code")) {
    if (*code->as<std::string>() == "bad_resume") resume_.clear();
    if (*code->as<std::string>() == "bad_token") ++token_count_;
    if (!welcomed_) connection_->drop();
    return;
  }
  const Tick tick = *message.find("tick")->as<std::int64_t>();
  const Value* resume = message.find("resume");
  tick_ = resume != nullptr ? tick : std::max(tick_, tick);
  if (resume == nullptr) return;

  welcomed_ = true;
  const std::string token = resume->is_null() ? "" : *resume->as<std::string>();
  const std::int64_t taken = *message.find("seq")->as<std::int64_t>();
  if (std::exchange(resume_, token) != token) seq_ = taken;
  // Resends the inputs that the server did not take, and a few that it did.
  const std::int64_t first = std::max<std::int64_t>({1, taken - 1, seq_ - 4});
  for (std::int64_t seq = first; seq <= seq_; ++seq) send_input(seq);
}

void SimulatedClient::play() {
  constexpr std::size_t kHarmlessActs = 8;
  if (dice_.one_in(2)) send_input(++seq_);
  if (dice_.one_in(5)) connection_->say(act_line(dice_.below(kHarmlessActs)));
  constexpr std::size_t kFirstFogAct = 12;
  constexpr std::size_t kFogActs = 12;
  if (dice_.one_in(5)) connection_->say(act_line(kFirstFogAct + dice_.below(kFogActs)));
  if (dice_.one_in(60)) connection_->say(act_line(11));
  if (dice_.one_in(20)) connection_->say(R"({"type":"ping"})");
  if (dice_.one_in(40)) connection_->say(R"({"type":"message","name":"unheard"})");
  if (server_.setup().settings.clock == ClockKind::kLockstep && dice_.one_in(3)) {
    tick_ += static_cast<Tick>(dice_.below(5));
    connection_->say(R"({"type":"advance","to":)" + std::to_string(tick_) + '}');
  }
}

void SimulatedClient::misbehave() {
  switch (dice_.below(12)) {
    case 0:
    case 1: connection_->drop(); break;
    case 2:  // while the old socket looks alive, and perhaps as a page that was reloaded
      if (dice_.one_in(2)) resume_.clear();
      connect();
      break;
    case 3:
    case 4:
    case 5: turns_not_reading_ = dice_.below(60); break;
    case 6: connection_->say(R"({"type":"input","input":)"); break;
    case 7: connection_->say(R"({"type":"leave"})"); break;
    case 8: connection_->say(act_line(8 + dice_.below(3))); break;
    case 9: send_input(std::max<std::int64_t>(seq_, 1)); break;
    case 10:
      turns_not_reading_ = 20;
      for (int i = 0; i < 8; ++i) {
        connection_->say(R"({"type":"ping","id":")" + std::string(400, 'x') + "\"}");
      }
      break;
    default:
      for (std::size_t count = dice_.below(20); count > 0; --count) send_input(++seq_);
  }
}

void SimulatedClient::send_input(std::int64_t seq) {
  const auto axis = [this] { return static_cast<float>(dice_.below(3)) - 1; };
  std::string line;
  JsonWriter json(line);
  json.begin_line("input").field("seq", seq);
  if (dice_.one_in(2)) json.field("tick", tick_ + static_cast<Tick>(dice_.below(10)));
  if (dice_.one_in(8)) json.field("seen", tick_);
  json.key("input").begin_object().field("move", Vec2{axis(), axis()});
  json.field("tag", Vec2{static_cast<float>(seq), 0}).end_object().end_object();
  connection_->say(line);
}

}  // namespace tickbox
