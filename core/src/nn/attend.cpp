// What all forms of attention compute. Their ops are in attention.cpp.
#include <cmath>

#include "nn/attention.h"
#include "nn/spatial.h"
#include "ops/precision.h"
#include "ops/random.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

constexpr std::string_view kAttention = "attention";
/// Dropout is drawn for at most so many scores at once.
constexpr int64_t kMostDraws = 1 << 21;

Shape scores_shape(const AttentionCall& call) {
  return {call.query.shape(0), call.query.shape(1), call.query.shape(2), call.key.shape(2)};
}

/// A kernel's result like `x` but for its last size. Its heads lie side by side, as a layer's do.
Tensor room_by_step(const Tensor& x, int64_t size) {
  const Shape shape{x.shape(0), x.shape(2), x.shape(1), size};
  const Tensor room = is_on_gpu(x) ? allocate(kAttention, shape, x.dtype(), backend_of(x))
                                   : filled(kAttention, shape, x, 0);
  return detach(swapaxes(room, 1, 2));
}

/// Calls `kernel(attention, views)` on parts of a call, in the order in which its dropout is drawn.
/// The views are those parts of `by_query` and then of `by_key`.
bool each_attention_part(
    const AttentionCall& call, const Tensors& by_query, const Tensors& by_key,
    const std::function<bool(const Attention&, const std::vector<View>&)>& kernel) {
  const bool has_gradient =
      is_on_gpu(call.query) && (tracks(call.query) || tracks(call.key) || tracks(call.value));
  const NoGrad no_grad;
  const Shape scores = scores_shape(call);
  const int64_t group = scores[1] / call.key.shape(1);
  // A part has `steps` along one axis, one along those before it, and all of those after it.
  Shape steps = scores;
  const bool draws = call.dropout_p > 0 && !is_on_gpu(call.query);
  for (int axis = 0; draws && axis < 3 && count(steps) > kMostDraws; ++axis) {
    steps[axis] = axis == 1 ? 1 : std::max<int64_t>(kMostDraws / (count(steps) / steps[axis]), 1);
  }
  for (Shape at(3); at[0] < scores[0];) {
    const auto part = [&](Tensor x, bool is_by_key = false) {
      for (int axis = 0; axis < (is_by_key ? 2 : 3); ++axis) {
        if (steps[axis] == scores[axis]) continue;
        const int64_t start = is_by_key && axis == 1 ? at[1] / group : at[axis];
        x = narrow(x, axis, start, std::min(steps[axis], x.shape(axis) - start));
      }
      return x;
    };
    Tensors parts{part(call.query), part(call.key, true), part(call.value, true)};
    for (const Tensor& x : by_query) parts.push_back(part(x));
    for (const Tensor& x : by_key) parts.push_back(part(x, true));
    std::vector<View> views;
    for (size_t i = 3; i < parts.size(); ++i) views.push_back(view_of(parts[i]));

    Attention a{view_of(parts[0]), view_of(parts[1]), view_of(parts[2]), call.scale};
    if (call.is_causal) a.first_query = at[2];
    a.dropout_p = call.dropout_p, a.has_gradient = has_gradient;
    const Shape shape = scores_shape({parts[0], parts[1]});
    const Tensor bias =
        call.bias.defined() ? part(broadcast(kAttention, call.bias, scores)) : Tensor();
    if (bias.defined()) a.bias = view_of(bias);
    Tensor factors;
    if (draws) {
      factors = dropout_factors(shape, call.dropout_p, call.query);
      a.dropout = view_of(factors);
    }
    if (!kernel(a, views)) return false;
    for (int axis = 2; (at[axis] += steps[axis]) >= scores[axis] && axis > 0; --axis) at[axis] = 0;
  }
  return true;
}

/// Puts the generator in a state, and at the end of the scope back as it was.
struct Replay {
  Replay(Backend& backend, const RandomState& state)
      : backend(backend), before(backend.random_state()) {
    backend.set_random_state(state);
  }
  ~Replay() { backend.set_random_state(before); }

  Backend& backend;
  RandomState before;
};

/// Gradients that have gradients themselves.
Tensors differentiable_gradients(AttentionCall call, const Tensor& g) {
  require<NotImplementedError>(call.dropout_p == 0 || !is_on_gpu(call.query), kAttention,
                               "with dropout on a GPU, second derivatives need float32");
  Tensors inputs;
  // Copies, since the three may be one tensor.
  for (Tensor* x : {&call.query, &call.key, &call.value}) {
    *x = clone(*x);
    if (!tracks(*x)) set_stop_gradient(*x, false);
    inputs.push_back(*x);
  }
  return grad({attend_at_once(call).first}, inputs, {g}, true, true);
}

/// The kernel does not keep what a mask hides out of its products, and gives no gradient to a bias.
bool suits_kernel(const AttentionCall& call) {
  const auto& [query, key, value, bias, scale, is_causal, dropout_p] = call;
  const GpuBackend* gpu = as_gpu(backend_of(query));
  if (gpu != nullptr ? !gpu->attends(query.dtype()) : query.dtype() != DType::Float32) return false;
  if (dropout_p == 1) return false;
  if (query.size() == 0 || key.size() == 0 || value.size() == 0) return false;
  for (const Tensor& x : {key, value}) {
    if (x.shape(0) != query.shape(0) || x.shape(1) != key.shape(1)) return false;
  }
  if (query.shape(3) != key.shape(3) || query.shape(1) % key.shape(1) != 0) return false;
  if (!bias.defined()) return true;
  if (tracks(bias) || bias.ndim() == 0 || bias.shape(-1) != key.shape(2)) return false;
  return gpu != nullptr ||
         !has_overflowed(sum(detach(query)) + sum(detach(key)) + sum(detach(value)));
}

/// Gives each query head a key head, and moves `is_causal` into the bias. What a mask hides
/// altogether may hold anything, even NaN, so it is replaced with zeros. With a mask, returns which
/// queries see a key.
Tensor spell_out(AttentionCall& call) {
  auto& [query, key, value, bias, scale, is_causal, dropout_p] = call;
  if (key.shape(1) > 1 && key.shape(1) < query.shape(1)) {
    for (Tensor* x : {&key, &value}) *x = repeat_interleave(*x, query.shape(1) / x->shape(1), 1);
  }
  const bool has_mask = bias.defined();
  if (std::exchange(is_causal, false)) {
    const Tensor is_earlier = arange(key.shape(2)) <= unsqueeze(arange(query.shape(2)), 1);
    bias = where(is_earlier, has_mask ? bias : zeros({}, query.dtype()), -HUGE_VAL);
  }
  if (!has_mask) return {};
  const Tensor is_visible = atleast_2d(bias) != -HUGE_VAL;
  const Tensor is_seen = matrix_transpose(any(is_visible, -2, true));
  Tensor is_active = any(is_visible, -1, true);
  bias = where(is_active, bias, 0);
  query = where(is_active, query, 0);
  key = where(is_seen, key, 0);
  value = where(is_seen, value, 0);
  return is_active;
}

Tensor attend_by_kernel(const AttentionCall& given) {
  AttentionCall call = given;
  if (call.bias.defined() && call.bias.layout().strides.back() != 1)
    call.bias = contiguous(call.bias);
  Backend& backend = backend_of(call.query);
  const auto start =
      call.dropout_p > 0 ? std::make_shared<RandomState>(backend.random_state()) : nullptr;
  const Tensor out = room_by_step(call.query, call.value.shape(3));
  Tensor statistics;
  if (takes_halves(out))
    statistics = allocate(kAttention, {out.shape(0), out.shape(1), out.shape(2), 1}, DType::Float32,
                          backend);
  const auto forward = [&](Attention a, const std::vector<View>& views) {
    if (statistics.defined()) a.statistics = view_of(statistics);
    return backend.attention(a, views[0]);
  };
  if (!each_attention_part(call, {out}, {}, forward)) {
    if (start) backend.set_random_state(*start);
    return attend_at_once(call).first;
  }

  const Tensors inputs{call.query, call.key, call.value};
  Tensors saved{call.query, call.key, call.value, call.bias};
  if (statistics.defined()) saved.insert(saved.end(), {statistics, out});
  call.query = call.key = call.value = call.bias = {};
  const auto rule = [call, start](const Tensors& g, const Tensors& saved) {
    AttentionCall same = call;
    same.query = saved[0], same.key = saved[1], same.value = saved[2], same.bias = saved[3];
    Backend& backend = backend_of(same.query);
    std::optional<Replay> replay;
    if (start) replay.emplace(backend, *start);
    if (is_grad_enabled()) return differentiable_gradients(same, g[0]);
    Tensors d;
    for (size_t i = 0; i < 3; ++i) d.push_back(room_by_step(saved[i], saved[i].shape(3)));
    const auto backward = [&](Attention a, const std::vector<View>& views) {
      if (saved.size() > 4) a.statistics = view_of(saved[4]), a.result = view_of(saved[5]);
      return backend.attention_gradient(a, views[0], views[2], views[3], views[1]);
    };
    each_attention_part(same, {d[0], g[0]}, {d[1], d[2]}, backward);
    return d;
  };
  record_joint(kAttention, {out}, inputs, saved, rule);
  keep_halves(out);
  return out;
}

}  // namespace

std::pair<Tensor, Tensor> attend_at_once(const AttentionCall& given) {
  AttentionCall call = given;
  auto& [query, key, value, bias, scale, is_causal, dropout_p] = call;
  // Scores in 16 bits would overflow, or lose the differences that the softmax is about.
  if (is_on_gpu(query)) {
    for (Tensor* x : {&query, &key, &value}) *x = without_half(*x);
  }
  const Tensor is_active = spell_out(call);
  const Tensor scores = matmul(query * scale, key, false, true);
  const Tensor weights =
      dropout(softmax(bias.defined() ? add_into(scores, bias) : scores), dropout_p);
  const Tensor out = matmul(weights, value);
  if (!is_active.defined()) return {out, weights};
  return {where(is_active, out, 0), where(is_active, weights, 0)};
}

Tensor attend(const AttentionCall& given) {
  if (!suits_kernel(given)) return attend_at_once(given).first;
  if (!is_on_gpu(given.query) || !given.bias.defined()) return attend_by_kernel(given);
  AttentionCall call = given;
  const Tensor is_active = spell_out(call);
  return where(is_active, attend_by_kernel(call), 0);
}

}  // namespace sampan
