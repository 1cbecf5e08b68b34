#pragma once

// What the commands that use the network have in common.

#include "server/net/address.h"

namespace tickbox::cli {

/// The first line of a command that listens.
void print_listening(const Address& address);

/// Lets the process open as many files as it may, and makes a closed pipe or a file at its size
/// limit a failed write rather than a fatal signal.
void prepare_for_sockets();

}  // namespace tickbox::cli
