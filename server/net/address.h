#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickbox {

constexpr std::uint16_t kDefaultPort = 7777;

struct Address {
  std::string host = "127.0.0.1";  // a name, or a numeric address with no brackets
  std::uint16_t port = kDefaultPort;
  bool tls = false;

  /// "127.0.0.1:7777" or "[::1]:7777".
  std::string authority() const;
  /// "http://127.0.0.1:7777".
  std::string url() const;
  /// Where a client on this machine finds a server that listens here, perhaps on every interface.
  Address from_this_machine() const;
};

/// Reads "host:port", "host", ":port", "port" or "[::1]:port", after any of the schemes tcp, http
/// and ws or, for TLS, tls, https and wss. Throws NetError.
Address parse_address(std::string_view text);

/// "::1" for "[::1]".
std::string without_brackets(std::string_view host);

}  // namespace tickbox
