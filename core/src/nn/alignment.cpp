// The losses that add up every way of aligning labels with steps in time. Their recurrences are
// written in ops, so autograd gives the backward ones.
#include "nn/loss.h"

namespace sampan {
namespace {

/// The logarithm of no chance. It is finite, so that the gradient of logaddexp is.
constexpr double kNever = -1e30;

/// One length for each of `batch` items, as a column.
Tensor lengths_of(std::string_view op, const char* name, const Tensor& lengths, int64_t batch,
                  int64_t most) {
  require(lengths.size() == batch, op, name, " needs ", batch, " elements, got the shape ",
          lengths.shape());
  const Tensor column = reshape_exactly(as_index(op, lengths), {batch, 1});
  require(item(all((column >= 0) & (column <= most))).integer() != 0, op, name,
          " must be from 0 to ", most);
  return column;
}

/// Each row of `x` moved `by` places to the right, with `fill` in the places that it leaves.
Tensor shifted(const Tensor& x, int64_t by, Scalar fill) {
  return narrow(concat({full({x.shape(0), by}, fill, x.dtype()), x}, 1), 1, 0, x.shape(1));
}

/// The labels, with the blank in place of whatever pads each row.
Tensor letters_of(std::string_view op, const Tensor& labels, const Tensor& lengths, int64_t blank,
                  int64_t classes) {
  require(0 <= blank && blank < classes, op, "blank must be from 0 to ", classes - 1, ", got ",
          blank);
  const Tensor used = arange(labels.shape(1)) < lengths;
  return index_within(op, where(used, as_index(op, labels), blank), 0, classes);
}

/// `x` itself, but with its gradient times `factor`.
Tensor with_gradient_times(std::string_view op, const Tensor& x, const Tensor& factor) {
  return record(op, clone(detach(x))).wrt(x, [](auto& g, auto& k) { return g * k; }, factor);
}

/// Minus the logarithm of a chance, which is `impossible` if there is none.
Tensor cost_of(const Tensor& log_chance, double impossible) {
  return where(log_chance < kNever / 2, impossible, -log_chance);
}

}  // namespace

/// Minus the log-likelihood of `labels` over all alignments with the scores `log_probs`, of shape
/// [time, batch, classes], to which it applies a softmax. A mean first divides by `label_lengths`.
/// `norm_by_times` divides only the gradient, by `input_lengths`. Labels too long to fit cost zero.
/// @layer CTCLoss(blank, reduction, zero_infinity)
/// @op widens in=nn.functional
Tensor ctc_loss(const Tensor& log_probs, const Tensor& labels, const Tensor& input_lengths,
                const Tensor& label_lengths, int64_t blank /* = 0 */,
                const std::string& reduction /* = "mean" */, bool norm_by_times /* = false */,
                bool zero_infinity /* = false */) {
  constexpr std::string_view op = "ctc_loss";
  require(floats(op, log_probs).ndim() == 3 && log_probs.size() > 0 && labels.ndim() == 2 &&
              labels.shape(0) == log_probs.shape(1),
          op, "the shapes must be [time, batch, classes] and [batch, length], got ",
          log_probs.shape(), " and ", labels.shape());
  const int64_t batch = labels.shape(0), classes = log_probs.shape(2);
  const Tensor times = lengths_of(op, "input_lengths", input_lengths, batch, log_probs.shape(0));
  const Tensor lengths = lengths_of(op, "label_lengths", label_lengths, batch, labels.shape(1));
  const Tensor letters = letters_of(op, labels, lengths, blank, classes);
  // A path goes through these: the labels, with a blank before, between and after them.
  const Tensor states = concat(
      {flatten(stack({full_like(letters, blank), letters}, 2), 1), full_like(lengths, blank)}, 1);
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
  const Tensor cost =
      cost_of(logsumexp(where(ends, reach, kNever), 1), zero_infinity ? 0 : HUGE_VAL);

  // Each label takes a step, and so does the blank that must part two equal ones.
  const Tensor repeats = (states != blank) & !jumps;
  const Tensor fits = flatten(lengths + sum(repeats, 1, {}, true) <= times);
  Tensor losses = narrowed(where(fits, cost, 0), log_probs);
  const auto divisor = [&](const Tensor& n) {
    return astype(maximum(flatten(n), 1), losses.dtype());
  };
  if (norm_by_times) losses = with_gradient_times(op, losses, 1 / divisor(times));
  return reduce_loss(op, reduction == "mean" ? losses / divisor(lengths) : losses, reduction);
}

/// The transducer's loss, from logarithms of probabilities of shape [batch, time, length + 1,
/// classes]. The gradient of emitting a label is raised by the share `fastemit_lambda`.
/// @layer RNNTLoss
/// @op widens in=nn.functional
Tensor rnnt_loss(const Tensor& input, const Tensor& label, const Tensor& input_lengths,
                 const Tensor& label_lengths, int64_t blank /* = 0 */,
                 double fastemit_lambda /* = 0.001 */,
                 const std::string& reduction /* = "mean" */) {
  constexpr std::string_view op = "rnnt_loss";
  require(floats(op, input).ndim() == 4 && input.size() > 0 &&
              label.shape() == Shape{input.shape(0), input.shape(2) - 1},
          op, "the shapes must be [batch, time, length + 1, classes] and [batch, length], got ",
          input.shape(), " and ", label.shape());
  const int64_t batch = input.shape(0), steps = input.shape(1), places = input.shape(2);
  const Tensor times = lengths_of(op, "input_lengths", input_lengths, batch, steps);
  const Tensor lengths = lengths_of(op, "label_lengths", label_lengths, batch, places - 1);
  const Tensor blanks = full_like(lengths, blank);
  const Tensor letters = concat({letters_of(op, label, lengths, blank, input.shape(3)), blanks}, 1);

  // A move waits one step or emits one label, so after `move` moves a path at `place` is at `time`.
  const Tensor place = arange(places), move = along_axis(arange(steps + places - 1), 1, 3);
  const Tensor time = move - place, last = unsqueeze(lengths, 1), end = unsqueeze(times, 1);
  const auto by_move = [&](const Tensor& symbols, const Tensor& allowed) {
    const Tensor log_p = squeeze(gather_along(input, unsqueeze(symbols, {1, 3}), 3), 3);
    const Tensor skewed = astype(gather_along(log_p, clip(time, 0, steps - 1), 1), DType::Float64);
    return maximum(where(allowed & (time >= 0) & (time < end), skewed, kNever), kNever);
  };
  const Tensor eagerness = full({}, 1 + fastemit_lambda, DType::Float64);
  const Tensors waits = unbind(by_move(blanks, place <= last), 1);
  const Tensors emits =
      unbind(with_gradient_times(op, by_move(letters, place < last), eagerness), 1);
  const Tensors live = unbind(move < end + last, 1);

  Tensor reach = where(place == 0, zeros({batch, places}, DType::Float64), kNever);
  for (size_t i = 0; i < live.size(); ++i)
    reach =
        where(live[i], logaddexp(reach + waits[i], shifted(reach + emits[i], 1, kNever)), reach);
  const Tensor cost = cost_of(flatten(gather_along(reach, lengths, 1)), HUGE_VAL);
  return reduce_loss(op, narrowed(cost, input), reduction);
}

}  // namespace sampan
