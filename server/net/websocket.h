#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/net/http.h"
#include "server/net/line_buffer.h"

struct wslay_event_context;

namespace tickbox {

/// Status codes of RFC 6455, section 7.4.1.
enum class CloseCode : std::uint16_t { kNormal = 1000, kGoingAway = 1001, kPolicy = 1008 };

bool asks_for_websocket(const HttpRequest& request);
/// The answer to such a request: status 101, or why not.
HttpResponse websocket_handshake(const HttpRequest& request);

/// The server's side of a WebSocket, on which each message is a line. Frames are appended to `out`.
class WebSocket {
 public:
  explicit WebSocket(std::size_t max_message_bytes);
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  ~WebSocket();

  /// Adds whole messages to `lines`, and answers pings, a close and violations.
  void receive(std::string_view bytes, LineBuffer& lines, std::string& out);
  /// A text message for each of the LF-terminated lines.
  static void send(std::string_view lines, std::string& out);
  void ping(std::string& out);
  void close(CloseCode code, std::string& out);
  /// A close frame has been sent, so nothing more may be.
  bool closed() const;
  /// A message was past the limit. The close frame that says so waits for `close`.
  bool overflowed() const { return !held_close_.empty(); }

 private:
  struct Callbacks;
  void send_control_frames(std::string& out);

  wslay_event_context* context_ = nullptr;
  std::string held_close_;
  // What the call in progress reads and writes, for the callbacks.
  std::string_view input_;
  LineBuffer* lines_ = nullptr;
  std::string* out_ = nullptr;
};

}  // namespace tickbox
