// Views with the axes in another order.
#include "ops/op.h"

namespace sampan {

/// A view whose axis `i` is axis `perm[i]` of `x`.
/// @op method rebinds flow=move
Tensor transpose(const Tensor& x, const Ints& perm) {
  require(std::ssize(perm) == x.ndim(), "transpose", "perm must name each axis of the shape ",
          x.shape(), " once, got ", perm);
  const Axes axes = resolve_axes("transpose", perm, x.ndim());
  Layout layout = x.layout();
  Ints inverse(axes.size());
  for (int64_t i = 0; i < x.ndim(); ++i) {
    layout.shape[i] = x.shape()[axes[i]];
    layout.strides[i] = x.layout().strides[axes[i]];
    inverse[axes[i]] = i;
  }
  return record("transpose", share(x, std::move(layout)))
      .keeping_halves()
      .wrt(x, [inverse](auto& g) { return transpose(g, inverse); });
}

/// `transpose` under PyTorch's name.
/// @op method varargs flow=move
Tensor permute(const Tensor& x, const Ints& dims) { return transpose(x, dims); }

/// A view with two axes exchanged.
/// @op method alias=swapdims flow=move
Tensor swapaxes(const Tensor& x, int64_t axis0, int64_t axis1) {
  const int64_t a = resolve_axis("swapaxes", axis0, x.ndim());
  const int64_t b = resolve_axis("swapaxes", axis1, x.ndim());
  Axes perm = all_axes(x.ndim());
  if (a != b) std::swap(perm[a], perm[b]);
  return transpose(x, perm);
}

/// A view in which the axes `source` stand at `destination`, and the others keep their order.
/// @op method flow=move
Tensor moveaxis(const Tensor& x, const Axes& source, const Axes& destination) {
  require<AssertionError>(source.size() == destination.size(), "moveaxis",
                          "each source needs one destination, got ", source, " and ", destination);
  const Axes from = resolve_axes("moveaxis", source, x.ndim());
  const Axes to = resolve_axes("moveaxis", destination, x.ndim());
  Axes perm = all_axes(x.ndim());
  int64_t next = 0;
  for (int64_t& axis : perm) {
    const auto moved = std::ranges::find(to, axis);
    while (moved == to.end() && std::ranges::count(from, next) > 0) ++next;
    axis = moved == to.end() ? next++ : from[moved - to.begin()];
  }
  return transpose(x, perm);
}

/// A view with the last two axes exchanged.
/// @op method in=paddle,linalg flow=move
Tensor matrix_transpose(const Tensor& x) {
  require(x.ndim() >= 2, "matrix_transpose", "x needs at least 2 axes, got the shape ", x.shape());
  // Every product's gradient comes here, so it skips the lists that `transpose` would build.
  Layout layout = x.layout();
  std::swap(layout.shape.end()[-2], layout.shape.back());
  std::swap(layout.strides.end()[-2], layout.strides.back());
  return record("transpose", share(x, std::move(layout))).keeping_halves().wrt(x, matrix_transpose);
}

/// The transpose of a matrix. A vector or a single number stays as it is.
/// @op method rebinds flow=move
Tensor t(const Tensor& x) {
  require(x.ndim() <= 2, "t", "x may have at most 2 axes, got the shape ", x.shape(),
          "; use transpose");
  return swapaxes(x, 0, -1);
}

}  // namespace sampan
