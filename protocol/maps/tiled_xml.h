#pragma once

#include <string_view>

#include "sim/model/value.h"

namespace tickbox {

/// The member in which an element keeps its place in the text. No attribute can have this name.
inline constexpr std::string_view kXmlOffsetKey = "#offset";

/// A TMX, TSX or TX file in the shape of its JSON twin, so that one reader serves both. Attributes
/// stay text, and so does CSV data. Throws InputError with a line and no file.
Value parse_tiled_xml(std::string_view text);

}  // namespace tickbox
