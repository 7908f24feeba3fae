// The smooth activations. Each has its limit at an infinity, and so does its gradient.
#include <numbers>

#include "nn/gate.h"
#include "ops/random.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// x * gate(x), for a gate that opens from 0 to 1, in one pass if there is a functor for the
/// `whole`. `lean` gives x * gate'(x) from x and the gate, unless a functor gives the `gradient` in
/// one pass.
Tensor self_gated(std::string_view op, const std::optional<fn::Unary>& whole, const Tensor& input,
                  Tensor (*gate)(const Tensor& x),
                  Tensor (*lean)(const Tensor& x, const Tensor& open),
                  const std::optional<fn::Binary>& gradient = {}) {
  const Tensor x = whole && takes_halves(input) ? input : widened(floats(op, input));
  const auto rule = [=](auto& g, auto& x) {
    if (gradient && !is_grad_enabled() && (g.dtype() == x.dtype() || takes_halves(x)))
      return map(op, *gradient, rounded_like(g, x), x);
    const Tensor wide = without_half(x), open = gate(wide);
    return without_half(g) * (open + lean(wide, open));
  };
  const Tensor y =
      whole ? map(op, *whole, x) : maximum(detach(x), fn::kGateIsShut) * gate(detach(x));
  return narrowed(record(op, y).keeping_halves(takes_halves(x)).wrt(x, rule, x), input);
}

Tensor exponential_unit(std::string_view op, const Tensor& x, const fn::Elu& f) {
  const auto rule = [f](auto& g, auto& x) {
    const Tensor positive = x > 0;
    return g * f.scale *
           where(positive, 1, f.alpha / f.width * exp(where(positive, 0, x) / f.width));
  };
  return record(op, map(op, f, floats(op, x))).wrt(x, rule, x);
}

bool asks_for_tanh(const Value& approximate) {
  if (const auto* flag = approximate.as<Scalar>()) return flag->real() != 0;
  const auto* word = approximate.as<std::string>();
  require(word != nullptr && (*word == "tanh" || *word == "none"), "gelu",
          R"(approximate must be a bool, "tanh" or "none", got )", describe(approximate));
  return *word == "tanh";
}

}  // namespace

/// Each element if it is positive, and alpha * (exp(x) - 1) if not.
/// @layer ELU
/// @op inplace widens in=nn.functional flow=elementwise
Tensor elu(const Tensor& x, double alpha /* = 1.0 */) {
  return exponential_unit("elu", x, {alpha, 1, 1});
}

/// Each element if it is positive, and alpha * (exp(x / alpha) - 1) if not.
/// @layer CELU
/// @op widens in=nn.functional flow=elementwise
Tensor celu(const Tensor& x, double alpha /* = 1.0 */) {
  require<ZeroDivisionError>(alpha != 0, "celu", "alpha must not be zero");
  return exponential_unit("celu", x, {alpha, alpha, 1});
}

/// `elu` times `scale`. The defaults keep a mean of 0 and a variance of 1 from layer to layer.
/// @layer SELU
/// @op widens in=nn.functional flow=elementwise
Tensor selu(const Tensor& x, double scale /* = 1.0507009873554805 */,
            double alpha /* = 1.6732632423543772 */) {
  require(scale > 1, "selu", "scale must be above 1, got ", scale);
  require(alpha >= 0, "selu", "alpha must not be negative, got ", alpha);
  return exponential_unit("selu", x, {alpha, 1, scale});
}

/// Each element times the chance that a standard normal one is below it. With `approximate`, a tanh
/// estimates that chance.
/// @layer GELU
/// @op in=nn.functional flow=elementwise
Tensor gelu(const Tensor& x, const Value& approximate /* = false */) {
  using std::numbers::sqrt2;
  static constexpr double kPeak = std::numbers::inv_sqrtpi / sqrt2, kCubic = fn::GeluTanh::kCubic;
  if (!asks_for_tanh(approximate)) {
    return self_gated(
        "gelu", fn::Gelu(), x, [](auto& x) { return 0.5 + 0.5 * erf(x * (1 / sqrt2)); },
        [](auto& x, auto& /*open*/) { return gated(x, kPeak * exp(-0.5 * x * x)); },
        fn::GeluGradient());
  }
  return self_gated(
      "gelu", fn::GeluTanh(), x,
      [](auto& x) { return sigmoid(4 * kPeak * x * (1 + kCubic * x * x)); },
      [](auto& x, auto& open) {
        return gated(4 * kPeak * x * (1 + 3 * kCubic * x * x), open * (1 - open));
      },
      fn::GeluTanhGradient());
}

/// x * sigmoid(x).
/// @layer Swish
/// @op in=nn.functional flow=elementwise
Tensor swish(const Tensor& x) {
  return self_gated(
      "swish", fn::Swish(), x, sigmoid,
      [](auto& x, auto& open) { return gated(x, open * (1 - open)); }, fn::SwishGradient());
}

/// `swish`, which is written into `x` if `inplace` is set.
/// @layer Silu
/// @op in=nn.functional flow=elementwise
Tensor silu(const Tensor& x, bool inplace /* = false */) {
  if (!inplace) return swish(floats("silu", x));
  overwrite("silu", x, swish(clone(floats("silu", x))));
  return x;
}

/// x * tanh(softplus(x)).
/// @layer Mish
/// @op in=nn.functional flow=elementwise
Tensor mish(const Tensor& x) {
  return self_gated(
      "mish", {}, x, [](auto& x) { return tanh(logaddexp(x, 0)); },
      [](auto& x, auto& open) { return gated(x, (1 - open * open) * sigmoid(x)); });
}

/// log(1 + exp(beta * x)) / beta, a smooth `relu`. It is `x` where beta * x is above `threshold`.
/// @layer Softplus(beta=1, threshold=20)
/// @op widens in=nn.functional flow=elementwise
Tensor softplus(const Tensor& x, double beta /* = 1.0 */, double threshold /* = 20.0 */) {
  require(beta != 0, "softplus", "beta must not be zero");
  const Tensor scaled = beta == 1 ? floats("softplus", x) : floats("softplus", x) * beta;
  const Tensor soft = logaddexp(scaled, 0);
  return where(scaled > threshold, x, beta == 1 ? soft : soft / beta);
}

/// The logarithm of `sigmoid`, which stays finite where that rounds to zero.
/// @layer LogSigmoid
/// @op alias=logsigmoid in=nn.functional flow=elementwise
Tensor log_sigmoid(const Tensor& x) { return -logaddexp(-floats("log_sigmoid", x), 0); }

/// Each element squashed into [-1, 1].
/// @layer Softsign
/// @op widens in=nn.functional flow=elementwise
Tensor softsign(const Tensor& x) {
  if (is_complex(x)) return x / (1 + abs(x));
  const Tensor in = inexact(x);
  return record("softsign", map("softsign", fn::Softsign(), in))
      .wrt(in, [](auto& g, auto& x) { return g / square(1 + abs(x)); }, in);
}

/// x - tanh(x).
/// @layer Tanhshrink
/// @op widens in=nn.functional flow=elementwise
Tensor tanhshrink(const Tensor& x) { return x - tanh(floats("tanhshrink", x)); }

/// The first half of `x` along `axis`, times the sigmoid of the second.
/// @layer GLU
/// @op widens in=nn.functional
Tensor glu(const Tensor& x, int64_t axis /* = -1 */) {
  check_float("glu", x);
  require(x.ndim() > 0 && x.shape(resolve_axis("glu", axis, x.ndim())) % 2 == 0, "glu", "axis ",
          axis, " must have an even size, got the shape ", x.shape());
  const int64_t half = x.shape(axis) / 2;
  return narrow(x, axis, 0, half) * sigmoid(narrow(x, axis, half, half));
}

/// `swish` of `x`, times `y`. Without `y`, the halves of the last axis of `x` play the two parts.
/// @op widens in=nn.functional
Tensor swiglu(const Tensor& x, const Tensor& y /* = {} */) {
  if (y.defined()) return swish(floats("swiglu", x)) * y;
  require(x.ndim() > 0 && x.shape(-1) % 2 == 0, "swiglu",
          "the last axis must have an even size, got the shape ", x.shape());
  const int64_t half = x.shape(-1) / 2;
  return swiglu(narrow(x, -1, 0, half), narrow(x, -1, half, half));
}

/// A differentiable draw from the classes whose scores lie along `axis`. With `hard` it is one-hot,
/// and keeps the gradient of the soft draw.
/// @op in=nn.functional
Tensor gumbel_softmax(const Tensor& x, double temperature /* = 1.0 */, bool hard /* = false */,
                      int64_t axis /* = -1 */) {
  constexpr std::string_view op = "gumbel_softmax";
  require(temperature > 0, op, "temperature must be positive, got ", temperature);
  const Tensor scores = widened(floats(op, x));
  axis = resolve_axis(op, axis, x.ndim());
  if (x.ndim() == 0 || x.size() == 0) return softmax(x, axis);
  const Tensor units = sample(op, draw::Uniform{1e-5, 1}, x.shape(), scores.dtype(), backend_of(x));
  const Tensor soft = narrowed(softmax((scores - log(-log(units))) / temperature, axis), x);
  if (!hard) return soft;
  const Tensor chosen =
      scatter_along(zeros_like(soft), argmax(soft, axis, true), ones({}, x.dtype()), axis);
  return record(op, chosen).wrt(soft, unchanged);
}

}  // namespace sampan
