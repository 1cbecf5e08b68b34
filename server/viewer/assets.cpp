#include "server/viewer/assets.h"

#include <initializer_list>

namespace tickbox {
namespace {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

std::string_view content_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  if (name.ends_with(".wasm")) return "application/wasm";
  return "application/octet-stream";
}

}  // namespace

std::optional<ViewerAsset> find_viewer_asset(std::string_view path) {
  const std::initializer_list<EmbeddedFile> files = {
#include "embedded_files.inc"
  };
  const std::string_view name = path == "/" ? "/index.html" : path;
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return ViewerAsset{content_type_of(name), file.bytes};
  }
  return std::nullopt;
}

}  // namespace tickbox
