// Poolings over one, two or three axes. Paddle gives each rank its own parameters.
#include "nn/pool.h"

namespace sampan {
namespace {

Tensor unpool(std::string_view op, int64_t rank, const Tensor& x, const Tensor& indices,
              const Ints& size, const Ints& stride, const Value& padding,
              const std::string& data_format, Ints sizes) {
  require(!Format(op, x, data_format, rank).channels_last, op, "the channels must come first, got ",
          data_format);
  require(indices.shape() == x.shape(), op, "x and the indices must have one shape, got ",
          x.shape(), " and ", indices.shape());
  Windows windows(op, spatial_shape(x), size, stride.empty() ? size : stride, {1}, padding, false);
  const bool is_given = !sizes.empty();
  if (std::ssize(sizes) == rank + 2) sizes.erase(sizes.begin(), sizes.begin() + 2);
  if (is_given) sizes = per_axis(op, "output_size", sizes, rank);
  for (int64_t axis = 0; axis < rank; ++axis) {
    const Slide& s = used(windows.slides, rank)[axis];
    const int64_t default_size =
        (s.length - 1) * s.stride + s.size - s.before - windows.after[axis];
    if (!is_given) sizes.push_back(default_size);
    require(std::abs(sizes[axis] - default_size) < s.stride, op,
            "output_size must be less than a stride away from ", default_size, " on axis ", axis,
            ", got ", sizes);
  }
  const Tensor blank = filled(op, batched(x.shape(0), x.shape(1), sizes), x, 0);
  const Tensor positions = index_within(op, flatten(indices, 2), 0, count(sizes));
  return reshape_exactly(scatter_along(flatten(blank, 2), positions, flatten(x, 2), 2),
                         blank.shape());
}

}  // namespace

/// The largest element in each window over signals. `return_mask` adds where it was.
/// @layer MaxPool1D
/// @op in=nn.functional
OneOrMore max_pool1d(const Tensor& x, const Ints& kernel_size, const Ints& stride /* = {} */,
                     const Value& padding /* = 0 */, bool return_mask /* = false */,
                     bool ceil_mode /* = false */) {
  return Pool("max_pool1d", 1, x, "NCL", kernel_size, stride, padding, ceil_mode).max(return_mask);
}

/// The largest element in each window over images. `return_mask` adds where it was.
/// @layer MaxPool2D
/// @op in=nn.functional
OneOrMore max_pool2d(const Tensor& x, const Ints& kernel_size, const Ints& stride /* = {} */,
                     const Value& padding /* = 0 */, bool return_mask /* = false */,
                     bool ceil_mode /* = false */, const std::string& data_format /* = "NCHW" */) {
  return Pool("max_pool2d", 2, x, data_format, kernel_size, stride, padding, ceil_mode)
      .max(return_mask);
}

/// The largest element in each window over volumes. `return_mask` adds where it was.
/// @layer MaxPool3D
/// @op in=nn.functional
OneOrMore max_pool3d(const Tensor& x, const Ints& kernel_size, const Ints& stride /* = {} */,
                     const Value& padding /* = 0 */, bool return_mask /* = false */,
                     bool ceil_mode /* = false */, const std::string& data_format /* = "NCDHW" */) {
  return Pool("max_pool3d", 3, x, data_format, kernel_size, stride, padding, ceil_mode)
      .max(return_mask);
}

/// The mean of each window over signals. Padding counts unless `exclusive`.
/// @layer AvgPool1D
/// @op in=nn.functional
Tensor avg_pool1d(const Tensor& x, const Ints& kernel_size, const Ints& stride /* = {} */,
                  const Value& padding /* = 0 */, bool exclusive /* = true */,
                  bool ceil_mode /* = false */) {
  return Pool("avg_pool1d", 1, x, "NCL", kernel_size, stride, padding, ceil_mode).mean(exclusive);
}

/// The mean of each window over images. Padding counts unless `exclusive`.
/// @layer AvgPool2D
/// @op in=nn.functional
Tensor avg_pool2d(const Tensor& x, const Ints& kernel_size, const Ints& stride /* = {} */,
                  const Value& padding /* = 0 */, bool ceil_mode /* = false */,
                  bool exclusive /* = true */, std::optional<double> divisor_override /* = {} */,
                  const std::string& data_format /* = "NCHW" */) {
  return Pool("avg_pool2d", 2, x, data_format, kernel_size, stride, padding, ceil_mode)
      .mean(exclusive, divisor_override);
}

/// The mean of each window over volumes. Padding counts unless `exclusive`.
/// @layer AvgPool3D
/// @op in=nn.functional
Tensor avg_pool3d(const Tensor& x, const Ints& kernel_size, const Ints& stride /* = {} */,
                  const Value& padding /* = 0 */, bool ceil_mode /* = false */,
                  bool exclusive /* = true */, std::optional<double> divisor_override /* = {} */,
                  const std::string& data_format /* = "NCDHW" */) {
  return Pool("avg_pool3d", 3, x, data_format, kernel_size, stride, padding, ceil_mode)
      .mean(exclusive, divisor_override);
}

/// The root of the sum of the powers in each window over signals.
/// @layer LPPool1D
/// @op in=nn.functional
Tensor lp_pool1d(const Tensor& x, double norm_type, const Ints& kernel_size,
                 const Ints& stride /* = {} */, const Value& padding /* = 0 */,
                 bool ceil_mode /* = false */, const std::string& data_format /* = "NCL" */) {
  return Pool("lp_pool1d", 1, x, data_format, kernel_size, stride, padding, ceil_mode)
      .norm(norm_type);
}

/// The root of the sum of the powers in each window over images.
/// @layer LPPool2D
/// @op in=nn.functional
Tensor lp_pool2d(const Tensor& x, double norm_type, const Ints& kernel_size,
                 const Ints& stride /* = {} */, const Value& padding /* = 0 */,
                 bool ceil_mode /* = false */, const std::string& data_format /* = "NCHW" */) {
  return Pool("lp_pool2d", 2, x, data_format, kernel_size, stride, padding, ceil_mode)
      .norm(norm_type);
}

/// The means of the windows that bring signals to `output_size`.
/// @layer AdaptiveAvgPool1D
/// @op in=nn.functional,paddle
Tensor adaptive_avg_pool1d(const Tensor& x, const Value& output_size) {
  return Pool("adaptive_avg_pool1d", 1, x, "NCL", output_size).mean();
}

/// The means of the windows that bring images to `output_size`.
/// @layer AdaptiveAvgPool2D
/// @op in=nn.functional
Tensor adaptive_avg_pool2d(const Tensor& x, const Value& output_size,
                           const std::string& data_format /* = "NCHW" */) {
  return Pool("adaptive_avg_pool2d", 2, x, data_format, output_size).mean();
}

/// The means of the windows that bring volumes to `output_size`.
/// @layer AdaptiveAvgPool3D
/// @op in=nn.functional
Tensor adaptive_avg_pool3d(const Tensor& x, const Value& output_size,
                           const std::string& data_format /* = "NCDHW" */) {
  return Pool("adaptive_avg_pool3d", 3, x, data_format, output_size).mean();
}

/// The largest elements in the windows that bring signals to `output_size`.
/// @layer AdaptiveMaxPool1D
/// @op in=nn.functional
OneOrMore adaptive_max_pool1d(const Tensor& x, const Value& output_size,
                              bool return_mask /* = false */) {
  return Pool("adaptive_max_pool1d", 1, x, "NCL", output_size).max(return_mask);
}

/// The largest elements in the windows that bring images to `output_size`.
/// @layer AdaptiveMaxPool2D
/// @op in=nn.functional
OneOrMore adaptive_max_pool2d(const Tensor& x, const Value& output_size,
                              bool return_mask /* = false */) {
  return Pool("adaptive_max_pool2d", 2, x, "NCHW", output_size).max(return_mask);
}

/// The largest elements in the windows that bring volumes to `output_size`.
/// @layer AdaptiveMaxPool3D
/// @op in=nn.functional
OneOrMore adaptive_max_pool3d(const Tensor& x, const Value& output_size,
                              bool return_mask /* = false */) {
  return Pool("adaptive_max_pool3d", 3, x, "NCDHW", output_size).max(return_mask);
}

/// Zeros, with `x` put back at the `indices` that `max_pool1d` gave.
/// @layer MaxUnPool1D
/// @op in=nn.functional
Tensor max_unpool1d(const Tensor& x, const Tensor& indices, const Ints& kernel_size,
                    const Ints& stride /* = {} */, const Value& padding /* = 0 */,
                    const std::string& data_format /* = "NCL" */,
                    const Ints& output_size /* = {} */) {
  return unpool("max_unpool1d", 1, x, indices, kernel_size, stride, padding, data_format,
                output_size);
}

/// Zeros, with `x` put back at the `indices` that `max_pool2d` gave.
/// @layer MaxUnPool2D
/// @op in=nn.functional
Tensor max_unpool2d(const Tensor& x, const Tensor& indices, const Ints& kernel_size,
                    const Ints& stride /* = {} */, const Value& padding /* = 0 */,
                    const std::string& data_format /* = "NCHW" */,
                    const Ints& output_size /* = {} */) {
  return unpool("max_unpool2d", 2, x, indices, kernel_size, stride, padding, data_format,
                output_size);
}

/// Zeros, with `x` put back at the `indices` that `max_pool3d` gave.
/// @layer MaxUnPool3D
/// @op in=nn.functional
Tensor max_unpool3d(const Tensor& x, const Tensor& indices, const Ints& kernel_size,
                    const Ints& stride /* = {} */, const Value& padding /* = 0 */,
                    const std::string& data_format /* = "NCDHW" */,
                    const Ints& output_size /* = {} */) {
  return unpool("max_unpool3d", 3, x, indices, kernel_size, stride, padding, data_format,
                output_size);
}

}  // namespace sampan
