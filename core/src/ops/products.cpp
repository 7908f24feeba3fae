// The products of vectors and matrices that have names of their own.
#include "ops/precision.h"

namespace sampan {
namespace {

void check_ranks(std::string_view op, const Tensor& x, int64_t x_rank, const Tensor& y,
                 int64_t y_rank) {
  require(x.ndim() == x_rank && y.ndim() == y_rank, op, "the factors must have ", x_rank, " and ",
          y_rank, " axes, got ", x.shape(), " and ", y.shape());
  require(x.shape(-1) == y.shape(y_rank == 1 ? 0 : -2), op, "inner sizes must agree, got ",
          x.shape(), " and ", y.shape());
  require(x_rank < 3 || x.shape(0) == y.shape(0), op, "batch sizes must agree, got ", x.shape(),
          " and ", y.shape());
}

/// As in BLAS, a `beta` of 0 hides even a NaN in `input`.
Tensor add_product(std::string_view op, const Tensor& input, const Tensor& product, double beta,
                   double alpha) {
  const auto scaled = [](const Tensor& x, double by) {
    return by == 1 ? x : astype(x * by, x.dtype());
  };
  const Tensor term = broadcast(
      op, is_integer(input) && is_integer(product) ? astype(input, product.dtype()) : input,
      product.shape());
  return scaled(product, alpha) +
         (beta == 0 ? where(full({}, false, DType::Bool), term, 0) : scaled(term, beta));
}

/// `x` as a matrix whose rows are its lanes along the last axis.
Tensor as_rows(const Tensor& x) { return x.ndim() == 1 ? unsqueeze(x, 0) : flatten(x, 0, -2); }

/// The sum along `axis` of `x` times `y`.
Tensor lane_products(const Tensor& x, const Tensor& y, int64_t axis) {
  if (x.ndim() == 0 || x.shape() != y.shape()) return sum(x * y, axis);
  const Axes axes = resolve_axes("vecdot", axis, x.ndim());
  return drop_axes(sum_of_products(x, y, axes), axes, false);
}

}  // namespace

/// The sum of the products of two vectors, or of each pair of rows of two matrices.
/// @op method widens flow=dot
Tensor dot(const Tensor& x, const Tensor& y) {
  require<RuntimeError>((x.ndim() == 1 || x.ndim() == 2) && x.shape() == y.shape(), "dot",
                        "both sides must have one shape, of 1 or 2 axes, got ", x.shape(), " and ",
                        y.shape());
  const DType dtype = result_dtype("dot", x, y);
  return as_totals("dot", lane_products(for_totals(x), for_totals(y), -1), dtype);
}

/// The sum along `axis` of the conjugate of `x` times `y`.
/// @op widens in=paddle,linalg
Tensor vecdot(const Tensor& x, const Tensor& y, int64_t axis /* = -1 */) {
  return lane_products(is_complex(x) ? conj(x) : for_totals(x), for_totals(y), axis);
}

/// The dot product of each lane of `x` along the last axis with each such lane of `y`.
/// @op method
Tensor inner(const Tensor& x, const Tensor& y) {
  if (x.ndim() == 0 || y.ndim() == 0) return x * y;
  if (x.shape(-1) != y.shape(-1)) {
    require(x.size() == 1 || y.size() == 1, "inner", "the last sizes must agree, got ", x.shape(),
            " and ", y.shape());
    return x * y;
  }
  Shape shape(x.shape().begin(), x.shape().end() - 1);
  shape.insert(shape.end(), y.shape().begin(), y.shape().end() - 1);
  return reshape_exactly(matmul(as_rows(x), as_rows(y), false, true), shape);
}

/// The matrix of the products of each element of `x` with each element of `y`.
/// @op method alias=ger flow=outer
Tensor outer(const Tensor& x, const Tensor& y) { return unsqueeze(flatten(x), 1) * flatten(y); }

/// A matrix times a vector.
/// @op method flow=product
Tensor mv(const Tensor& x, const Tensor& vec) {
  check_ranks("mv", x, 2, vec, 1);
  return matmul(x, vec);
}

/// The products of two equally long stacks of matrices.
/// @op method flow=product
Tensor bmm(const Tensor& x, const Tensor& y) {
  check_ranks("bmm", x, 3, y, 3);
  return matmul(x, y);
}

/// `beta` times `input`, plus `alpha` times the product of the matrices `x` and `y`.
/// @op method inplace multiplies
Tensor addmm(const Tensor& input, const Tensor& x, const Tensor& y, double beta /* = 1.0 */,
             double alpha /* = 1.0 */) {
  check_ranks("addmm", x, 2, y, 2);
  return add_product("addmm", input, matmul(x, y), beta, alpha);
}

/// `addmm` for stacks of matrices. An `input` of two axes holds one row for each product.
/// @op method inplace multiplies
Tensor baddbmm(const Tensor& input, const Tensor& x, const Tensor& y, double beta /* = 1.0 */,
               double alpha /* = 1.0 */) {
  check_ranks("baddbmm", x, 3, y, 3);
  return add_product("baddbmm", input.ndim() == 2 ? unsqueeze(input, 1) : input, matmul(x, y), beta,
                     alpha);
}

/// The Kronecker product: a block of `y` for each element of `x`, times that element.
/// @op method
Tensor kron(const Tensor& x, const Tensor& y) {
  Shape blocks, block, shape;
  for (int64_t axis = -std::max(x.ndim(), y.ndim()); axis < 0; ++axis) {
    const int64_t copies = -axis <= x.ndim() ? x.shape(axis) : 1;
    const int64_t size = -axis <= y.ndim() ? y.shape(axis) : 1;
    check_shape("kron", {copies, size});
    blocks.insert(blocks.end(), {copies, 1});
    block.insert(block.end(), {1, size});
    shape.push_back(copies * size);
  }
  return reshape_exactly(reshape_exactly(x, blocks) * reshape_exactly(y, block), shape);
}

/// The cross product along `axis`. By default that is the first axis of size 3.
/// @op method widens in=paddle,linalg
Tensor cross(const Tensor& x, const Tensor& y, std::optional<int64_t> axis /* = {} */) {
  require(x.shape() == y.shape(), "cross", "shapes must agree, got ", x.shape(), " and ",
          y.shape());
  constexpr int64_t kUnset = 9;  // How Paddle's signature spells the default.
  const int64_t along = axis.value_or(kUnset) == kUnset
                            ? std::ranges::find(x.shape(), 3) - x.shape().begin()
                            : resolve_axis("cross", *axis, x.ndim());
  require(along < x.ndim() && x.shape(along) == 3, "cross",
          "the vectors must have 3 elements, got the shape ", x.shape());
  const auto next = [along](const Tensor& v) {
    return concat({narrow(v, along, 1, 2), narrow(v, along, 0, 1)}, along);
  };
  return next(x * next(y) - next(x) * y);
}

/// The product of a chain of matrices, in the cheapest order. Each end may be a vector.
/// @op multiplies in=linalg
Tensor multi_dot(const Tensors& x) {
  const size_t n = x.size();
  require(n >= 2, "multi_dot", "there must be at least 2 tensors, got ", n);
  std::vector<double> sizes;  // Factor i has sizes[i] rows and sizes[i + 1] columns.
  for (size_t i = 0; i < n; ++i) {
    require(x[i].ndim() == 2 || (x[i].ndim() == 1 && (i == 0 || i == n - 1)), "multi_dot",
            "each tensor must be a matrix, or a vector at an end, got ", x[i].shape());
    sizes.push_back(i == 0 && x[i].ndim() == 1 ? 1 : static_cast<double>(x[i].shape(0)));
  }
  sizes.push_back(x.back().ndim() == 1 ? 1 : static_cast<double>(x.back().shape(1)));

  // For the factors `first` to `last`: the least cost, and the last factor of the left half.
  std::vector best(n, std::vector<std::pair<double, size_t>>(n));
  for (size_t last = 1; last < n; ++last) {
    for (size_t first = last; first-- > 0;) {
      for (size_t cut = first; cut < last; ++cut) {
        const double cost = best[first][cut].first + best[cut + 1][last].first +
                            sizes[first] * sizes[cut + 1] * sizes[last + 1];
        if (cut == first || cost < best[first][last].first) best[first][last] = {cost, cut};
      }
    }
  }
  const auto product = [&](const auto& self, size_t first, size_t last) -> Tensor {
    if (first == last) return x[first];
    const size_t cut = best[first][last].second;
    return matmul(self(self, first, cut), self(self, cut + 1, last));
  };
  return product(product, 0, n - 1);
}

}  // namespace sampan
