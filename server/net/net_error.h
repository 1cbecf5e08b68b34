#pragma once

#include <stdexcept>

namespace tickbox {

/// A port, address, certificate or folder cannot be used. The message names it and the cause.
class NetError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tickbox
