#include "server/core/lobby/game_version.h"

#include "protocol/io/base64.h"
#include "protocol/io/hex.h"
#include "protocol/sync/sync_line.h"
#include "protocol/wire/auth/secrets.h"

namespace tickbox {

std::string game_version(const GameFiles& files) {
  constexpr std::size_t kVersionBytes = 6;
  std::string digests;
  for (const auto& [path, bytes] : files.contents) {
    digests.append(secret_digest(path)).append(secret_digest(bytes));
  }
  std::string version;
  for (const char byte :
       from_base64(secret_digest(digests), Base64::kUrl).substr(0, kVersionBytes)) {
    version += to_hex(static_cast<unsigned char>(byte), 2);
  }
  return version;
}

GameEdition::GameEdition(const LoadedGame& game)
    : version(game_version(*game.files)), sync_members(tickbox::sync_members(game)) {}

}  // namespace tickbox
