#include "distributed/group.h"
#include "nn/spatial.h"
#include "ops/precision.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// Every process's loss depends on this sum, so its gradient is such a sum too.
Tensor sum_over_processes(const Tensor& x) {
  const Tensor total = clone(detach(x));
  all_reduce(total);
  return record("all_reduce", total).wrt(x, [](auto& g) { return sum_over_processes(g); });
}

}  // namespace

/// `batch_norm` in training, by the moments of the batches of all processes, whose sizes may
/// differ.
/// @op state internal
Tensor sync_batch_norm(const Tensor& x, const Tensor& running_mean, const Tensor& running_var,
                       const Tensor& weight, const Tensor& bias, double momentum, double epsilon,
                       const std::string& data_format) {
  if (join_group == nullptr || own_group() == nullptr) {
    return batch_norm(x, running_mean, running_var, weight, bias, true, momentum, epsilon,
                      data_format);
  }
  constexpr std::string_view op = "SyncBatchNorm";
  const OnBackend there(backend_of(x));
  const Format format(op, x, data_format);
  const Tensor in = kernel_input(op, format.channels_first(x));
  const int64_t channels = in.shape(1), elements = count(spatial_shape(in));
  require(running_mean.size() == channels, op, "it has ", running_mean.size(),
          " channels, got the shape ", x.shape());
  const Tensor stacked = reshape_exactly(in, {in.shape(0), channels, elements});
  const Tensor size = sum_over_processes(full({}, in.shape(0) * elements, in.dtype()));
  const auto average = [&](const Tensor& of) { return sum_over_processes(sum(of, {0, 2})) / size; };
  const auto laid = [&](const Tensor& of) { return unsqueeze(astype(of, in.dtype()), 1); };

  const Tensor centre = average(stacked), centred = stacked - laid(centre);
  const Tensor variance = average(square(centred));
  const Tensor y = centred * (laid(rsqrt(variance + epsilon)) * laid(weight)) + laid(bias);
  for (const auto& [running, fresh] : {std::pair(running_mean, centre), {running_var, variance}}) {
    const NoGrad no_grad;
    overwrite(op, running, astype(running, in.dtype()) * momentum + fresh * (1 - momentum));
  }
  return astype(format.restored(reshape_exactly(y, in.shape())), x.dtype());
}

}  // namespace sampan
