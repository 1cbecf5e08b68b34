#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>

namespace tickbox::shapes {

/// Runs a property for its usual number of seeds, or for as many as TICKBOX_TEST_SEEDS asks, and
/// stops at the first that fails.
template <class Property>
void for_seeds(std::uint32_t usual, Property property) {
  const char* asked = std::getenv("TICKBOX_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const auto count = asked != nullptr ? std::strtoul(asked, nullptr, 10) : usual;
  for (std::uint32_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    property(seed);
  }
}

}  // namespace tickbox::shapes
