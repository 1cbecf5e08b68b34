// The contact solver's inner loops. Include this after sim/math/lanes.inl, once for each
// instruction set.

/// `kLanes` contacts of a batch.
class Slice {
 public:
  Slice(const ContactWork& work, ContactBatch& batch, std::size_t first)
      : work_(work), batch_(batch), first_(first) {}

  void prepare() {
    const Columns axis = read(offsetof(Constraint, axis));
    const Columns arms = read(offsetof(Constraint, arms));
    const Columns tangent = read(offsetof(Constraint, tangent));
    const Columns impulses = read(offsetof(Constraint, impulses));
    const Columns mass_a = gather(work_.inverse_masses, indices_a());
    const Columns mass_b = gather(work_.inverse_masses, indices_b());

    const auto response = [&](Lanes arm_a, Lanes arm_b, Lanes other_a, Lanes other_b) {
      const Lanes linear = mass_a.x + mass_b.x;
      const Lanes sum = linear + mass_a.z * arm_a * other_a + mass_b.z * arm_b * other_b;
      return linear > 0 ? sum : splat(1);
    };
    const auto prepare_point = [&](Point& point, Lanes arm_a, Lanes arm_b, Lanes separation,
                                   Lanes impulse) {
      at(point.arm_a) = arm_a;
      at(point.arm_b) = arm_b;
      at(point.response) = response(arm_a, arm_b, arm_a, arm_b) * kDiagonalScale;
      at(point.start_separation) = at(point.separation) = separation;
      at(point.impulse) = impulse;
      at(point.total) = Lanes{};
    };

    at(batch_.normal_x) = axis.x;
    at(batch_.normal_y) = axis.y;
    at(batch_.inverse_mass_a) = mass_a.x;
    at(batch_.inverse_inertia_a) = mass_a.z;
    at(batch_.inverse_mass_b) = mass_b.x;
    at(batch_.inverse_inertia_b) = mass_b.z;
    prepare_point(batch_.points[0], arms.x, arms.y, axis.z, impulses.x);
    prepare_point(batch_.points[1], arms.z, arms.w, axis.w, impulses.y);
    at(batch_.coupling) = response(arms.x, arms.y, arms.z, arms.w);
    at(batch_.tangent_arm_a) = tangent.x;
    at(batch_.tangent_arm_b) = tangent.y;
    at(batch_.tangent_mass) = 1 / response(tangent.x, tangent.y, tangent.x, tangent.y);
    at(batch_.friction) = tangent.z;
    at(batch_.belt_slip) = tangent.w;
    at(batch_.tangent_impulse) = impulses.z;

    Sides velocity = sides_of(work_.velocities);
    apply_along_normal(velocity, impulses.x, impulses.y);
    apply_along_tangent(velocity, impulses.z);
    write(velocity);
  }

  void solve_biased() {
    const Lanes first = at(batch_.points[0].separation);
    const Lanes second = at(batch_.points[1].separation);
    const auto bias = [&](Lanes separation) {
      const Lanes parting =
          lane_max(separation * work_.softness.bias_rate, splat(-work_.max_push_speed));
      return separation > 0 ? separation * work_.substep_rate : parting;
    };
    const auto compliance = [&](Lanes separation) {
      return separation > 0 ? Lanes{} : splat(work_.softness.compliance);
    };
    Sides velocity = sides_of(work_.velocities);
    solve_points<true>(velocity, bias(first), bias(second), compliance(first), compliance(second));
    write(velocity);
  }

  void relax() {
    const Sides moved = sides_of(work_.displacements);
    const auto bias = [&](Point& point) {
      at(point.separation) = at(point.start_separation) + along_normal(moved, point);
      return lane_max(at(point.separation), Lanes{}) * work_.substep_rate;
    };
    Sides velocity = sides_of(work_.velocities);
    solve_points<false>(velocity, bias(batch_.points[0]), bias(batch_.points[1]), Lanes{}, Lanes{});
    solve_friction(velocity);
    write(velocity);
    for (Point& point : batch_.points) at(point.total) += at(point.impulse);
  }

  void store() {
    auto& [one, two] = batch_.points;
    write(offsetof(Constraint, axis),
          {at(batch_.normal_x), at(batch_.normal_y), at(one.separation), at(two.separation)});
    write(offsetof(Constraint, impulses),
          {at(one.impulse), at(two.impulse), at(batch_.tangent_impulse), Lanes{}});
    write(offsetof(Constraint, totals),
          {at(one.total), at(two.total), at(one.start_separation), at(two.start_separation)});
  }

 private:
  using Point = ContactBatch::Point;
  using Aliased [[gnu::may_alias]] = Lanes;

  struct Sides {
    Columns a;
    Columns b;
  };

  Aliased& at(ContactBatch::Column& column) const {
    return *reinterpret_cast<Aliased*>(column.data() + first_);
  }
  const std::uint32_t* indices_a() const { return batch_.a.data() + first_; }
  const std::uint32_t* indices_b() const { return batch_.b.data() + first_; }

  Columns read(std::size_t field) const {
    return gather(work_.constraints + field / sizeof(Float4), batch_.constraints.data() + first_);
  }
  void write(std::size_t field, const Columns& columns) const {
    scatter(work_.constraints + field / sizeof(Float4), batch_.constraints.data() + first_,
            columns);
  }
  Sides sides_of(const Float4* bodies) const {
    return {gather(bodies, indices_a()), gather(bodies, indices_b())};
  }
  void write(const Sides& velocity) const {
    scatter(work_.velocities, indices_a(), {velocity.a.x, velocity.a.y, velocity.a.z, Lanes{}});
    scatter(work_.velocities, indices_b(), {velocity.b.x, velocity.b.y, velocity.b.z, Lanes{}});
  }

  Lanes along_normal(const Sides& motion, Point& point) const {
    const auto& [a, b] = motion;
    return ((b.x - a.x) * at(batch_.normal_x) + (b.y - a.y) * at(batch_.normal_y)) +
           (b.z * at(point.arm_b) - a.z * at(point.arm_a));
  }
  Lanes along_tangent(const Sides& motion) const {
    const auto& [a, b] = motion;
    return ((b.y - a.y) * at(batch_.normal_x) - (b.x - a.x) * at(batch_.normal_y)) +
           (b.z * at(batch_.tangent_arm_b) - a.z * at(batch_.tangent_arm_a));
  }

  void apply(Sides& velocity, Lanes x, Lanes y, Lanes turn_a, Lanes turn_b) const {
    velocity.a.x -= x * at(batch_.inverse_mass_a);
    velocity.a.y -= y * at(batch_.inverse_mass_a);
    velocity.a.z -= turn_a * at(batch_.inverse_inertia_a);
    velocity.b.x += x * at(batch_.inverse_mass_b);
    velocity.b.y += y * at(batch_.inverse_mass_b);
    velocity.b.z += turn_b * at(batch_.inverse_inertia_b);
  }
  void apply_along_normal(Sides& velocity, Lanes first, Lanes second) const {
    auto& [one, two] = batch_.points;
    const Lanes both = first + second;
    apply(velocity, both * at(batch_.normal_x), both * at(batch_.normal_y),
          first * at(one.arm_a) + second * at(two.arm_a),
          first * at(one.arm_b) + second * at(two.arm_b));
  }
  void apply_along_tangent(Sides& velocity, Lanes impulse) const {
    apply(velocity, -impulse * at(batch_.normal_y), impulse * at(batch_.normal_x),
          impulse * at(batch_.tangent_arm_a), impulse * at(batch_.tangent_arm_b));
  }

  /// Solves both points together and exactly, with the block solver.
  template <bool kSoft>
  void solve_points(Sides& velocity, Lanes bias_1, Lanes bias_2, Lanes compliance_1,
                    Lanes compliance_2) {
    auto& [one, two] = batch_.points;
    const Lanes old_1 = at(one.impulse);
    const Lanes old_2 = at(two.impulse);
    Lanes coupling = at(batch_.coupling);
    Lanes response_1 = at(one.response);
    Lanes response_2 = at(two.response);
    const Lanes need_1 =
        (response_1 * old_1 + coupling * old_2 - bias_1) - along_normal(velocity, one);
    const Lanes need_2 =
        (response_2 * old_2 + coupling * old_1 - bias_2) - along_normal(velocity, two);
    if constexpr (kSoft) {
      // A soft contact yields by its compliance times the speed that it stops. That is capped at
      // what it can push back, or a fast body could work its way through a wall.
      const Lanes most = work_.max_push_speed / 2 /
                         lane_max(lane_max(need_1, need_2), splat(work_.max_push_speed));
      const Lanes yield_1 = lane_min(compliance_1, most);
      const Lanes yield_2 = lane_min(compliance_2, most);
      response_1 += response_1 * yield_1;
      response_2 += response_2 * yield_2;
      // Bodies that are hard to turn then hold a face against tilting; see StackStiffener.
      coupling += lane_max(coupling, Lanes{}) * lane_min(yield_1, yield_2);
    }
    const auto [new_1, new_2] = solve_block(response_1, response_2, coupling, need_1, need_2);
    at(one.impulse) = new_1;
    at(two.impulse) = new_2;
    apply_along_normal(velocity, new_1 - old_1, new_2 - old_2);
  }

  /// Both points lie on one tangent line, so one friction impulse serves both. `solve_biased` skips
  /// friction, which would resist the separation of overlaps and make a wall of boxes creep.
  void solve_friction(Sides& velocity) {
    auto& [one, two] = batch_.points;
    const Lanes max_friction = at(batch_.friction) * (at(one.impulse) + at(two.impulse));
    const Lanes old_impulse = at(batch_.tangent_impulse);
    const Lanes slip = along_tangent(velocity) + at(batch_.belt_slip);
    const Lanes wanted = old_impulse - slip * at(batch_.tangent_mass);
    const Lanes impulse = lane_min(lane_max(wanted, -max_friction), max_friction);
    at(batch_.tangent_impulse) = impulse;
    apply_along_tangent(velocity, impulse - old_impulse);
  }

  const ContactWork& work_;
  ContactBatch& batch_;
  std::size_t first_;
};

template <void (Slice::*kPass)()>
[[gnu::flatten]] void each_slice(const ContactWork& shared) {
  const ContactWork work = shared;  // a copy, which the stores cannot alias
  for (ContactBatch& batch : work.batches) {
    for (std::size_t first = 0; first < kBatchSize; first += kLanes) {
      (Slice(work, batch, first).*kPass)();
    }
  }
}
