#pragma once

#include <optional>
#include <string_view>

namespace tickbox {

/// A file of the web page, built into the binary.
struct ViewerAsset {
  std::string_view content_type;
  std::string_view bytes;
};

/// The Content-Security-Policy to serve them with: the page loads nothing from elsewhere.
inline constexpr std::string_view kViewerPolicy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'";

/// `path` has no query; "/" is the page. A build without the viewer finds nothing.
std::optional<ViewerAsset> find_viewer_asset(std::string_view path);

}  // namespace tickbox
