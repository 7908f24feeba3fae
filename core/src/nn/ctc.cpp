// Connectionist temporal classification. Its recurrence is written in ops, so autograd gives the
// backward one.
#include "nn/loss.h"

namespace sampan {
namespace {

constexpr std::string_view kOp = "ctc_loss";
/// The logarithm of no chance. It is finite, so that the gradient of logaddexp is.
constexpr double kNever = -1e30;

/// One length for each of `batch` items, as a column.
Tensor lengths_of(const char* name, const Tensor& lengths, int64_t batch, int64_t most) {
  require(lengths.size() == batch, kOp, name, " needs ", batch, " elements, got the shape ",
          lengths.shape());
  const Tensor column = reshape_exactly(as_index(kOp, lengths), {batch, 1});
  require(item(all((column >= 0) & (column <= most))).integer() != 0, kOp, name,
          " must be from 0 to ", most);
  return column;
}

/// Each row of `x` moved `by` places to the right, with `fill` in the places that it leaves.
Tensor shifted(const Tensor& x, int64_t by, Scalar fill) {
  return narrow(concat({full({x.shape(0), by}, fill, x.dtype()), x}, 1), 1, 0, x.shape(1));
}

/// The states of an alignment: each row's labels with a blank before, between and after them.
Tensor states_of(const Tensor& labels, const Tensor& lengths, int64_t blank, int64_t classes) {
  const Tensor used = arange(labels.shape(1)) < lengths;
  const Tensor letters = index_within(kOp, where(used, as_index(kOp, labels), blank), 0, classes);
  const Tensor pairs = flatten(stack({full_like(letters, blank), letters}, 2), 1);
  return concat({pairs, full_like(lengths, blank)}, 1);
}

}  // namespace

/// Minus the log-likelihood of `labels` over all alignments with the scores `log_probs`, of shape
/// [time, batch, classes], to which it applies a softmax. A mean first divides by `label_lengths`.
/// `norm_by_times` divides only the gradient, by `input_lengths`. Labels too long to fit cost zero.
/// @op in=nn.functional
Tensor ctc_loss(const Tensor& log_probs, const Tensor& labels, const Tensor& input_lengths,
                const Tensor& label_lengths, int64_t blank /* = 0 */,
                const std::string& reduction /* = "mean" */, bool norm_by_times /* = false */,
                bool zero_infinity /* = false */) {
  require(floats(kOp, log_probs).ndim() == 3 && log_probs.size() > 0 && labels.ndim() == 2 &&
              labels.shape(0) == log_probs.shape(1),
          kOp, "the shapes must be [time, batch, classes] and [batch, length], got ",
          log_probs.shape(), " and ", labels.shape());
  const int64_t batch = labels.shape(0), classes = log_probs.shape(2);
  require(0 <= blank && blank < classes, kOp, "blank must be from 0 to ", classes - 1, ", got ",
          blank);
  const Tensor times = lengths_of("input_lengths", input_lengths, batch, log_probs.shape(0));
  const Tensor lengths = lengths_of("label_lengths", label_lengths, batch, labels.shape(1));
  const Tensor states = states_of(labels, lengths, blank, classes);
  // A path may jump over the blank between two different labels.
  const Tensor jumps = (states != blank) & (states != shifted(states, 2, blank));

  // The steps past an item's end may hold anything, even NaN.
  const Tensor running = along_axis(arange(log_probs.shape(0)), 0, 3) < times;
  const Tensor log_p = log_softmax(where(running, widened(log_probs), 0));
  const Tensor picked = astype(gather_along(log_p, unsqueeze(states, 0), 2), DType::Float64);
  const Tensors emissions = unbind(maximum(picked, kNever)), live = unbind(running);

  const Tensor position = arange(states.shape(1));
  Tensor reach = where(position == 0, zeros(states.shape(), DType::Float64), kNever);
  for (size_t t = 0; t < emissions.size(); ++t) {
    const Tensor near = logaddexp(reach, shifted(reach, 1, kNever));
    const Tensor next = logaddexp(near, where(jumps, shifted(reach, 2, kNever), kNever));
    reach = where(live[t], next + emissions[t], reach);
  }
  const Tensor ends = (position == 2 * lengths) | (position == 2 * lengths - 1);
  const Tensor cost = -logsumexp(where(ends, reach, kNever), 1);

  // Each label takes a step, and so does the blank that must part two equal ones.
  const Tensor repeats = (states != blank) & !jumps;
  const Tensor fits = flatten(lengths + sum(repeats, 1, {}, true) <= times);
  const Tensor unbounded = where(cost > -kNever / 2, zero_infinity ? 0 : HUGE_VAL, cost);
  Tensor losses = narrowed(where(fits, unbounded, 0), log_probs);
  const auto divisor = [&](const Tensor& n) {
    return astype(maximum(flatten(n), 1), losses.dtype());
  };
  if (norm_by_times) {
    const auto rule = [](auto& g, auto& steps) { return g / steps; };
    losses = record(kOp, clone(detach(losses))).wrt(losses, rule, divisor(times));
  }
  return reduce_loss(kOp, reduction == "mean" ? losses / divisor(lengths) : losses, reduction);
}

}  // namespace sampan
