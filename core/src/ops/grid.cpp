// Every way to pair or choose elements.
#include "ops/op.h"

namespace sampan {
namespace {

/// The pairs (i, j) with first[i] <= j < last[i], in order, as one tensor of i and one of j.
std::pair<Tensor, Tensor> pairs_between(const Tensor& first, const Tensor& last) {
  const Tensor lengths = maximum(last - first, 0);
  const Tensor i = repeat_interleave(arange(lengths.size()), lengths);
  const Tensor shifts = last - scan("pairs", fn::Add(), lengths);
  return {i, arange(i.size()) + index_select(shifts, i)};
}

/// The column in which a diagonal crosses each row, kept within [0, col].
Tensor crossings(std::string_view op, int64_t row, int64_t col, int64_t offset, int64_t past) {
  require<TypeError>(row >= 0 && col >= 0, op, "sizes must not be negative, got ", Shape{row, col});
  check_shape(op, {row, col});
  return minimum(maximum(arange(row) + (std::clamp(offset, -row - 1, col) + past), 0), col);
}

Tensor coordinates_between(const Tensor& first, const Tensor& last, DType dtype) {
  const auto [rows, columns] = pairs_between(first, last);
  return astype(stack({rows, columns}), dtype);
}

}  // namespace

/// Each vector repeated over the grid that they span together. With the `indexing` "xy", the first
/// one runs along the columns and the second along the rows.
/// @op wrapped flow=move
Tensors meshgrid(const Tensors& x, const std::string& indexing /* = "ij" */) {
  require(indexing == "ij" || indexing == "xy", "meshgrid", "indexing must be ij or xy, got ",
          indexing);
  require(!x.empty(), "meshgrid", "there must be at least one tensor");
  Axes axes = all_axes(std::ssize(x));
  if (indexing == "xy" && x.size() > 1) std::swap(axes[0], axes[1]);
  Tensors lines;
  for (size_t i = 0; i < x.size(); ++i) {
    require(x[i].ndim() <= 1, "meshgrid", "each tensor must be 1-D, got the shape ", x[i].shape());
    lines.push_back(along_axis(x[i], axes[i], std::ssize(x)));
  }
  return broadcast_tensors(lines);
}

/// A row for each way to take one element from every vector.
/// @op
Tensor cartesian_prod(const Tensors& x) {
  for (const Tensor& line : x) {
    require(line.ndim() == 1, "cartesian_prod", "each tensor must be 1-D, got the shape ",
            line.shape());
  }
  return x.size() == 1 ? x[0] : flatten(stack(meshgrid(x), -1), 0, -2);
}

/// A row for each way to choose `r` elements of the vector `x`.
/// @op method
Tensor combinations(const Tensor& x, int64_t r /* = 2 */, bool with_replacement /* = false */) {
  require<TypeError>(x.ndim() == 1, "combinations", "x must be 1-D, got the shape ", x.shape());
  require(0 <= r && r <= kMaxRank, "combinations", "r must be in [0, ", kMaxRank, "], got ", r);
  if (r == 0) return new_zeros(x, {0});
  const int64_t gap = with_replacement ? 0 : 1;
  Tensor chosen = zeros({1, 0}, DType::Int64), first = zeros({1}, DType::Int64);
  for (int64_t left = r - 1; left >= 0; --left) {
    // Each choice leaves room for those still to be made.
    const auto [row, next] = pairs_between(first, full_like(first, x.size() - gap * left));
    chosen = column_stack({index_select(chosen, row), next});
    first = next + gap;
  }
  return take(x, chosen);
}

/// The rows and the columns of the lower triangle of a `row` × `col` matrix, as two rows.
/// @op
Tensor tril_indices(int64_t row, std::optional<int64_t> col, int64_t offset /* = 0 */,
                    DType dtype /* = DType::Int64 */) {
  const Tensor last = crossings("tril_indices", row, col.value_or(row), offset, 1);
  return coordinates_between(zeros_like(last), last, dtype);
}

/// The rows and the columns of the upper triangle of a `row` × `col` matrix, as two rows.
/// @op
Tensor triu_indices(int64_t row, std::optional<int64_t> col /* = {} */, int64_t offset /* = 0 */,
                    DType dtype /* = DType::Int64 */) {
  const Tensor first = crossings("triu_indices", row, col.value_or(row), offset, 0);
  return coordinates_between(first, full_like(first, col.value_or(row)), dtype);
}

/// A row of `n` powers for each element of the vector `x`, the highest first unless `increasing`.
/// @op method
Tensor vander(const Tensor& x, std::optional<int64_t> n /* = {} */, bool increasing /* = false */) {
  require(x.ndim() == 1, "vander", "x must be 1-D, got the shape ", x.shape());
  const Shape shape{x.size(), n.value_or(x.size())};
  check_shape("vander", shape);
  const Tensor powers = cumprod(masked_fill(unsqueeze(x, 1), arange(shape[1]) == 0, 1), 1);
  return increasing ? powers : flip(powers, 1);
}

}  // namespace sampan
