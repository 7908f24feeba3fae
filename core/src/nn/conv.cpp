// Convolutions over one, two or three axes, and their transposes.
#include "nn/taps.h"
#include "ops/precision.h"

namespace sampan {
namespace {

using enum Convolution::Part;
using Parts = std::array<Tensor, 3>;

struct Plan {
  std::string_view op;
  Convolution convolution;
  std::array<Shape, 3> shapes;
};

/// Sets the part `unknown`, which is of the dtype and the place of `like`, and returns it.
const Tensor& compute(const Plan& plan, Convolution::Part unknown, Parts& parts, const Tensor& like,
                      const Tensor& bias) {
  const Tensor &x = parts[kInput], &weight = parts[kWeight], &y = parts[kOutput];
  Backend& backend = backend_of(like);
  const auto by_kernel = [&] {
    return backend.conv(plan.convolution, unknown, view_of(x), view_of(weight), view_of(y));
  };
  Tensor& out = parts[unknown];
  if (is_on_gpu(like)) {
    out = allocate(plan.op, plan.shapes[unknown], like.dtype(), backend);
    if (std::ranges::all_of(parts, &Tensor::size) && by_kernel()) {
      if (bias.defined()) backend.map(fn::Add(), view_of(out), view_of(out), view_of(bias));
      return out;
    }
  }
  out = filled(plan.op, plan.shapes[unknown], like, bias.defined() ? Operand(bias) : 0);
  if (std::ranges::all_of(parts, &Tensor::size) && (is_on_gpu(like) || !by_kernel()))
    out = composite_conv(plan.convolution, unknown, x, weight, y);
  return out;
}

/// One part from the two others, plus `bias`. Its gradient by either of those is that part in turn,
/// with `g` in the place of the result.
Tensor solve(const Plan& plan, Convolution::Part unknown, Parts parts, const Tensor& bias = {}) {
  const auto first = static_cast<Convolution::Part>((unknown + 1) % 3),
             second = static_cast<Convolution::Part>((unknown + 2) % 3);
  for (const auto known : {first, second}) parts[known] = contiguous(parts[known]);
  const Tensor& out = compute(plan, unknown, parts, parts[first], bias);
  Recording recording = record(plan.op, out);
  recording.keeping_halves(takes_halves(out));
  for (const auto& [wanted, kept] : {std::pair(first, second), {second, first}}) {
    const auto rule = [plan, unknown, wanted = wanted, kept = kept](auto& g, auto& other) {
      Parts known;
      known[unknown] = rounded_like(g, other), known[kept] = other;
      return solve(plan, wanted, known);
    };
    recording.wrt(parts[wanted], rule, parts[kept]);
  }
  return bias.defined() ? recording.wrt(bias, unchanged) : recording;
}

/// The checked tensors of a call, with the channels first.
struct ConvCall {
  ConvCall(std::string_view op, int64_t rank, const Tensor& input, const Tensor& filters,
           const Tensor& shift, int64_t groups, const std::string& data_format)
      : op(op),
        format(op, input, data_format, rank),
        dtype(input.dtype()),
        groups(per_axis(op, "groups", {groups}, 1)[0]),
        x(compact_input(op, format.channels_first(input))),
        bias(shift) {
    require(filters.dtype() == dtype, op, "x and the weight must have one dtype, got ", dtype,
            " and ", filters.dtype(), "; cast x with astype");
    require(filters.ndim() == x.ndim(), op, "the weight needs ", x.ndim(), " axes, got the shape ",
            filters.shape());
    require(filters.shape(0) % groups == 0, op, "groups must divide the weight's first axis, got ",
            groups, " for ", filters.shape());
    per_axis(op, "the size of the weight", filters.shape(), x.ndim(), 0);
    weight = compact_input(op, filters);
  }

  void expect_channels(int64_t channels) const {
    require(x.shape(1) == channels, op, "the weight ", weight.shape(), " in ", groups,
            groups == 1 ? " group" : " groups", " takes ", channels, " input channels, got ",
            x.shape(1), format.channels_last ? " on the last axis of x" : " on axis 1 of x");
  }

  /// The part `unknown`, of this shape. `x` is the part at the other end.
  Tensor result(Convolution::Part unknown, const Slides& slides, const Shape& shape) const {
    Tensor shift;
    if (bias.defined()) {
      require(bias.size() == shape[1] && is_floating_point(bias), op, "the bias needs ", shape[1],
              " floats, got the shape ", bias.shape(), " of ", bias.dtype());
      shift = along_axis(astype(flatten(bias), x.dtype()), 1, x.ndim());
    }
    Plan plan{op, {slides, groups}, {x.shape(), weight.shape(), x.shape()}};
    plan.shapes[unknown] = shape;
    return astype(format.restored(solve(plan, unknown, {x, weight, x}, shift)), dtype);
  }

  std::string_view op;
  Format format;
  DType dtype;
  int64_t groups;
  Tensor x, weight, bias;
};

/// Drops the outer taps that meet only padding. Deep layers see images so small that most do.
void trim_idle_taps(Tensor& weight, Slides& slides) {
  for (int64_t axis = 2; axis < weight.ndim(); ++axis) {
    Slide& s = used(slides, weight.ndim() - 2)[axis - 2];
    const int64_t size = s.size;
    while (s.size > 1 && s.at(0, s.size - 1) >= s.length) --s.size;
    const int64_t end = s.size;
    for (; s.size > 1 && s.at(s.count - 1, 0) < 0; --s.size) s.before -= s.dilation;
    if (s.size < size) weight = narrow(weight, axis, end - s.size, s.size);
  }
}

Tensor conv(ConvCall call, const Ints& stride, Value padding, const Ints& dilation,
            const std::string& padding_mode) {
  check_conv_padding(std::string(call.op), padding, padding_mode);
  if (padding_mode != "zeros") {
    const Ints amounts(2 * (call.x.ndim() - 2), std::exchange(padding, 0).as<Scalar>()->integer());
    call.x = contiguous(pad(call.x, amounts, padding_mode));
  }
  call.expect_channels(call.weight.shape(1) * call.groups);
  Windows windows(call.op, spatial_shape(call.x), spatial_shape(call.weight), stride, dilation,
                  padding, call.format.channels_last);
  const Shape shape =
      batched(call.x.shape(0), call.weight.shape(0), windows.fitting<RuntimeError>());
  if (call.weight.size() > 0) trim_idle_taps(call.weight, windows.slides);
  return call.result(kOutput, windows.slides, shape);
}

Tensor conv_transpose(const ConvCall& call, const Ints& stride, const Value& padding,
                      const Ints& dilation, const Ints& output_padding, const Ints& output_size) {
  const std::string_view op = call.op;
  const int64_t rank = call.x.ndim() - 2;
  call.expect_channels(call.weight.shape(0));
  // Paddle works SAME out as if `x` were the input of a plain convolution.
  Windows windows(op, spatial_shape(call.x), spatial_shape(call.weight), stride, dilation, padding,
                  call.format.channels_last);
  const Ints extra = per_axis(op, "output_padding", output_padding, rank, 0);
  require(output_size.empty() || extra == Ints(rank), op,
          "give output_padding or output_size, not both");
  Shape sizes = output_size.empty() ? Shape() : per_axis(op, "output_size", output_size, rank);
  for (int64_t axis = 0; axis < rank; ++axis) {
    Slide& s = used(windows.slides, rank)[axis];
    s.count = s.length;
    const int64_t least = (s.count - 1) * s.stride + s.extent() - s.before - windows.after[axis];
    require(least >= 0, op, "the padding leaves no output on axis ", axis, " of ",
            spatial_shape(call.x));
    require(extra[axis] < std::max(s.stride, s.dilation), op,
            "output_padding must be less than the stride or the dilation, got ", extra);
    if (output_size.empty()) {
      sizes.push_back(least + extra[axis]);
    } else {
      require(least <= sizes[axis] && sizes[axis] < least + s.stride, op,
              "output_size must be from ", least, " to ", least + s.stride - 1, " on axis ", axis,
              ", got ", sizes);
    }
    s.length = sizes[axis];
  }
  return call.result(kInput, windows.slides,
                     batched(call.x.shape(0), call.weight.shape(1) * call.groups, sizes));
}

}  // namespace

/// Throws unless a convolution can pad in this way.
/// @op state internal
void check_conv_padding(const std::string& layer, const Value& padding, const std::string& mode) {
  if (mode == "zeros") return;
  require(mode == "reflect" || mode == "replicate" || mode == "circular", layer,
          "padding_mode must be zeros, reflect, replicate or circular, got ", mode);
  const auto* amount = padding.as<Scalar>();
  require<TypeError>(amount && amount->is_whole(), layer, mode,
                     " padding must be one integer, got ", describe(padding));
}

/// Slides the filters in `weight`, [filters, channels / groups, length], over signals.
/// @layer Conv1D(in_channels, out_channels, kernel_size, stride, padding, dilation, groups, bias,
///   padding_mode, data_format; rank=1) start=conv_weights weights=weight,bias options wrapped
/// @op in=nn.functional,paddle
Tensor conv1d(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */,
              const Ints& stride /* = {1} */, const Value& padding /* = 0 */,
              const Ints& dilation /* = {1} */, int64_t groups /* = 1 */,
              const std::string& data_format /* = "NCL" */,
              const std::string& padding_mode /* = "zeros" */) {
  return conv({"conv1d", 1, x, weight, bias, groups, data_format}, stride, padding, dilation,
              padding_mode);
}

/// Slides the filters in `weight`, [filters, channels / groups, height, width], over images.
/// @layer Conv2D(in_channels, out_channels, kernel_size, stride, padding, dilation, groups, bias,
///   padding_mode, data_format; rank=2) start=conv_weights weights=weight,bias options wrapped
/// @op in=nn.functional,paddle
Tensor conv2d(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */,
              const Ints& stride /* = {1} */, const Value& padding /* = 0 */,
              const Ints& dilation /* = {1} */, int64_t groups /* = 1 */,
              const std::string& data_format /* = "NCHW" */,
              const std::string& padding_mode /* = "zeros" */) {
  return conv({"conv2d", 2, x, weight, bias, groups, data_format}, stride, padding, dilation,
              padding_mode);
}

/// Slides the filters in `weight`, [filters, channels / groups, depth, height, width], over
/// volumes.
/// @layer Conv3D(in_channels, out_channels, kernel_size, stride, padding, dilation, groups, bias,
///   padding_mode, data_format; rank=3) start=conv_weights weights=weight,bias options wrapped
/// @op in=nn.functional,paddle
Tensor conv3d(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */,
              const Ints& stride /* = {1} */, const Value& padding /* = 0 */,
              const Ints& dilation /* = {1} */, int64_t groups /* = 1 */,
              const std::string& data_format /* = "NCDHW" */,
              const std::string& padding_mode /* = "zeros" */) {
  return conv({"conv3d", 3, x, weight, bias, groups, data_format}, stride, padding, dilation,
              padding_mode);
}

/// The transpose of `conv1d`. `weight` is [channels, filters / groups, length].
/// @layer Conv1DTranspose(in_channels, out_channels, kernel_size, stride, padding,
///   output_padding, dilation, groups, bias, data_format; rank=1)
///   start=conv_transpose_weights weights=weight,bias options wrapped
/// @op in=nn.functional
Tensor conv1d_transpose(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */,
                        const Ints& stride /* = {1} */, const Value& padding /* = 0 */,
                        const Ints& output_padding /* = {0} */, int64_t groups /* = 1 */,
                        const Ints& dilation /* = {1} */, const Ints& output_size /* = {} */,
                        const std::string& data_format /* = "NCL" */) {
  return conv_transpose({"conv1d_transpose", 1, x, weight, bias, groups, data_format}, stride,
                        padding, dilation, output_padding, output_size);
}

/// The transpose of `conv2d`. `weight` is [channels, filters / groups, height, width].
/// @layer Conv2DTranspose(in_channels, out_channels, kernel_size, stride, padding,
///   output_padding, dilation, groups, bias, data_format; rank=2)
///   start=conv_transpose_weights weights=weight,bias options wrapped
/// @op in=nn.functional
Tensor conv2d_transpose(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */,
                        const Ints& stride /* = {1} */, const Value& padding /* = 0 */,
                        const Ints& output_padding /* = {0} */, const Ints& dilation /* = {1} */,
                        int64_t groups /* = 1 */, const Ints& output_size /* = {} */,
                        const std::string& data_format /* = "NCHW" */) {
  return conv_transpose({"conv2d_transpose", 2, x, weight, bias, groups, data_format}, stride,
                        padding, dilation, output_padding, output_size);
}

/// The transpose of `conv3d`. `weight` is [channels, filters / groups, depth, height, width].
/// @layer Conv3DTranspose(in_channels, out_channels, kernel_size, stride, padding,
///   output_padding, dilation, groups, bias, data_format; rank=3)
///   start=conv_transpose_weights weights=weight,bias options wrapped
/// @op in=nn.functional
Tensor conv3d_transpose(const Tensor& x, const Tensor& weight, const Tensor& bias /* = {} */,
                        const Ints& stride /* = {1} */, const Value& padding /* = 0 */,
                        const Ints& output_padding /* = {0} */, int64_t groups /* = 1 */,
                        const Ints& dilation /* = {1} */, const Ints& output_size /* = {} */,
                        const std::string& data_format /* = "NCDHW" */) {
  return conv_transpose({"conv3d_transpose", 3, x, weight, bias, groups, data_format}, stride,
                        padding, dilation, output_padding, output_size);
}

}  // namespace sampan
