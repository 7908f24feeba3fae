// Products, normalisations and losses.
#include "model/operator.h"

namespace sampan::model {
namespace {

Tensor times(const Tensor& x, double factor) {
  return factor == 1 ? x : astype(x * factor, x.dtype());
}

Tensor gemm(Step& s) {
  const bool turns = s.flag("transA") && s[0].ndim() > 1;
  const Tensor y = times(matmul(s[0], s[1], turns, s.flag("transB")), s.real("alpha"));
  const double beta = s.real("beta");
  return s.has(2) && beta != 0 ? add_into(y, times(s[2], beta)) : y;
}

/// The sizes of the first input from "axis" on.
Shape last_sizes(Step& s) { return {s[0].shape().begin() + s.axis(), s[0].shape().end()}; }

Tensor layer_normalized(Step& s) {
  const double epsilon = s.real("epsilon");
  const Shape sizes = last_sizes(s);
  if (s.wants(1) || s.wants(2)) {
    const Tensor x = astype(s[0], DType::Float32);
    Axes axes = all_axes(x.ndim());
    axes.erase(axes.begin(), axes.end() - std::ssize(sizes));
    s.more = {mean(x, axes, true), rsqrt(var(x, axes, false, true) + epsilon)};
  }
  return affine_layer_norm(s[0], sizes, s[1], s[2], epsilon);
}

Tensor batch_normalized(Step& s) {
  return batch_norm(s[0], s[3], s[4], s[1], s[2], false, 0.9, s.real("epsilon"));
}

Tensor group_normalized(Step& s) {
  return group_norm(s[0], s.integer("num_groups", s[0].shape(1)), s.real("epsilon"), s[1], s[2]);
}

Tensor lp_normalized(Step& s) {
  const Tensor norm = vector_norm(s[0], static_cast<double>(s.integer("p")), s.axis(), true);
  return s[0] / where(norm == 0, 1, norm);
}

Tensor response_normalized(Step& s) {
  const int64_t size = s.integer("size");
  s.expect(size > 0 && s[0].ndim() > 1, "a positive size and an axis of channels");
  Ints amounts(2 * s[0].ndim());
  amounts[2] = (size - 1) / 2, amounts[3] = size / 2;
  const Tensor x = without_half(s[0]);
  const Tensor energy = mean(unfold(pad(square(x), amounts), 1, size, 1), -1);
  return astype(x / pow(energy * s.real("alpha") + s.real("bias"), s.real("beta")), s[0].dtype());
}

Tensor likelihood_loss(Step& s, const Tensor& logs) {
  const Tensor labels = as_index(s.node.op, s[1]);
  const Tensor counts = labels != s.integer("ignore_index", INT64_MIN);
  const Tensor classes = unsqueeze(where(counts, labels, 0), 1);
  const Tensor picked = squeeze(take_along_axis(logs, classes, 1, false), 1);
  Tensor weights = astype(counts, picked.dtype());
  if (s.has(2)) weights = weights * reshape_exactly(take(s[2], classes), labels.shape());
  const Tensor losses = where(counts, -picked * weights, 0);
  const std::string& reduction = s.text("reduction");
  return reduction == "none"  ? losses
         : reduction == "sum" ? sum(losses)
                              : sum(losses) / sum(weights);
}

Tensor entropy_loss(Step& s) {
  s.more = {log_probabilities(s[0], 1)};
  return likelihood_loss(s, s.more[0]);
}

constexpr char kLosses[] = "ignore_index:i? reduction:s=mean|sum|none";

// The ops keep their sums in float32 at least, which is the `stash_type` 1.
constexpr Operator kLayers[] = {
    {"BatchNormalization", "xxxbb", kBatchNormAttributes, batch_normalized, 1, 7},
    {"Det", det},
    {"Einsum", "x*", "equation:s!", [](Step& s) { return einsum(s.text("equation"), s.inputs); }},
    {"Gemm", "xx|x", "alpha:f=1 beta:f=1 transA:i=0 transB:i=0", gemm},
    {"GroupNormalization", "xxx", "epsilon:f=1e-5 num_groups:i! stash_type:i~1", group_normalized,
     1, 21},
    {"InstanceNormalization", "xxx", "epsilon:f=1e-5", group_normalized},
    {"LayerNormalization", "xx|x", "axis:i=-1 epsilon:f=1e-5 stash_type:i~1", layer_normalized, 3},
    {"LpNormalization", "x", "axis:i=-1 p:i=2|1", lp_normalized},
    {"LRN", "x", "alpha:f=1e-4 beta:f=0.75 bias:f=1 size:i!", response_normalized},
    {"MatMul", "xx", "", [](Step& s) { return matmul(s[0], s[1]); }},
    {"NegativeLogLikelihoodLoss", "xk|k", kLosses,
     [](Step& s) { return likelihood_loss(s, s[0]); }},
    {"RMSNormalization", "xx", "axis:i=-1 epsilon:f=1e-5 stash_type:i~1",
     [](Step& s) {
       return astype(rms_norm(s[0], last_sizes(s), {}, s.real("epsilon")), s[1].dtype()) * s[1];
     }},
    {"SoftmaxCrossEntropyLoss", "xk|k", kLosses, entropy_loss, 2},
};

}  // namespace

Tensor affine_layer_norm(const Tensor& x, const Shape& sizes, const Tensor& weight,
                         const Tensor& bias, double epsilon) {
  const auto fits = [&](const Tensor& each) { return !each.defined() || each.shape() == sizes; };
  if (fits(weight) && fits(bias)) return layer_norm(x, sizes, weight, bias, epsilon);
  const Tensor y = layer_norm(x, sizes, {}, {}, epsilon) * weight;
  return bias.defined() ? y + bias : y;
}

Operators layer_operators() { return kLayers; }

}  // namespace sampan::model
