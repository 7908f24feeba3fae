// Weights of 8 or 4 bits, for a product whose other side stays in floats.
#include "backend/backend.h"
#include "ops/precision.h"

namespace sampan {
namespace {

/// The number of inputs of a quantized weight. Throws unless its `scales` belong to it.
int64_t quantized_inputs(std::string_view op, const Tensor& weight, const Tensor& scales) {
  const bool has_nibbles = weight.dtype() == DType::UInt8;
  const bool fits =
      weight.ndim() == 2 && scales.dtype() == DType::Float32 &&
      (has_nibbles ? weight.shape(1) * 2 % kQuantizedBlock == 0 : weight.dtype() == DType::Int8) &&
      scales.shape() ==
          Shape{weight.shape(0), has_nibbles ? weight.shape(1) * 2 / kQuantizedBlock : 1};
  require(fits, op, "the weight and its scales must be as quantize_weight gives them, got ",
          weight.dtype(), " ", weight.shape(), " and ", scales.dtype(), " ", scales.shape());
  return weight.shape(1) << has_nibbles;
}

}  // namespace

/// A `Linear`'s weight of [inputs, outputs] as integers of 8 or 4 `bits`, and their float32 scales.
/// Both have a row for each output. With 8 bits that is int8, with one scale. With 4, each uint8
/// holds two inputs plus 8, the first in its low half, and 32 inputs share a scale.
/// @op in=nn.functional
std::tuple<Tensor, Tensor> quantize_weight(const Tensor& weight, int64_t bits /* = 8 */) {
  constexpr std::string_view op = "quantize_weight";
  require(bits == 8 || bits == 4, op, "bits must be 8 or 4, got ", bits);
  require(weight.ndim() == 2 && weight.size() > 0 && is_floating_point(weight), op,
          "the weight must be a matrix of floats, got ", weight.dtype(), " ", weight.shape());
  const int64_t inputs = weight.shape(0), outputs = weight.shape(1);
  require(bits == 8 || inputs % kQuantizedBlock == 0, op,
          "4 bits need a multiple of 32 inputs, got ", inputs, "; use 8 bits for this weight");
  const Tensor blocks =
      reshape(contiguous(matrix_transpose(astype(detach(weight), DType::Float32))),
              {outputs, -1, bits == 8 ? inputs : kQuantizedBlock});
  const Tensor high = max(blocks, {-1}, true), low = min(blocks, {-1}, true);
  // With 4 bits the extreme becomes -8, so that all 16 values are used.
  const Tensor scales = bits == 8 ? maximum(high, -low) / 127 : where(high > -low, high, low) / -8;
  require(!has_overflowed(high) && !has_overflowed(low), op, "the weight must be finite");
  const Tensor steps = round(blocks / where(scales == 0, 1, scales));
  const Tensor each = squeeze(scales, -1);
  if (bits == 8) return {astype(clip(squeeze(steps, 1), -127, 127), DType::Int8), each};
  const Tensors halves = unbind(reshape(clip(steps, -8, 7) + 8, {outputs, -1, 2}), -1);
  return {astype(halves[0] + halves[1] * 16, DType::UInt8), each};
}

/// The float32 weight of [inputs, outputs] for which the results of `quantize_weight` stand.
/// @op in=nn.functional
Tensor dequantize_weight(const Tensor& weight, const Tensor& scales) {
  const int64_t inputs = quantized_inputs("dequantize_weight", weight, scales);
  Tensor steps = astype(weight, DType::Float32);
  if (weight.dtype() == DType::UInt8) {
    const Tensor high = floor(steps / 16);
    steps = stack({steps - high * 16, high}, -1) - 8;
  }
  const int64_t outputs = weight.shape(0);
  const int64_t block = weight.dtype() == DType::UInt8 ? kQuantizedBlock : inputs;
  const Tensor blocks = reshape_exactly(steps, {outputs, scales.shape(1), block});
  return matrix_transpose(reshape_exactly(blocks * unsqueeze(scales, -1), {outputs, inputs}));
}

/// `linear` with the results of `quantize_weight`. A CPU rounds each float32 row of `x` to 16-bit
/// integers, which errs by far less than the weight does.
/// @op in=nn.functional
Tensor quantized_linear(const Tensor& x, const Tensor& weight, const Tensor& scales,
                        const Tensor& bias /* = {} */) {
  constexpr std::string_view op = "quantized_linear";
  const int64_t inputs = quantized_inputs(op, weight, scales);
  require(x.ndim() > 0 && x.shape(-1) == inputs && is_floating_point(x), op,
          "x must be floats with a last size of ", inputs, ", got ", x.dtype(), " ", x.shape());
  const Tensor wide = without_half(x);
  Tensor y;
  if (wide.dtype() == DType::Float32 && x.size() > 0 && weight.size() > 0 && !tracks(scales)) {
    const Tensor rows = contiguous(reshape(wide, {-1, inputs}));
    const Tensor out = allocate(op, {rows.shape(0), weight.shape(0)}, rows.dtype(), backend_of(x));
    if (backend_of(x).quantized_gemm(view_of(out), view_of(rows), view_of(contiguous(weight)),
                                     view_of(contiguous(scales)))) {
      const auto rule = [](auto& g, auto& weight, auto& scales) {
        return matmul(g, dequantize_weight(weight, scales), false, true);
      };
      Shape shape = x.shape();
      shape.back() = weight.shape(0);
      y = reshape_exactly(record(op, out).wrt(rows, rule, weight, scales), shape);
    }
  }
  if (!y.defined()) y = matmul(wide, dequantize_weight(weight, scales));
  return astype(bias.defined() ? add_into(y, astype(bias, y.dtype())) : y, x.dtype());
}

}  // namespace sampan
