#include "autograd/record.h"

#include <algorithm>

#include "calls/dialect.h"
#include "ops/promotion.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

Saved save(const Tensor& x, std::span<const Tensor> outputs) {
  const auto found = std::ranges::find_if(
      outputs, [&](const Tensor& output) { return x.defined() && &output.impl() == &x.impl(); });
  return {x, found == outputs.end() ? -1 : static_cast<int>(found - outputs.begin())};
}

Tensors restore(std::span<const Saved> saved, const std::shared_ptr<Node>& owner) {
  Tensors tensors;
  tensors.reserve(saved.size());
  for (const Saved& one : saved) tensors.push_back(one.restore(owner));
  return tensors;
}

}  // namespace

void Recording::add(const Tensor& input, Partial partial,
                    std::initializer_list<const Tensor*> saved) {
  // The chain rule for a holomorphic f is g * conj(f'), which is the conjugate of conj(g) * f'.
  if (is_complex(input) && is_complex(result_)) {
    partial = [holomorphic = std::move(partial)](const Tensor& g, const Tensors& kept) {
      return conj(holomorphic(conj(g), kept));
    };
  }
  inputs_.push_back(history_of(input));
  terms_.push_back({std::move(partial), saved_.size(), saved.size()});
  for (const Tensor* x : saved) saved_.push_back(save(*x, {&result_, 1}));
}

Recording::operator Tensor() {
  // In Paddle a gradient passes through a cast to integers, and in PyTorch it stops there.
  if (terms_.empty() || (!is_inexact(result_.dtype()) && in_pytorch())) return result_;
  const auto node = Node::make(op_, {&result_, 1});
  node->inputs = std::exchange(inputs_, {});
  node->saved = std::exchange(saved_, {});
  node->keeps_halves = keeps_halves_;
  node->rule = [terms = std::exchange(terms_, {})](const auto& self, const Tensors& grads,
                                                   const std::vector<bool>& wanted) {
    Tensors results(terms.size());
    for (size_t i = 0; i < terms.size(); ++i) {
      if (!wanted[i]) continue;
      Tensors saved = restore(std::span(self->saved).subspan(terms[i].first, terms[i].count), self);
      for (Tensor& x : saved) x = self->keeps_halves ? x : without_half(x);
      results[i] = terms[i].partial(grads[0], saved);
    }
    return results;
  };
  return result_;
}

void record_joint(std::string_view op, const Tensors& outputs, const Tensors& inputs,
                  const Tensors& saved, JointRule rule, bool zero_filled) {
  std::vector<size_t> tracked;
  std::vector<Edge> edges;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!tracks(inputs[i])) continue;
    tracked.push_back(i);
    edges.push_back(history_of(inputs[i]));
  }
  if (tracked.empty()) return;

  std::vector<Saved> kept;
  kept.reserve(saved.size());
  for (const Tensor& x : saved) kept.push_back(save(x, outputs));
  const auto node = Node::make(op, outputs);
  node->inputs = std::move(edges);
  node->saved = std::move(kept);
  node->rule = [=, rule = std::move(rule)](const auto& self, Tensors grads,
                                           const auto& /*wanted*/) {
    for (size_t i = 0; zero_filled && i < grads.size(); ++i) {
      const Slot& slot = self->outputs[i];
      if (!grads[i].defined()) grads[i] = zeros(slot.shape, without_half(slot.dtype));
    }
    const Tensors all = rule(grads, restore(self->saved, self));
    Tensors results;
    for (const size_t i : tracked) results.push_back(all[i]);
    return results;
  };
}

}  // namespace sampan
