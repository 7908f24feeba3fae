#pragma once

#include "nn/spatial.h"

namespace sampan {

/// An `output_size` for each of `lengths`. None keeps the length.
Shape pooled_sizes(std::string_view op, const Shape& lengths, Value output_size);

/// A pooling of `x` with `rank` spatial axes, ready to run.
class Pool {
 public:
  /// Windows of one size. Without a `stride`, they lie side by side.
  Pool(std::string_view op, int64_t rank, const Tensor& x, const std::string& data_format,
       const Ints& size, const Ints& stride, const Value& padding, bool ceil_mode);
  /// As many windows as `output_size` says.
  Pool(std::string_view op, int64_t rank, const Tensor& x, const std::string& data_format,
       const Value& output_size);

  /// The largest elements, and with `return_mask` also their positions in their channels.
  Value max(bool return_mask) const;
  /// Padding counts unless `exclusive`. A `divisor` takes the place of the size of a window.
  Tensor mean(bool exclusive = true, std::optional<double> divisor = {}) const;
  /// The `p`th root of the sum of the `p`th powers.
  Tensor norm(double p) const;

 private:
  Pool(std::string_view op, int64_t rank, const Tensor& x, const std::string& data_format);

  Shape output_shape() const { return batched(x_.shape(0), x_.shape(1), counts_); }
  Tensor restored(const Tensor& y) const { return astype(format_.restored(y), dtype_); }
  /// The number of elements in each window, but at least 1. It broadcasts to the output.
  Tensor window_sizes(bool exclusive) const;

  std::string_view op_;
  Format format_;
  DType dtype_;
  Tensor x_;
  Slides slides_;
  Shape counts_;
};

}  // namespace sampan
