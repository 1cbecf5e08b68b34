// One float for each of several independent problems. Include this in a namespace of its own, with
// TICKBOX_LANES defined as 4 or 8. Lanes never mix, so their number cannot change a result.

inline constexpr std::size_t kLanes = TICKBOX_LANES;
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

using Mask = decltype(Lanes{} < Lanes{});

inline Lanes all(float value) { return value - Lanes{}; }
inline Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes greater(Lanes a, Lanes b) { return a > b ? a : b; }

/// The four fields of a Quad, for each lane.
struct Columns {
  Lanes x;
  Lanes y;
  Lanes z;
  Lanes w;
};

#if TICKBOX_LANES == 8
// AVX shuffles stay within each half of a register, so it transposes two 4 x 4 blocks at once.
#define TICKBOX_SHUFFLE(a, b, i, j, k, l)                                                  \
  __builtin_shufflevector(a, b, (i) + (i) / 4 * 4, (j) + (j) / 4 * 4, (k) + (k) / 4 * 4,   \
                          (l) + (l) / 4 * 4, (i) + (i) / 4 * 4 + 4, (j) + (j) / 4 * 4 + 4, \
                          (k) + (k) / 4 * 4 + 4, (l) + (l) / 4 * 4 + 4)

template <class QuadOf>
Lanes load_row(QuadOf quad_of, std::size_t lane) {
  return _mm256_insertf128_ps(_mm256_castps128_ps256(quad_of(lane)), quad_of(lane + 4), 1);
}
inline void store_row(Quad* quads, const std::uint32_t* index, Lanes row) {
  quads[index[0]] = _mm256_castps256_ps128(row);
  quads[index[4]] = _mm256_extractf128_ps(row, 1);
}
#else
#define TICKBOX_SHUFFLE __builtin_shufflevector

template <class QuadOf>
Lanes load_row(QuadOf quad_of, std::size_t lane) {
  return quad_of(lane);
}
inline void store_row(Quad* quads, const std::uint32_t* index, Lanes row) { quads[*index] = row; }
#endif

inline Columns transposed(const Columns& rows) {
  const Lanes low_xy = TICKBOX_SHUFFLE(rows.x, rows.y, 0, 4, 1, 5);
  const Lanes high_xy = TICKBOX_SHUFFLE(rows.x, rows.y, 2, 6, 3, 7);
  const Lanes low_zw = TICKBOX_SHUFFLE(rows.z, rows.w, 0, 4, 1, 5);
  const Lanes high_zw = TICKBOX_SHUFFLE(rows.z, rows.w, 2, 6, 3, 7);
  return {TICKBOX_SHUFFLE(low_xy, low_zw, 0, 1, 4, 5), TICKBOX_SHUFFLE(low_xy, low_zw, 2, 3, 6, 7),
          TICKBOX_SHUFFLE(high_xy, high_zw, 0, 1, 4, 5),
          TICKBOX_SHUFFLE(high_xy, high_zw, 2, 3, 6, 7)};
}
#undef TICKBOX_SHUFFLE

/// Lane i gets `quad_of(i)`.
template <class QuadOf>
Columns gather(QuadOf quad_of) {
  return transposed(
      {load_row(quad_of, 0), load_row(quad_of, 1), load_row(quad_of, 2), load_row(quad_of, 3)});
}

inline Columns gather(const Quad* quads, const std::uint32_t* index) {
  return gather([=](std::size_t lane) { return quads[index[lane]]; });
}

inline void scatter(Quad* quads, const std::uint32_t* index, const Columns& columns) {
  const Columns rows = transposed(columns);
  store_row(quads, index, rows.x);
  store_row(quads, index + 1, rows.y);
  store_row(quads, index + 2, rows.z);
  store_row(quads, index + 3, rows.w);
}
