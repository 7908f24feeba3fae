// The arguments that the ops on signals, images and volumes share.
#pragma once

#include <span>

#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {

/// A `data_format`. Ops work with the channels on axis 1, and go there and back through this.
class Format {
 public:
  /// For `x` with exactly `rank` spatial axes.
  Format(std::string_view op, const Tensor& x, std::string_view name, int64_t rank);
  /// For `x` with any number of them. Only the place of the name's C counts.
  Format(std::string_view op, const Tensor& x, std::string_view name);

  /// The name of the same order for `rank` spatial axes.
  std::string name(int64_t rank) const;
  Tensor channels_first(const Tensor& x) const { return channels_last ? moveaxis(x, -1, 1) : x; }
  Tensor restored(const Tensor& y) const {
    return channels_last ? contiguous(moveaxis(y, 1, -1)) : y;
  }

  bool channels_last;
};

/// For the few settings that Paddle takes in any case.
std::string upper_case(std::string text);

/// One number for each of `rank` axes, from as many or from one. Each must be at least `least`, and
/// fit 32 bits as in Paddle, so that products of two never overflow.
Ints per_axis(std::string_view op, std::string_view name, const Ints& given, int64_t rank,
              int64_t least = 1);

/// The integers in a number, a tensor or a flat list.
Ints integers_in(std::string_view op, std::string_view name, const Value& value);

/// The sizes of the spatial axes, where the channels come first.
inline Shape spatial_shape(const Tensor& x) { return {x.shape().begin() + 2, x.shape().end()}; }

/// `sizes` after the given batch and channels.
Shape batched(int64_t batch, int64_t channels, const Shape& sizes);

/// The slides that data with `rank` spatial axes uses.
inline std::span<Slide> used(Slides& slides, int64_t rank) { return std::span(slides).last(rank); }

/// Windows over the spatial axes of an input.
struct Windows {
  /// `padding` is "SAME", "VALID", a number, one or two for each spatial axis, or a pair for every
  /// axis. With `ceil_mode`, a last window may reach past the padding if it starts within the
  /// input. Counts may be negative.
  Windows(std::string_view op, const Shape& lengths, const Ints& size, const Ints& stride,
          const Ints& dilation, const Value& padding, bool channels_last, bool ceil_mode = false);

  /// The number of windows along each axis. Throws `E` if the input is too small.
  template <class E = ValueError>
  const Shape& fitting() const {
    if (std::ranges::min(counts_) < 0) fail<E>(op_, misfit());
    return counts_;
  }

  Slides slides;
  /// The padding behind each axis.
  Ints after;

 private:
  std::string misfit() const;

  std::string_view op_;
  Shape counts_;
};

/// `x` as the kernels take it: dense, and in its `compute_dtype`. It must be of a float dtype.
Tensor kernel_input(std::string_view op, const Tensor& x);

/// The same for a kernel that may take 16-bit floats as they are.
Tensor compact_input(std::string_view op, const Tensor& x);

/// A new tensor full of `value`, with the dtype and on the back end of `like`.
Tensor filled(std::string_view op, const Shape& shape, const Tensor& like, const Operand& value);

}  // namespace sampan
