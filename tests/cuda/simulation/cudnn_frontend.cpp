// cuDNN's attention, over the CPU's kernel.
#include "cudnn_frontend.h"

#include <algorithm>
#include <optional>
#include <random>

#include "floats.h"
#include "simulation.h"

using namespace sampan;
using namespace sampan::simulation;

namespace cudnn_frontend::graph {

Status Graph::build(cudnnHandle_t /*handle*/, const std::vector<HeurMode_t>& /*modes*/) const {
  const bool is_backward = inputs_.size() > 3;
  // As on some real GPUs, the gradient has a narrower limit than the result.
  if (inputs_[0]->dim[3] > (is_backward ? 128 : 256)) return {"the heads are too large"};
  if (is_backward && !settings_.is_deterministic) return {"the results would not repeat"};
  return {};
}

Status Graph::execute(cudnnHandle_t /*handle*/, std::unordered_map<int64_t, void*>& addresses,
                      void* room) const {
  const auto view = [&](const Operand& x) {
    constexpr DType kTypes[] = {DType::Float32, DType::Float16, DType::BFloat16, DType::Int64};
    return View{static_cast<std::byte*>(addresses.at(x->uid)), kTypes[static_cast<int>(x->type)],
                x->dim, x->stride};
  };
  for (const Operand& x : tensors_) {
    const View its = view(x);
    int64_t last = 0;
    for (int axis = 0; axis < 4; ++axis) last += (x->dim[axis] - 1) * x->stride[axis];
    if (!is_on_device(its.data, (last + 1) * size_of(its.dtype))) return {"a tensor is elsewhere"};
    if (x->stride[3] != 1 || std::bit_cast<uintptr_t>(its.data) % 16 != 0)
      return {"a tensor is not aligned"};
  }
  if (!is_on_device(room, get_workspace_size())) return {"the workspace is too small"};

  const Running running;
  ++counts().attention_graphs;
  std::vector<Floats> in, out;
  for (const Operand& x : inputs_) in.emplace_back(view(x));
  for (const Operand& x : outputs_) out.emplace_back(x->dim);
  Attention a{in[0], in[1], in[2], settings_.scale};
  if (settings_.is_causal) a.first_query = 0;
  const Shape scores{a.query.shape[0], a.query.shape[1], a.query.shape[2], a.key.shape[2]};
  Floats bias(scores), factors(scores);
  if (settings_.bias) cpu_backend().copy(a.bias.emplace(bias), view(settings_.bias));
  if (settings_.seed) {
    std::mt19937_64 engine(*reinterpret_cast<uint64_t*>(view(settings_.seed).data));
    std::bernoulli_distribution keeps(1 - settings_.dropout_p);
    std::ranges::generate(factors.elements,
                          [&] { return keeps(engine) / (1 - settings_.dropout_p); });
    a.dropout = factors;
  }
  // A query's statistic is here the first element of its result, by which the gradient knows both.
  const auto heads = [](View result, const Operand& like) {
    return result.shape = like->dim, result;
  };
  if (in.size() == 3) {
    cpu_backend().attention(a, out[0]);
    cpu_backend().copy(view(outputs_[0]), out[0]);
    cpu_backend().copy(view(outputs_[1]), heads(view(outputs_[0]), outputs_[1]));
    return {};
  }
  if (!std::ranges::equal(Floats(heads(in[4], inputs_[5])).elements, in[5].elements,
                          [](float x, float y) { return x == y || x != x; }))
    return {"the statistics are not those of the result"};
  cpu_backend().attention_gradient(a, out[0], out[1], out[2], in[3]);
  for (size_t i = 0; i < out.size(); ++i) cpu_backend().copy(view(outputs_[i]), out[i]);
  return {};
}

}  // namespace cudnn_frontend::graph
