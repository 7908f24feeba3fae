// The numbers that PyTorch draws on a CPU. They come from an engine of their own, so a program that
// uses both libraries gets what it would from each.
#pragma once

#include <cstdint>

#include "backend/distributions.h"

namespace sampan::pytorch_random {

void seed(uint64_t seed);
RandomState state();
void set_state(const RandomState& state);

/// 64 random bits.
uint64_t bits();

/// Fills `out`, unless PyTorch's way of drawing from `distribution` is not known here.
bool fill(const Distribution& distribution, View out);

}  // namespace sampan::pytorch_random
