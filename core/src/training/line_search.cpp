#include "training/line_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "calls/dialect.h"

namespace sampan {
namespace {

/// Where, from `low` to `high`, the cubic that fits two probes is least.
double cubic_minimum(const Probe& a, const Probe& b, double low, double high) {
  if (a.at > b.at) return cubic_minimum(b, a, low, high);
  const double bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.at - b.at);
  const double root = std::sqrt(bend * bend - a.slope * b.slope);
  const double best =
      b.at - (b.at - a.at) * (b.slope + root - bend) / (b.slope - a.slope + 2 * root);
  return std::isfinite(best) ? std::min(std::max(best, low), high) : (low + high) / 2;
}

}  // namespace

Probe search_line(const std::function<Probe(double at)>& probe, const Probe& start, double at,
                  double finest, double tries_left) {
  const bool is_pytorch = in_pytorch();
  // Paddle has a limit of its own, and takes one try off it for closing in.
  const double most = is_pytorch ? tries_left : 25;
  const auto is_high = [&](const Probe& p) {
    return p.loss > start.loss + 1e-4 * p.at * start.slope;
  };
  const auto is_flat = [&](const Probe& p) { return std::abs(p.slope) <= -0.9 * start.slope; };

  // Reach out until such a point is passed.
  Probe near = start, far = probe(at);
  int tries = 0;
  for (; tries < most; ++tries) {
    if (is_high(far) || (tries > 1 && far.loss >= near.loss)) break;
    if (is_flat(far)) return far;
    if (far.slope >= 0) break;
    const double least = far.at + 0.01 * (far.at - near.at);
    near = std::exchange(far, probe(cubic_minimum(near, far, least, 10 * far.at)));
  }

  if (!is_pytorch) {
    ++tries;
  } else if (tries == most) {
    near = start;
  }

  // Then close in on it.
  auto [best, other] = near.loss <= far.loss ? std::pair(near, far) : std::pair(far, near);
  for (bool was_at_edge = false; tries < most; ++tries) {
    const double low = std::min(best.at, other.at), high = std::max(best.at, other.at);
    if (high - low < finest) break;
    const double guess = cubic_minimum(best, other, low, high), margin = (high - low) / 10;
    const double inside = std::min(std::max(guess, low + margin), high - margin);
    was_at_edge = guess != inside && low < guess && guess < high && !was_at_edge;
    Probe found = probe(was_at_edge ? guess : inside);
    if (is_high(found) || found.loss >= best.loss) {
      other = best.loss <= found.loss ? found : std::exchange(best, found);
    } else if (is_flat(found)) {
      return found;
    } else {
      if (found.slope * (other.at - best.at) >= 0) other = best;
      best = found;
    }
  }
  return best;
}

}  // namespace sampan
