// Every way to pair or choose elements.
#include "ops/op.h"

namespace sampan {
namespace {

/// The pairs (i, j) with first[i] <= j < last[i], in order, as a row of i and a row of j.
Tensor pairs_between(const Tensor& first, const Tensor& last) {
  const Tensor rows = true_positions(first < last);
  const Tensor from = index_select(first, rows), to = index_select(last, rows);
  const Tensor ends = scan("pairs", fn::Add(), to - from);
  // Both are running sums, of 0 and of 1 but for a jump where the pairs of an i start.
  const Tensor steps =
      clone(broadcast("pairs", unsqueeze(arange(2), 1), {2, item(sum(to - from)).integer()}));
  if (steps.size() == 0) return steps;
  const Tensor before = concat(
      {zeros({2, 1}, DType::Int64), narrow(stack({rows, to - 1}), 1, 0, rows.size() - 1)}, 1);
  backend_of(steps).scatter({}, view_of(steps), view_of(unsqueeze(ends - (to - from), 0)),
                            view_of(stack({rows, from}) - before), 1);
  return scan("pairs", fn::Add(), steps);
}

/// The column in which a diagonal crosses each row, kept within [0, col].
Tensor crossings(std::string_view op, int64_t row, int64_t col, int64_t offset, int64_t past) {
  require<TypeError>(row >= 0 && col >= 0, op, "sizes must not be negative, got ", Shape{row, col});
  check_shape(op, {row, col});
  return minimum(maximum(arange(row) + (std::clamp(offset, -row - 1, col) + past), 0), col);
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
    const Tensors pairs = unbind(pairs_between(first, full_like(first, x.size() - gap * left)));
    chosen = column_stack({index_select(chosen, pairs[0]), pairs[1]});
    first = pairs[1] + gap;
  }
  return take(x, chosen);
}

/// The rows and the columns of the lower triangle of a `row` × `col` matrix, as two rows.
/// @op
Tensor tril_indices(int64_t row, std::optional<int64_t> col, int64_t offset /* = 0 */,
                    DType dtype /* = DType::Int64 */) {
  const Tensor last = crossings("tril_indices", row, col.value_or(row), offset, 1);
  return astype(pairs_between(zeros_like(last), last), dtype);
}

/// The rows and the columns of the upper triangle of a `row` × `col` matrix, as two rows.
/// @op
Tensor triu_indices(int64_t row, std::optional<int64_t> col /* = {} */, int64_t offset /* = 0 */,
                    DType dtype /* = DType::Int64 */) {
  const Tensor first = crossings("triu_indices", row, col.value_or(row), offset, 0);
  return astype(pairs_between(first, full_like(first, col.value_or(row))), dtype);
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
