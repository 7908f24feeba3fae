// Operators on 8-bit integers. Where no kernel takes their products, float64 does so exactly.
#include "model/operator.h"

namespace sampan::model {
namespace {

/// A scale or a zero point of `x`, which is one number or lies along `axis`.
Tensor laid_along(Step& s, const Tensor& given, const Tensor& x, int64_t axis) {
  const int64_t block = s.integer("block_size", 0);
  if (given.size() == 1) return reshape_exactly(given, {});
  s.expect(x.ndim() > 0, "one scale for one number");
  axis = resolve_axis(s.node.op, axis, x.ndim());
  if (block > 0) return index_select(given, floor_divide(arange(x.shape(axis)), block), axis);
  return given.ndim() == 1 ? along_axis(given, axis, x.ndim()) : given;
}

/// `x` less its `zero` point, which may be left out.
Tensor centred(Step& s, const Tensor& x, const Tensor& zero, int64_t axis,
               DType dtype = DType::Float64) {
  const Tensor wide = astype(x, dtype);
  return zero.defined() ? wide - astype(laid_along(s, zero, x, axis), dtype) : wide;
}

/// Rounds `steps`, and shifts them into the range of `dtype`.
Tensor saturated(Step& s, const Tensor& steps, const Tensor& zero, DType dtype) {
  require<RuntimeError>(stop_gradient(steps), s.node.op,
                        "a quantized model has no gradients; run it under no_grad");
  s.expect(dtype >= DType::UInt8 && dtype <= DType::Int16, "a result of uint8, int8 or int16");
  const int64_t span = 1 << (8 * size_of(dtype)), lowest = dtype == DType::UInt8 ? 0 : -span / 2;
  Tensor y = round(without_half(steps));
  if (zero.defined()) y = y + astype(zero, y.dtype());
  return astype(clip(y, lowest, lowest + span - 1), dtype);
}

Tensor quantize(Step& s) {
  const int64_t axis = s.integer("axis");
  const DType precision = s.dtype("precision", s[1].dtype());
  const Tensor scale = astype(laid_along(s, s[1], s[0], axis), precision);
  return saturated(s, astype(s[0], precision) / scale,
                   s.has(2) ? laid_along(s, s[2], s[0], axis) : s[2],
                   s.dtype("output_dtype", s.has(2) ? s[2].dtype() : DType::UInt8));
}

Tensor dequantize(Step& s) {
  const int64_t axis = s.integer("axis");
  const Tensor y = centred(s, s[0], s[2], axis, DType::Float32) * laid_along(s, s[1], s[0], axis);
  return astype(y, s.dtype("output_dtype", s[1].dtype()));
}

Tensor quantize_by_range(Step& s) {
  const Tensor low = minimum(min(s[0]), 0), span = maximum(max(s[0]), 0) - low;
  const Tensor scale = where(span == 0, 1, span / 255);
  s.more = {scale, saturated(s, -low / scale, {}, DType::UInt8)};
  return saturated(s, s[0] / scale, s.more[1], DType::UInt8);
}

/// The int32 zero point of each of `count` rows or columns.
Tensor zero_points(const Tensor& given, int64_t count) {
  if (!given.defined()) return zeros({count}, DType::Int32);
  return contiguous(broadcast("zero point", astype(flatten(given), DType::Int32), {count}));
}

Tensor integer_product(Step& s, size_t a, size_t a_zero, size_t b, size_t b_zero) {
  const auto has_bytes = [&](size_t input) {
    return s[input].size() > 0 && is_integer(s[input]) && size_of(s[input].dtype()) == 1;
  };
  if (has_bytes(a) && has_bytes(b) && s[a].ndim() >= 2 && s[b].ndim() == 2 &&
      s[a].shape(-1) == s[b].shape(0) && (!s.has(a_zero) || s[a_zero].size() == 1)) {
    const Tensor rows = contiguous(flatten(s[a], 0, -2)),
                 columns = contiguous(matrix_transpose(s[b]));
    const int64_t height = rows.shape(0), width = columns.shape(0);
    const Tensor sums = allocate(s.node.op, {height, width}, DType::Int32, backend_of(rows));
    Shape shape = s[a].shape();
    shape.back() = width;
    if (backend_of(rows).integer_gemm(view_of(sums), view_of(rows),
                                      view_of(zero_points(s[a_zero], height)), view_of(columns),
                                      view_of(zero_points(s[b_zero], width))))
      return reshape_exactly(sums, shape);
  }
  return matmul(centred(s, s[a], s[a_zero], -2), centred(s, s[b], s[b_zero], -1));
}

Tensor integer_conv(Step& s, size_t x, size_t x_zero, size_t weight, size_t weight_zero) {
  const Tensor bias = s.has(8) ? astype(s[8], DType::Float64) : s[8];
  return convolve(s, centred(s, s[x], s[x_zero], 1), centred(s, s[weight], s[weight_zero], 0),
                  bias);
}

/// The result of a QLinear operator, whose two factors have their scales along these axes of
/// `sums`.
Tensor requantized(Step& s, const Tensor& sums, int64_t first_axis, int64_t second_axis) {
  const Tensor scale =
      laid_along(s, s[1], sums, first_axis) * laid_along(s, s[4], sums, second_axis) / s[6];
  return saturated(s, astype(sums, DType::Float64) * astype(scale, DType::Float64), s[7],
                   s[7].dtype());
}

constexpr Operator kQuantized[] = {
    {"ConvInteger", "xx|kk", SAMPAN_CONV_ATTRIBUTES,
     [](Step& s) { return astype(integer_conv(s, 0, 2, 1, 3), DType::Int32); }},
    {"DequantizeLinear", "xk|k", "axis:i=1 block_size:i=0 output_dtype:d?", dequantize},
    {"DynamicQuantizeLinear", "x", "", quantize_by_range, 3},
    {"MatMulInteger", "xx|kk", "",
     [](Step& s) { return astype(integer_product(s, 0, 2, 1, 3), DType::Int32); }},
    {"QLinearConv", "xkkxkkkk|x", SAMPAN_CONV_ATTRIBUTES,
     [](Step& s) { return requantized(s, integer_conv(s, 0, 2, 3, 5), 1, 1); }},
    {"QLinearMatMul", "xkkxkkkk", "",
     [](Step& s) { return requantized(s, integer_product(s, 0, 2, 3, 5), -2, -1); }},
    // `saturate` concerns only 8-bit floats.
    {"QuantizeLinear", "xk|k", "axis:i=1 block_size:i=0 output_dtype:d? precision:d? saturate:i~",
     quantize},
};

}  // namespace

Operators quantized_operators() { return kQuantized; }

}  // namespace sampan::model
