#pragma once

// What the commands that use the network have in common.

#include <string>

#include "server/net/address.h"
#include "server/net/event_loop.h"
#include "tools/cli/command.h"

namespace tickbox::cli {

/// A secret that comes from `--NAME` or, out of sight of the process list, from `--NAME-file`.
class SecretOption {
 public:
  void declare(Options& options, const std::string& name, const std::string& help);
  /// Empty if neither was given. A file counts without the white space around its text.
  std::string read() const;

 private:
  std::string name_;
  std::string text_;
  std::string path_;
};

/// The first line of a command that listens.
void print_listening(const Address& address);

/// Lets the process open as many files as it may, and makes a closed pipe or a file at its size
/// limit a failed write rather than a fatal signal.
void prepare_for_sockets();

}  // namespace tickbox::cli
