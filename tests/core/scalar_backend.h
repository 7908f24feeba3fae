#pragma once

#include "backend/backend.h"

namespace sampan {

/// Makes new tensors on the scalar back end, until the end of the scope. That has only the required
/// kernels, so every optional one falls to its composite. They work one element at a time, and
/// share no loop with the CPU's, which they can therefore be tested against.
class OnScalarBackend {
 public:
  OnScalarBackend();
  ~OnScalarBackend() { set_default_backend(before_); }

 private:
  Backend& before_ = default_backend();
};

}  // namespace sampan
