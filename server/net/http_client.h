#pragma once

#include "server/net/address.h"
#include "server/net/event_loop.h"
#include "server/net/http.h"

namespace tickbox {

/// Asks a server on this machine, and blocks until it has answered. It checks no certificate.
/// Throws NetError if there is no answer in time.
HttpResponse ask_local_server(const Address& address, const HttpRequest& request,
                              SteadyClock::duration timeout);

}  // namespace tickbox
