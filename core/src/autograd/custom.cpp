// Ops whose gradient the user writes.
#include "ops/op.h"

namespace sampan {
namespace {

Tensors checked_grads(const std::string& name, const Value& returned,
                      const std::vector<Shape>& shapes) {
  const Values grads = returned.as<Values>() ? *returned.as<Values>() : Values(1, returned);
  require(grads.size() == shapes.size(), name, "backward must return a gradient for each of the ",
          shapes.size(), " input tensors, got ", grads.size());
  Tensors checked;
  for (const Value& g : grads) {
    const Shape& shape = shapes[checked.size()];
    const auto* x = g.as<Tensor>();
    require(g.as<None>() || (x && x->shape() == shape), name, "gradient ", checked.size(),
            " must be None or a tensor of shape ", shape, ", got ", describe(g));
    checked.push_back(x ? *x : Tensor());
  }
  return checked;
}

}  // namespace

/// Gives `outputs`, which were computed from `inputs` without recording, the gradient that
/// `backward(grads, saved)` computes. Returns the tensors that carry it.
/// @op state internal flow=custom
Tensors record_custom(const std::string& name, const Tensors& inputs, const Tensors& outputs,
                      const Tensors& saved, const Callback& backward, bool zero_filled) {
  Tensors results, kept = saved;
  for (const Tensor& output : outputs) {
    // An output may be an input, or a view of one, which a later write to it must not change.
    const auto is_source = [&](const Tensor& x) { return shares_storage(x, output); };
    results.push_back(std::ranges::any_of(inputs, is_source) ? clone(detach(output))
                                                             : detach(output));
    for (Tensor& x : kept) {
      if (&x.impl() == &output.impl()) x = results.back();
    }
  }
  std::vector<Shape> shapes;
  for (const Tensor& x : inputs) shapes.push_back(x.shape());
  std::vector<DType> dtypes;
  for (const Tensor& y : outputs) dtypes.push_back(y.dtype());

  const auto rule = [=](const Tensors& grads, const Tensors& restored) {
    Values own;
    for (const Tensor& g : grads)
      own.emplace_back(g.defined() ? exposed_gradient(g, dtypes[own.size()]) : g);
    return checked_grads(name, backward({own, Values(restored.begin(), restored.end())}), shapes);
  };
  record_joint(name, results, inputs, kept, rule, zero_filled);
  if (!results.empty() && tracks(results[0])) history_of(results[0]).node->is_custom = true;
  return results;
}

}  // namespace sampan
