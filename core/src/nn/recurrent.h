#pragma once

#include "check.h"

namespace sampan {

/// How many gates lie one below another in each weight of a recurrent cell.
inline int64_t gate_count(std::string_view op, std::string_view mode) {
  if (mode == "LSTM") return 4;
  if (mode == "GRU") return 3;
  require(mode == "RNN_TANH" || mode == "RNN_RELU", op,
          "mode must be RNN_TANH, RNN_RELU, GRU or LSTM, got ", mode);
  return 1;
}

}  // namespace sampan
