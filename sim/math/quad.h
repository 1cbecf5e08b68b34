#pragma once

namespace tickbox {

/// Four floats in one register, on every CPU.
using Quad = float __attribute__((vector_size(16)));

}  // namespace tickbox
