// The line search of L-BFGS, after Nocedal and Wright's Numerical Optimization.
#pragma once

#include <functional>

#include "sampan/tensor.h"

namespace sampan {

/// What is found at some distance along a line.
struct Probe {
  double at, loss;
  Tensor gradient;
  double slope;
};

/// A point that meets Wolfe's strong conditions: it is low enough, and flat enough. The search
/// first tries `at`, and ends when its interval is narrower than `finest`, or in PyTorch's
/// dialect after `tries_left` more probes.
Probe search_line(const std::function<Probe(double at)>& probe, const Probe& start, double at,
                  double finest, double tries_left);

}  // namespace sampan
