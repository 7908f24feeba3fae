// How an op states its gradient, beside its forward call:
//
//     return record("multiply", map("multiply", fn::Multiply(), x, y))
//         .wrt(x, [](auto& g, auto& y) { return g * y; }, y)
//         .wrt(y, [](auto& g, auto& x) { return g * x; }, x);
//
// Rules are written in public ops, so they can be differentiated in turn. A rule may return a
// gradient in the broadcast shape or in another dtype, and may treat complex numbers as if they
// were real: the engine sums, casts and conjugates. A rule gets the gradient of a 16-bit tensor in
// float32, and its saved tensors too, unless it is `keeping_halves`.
#pragma once

#include <utility>

#include "autograd/node.h"
#include "backend/gpu.h"

namespace sampan {

class Recording {
 public:
  Recording(std::string_view op, Tensor result) : op_(op), result_(std::move(result)) {}

  /// The gradient of `input` is `rule(g, saved...)`, where `g` is that of the result. Tensors must
  /// reach the rule through `saved` and not by capture, so that in-place writes are noticed.
  /// Nothing is kept unless `input` is tracked.
  template <class Rule, std::same_as<Tensor>... T>
  Recording& wrt(const Tensor& input, Rule rule, const T&... saved) {
    if (tracks(input))
      add(input, spread(std::move(rule), std::index_sequence_for<T...>()), {&saved...});
    return *this;
  }

  /// If `keeps`, the rules get 16-bit tensors as they are. Only on a GPU can `g` be one.
  Recording& keeping_halves(bool keeps = true) {
    if (gpus != nullptr) keeps_halves_ = keeps;
    return *this;
  }

  /// Ends the recording, and gives the result.
  operator Tensor();

 private:
  using Partial = std::function<Tensor(const Tensor& g, const Tensors& saved)>;
  struct Term {
    Partial partial;
    /// Its part of the node's saved tensors.
    size_t first, count;
  };

  template <class Rule, size_t... i>
  static Partial spread(Rule rule, std::index_sequence<i...> /*positions*/) {
    return [rule = std::move(rule)](const Tensor& g, [[maybe_unused]] const Tensors& saved) {
      return Tensor(rule(g, saved[i]...));
    };
  }

  void add(const Tensor& input, Partial partial, std::initializer_list<const Tensor*> saved);

  std::string_view op_;
  Tensor result_;
  std::vector<Edge> inputs_;
  std::vector<Term> terms_;
  std::vector<Saved> saved_;
  bool keeps_halves_ = false;
};

/// `result` must be a new tensor with no history.
inline Recording record(std::string_view op, Tensor result) { return {op, std::move(result)}; }

/// The rule of an op that hands its gradient on as it is.
inline constexpr auto unchanged = [](const Tensor& g) { return g; };

/// Gives one gradient for each input from one for each output.
using JointRule = std::function<Tensors(const Tensors& grads, const Tensors& saved)>;

/// Records an op with several outputs, or whose gradients share their work. Complex gradients are
/// not conjugated for it, nor saved tensors widened. An unused output's gradient is zeros, or
/// undefined unless `zero_filled`.
void record_joint(std::string_view op, const Tensors& outputs, const Tensors& inputs,
                  const Tensors& saved, JointRule rule, bool zero_filled = true);

/// `keeping_halves` for the joint rule that was just recorded for `output`, if that has 16 bits.
inline void keep_halves(const Tensor& output) {
  if (is_on_gpu(output) && is_half(output.dtype()) && tracks(output))
    history_of(output).node->keeps_halves = true;
}

}  // namespace sampan
