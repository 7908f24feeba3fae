// Sampling at arbitrary points. A point is (x, y) or (x, y, z), each from -1 to 1 across its axis:
// between the outer edges, or with `align_corners` between the centres of the outer elements.
#include "nn/spatial.h"

namespace sampan {
namespace {

/// A coordinate counted in elements, and brought inside unless the padding is zeros.
Tensor locate(const Tensor& coordinate, int64_t size, const std::string& padding_mode,
              bool align_corners) {
  const auto span = static_cast<double>(align_corners ? size - 1 : size);
  Tensor at = (coordinate + 1) * (span / 2);
  if (padding_mode == "reflection" && span > 0) at = span - abs(at % (2 * span) - span);
  if (!align_corners) at = at - 0.5;
  return padding_mode == "zeros" ? at : clip(at, 0, size - 1);
}

/// One of the elements around each point.
struct Corner {
  Tensor position, is_inside, weight;

  /// The same, after a step along one more axis to the whole numbers `at`.
  Corner then(const Tensor& at, int64_t size, const Tensor& share) const {
    const Tensor fits = (at >= 0) & (at <= size - 1);
    const Tensor offset = minimum(cast(where(fits, at, 0), DType::Int64), size - 1);
    return {position * size + offset, is_inside & fits, weight * share};
  }
};

}  // namespace

/// The points to which the matrices `theta`, [batch, 2, 3] or [batch, 3, 4], take the elements of
/// a result of shape `out_shape`. They are for `grid_sample`.
/// @op in=nn.functional
Tensor affine_grid(const Tensor& theta, const Shape& out_shape, bool align_corners /* = true */) {
  const int64_t rank = std::ssize(out_shape) - 2;
  require(rank == 2 || rank == 3, "affine_grid", "out_shape needs 4 or 5 sizes, got ", out_shape);
  check_shape("affine_grid", out_shape);
  require(theta.shape() == Shape{out_shape[0], rank, rank + 1}, "affine_grid",
          "theta needs the shape ", Shape{out_shape[0], rank, rank + 1}, " for ", out_shape,
          ", got ", theta.shape());
  const Tensor matrices = kernel_input("affine_grid", theta);
  Shape shape(out_shape.begin() + 2, out_shape.end());
  Tensors coordinates{filled("affine_grid", shape, matrices, 1)};
  for (int64_t axis = 0; axis < rank; ++axis) {
    const int64_t n = shape[axis], span = std::max<int64_t>(align_corners ? n - 1 : n, 1);
    const Tensor line = (arange(n, {}, 1, matrices.dtype()) * 2 - (n - 1)) / span;
    coordinates.insert(coordinates.begin(),
                       broadcast("affine_grid", along_axis(line, axis, rank), shape));
  }
  const Tensor points = matmul(flatten(stack(coordinates, -1), 0, -2), matrices, false, true);
  shape.insert(shape.begin(), out_shape[0]);
  shape.push_back(rank);
  return astype(reshape_exactly(points, shape), theta.dtype());
}

/// The values of `x` at the points along the last axis of `grid`. The `mode` is "bilinear" or
/// "nearest". Outside `x`, the `padding_mode` gives "zeros", its "border" or its "reflection".
/// @op in=nn.functional
Tensor grid_sample(const Tensor& x, const Tensor& grid, const std::string& mode /* = "bilinear" */,
                   const std::string& padding_mode /* = "zeros" */,
                   bool align_corners /* = true */) {
  constexpr std::string_view op = "grid_sample";
  require(mode == "bilinear" || mode == "nearest", op, "mode must be bilinear or nearest, got ",
          mode);
  require(padding_mode == "zeros" || padding_mode == "border" || padding_mode == "reflection", op,
          "padding_mode must be zeros, border or reflection, got ", padding_mode);
  const int64_t rank = x.ndim() - 2;
  require(rank == 2 || rank == 3, op, "x needs 4 or 5 axes, got the shape ", x.shape());
  require(grid.ndim() == x.ndim() && grid.shape(0) == x.shape(0) && grid.shape(-1) == rank, op,
          "the grid needs the rank and the batch of x, and ", rank, " coordinates, got ",
          grid.shape(), " for ", x.shape());
  require(grid.dtype() == x.dtype(), op, "x and the grid must have one dtype, got ", x.dtype(),
          " and ", grid.dtype());
  per_axis(op, "the size of x", spatial_shape(x), rank);

  const Tensor planes = flatten(kernel_input(op, x), 2);
  const Tensors coordinates = unbind(unsqueeze(flatten(kernel_input(op, grid), 1, -2), 1), -1);
  const Tensor one = ones({}, planes.dtype());
  std::vector<Corner> corners{{zeros({}, DType::Int64), ones({}, DType::Bool), one}};
  for (int64_t axis = 0; axis < rank; ++axis) {
    const int64_t size = x.shape(axis + 2);
    const Tensor at = locate(coordinates[rank - 1 - axis], size, padding_mode, align_corners);
    const Tensor low = mode == "nearest" ? round(detach(at)) : floor(detach(at));
    for (const Corner& corner : std::exchange(corners, {})) {
      corners.push_back(corner.then(low, size, mode == "nearest" ? one : 1 - (at - low)));
      if (mode == "bilinear") corners.push_back(corner.then(low + 1, size, at - low));
    }
  }
  Tensor total = zeros({}, planes.dtype());
  for (const auto& [position, is_inside, weight] : corners)
    total = total +
            where(is_inside, gather_along(planes, position, 2), 0) * where(is_inside, weight, 0);
  const Shape sizes(grid.shape().begin() + 1, grid.shape().end() - 1);
  return astype(reshape_exactly(total, batched(x.shape(0), x.shape(1), sizes)), x.dtype());
}

}  // namespace sampan
