#include "training/master_weights.h"

#include "ops/precision.h"
#include "places/places.h"
#include "sampan/grad_mode.h"

namespace sampan {

Tensor empty_master_weight() { return zeros({0}, DType::Float32); }

/// A parameter's values in at least 32 bits. An element of `master` counts only if it still rounds
/// to the parameter's, so whatever else has written to the parameter is not undone.
/// @op state internal
Tensor read_weights(const Tensor& parameter, const Tensor& master) {
  if (!is_half(parameter.dtype())) return parameter;
  const NoGrad no_grad;
  const OnBackend there(backend_of(parameter));
  Tensor values = widened(parameter);
  if (master.shape() != parameter.shape()) return values;
  const Tensor precise = brought(master, backend_of(parameter));
  return where(equal(astype(precise, parameter.dtype()), parameter), precise, values);
}

/// Gives a parameter new values. If that rounds them to 16 bits, `master` takes over `values`.
/// @op state internal
void write_weights(const Tensor& parameter, const Tensor& master, const Tensor& values) {
  const NoGrad no_grad;
  const OnBackend there(backend_of(parameter));
  if (!shares_storage(values, parameter)) overwrite("step", parameter, values);
  if (is_half(parameter.dtype())) {
    set_data(master, astype(values, DType::Float32));
  } else if (master.size() > 0) {
    set_data(master, empty_master_weight());
  }
}

}  // namespace sampan
