#include "sim/physics/character/pushes.h"

#include <limits>

namespace tickbox {

// A body keeps the direction of its last push.
void Pushes::finish() {
  std::ranges::stable_sort(pushes_, {}, &Push::body);
  std::size_t count = 0;
  for (Push push : pushes_) {
    if (count > 0 && pushes_[count - 1].body == push.body) push.jammed |= pushes_[--count].jammed;
    pushes_[count++] = push;
  }
  pushes_.resize(count);
}

const Pushes::Push* Pushes::find(std::uint32_t body) const {
  const auto found = std::ranges::lower_bound(pushes_, body, {}, &Push::body);
  return found != pushes_.end() && found->body == body ? &*found : nullptr;
}

bool Pushes::is_jammed(std::uint32_t body) const {
  const Push* push = find(body);
  return push != nullptr && push->jammed;
}

// A ramp locks when its friction times the tangent of its angle reaches 1. A body that can tip is
// levered over its front edge, and flung, well before that.
float Pushes::most_friction(std::uint32_t a, std::uint32_t b, Vec2 normal) const {
  constexpr float kShareOfLock = 0.15F;
  constexpr float kAny = std::numeric_limits<float>::max();
  const Push* of_a = find(a);
  const Push* of_b = find(b);
  if ((of_a == nullptr) == (of_b == nullptr)) return kAny;
  const Vec2 direction = of_a != nullptr ? of_a->direction : -of_b->direction;
  const float into = dot(direction, normal);
  const float along = std::abs(cross(direction, normal));
  return into > 0.01F && along >= kMinRampCos ? kShareOfLock * along / into : kAny;
}

}  // namespace tickbox
