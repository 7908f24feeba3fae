#pragma once

#include "backend/functors/types.h"

namespace sampan::fn {

/// One step back through an LSTM's cell. It turns the activated input, forget, candidate and output
/// `gates` into the gradients of what they were activated from, and gives that of the cell
/// `before`. `shown` is the tanh of the new cell.
template <In<Floats> T>
ANYWHERE T lstm_step_back(T (&gates)[4], T before, T shown, T by_hidden, T by_cell) {
  const T in = gates[0], forget = gates[1], news = gates[2], out = gates[3], one(1);
  by_cell += by_hidden * out * (one - shown * shown);
  gates[0] = by_cell * news * in * (one - in);
  gates[1] = by_cell * before * forget * (one - forget);
  gates[2] = by_cell * in * (one - news * news);
  gates[3] = by_hidden * shown * out * (one - out);
  return by_cell * forget;
}

}  // namespace sampan::fn
