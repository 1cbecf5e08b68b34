#include "server/net/http_parser.h"

#include <llhttp.h>

#include <string>
#include <utility>

namespace tickbox {

struct HttpParser::State {
  llhttp_t parser{};
  std::size_t max_body_bytes = 0;
  std::size_t head_bytes = 0;
  HttpRequest request;
  HttpHeader header;
  std::optional<HttpResponse> refusal;

  static State& of(llhttp_t* parser) { return *static_cast<State*>(parser->data); }

  int add_to_head(std::string& part, std::string_view bytes) {
    head_bytes += bytes.size();
    if (head_bytes <= kMaxHttpHeadBytes) {
      part += bytes;
      return HPE_OK;
    }
    return refuse(431, "headers", kMaxHttpHeadBytes);
  }

  int add_to_body(std::string_view bytes) {
    if (request.body.size() + bytes.size() > max_body_bytes) {
      return refuse(413, "body", max_body_bytes);
    }
    request.body += bytes;
    return HPE_OK;
  }

  int refuse(int status, const std::string& part, std::size_t limit_bytes) {
    refusal = http_error(
        status, "too_large",
        "the limit for a request's " + part + " is " + std::to_string(limit_bytes) + " bytes");
    return HPE_USER;
  }

  int end_header() {
    header.value.erase(header.value.find_last_not_of(" \t") + 1);
    request.headers.push_back(std::exchange(header, {}));
    return HPE_OK;
  }

  int begin_request() {
    head_bytes = 0;
    request = {.path = ""};
    return HPE_OK;
  }

  int end_request() {
    request.method = llhttp_method_name(static_cast<llhttp_method_t>(parser.method));
    request.keep_alive = llhttp_should_keep_alive(&parser) != 0;
    request.upgrade = parser.upgrade != 0;
    if (const std::size_t mark = request.path.find('?'); mark != std::string::npos) {
      request.query = request.path.substr(mark + 1);
      request.path.resize(mark);
    }
    return HPE_PAUSED;
  }

  static llhttp_settings_t callbacks() {
    llhttp_settings_t on{};
    on.on_message_begin = [](llhttp_t* p) { return of(p).begin_request(); };
    on.on_url = [](llhttp_t* p, const char* at, std::size_t size) {
      return of(p).add_to_head(of(p).request.path, {at, size});
    };
    on.on_header_field = [](llhttp_t* p, const char* at, std::size_t size) {
      return of(p).add_to_head(of(p).header.name, {at, size});
    };
    on.on_header_value = [](llhttp_t* p, const char* at, std::size_t size) {
      return of(p).add_to_head(of(p).header.value, {at, size});
    };
    on.on_header_value_complete = [](llhttp_t* p) { return of(p).end_header(); };
    on.on_body = [](llhttp_t* p, const char* at, std::size_t size) {
      return of(p).add_to_body({at, size});
    };
    on.on_message_complete = [](llhttp_t* p) { return of(p).end_request(); };
    return on;
  }
};

HttpParser::HttpParser(std::size_t max_body_bytes) : state_(std::make_unique<State>()) {
  static const llhttp_settings_t kCallbacks = State::callbacks();
  llhttp_init(&state_->parser, HTTP_REQUEST, &kCallbacks);
  state_->parser.data = state_.get();
  state_->max_body_bytes = max_body_bytes;
}

HttpParser::~HttpParser() = default;

std::optional<HttpRequest> HttpParser::read(std::string_view& bytes) {
  llhttp_t* parser = &state_->parser;
  const llhttp_errno_t result = llhttp_execute(parser, bytes.data(), bytes.size());
  if (result == HPE_PAUSED) {
    bytes.remove_prefix(llhttp_get_error_pos(parser) - bytes.data());
    llhttp_reset(parser);
    return std::move(state_->request);
  }
  if (result != HPE_OK && !state_->refusal) {
    state_->refusal = http_error(400, "bad_request", llhttp_get_error_reason(parser));
  }
  bytes = {};
  return std::nullopt;
}

const std::optional<HttpResponse>& HttpParser::refusal() const { return state_->refusal; }

std::optional<HttpResponse> parse_response(std::string_view bytes) {
  llhttp_settings_t on{};
  on.on_body = [](llhttp_t* p, const char* at, std::size_t size) {
    static_cast<HttpResponse*>(p->data)->body.append(at, size);
    return 0;
  };
  on.on_message_complete = [](llhttp_t* p) {
    static_cast<HttpResponse*>(p->data)->status = p->status_code;
    return 0;
  };
  HttpResponse response{.status = 0};
  llhttp_t parser;
  llhttp_init(&parser, HTTP_RESPONSE, &on);
  parser.data = &response;
  if (llhttp_execute(&parser, bytes.data(), bytes.size()) == HPE_OK) llhttp_finish(&parser);
  if (response.status == 0) return std::nullopt;
  return response;
}

}  // namespace tickbox
