// The LU factoring, and what it gives: solutions, inverses and determinants.
#include <array>

#include "linalg/matrices.h"

namespace sampan {
namespace {

/// For each of `m` places, the row that the `swaps` bring there, as a column of indices.
Tensor row_order(const Tensor& swaps, int64_t m) {
  Shape shape = swaps.shape();
  shape.back() = m;
  const Tensor order = allocate("lu", shape, DType::Int64, backend_of(swaps));
  if (order.size() == 0 || backend_of(swaps).swap_rows(view_of(order), view_of(contiguous(swaps))))
    return unsqueeze(order, -1);
  const Ints steps = swaps.to_vector<int64_t>();
  const int64_t k = swaps.shape(-1);
  Ints rows(as_length(order.size()));
  for (int64_t i = 0; i < order.size() / m; ++i)
    apply_swaps(&rows[i * m], m, steps.data() + i * k, k);
  return unsqueeze(Tensor::from(rows, shape), -1);
}

/// The rows of `b` in that order. Their stacks broadcast together.
Tensor reordered(const Tensor& b, const Tensor& order) {
  const Tensors both = broadcast_tensors({b, order});
  return gather_along(both[0], both[1], both[0].ndim() - 2);
}

Tensor restored(const Tensor& b, const Tensor& order) { return reordered(b, argsort(order, -2)); }

struct Lu {
  /// U, and the multipliers of L below it.
  Tensor packed;
  Tensor swaps;

  Tensor order() const { return row_order(swaps, packed.shape(-2)); }
  Tensor lower() const {
    const int64_t k = short_side(packed);
    return tril(narrow(packed, -1, 0, k), -1) + eye(packed.shape(-2), k, packed.dtype());
  }
  Tensor upper() const { return triu(narrow(packed, -2, 0, short_side(packed))); }
  /// The determinant of the permutation.
  Tensor parity() const {
    return astype(1 - sum(swaps != arange(swaps.shape(-1)), -1) % 2 * 2, packed.dtype());
  }
  Tensor solve(const Tensor& b) const {
    return left_divide(packed, left_divide(lower(), reordered(b, order()), false), true);
  }
};

/// A square corner, with what lies to its right and below it. One of those is empty.
std::array<Tensor, 3> blocks(const Tensor& x) {
  const int64_t k = short_side(x);
  const Tensor top = narrow(x, -2, 0, k);
  return {narrow(top, -1, 0, k), narrow(top, -1, k, x.shape(-1) - k),
          narrow(narrow(x, -1, 0, k), -2, k, x.shape(-2) - k)};
}

Tensor lu_gradient(const Tensor& g, const Lu& lu) {
  const auto [corner, right, below] = blocks(lu.packed);
  const auto [of_corner, of_right, of_below] = blocks(g);
  const Tensor lh = adjoint(Lu{corner}.lower()), uh = adjoint(triu(corner));
  const Tensor middle =
      tril(matmul(lh, tril(of_corner, -1)) - matmul(of_right, adjoint(right)), -1) +
      triu(matmul(triu(of_corner), uh) - matmul(adjoint(below), of_below));
  const Tensor square = right_divide(left_divide(lh, middle, true), uh, false);
  return restored(g.shape(-2) < g.shape(-1)
                      ? concat({square, left_divide(lh, of_right, true)}, -1)
                      : concat({square, right_divide(of_below, uh, false)}, -2),
                  lu.order());
}

Lu lu_of(const Tensor& a) {
  const Tensor swaps = room(a, {short_side(a)}, DType::Int64);
  const Tensor packed = factor(Factoring::Lu, a, {swaps});
  record_joint("lu", {packed}, {a}, {packed, swaps}, [](auto& g, auto& saved) {
    return Tensors{lu_gradient(g[0], {saved[0], saved[1]})};
  });
  return {packed, swaps};
}

/// The factors as a user holds them, with pivots that count from 1.
Lu lu_from(std::string_view op, const Tensor& packed, const Tensor& pivots) {
  const Tensor a = matrices(op, packed);
  require(pivots.ndim() > 0 && pivots.shape(-1) == short_side(a), op, "factors of ", a.shape(),
          " need ", short_side(a), " pivots, got ", pivots.shape());
  return {a, index_within(op, pivots, 1, a.shape(-2) + 1) - 1};
}

/// The x for which `a` x = `b`.
Tensor solution(std::string_view op, const Tensor& a, const Tensor& b) {
  const Lu lu = lu_of(detach(a));
  require(!anywhere(diagonals(lu.packed) == 0), op, "the matrix is singular");
  const Tensor x = lu.solve(detach(b));
  record_joint("solve", {x}, {a, b}, {a, x}, [](auto& g, auto& saved) {
    const Tensor of_b = solution("solve", adjoint(saved[0]), g[0]);
    return Tensors{-matmul(of_b, adjoint(saved[1])), of_b};
  });
  return x;
}

/// The derivative of the determinant `d` of `a`, which a singular matrix has too.
Tensor cofactors(const Tensor& a, const Tensor& d) {
  if (!anywhere(d == 0)) return unsqueeze(d, {-1, -2}) * matrix_transpose(inverse(a));
  const auto [u, values, vh] = svd(a);
  const Tensor others = prod(where(identity_for(a) != 0, 1, unsqueeze(values, -2)), -1);
  return unsqueeze(det(u) * det(vh), {-1, -2}) * conj(matmul(u * unsqueeze(others, -2), vh));
}

}  // namespace

/// L and U packed into one matrix, the row that each step swapped in, and the first zero on the
/// diagonal of U, or 0 if it has none. Both count from 1.
/// @op method in=linalg
std::tuple<Tensor, Tensor, Tensor> lu(const Tensor& x, bool pivot /* = true */) {
  require(pivot, "lu", "factoring without pivots is not supported");
  const auto [packed, swaps] = lu_of(matrices("lu", x));
  const Tensor is_zero = diagonals(packed) == 0;
  const Tensor before = sum(cumsum(astype(is_zero, DType::Int64), -1) == 0, -1);
  return {as_precise_as(packed, x), astype(swaps + 1, DType::Int32),
          astype(where(any(is_zero, -1), before + 1, 0), DType::Int32)};
}

/// The P, L and U whose product is the matrix for which `lu` gave `x` and the pivots `y`. Those
/// that are not asked for are empty.
/// @op method in=linalg
std::tuple<Tensor, Tensor, Tensor> lu_unpack(const Tensor& x, const Tensor& y,
                                             bool unpack_ludata /* = true */,
                                             bool unpack_pivots /* = true */) {
  const Lu lu = unpack_pivots ? lu_from("lu_unpack", x, y) : Lu{matrices("lu_unpack", x)};
  const auto result = [&](bool wanted, auto make) {
    return as_precise_as(wanted ? make() : zeros({0}, lu.packed.dtype()), x);
  };
  const auto permutation = [&] {
    return restored(eye(x.shape(-2), {}, lu.packed.dtype()), lu.order());
  };
  return {result(unpack_pivots, permutation), result(unpack_ludata, [&] { return lu.lower(); }),
          result(unpack_ludata, [&] { return lu.upper(); })};
}

/// The solution of A out = `b`, given what `lu` gave for A. `trans` is "N", or "T" or "C" to solve
/// with the transpose or the adjoint of A.
/// @op in=linalg
Tensor lu_solve(const Tensor& b, const Tensor& lu, const Tensor& pivots,
                const std::string& trans /* = "N" */) {
  require(trans == "N" || trans == "T" || trans == "C", "lu_solve",
          "trans must be 'N', 'T' or 'C', got '", trans, "'");
  const Lu given = lu_from("lu_solve", square_matrices("lu_solve", lu), pivots);
  check_system("lu_solve", lu, b);
  if (trans == "N") return as_precise_as(given.solve(precise(b)), b);
  const auto turned = trans == "T" ? matrix_transpose : adjoint;
  const Tensor halfway = left_divide(turned(given.packed), precise(b), false);
  return as_precise_as(restored(left_divide(turned(given.lower()), halfway, true), given.order()),
                       b);
}

/// The solution of `x` out = `y`, or without `left` of out `x` = `y`. `y` may be a vector, or one
/// vector for each matrix of `x`.
/// @op method in=linalg
Tensor solve(const Tensor& x, const Tensor& y, bool left /* = true */) {
  const Tensor a = square_matrices("solve", x);
  if (!left) {
    require(y.ndim() >= 2, "solve", "y must be a matrix unless left is set, got ", y.shape());
    return contiguous(matrix_transpose(solve(matrix_transpose(x), matrix_transpose(y))));
  }
  const bool is_vector = y.ndim() == 1 || y.shape() == stack_shape(x, {x.shape(-1)});
  const Tensor b = is_vector ? unsqueeze(y, -1) : y;
  check_system("solve", x, b);
  const Tensor out = as_precise_as(solution("solve", a, precise(b)), x);
  return is_vector ? squeeze(out, -1) : out;
}

/// The inverse of each square matrix.
/// @op method
Tensor inverse(const Tensor& x) {
  const Tensor a = square_matrices("inverse", x);
  return as_precise_as(solution("inverse", a, identity_for(a)), x);
}

/// The inverse of each square matrix, as `inverse` gives it.
/// @op in=linalg
Tensor inv(const Tensor& x) { return inverse(x); }

/// The determinant of each square matrix.
/// @op in=linalg
Tensor det(const Tensor& x) {
  const Tensor a = square_matrices("det", x);
  const Lu lu = lu_of(detach(a));
  const Tensor d = lu.parity() * prod(diagonals(lu.packed), -1);
  const auto rule = [](auto& g, auto& a, auto& d) {
    return unsqueeze(g, {-1, -2}) * cofactors(a, d);
  };
  return as_precise_as(record("det", d).wrt(a, rule, a, d), x);
}

/// The signs of the determinants, stacked on the logarithms of their magnitudes.
/// @op method in=linalg
Tensor slogdet(const Tensor& x) {
  const Lu lu = lu_of(square_matrices("slogdet", x));
  const Tensor pivots = diagonals(lu.packed);
  // Adding 0 turns the -0 of a singular matrix into 0.
  const Tensor signs = lu.parity() * prod(sign(pivots), -1) + 0;
  return as_precise_as(stack({signs, astype(sum(log(abs(pivots)), -1), signs.dtype())}), x);
}

}  // namespace sampan
