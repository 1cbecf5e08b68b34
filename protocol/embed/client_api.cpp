// The C API's clients.

#include <array>
#include <cmath>

#include "protocol/embed/boundary.h"
#include "protocol/embed/client_view.h"
#include "protocol/json/parse.h"

// NOLINTNEXTLINE(readability-identifier-naming): the C API names it
struct tickbox_client {
  static constexpr tickbox::HandleTag kTag = tickbox::HandleTag::kClient;

  explicit tickbox_client(tickbox::Value options) : client(std::move(options)) {}

  tickbox::HandleTag tag = kTag;
  tickbox::client::Client client;
  bool interrupted = false;  // an exception left it between two states
  std::uint32_t last_version = 0;
  std::array<tickbox::ClientView, 2> views{tickbox::ClientView(last_version),
                                           tickbox::ClientView(last_version)};
  std::string outgoing;
  std::string notices;
};

namespace tickbox {
namespace {

template <class Work>
tickbox_error* with_client(tickbox_client* handle, Work work) {
  tickbox_error* error = api_call([&] {
    if (required_handle(handle, "client").interrupted) {
      throw std::logic_error("an earlier error interrupted the client");
    }
    work(handle->client);
  });
  if (tickbox_error_code(error) >= TICKBOX_OUT_OF_MEMORY) handle->interrupted = true;
  return error;
}

double required_time(double time, const char* name) {
  constexpr double kLatest = 1e15;
  if (!(std::abs(time) <= kLatest)) throw std::invalid_argument(std::string(name) + " is no time");
  return time;
}

ClientView& view_of(tickbox_client& handle, std::int32_t which) {
  if (which != TICKBOX_VIEW_STATE && which != TICKBOX_VIEW_FRAME) {
    throw std::invalid_argument("which is no TICKBOX_VIEW_");
  }
  return handle.views[static_cast<std::size_t>(which)];
}

tickbox_error* take_lines(tickbox_client* handle, void (client::Client::*take)(std::string&),
                          std::string tickbox_client::*buffer, const char** lines,
                          std::uint32_t* size) {
  return with_client(handle, [&](client::Client& client) {
    required(lines, "lines");
    required(size, "size");
    (client.*take)(handle->*buffer);
    *lines = (handle->*buffer).c_str();
    *size = static_cast<std::uint32_t>((handle->*buffer).size());
  });
}

}  // namespace
}  // namespace tickbox

using namespace tickbox;  // NOLINT(google-build-using-namespace): C has no namespaces

tickbox_error* tickbox_client_new(const char* options, uint32_t size, tickbox_client** client) {
  return api_call([&] {
    tickbox_client*& result = required(client, "client");
    result = new tickbox_client(parse_json(required_bytes(options, size, "options")));
  });
}

void tickbox_client_free(tickbox_client* client) {
  const DefaultEnvironment environment;
  if (is_handle(client)) delete client;
}

tickbox_error* tickbox_client_opened(tickbox_client* client) {
  return with_client(client, [](client::Client& own) { own.on_opened(); });
}

tickbox_error* tickbox_client_received(tickbox_client* client, const char* bytes, uint32_t size,
                                       double now) {
  return with_client(client, [&](client::Client& own) {
    own.on_received(required_bytes(bytes, size, "bytes"), required_time(now, "now"));
  });
}

tickbox_error* tickbox_client_closed(tickbox_client* client) {
  return with_client(client, [](client::Client& own) { own.on_closed(); });
}

tickbox_error* tickbox_client_update(tickbox_client* client, double now, double busy,
                                     int32_t* order) {
  return with_client(client, [&](client::Client& own) {
    std::int32_t& result = required(order, "order");
    result = static_cast<std::int32_t>(
        own.update(required_time(now, "now"), required_time(busy, "busy")));
    if (own.has_unread_lines()) result = TICKBOX_UPDATE_AGAIN;
  });
}

tickbox_error* tickbox_client_request(tickbox_client* client, const char* json, uint32_t size,
                                      double now, int64_t* seq) {
  return with_client(client, [&](client::Client& own) {
    std::int64_t& result = required(seq, "seq");
    const Value request = parse_json(required_bytes(json, size, "json"));
    result = own.request(Field(request), required_time(now, "now"));
  });
}

tickbox_error* tickbox_client_outgoing(tickbox_client* client, const char** lines, uint32_t* size) {
  return take_lines(client, &client::Client::take_outgoing, &tickbox_client::outgoing, lines, size);
}

tickbox_error* tickbox_client_notices(tickbox_client* client, const char** lines, uint32_t* size) {
  return take_lines(client, &client::Client::take_notices, &tickbox_client::notices, lines, size);
}

tickbox_error* tickbox_client_view(tickbox_client* client, int32_t which, double now,
                                   tickbox_view* view, const tickbox_body** bodies,
                                   const tickbox_body** scenery) {
  return with_client(client, [&](client::Client& own) {
    ClientView& shown = view_of(*client, which);
    required(view, "view");
    required(bodies, "bodies");
    required(scenery, "scenery");
    if (own.state() == nullptr) throw InputError("the client has not connected yet");
    if (which == TICKBOX_VIEW_STATE) {
      shown.show(*own.state(), own);
    } else {
      shown.show(*own.frame(required_time(now, "now")));
    }
    *view = shown.header();
    *bodies = shown.bodies();
    *scenery = shown.scenery();
  });
}

tickbox_error* tickbox_client_text(tickbox_client* client, int32_t which, int32_t part,
                                   uint32_t index, const char** json, uint32_t* size) {
  return with_client(client, [&](const client::Client& /*own*/) {
    const std::string& text = view_of(*client, which).text(part, index);
    required(size, "size");
    required(json, "json") = text.c_str();
    *size = static_cast<std::uint32_t>(text.size());
  });
}
