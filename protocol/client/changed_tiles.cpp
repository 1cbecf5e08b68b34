#include "protocol/client/changed_tiles.h"

#include "protocol/client/members.h"
#include "protocol/json/writer.h"

namespace tickbox::client {

bool ChangedTiles::apply(const Field& snapshot) {
  const bool resets = flag(snapshot, "keyframe") || flag(snapshot, "tiles_reset");
  if (resets) layers_.clear();
  const std::optional<Field> changes = snapshot.find("tiles");
  if (!changes) return resets;
  changes->each_item([this](const Field& change) {
    auto& cells = layers_[{change.required("map").text(), change.required("layer").text()}];
    change.required("cells").each_item([&](const Field& run) {
      if (run.list().size() != 4) run.expected("[column, row, length, gid]");
      const auto part = [&](std::size_t index, std::int32_t least, std::int32_t most) {
        return static_cast<std::int32_t>(run.item(index).integer(least, most));
      };
      GridCell cell{part(1, -kMaxCell, kMaxCell), part(0, -kMaxCell, kMaxCell)};
      for (int left = part(2, 1, kChunkCells); left > 0; --left, ++cell.x) {
        cells[cell] = read_id(run.item(3));
      }
    });
  });
  return true;
}

std::string ChangedTiles::to_json() const {
  std::string text;
  JsonWriter json(text);
  json.begin_object();
  if (!layers_.empty()) json.key("tiles").begin_list();
  for (const auto& [names, cells] : layers_) {
    json.begin_object().field("map", names.first).field("layer", names.second);
    json.key("cells").begin_list();
    for (const auto& [cell, gid] : cells) {
      json.begin_list().value(cell.x).value(cell.y).value(1).value(gid).end_list();
    }
    json.end_list().end_object();
  }
  if (!layers_.empty()) json.end_list();
  json.end_object();
  return text;
}

}  // namespace tickbox::client
