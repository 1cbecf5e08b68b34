#include "server/net/http_client.h"

#include <utility>

#include "server/net/http_parser.h"
#include "server/net/net_error.h"
#include "server/net/stream.h"

namespace tickbox {
namespace {

/// One request and all that comes back.
class HttpExchange final : private Stream::Observer {
 public:
  HttpResponse run(const Address& address, const HttpRequest& request,
                   SteadyClock::duration timeout) {
    Timer deadline(loop_);
    deadline.after(timeout, [this] { end("no answer in time"); });
    connect_to(loop_, address, [&](Descriptor socket, const std::string& cause) {
      if (!socket) return end(cause);
      ask(std::move(socket), address, request);
    });
    loop_.run();
    std::optional<HttpResponse> response = parse_response(received_);
    if (!response) throw NetError(address.url() + request.path + ": " + cause_);
    return *std::move(response);
  }

 private:
  static constexpr std::size_t kMaxResponseBytes = std::size_t{4} << 20;

  void ask(Descriptor socket, const Address& address, const HttpRequest& request) {
    auto tls = address.tls
                   ? std::make_unique<TlsSession>(TlsContext::unverified_client(), address.host)
                   : nullptr;
    stream_.emplace(loop_, std::move(socket), std::move(tls), static_cast<Observer&>(*this));
    std::string bytes;
    write_request(bytes, address.authority(), request);
    stream_->send(bytes);
    stream_->read();
  }

  void on_bytes(std::string_view bytes) override {
    received_ += bytes;
    if (received_.size() > kMaxResponseBytes) return end("the answer is over 4 MiB");
    stream_->read();
  }
  void on_end_of_input() override {
    end(stream_->tls_error().empty() ? "the answer is not HTTP" : stream_->tls_error());
  }
  void on_drained() override {}
  void on_broken() override { end("the connection broke"); }

  void end(std::string cause) {
    cause_ = std::move(cause);
    loop_.stop();
  }

  EventLoop loop_;
  std::optional<Stream> stream_;
  std::string received_;
  std::string cause_;
};

}  // namespace

HttpResponse ask_local_server(const Address& address, const HttpRequest& request,
                              SteadyClock::duration timeout) {
  return HttpExchange().run(address, request, timeout);
}

}  // namespace tickbox
