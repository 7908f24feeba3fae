#include "model/operator.h"

namespace sampan::model {
namespace {

Tensor summed(Step& s) {
  Tensor total = s[0];
  for (size_t i = 1; s.has(i); ++i) total = total + s[i];
  return total;
}

Tensor divided(Step& s) { return divide(s[0], s[1], is_inexact(s[0].dtype()) ? "" : "trunc"); }

Tensor modulo(Step& s) {
  if (!s.flag("fmod")) return remainder(s[0], s[1]);
  const Tensor size = remainder(abs(s[0]), abs(s[1]));
  // The lowest integer has no absolute value.
  if (!is_inexact(size.dtype())) return s[0] - divide(s[0], s[1], "trunc") * s[1];
  return copysign(size, s[0]);
}

Tensor raised(Step& s) {
  const DType base = s[0].dtype();
  if (!is_inexact(base) && is_inexact(s[1].dtype()))
    return astype(pow(astype(s[0], DType::Float64), astype(s[1], DType::Float64)), base);
  return astype(pow(s[0], astype(s[1], is_half(base) ? DType::Float32 : base)), base);
}

Tensor clipped(Step& s) {
  Tensor y = s[0];
  if (s.find("min")) y = maximum(y, s.real("min"));
  if (s.has(1)) y = maximum(y, s[1]);
  if (s.find("max")) y = minimum(y, s.real("max"));
  return s.has(2) ? minimum(y, s[2]) : y;
}

Tensor infinite(Step& s) {
  const bool negative = s.flag("detect_negative"), positive = s.flag("detect_positive");
  if (negative) return positive ? isinf(s[0]) : isneginf(s[0]);
  return positive ? isposinf(s[0]) : zeros(s[0].shape(), DType::Bool);
}

Tensor shifted(Step& s) {
  const int64_t bits = 8 * size_of(s[0].dtype());
  const Tensor is_within = (s[1] >= 0) & (s[1] < bits);
  const Tensor amount = where(is_within, s[1], bits - 1);
  if (s.text("direction") == "LEFT") return where(is_within, bitwise_left_shift(s[0], amount), 0);
  return where(is_within | (s[0] < 0), bitwise_right_shift(s[0], amount), 0);
}

Tensor shrunk(Step& s) {
  const double bias = s.real("bias"), limit = s.real("lambd");
  return astype(where(s[0] < -limit, s[0] + bias, where(s[0] > limit, s[0] - bias, 0)),
                s[0].dtype());
}

Tensor dropped(Step& s) {
  const double ratio = s.has(1) ? item(s[1]).real() : 0.5;
  if (!s.has(2) || item(s[2]).integer() == 0) {
    if (s.wants(1)) s.more = {ones(s[0].shape(), DType::Bool)};
    return s[0];
  }
  const Tensor scales = dropout(ones_like(s[0]), ratio);
  s.more = {scales != 0};
  return s[0] * scales;
}

constexpr Operator kElementwise[] = {
    {"Abs", abs},
    {"Acos", acos},
    {"Acosh", acosh},
    {"Add", "xx", "", summed},
    {"And", "kk", logical_and},
    {"Asin", asin},
    {"Asinh", asinh},
    {"Atan", atan},
    {"Atanh", atanh},
    {"BitShift", "kk", "direction:s!LEFT|RIGHT", shifted},
    {"BitwiseAnd", "kk", bitwise_and},
    {"BitwiseNot", bitwise_not},
    {"BitwiseOr", "kk", bitwise_or},
    {"BitwiseXor", "kk", bitwise_xor},
    // `saturate` and `round_mode` concern only 8-bit floats.
    {"Cast", "x", "to:d! saturate:i~ round_mode:s~",
     [](Step& s) { return astype(s[0], s.dtype("to")); }},
    {"CastLike", "xx", "saturate:i~ round_mode:s~",
     [](Step& s) { return astype(s[0], s[1].dtype()); }},
    {"Ceil", ceil},
    {"Celu", "x", "alpha:f=1", [](Step& s) { return celu(s[0], s.real("alpha")); }},
    {"Clip", "x|kk", "min:f? max:f?", clipped},
    {"Cos", cos},
    {"Cosh", cosh},
    {"Div", "xx", "", divided},
    // Before opset 12 `ratio` is an attribute, and nothing is ever dropped.
    {"Dropout", "x|kk", "ratio:f~", dropped, 2, 7},
    {"Elu", "x", "alpha:f=1", [](Step& s) { return elu(s[0], s.real("alpha")); }},
    {"Equal", "kk", equal},
    {"Erf", erf},
    {"Exp", exp},
    {"Expm1", expm1},
    {"Floor", floor},
    {"Gelu", "x", "approximate:s=none|tanh",
     [](Step& s) { return gelu(s[0], s.text("approximate") == "tanh"); }},
    {"Greater", "kk", greater_than},
    {"GreaterOrEqual", "kk", greater_equal},
    {"HardSigmoid", "x", "alpha:f=0.2 beta:f=0.5",
     [](Step& s) { return hardsigmoid(s[0], s.real("alpha"), s.real("beta")); }},
    {"HardSwish", hardswish},
    {"Identity", "x", "", [](Step& s) { return s[0]; }},
    {"IsInf", "x", "detect_negative:i=1 detect_positive:i=1", infinite},
    {"IsNaN", isnan},
    {"LeakyRelu", "x", "alpha:f=0.01", [](Step& s) { return leaky_relu(s[0], s.real("alpha")); }},
    {"Less", "kk", less_than},
    {"LessOrEqual", "kk", less_equal},
    {"Log", log},
    {"Log1p", log1p},
    {"Max", "x*", maximum},
    {"Mean", "x*", "", [](Step& s) { return summed(s) / s.inputs.size(); }},
    {"Min", "x*", minimum},
    {"Mish", mish},
    {"Mod", "xk", "fmod:i=0|1", modulo},
    {"Mul", "xx", multiply},
    {"Neg", neg},
    {"Not", logical_not},
    {"Or", "kk", logical_or},
    {"Pow", "xk", "", raised},
    {"PRelu", "xx", "", [](Step& s) { return where(s[0] < 0, s[0] * s[1], s[0]); }, 1, 7},
    {"Reciprocal", reciprocal},
    {"Relu", "x", "", [](Step& s) { return is_integer(s[0]) ? maximum(s[0], 0) : relu(s[0]); }},
    {"Round", "x", "", [](Step& s) { return round(s[0]); }},
    {"Selu", "x", "alpha:f=1.67326319 gamma:f=1.05070102",
     [](Step& s) { return elu(s[0], s.real("alpha")) * s.real("gamma"); }, 1, 6},
    {"Shrink", "x", "bias:f=0 lambd:f=0.5", shrunk},
    {"Sigmoid", sigmoid},
    {"Sign", sign},
    {"Sin", sin},
    {"Sinh", sinh},
    {"Softplus", "x", "", [](Step& s) { return logaddexp(s[0], 0); }},
    {"Softsign", softsign},
    {"Sqrt", sqrt},
    {"Sub", "xx", "", [](Step& s) { return s[0] - s[1]; }},
    {"Sum", "x*", "", summed},
    {"Swish", "x", "alpha:f=1", [](Step& s) { return s[0] * sigmoid(s[0] * s.real("alpha")); }},
    {"Tan", tan},
    {"Tanh", tanh},
    {"ThresholdedRelu", "x", "alpha:f=1",
     [](Step& s) { return thresholded_relu(s[0], s.real("alpha")); }},
    {"Where", "kxx", "", [](Step& s) { return where(s[0], s[1], s[2]); }},
    {"Xor", "kk", logical_xor},
};

}  // namespace

Operators elementwise_operators() { return kElementwise; }

}  // namespace sampan::model
