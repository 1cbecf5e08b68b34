#pragma once

#include "sim/model/event.h"
#include "sim/model/reading/field.h"

namespace tickbox::client {

/// Whether a line of that `type` is one that `read_event` takes.
bool is_event_type(std::string_view type);

/// Reads as much of a server's event as tells it from others. Throws FieldError.
Event read_event(const Field& line);

}  // namespace tickbox::client
