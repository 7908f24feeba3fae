// The diagonals and triangles of matrices.
#include "ops/precision.h"

namespace sampan {
namespace {

/// Where the elements of the last two axes lie above a diagonal, or else below it.
Tensor beyond_diagonal(std::string_view op, const Tensor& x, int64_t diagonal, bool above) {
  require(x.ndim() >= 2, op, "x needs at least 2 axes, got the shape ", x.shape());
  if (x.size() == 0) return zeros({}, DType::Bool);
  const int64_t rows = x.shape(-2), columns = x.shape(-1);
  // Each row is the one before it moved by a place, so all are views of one line.
  const Tensor offsets = arange(1 - rows, columns),
               edge = constant(std::clamp(diagonal, -rows, columns), DType::Int64);
  return alias(above ? offsets > edge : offsets < edge, {{rows, columns}, {-1, 1}, rows - 1});
}

Tensor diagonal_view(std::string_view op, const Tensor& x, int64_t offset, const Axes& plane) {
  require(x.ndim() >= 2, op, "x needs at least 2 axes, got the shape ", x.shape());
  const Axes axes = resolve_axes(op, plane, x.ndim());
  const int64_t rows = x.shape(axes[0]), columns = x.shape(axes[1]);
  offset = std::clamp(offset, -rows, columns);
  const int64_t row = std::max<int64_t>(-offset, 0), column = std::max<int64_t>(offset, 0);
  const int64_t length = std::min(rows - row, columns - column);
  return view_by(op, moveaxis(x, axes, {-2, -1}), [&](Layout layout) {
    const int64_t down = layout.strides.end()[-2], across = layout.strides.back();
    if (length > 0) layout.offset += row * down + column * across;
    layout.shape.pop_back();
    layout.strides.pop_back();
    layout.shape.back() = length;
    layout.strides.back() = down + across;
    return layout;
  });
}

/// Square matrices in the axes `plane`, full of `padding` but for the last axis of `x` on a
/// diagonal.
Tensor embed(std::string_view op, const Tensor& x, int64_t offset, const Axes& plane,
             Scalar padding) {
  require(-(int64_t{1} << 32) < offset && offset < int64_t{1} << 32, op, "the offset ", offset,
          " makes the matrix too large");
  Axes axes = resolve_axes(op, plane, x.ndim() + 1);
  if (axes[0] > axes[1]) std::swap(axes[0], axes[1]);
  Shape shape(x.shape().begin(), x.shape().end() - 1);
  for (const int64_t axis : axes)
    shape.insert(shape.begin() + axis, x.shape(-1) + std::abs(offset));
  check_shape(op, shape);
  Tensor out = full(shape, padding, x.dtype());
  overwrite(op, diagonal_view(op, out, offset, plane), x);
  return out;
}

Tensor with_diagonal(std::string_view op, const Tensor& x, const Tensor& y, int64_t offset,
                     const Axes& plane) {
  Tensor out = clone(x);
  const Tensor line = diagonal_view(op, out, offset, plane);
  require<AssertionError>(y.shape() == line.shape(), op, "y must have the diagonal's shape ",
                          line.shape(), ", got ", y.shape());
  overwrite(op, line, y);
  return out;
}

}  // namespace

/// A view of the diagonal of the matrices in `axis1` and `axis2`, which becomes the last axis.
/// A positive `offset` is above the main diagonal.
/// @op method in=paddle,linalg flow=move
Tensor diagonal(const Tensor& x, int64_t offset /* = 0 */, int64_t axis1 /* = 0 */,
                int64_t axis2 /* = 1 */) {
  return diagonal_view("diagonal", x, offset, {axis1, axis2});
}

/// The sum along a diagonal.
/// @op method
Tensor trace(const Tensor& x, int64_t offset /* = 0 */, int64_t axis1 /* = 0 */,
             int64_t axis2 /* = 1 */) {
  const Tensor total = sum(diagonal_view("trace", x, offset, {axis1, axis2}), -1);
  return x.dtype() == DType::Bool ? total : as_totals("trace", total, x.dtype());
}

/// A matrix with ones on its diagonal and zeros elsewhere. It is square by default.
/// @op
Tensor eye(int64_t num_rows, std::optional<int64_t> num_columns /* = {} */,
           std::optional<DType> dtype /* = {} */) {
  const Shape shape{num_rows, num_columns.value_or(num_rows)};
  require<TypeError>(std::ranges::min(shape) >= 0, "eye", "sizes must not be negative, got ",
                     shape);
  Tensor out = zeros(shape, dtype);
  fill_(diagonal(out), 1);
  return out;
}

/// The diagonal of a matrix, or the matrix that has a vector as its diagonal.
/// @op method flow=move,x,padding_value
Tensor diag(const Tensor& x, int64_t offset /* = 0 */, Scalar padding_value /* = 0 */) {
  require(x.ndim() <= 2, "diag", "x may have at most 2 axes, got the shape ", x.shape());
  if (x.ndim() == 2) return clone(diagonal(x, offset));
  return embed("diag", flatten(x), offset, {0, 1}, padding_value);
}

/// The matrix that has the flattened `x` as its diagonal.
/// @op method flow=move
Tensor diagflat(const Tensor& x, int64_t offset /* = 0 */) {
  return embed("diagflat", flatten(x), offset, {0, 1}, 0);
}

/// Matrices in the axes `dim1` and `dim2` that have the last axis of `input` as their diagonal.
/// @op method in=paddle,nn.functional flow=move
Tensor diag_embed(const Tensor& input, int64_t offset /* = 0 */, int64_t dim1 /* = -2 */,
                  int64_t dim2 /* = -1 */) {
  require(input.ndim() > 0, "diag_embed", "a 0-D tensor has no axis to lay on a diagonal");
  return embed("diag_embed", input, offset, {dim1, dim2}, 0);
}

/// The matrix that has the given matrices along its diagonal. A vector counts as a row.
/// @op
Tensor block_diag(const Tensors& inputs) {
  require(!inputs.empty(), "block_diag", "there must be at least one tensor");
  int64_t before = 0, after = 0;
  for (const Tensor& block : inputs) {
    require(block.ndim() <= 2, "block_diag", "a block may have at most 2 axes, got the shape ",
            block.shape());
    after += block.shape(-1);
    check_shape("block_diag", {after});
  }
  Tensors bands;
  for (const Tensor& given : inputs) {
    const Tensor block = atleast_2d(given);
    after -= block.shape(1);
    const auto gap = [&](int64_t width) { return new_zeros(block, {block.shape(0), width}); };
    bands.push_back(concat({gap(before), block, gap(after)}, 1));
    before += block.shape(1);
  }
  return concat(bands);
}

/// A copy of `x` with `y` as a diagonal.
/// @op method
Tensor diagonal_scatter(const Tensor& x, const Tensor& y, int64_t offset /* = 0 */,
                        int64_t axis1 /* = 0 */, int64_t axis2 /* = 1 */) {
  return with_diagonal("diagonal_scatter", x, y, offset, {axis1, axis2});
}

/// `diagonal_scatter` under its older name.
/// @op method internal inplace
Tensor fill_diagonal_tensor(const Tensor& x, const Tensor& y, int64_t offset /* = 0 */,
                            int64_t dim1 /* = 0 */, int64_t dim2 /* = 1 */) {
  return with_diagonal("fill_diagonal_tensor", x, y, offset, {dim1, dim2});
}

/// Sets the elements whose coordinates are all equal, moved `offset` along the last axis. With
/// `wrap`, the diagonal of a tall matrix starts again after a row's gap.
/// @op method internal
Tensor fill_diagonal_(const Tensor& x, Scalar value, int64_t offset /* = 0 */,
                      bool wrap /* = false */) {
  const int64_t width = x.shape(-1);
  require(x.ndim() == 2 || (x.ndim() > 2 && std::ranges::count(x.shape(), width) == x.ndim()),
          "fill_diagonal_", "x must be a matrix or have axes of one size, got the shape ",
          x.shape());
  if (x.size() == 0) return x;
  int64_t step = 0;
  for (const int64_t stride : Layout::dense(x.shape()).strides) step += stride;
  offset = std::clamp(offset, -width, width);
  const int64_t end = wrap || x.ndim() > 2 ? x.size() : std::min(x.shape(0), width) * width;
  const Tensor unmoved = arange(0, end, step), column = unmoved % width + offset;
  const Tensor places = masked_select(unmoved + offset, (column >= 0) & (column < width));
  overwrite("fill_diagonal_", x,
            reshape_exactly(index_fill(flatten(x), places, 0, value), x.shape()));
  return x;
}

/// The lower triangle of each matrix, up to and including a diagonal. The rest is zero.
/// @op method inplace flow=move
Tensor tril(const Tensor& x, int64_t diagonal /* = 0 */) {
  return masked_fill(x, beyond_diagonal("tril", x, diagonal, true), 0);
}

/// The upper triangle of each matrix, from a diagonal on. The rest is zero.
/// @op method inplace flow=move
Tensor triu(const Tensor& x, int64_t diagonal /* = 0 */) {
  return masked_fill(x, beyond_diagonal("triu", x, diagonal, false), 0);
}

}  // namespace sampan
