#pragma once

#include <string>
#include <string_view>

#include "protocol/json/bytes.h"
#include "protocol/wire/secrets.h"

namespace tickbox {

/// A JWT, as a studio's backend would make it.
inline std::string sign_token(std::string_view claims, std::string_view secret,
                              std::string_view header = R"({"alg":"HS256","typ":"JWT"})") {
  const std::string text = to_base64(header, Base64::kUrl) + '.' + to_base64(claims, Base64::kUrl);
  return text + '.' + to_base64(hmac_sha256(secret, text), Base64::kUrl);
}

}  // namespace tickbox
