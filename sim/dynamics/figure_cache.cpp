#include "sim/dynamics/figure_cache.h"

namespace tickbox {

FigureCache::Key FigureCache::key_of(const Colliders& colliders, float scale) {
  return {reinterpret_cast<std::uintptr_t>(colliders.get()), scale};
}

const SharedFigure* FigureCache::acquire(const Colliders& colliders, float scale) {
  SharedFigure& shared = figures_[key_of(colliders, scale)];
  if (shared.users++ == 0) {
    shared.figure = std::make_shared<const Figure>(make_figure(colliders, scale));
    std::vector<ColliderDef> listed = colliders ? *colliders : std::vector<ColliderDef>{};
    Digest digest(0);
    digest.field("scale", scale);
    walk(digest, listed);
    shared.digest = digest.value();
  }
  return &shared;
}

void FigureCache::release(const SharedFigure* shared) {
  if (--shared->users > 0) return;
  figures_.erase(key_of(shared->figure->colliders, shared->figure->scale));
}

}  // namespace tickbox
