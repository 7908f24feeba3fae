// Eigenvalues and singular values, with their vectors. A gradient divides by the gaps between the
// values only if it reaches the vectors, so the values of any matrix can be differentiated.
#include "linalg/matrices.h"
#include "ops/smooth.h"

namespace sampan {
namespace {

/// `x[i, j] / (values[j] - values[i])` off the diagonal, and 0 on it. Where `x` is 0 between equal
/// values, the result does not depend on how their vectors are chosen, and is 0 too.
Tensor over_gaps(const Tensor& x, const Tensor& values) {
  const Tensor gaps = unsqueeze(values, -2) - unsqueeze(values, -1);
  const Tensor skipped = (identity_for(x) != 0) | ((gaps == 0) & (x == 0));
  return where(skipped, 0, x / where(skipped, 1, gaps));
}

Tensor or_zeros(const Tensor& g, const Tensor& output) {
  return g.defined() ? g : zeros_like(output);
}

Tensors svd_gradient(const Tensors& g, const Tensors& saved) {
  const Tensor& s = saved[1];
  const int64_t k = s.shape(-1);
  const Tensor u = narrow(saved[0], -1, 0, k), vh = narrow(saved[2], -2, 0, k);
  const Tensor across = unsqueeze(s, -2), down = unsqueeze(s, -1);
  const Tensor of_values = matmul(u * unsqueeze(or_zeros(g[1], s), -2), vh);
  if (!g[0].defined() && !g[2].defined()) return {of_values};

  const Tensor of_u = of_leading_vectors("svd", or_zeros(g[0], saved[0]), -1, k);
  const Tensor of_vh = of_leading_vectors("svd", or_zeros(g[2], saved[2]), -2, k);
  const Tensor left = matmul(adjoint(u), of_u), right = matmul(of_vh, adjoint(vh));
  const Tensor left_turn = left - adjoint(left), right_turn = adjoint(right) - right;
  Tensor middle = over_gaps(left_turn * across + down * right_turn, square(s));
  if (is_complex(u)) middle = middle + diag_embed(diagonals(left_turn) / (2 * s));
  Tensor total = of_values + matmul(u, matmul(middle, vh));
  // The longer vectors can also leave the space that they span.
  if (u.shape(-2) > k) total = total + matmul((of_u - matmul(u, left)) / across, vh);
  if (vh.shape(-1) > k) total = total + matmul(u, (of_vh - matmul(right, vh)) / down);
  return {total};
}

Tensors eigh_gradient(const Tensors& g, const Tensors& saved) {
  const Tensor &values = saved[0], &v = saved[1];
  Tensor middle = astype(diag_embed(or_zeros(g[0], values)), v.dtype());
  if (g[1].defined()) {
    const Tensor turn = matmul(adjoint(v), g[1]);
    middle = middle + over_gaps((turn - adjoint(turn)) / 2, values);
  }
  return {matmul(v, matmul(middle, adjoint(v)))};
}

Tensors eig_gradient(const Tensors& g, const Tensors& saved) {
  const Tensor &values = saved[0], &v = saved[1], vh = adjoint(v);
  Tensor middle = diag_embed(or_zeros(g[0], values));
  if (g[1].defined()) {
    const Tensor turn = matmul(vh, g[1]), stretch = unsqueeze(real(diagonals(turn)), -2);
    middle = middle + over_gaps(turn - matmul(vh, v * stretch), conj(values));
  }
  return {real(solve(vh, matmul(middle, vh)))};
}

Factoring half_named(std::string_view op, const std::string& uplo) {
  require(uplo == "L" || uplo == "U", op, "UPLO must be 'L' or 'U', got '", uplo, "'");
  return uplo == "L" ? Factoring::EighLower : Factoring::EighUpper;
}

Tensor real_square_matrices(std::string_view op, const Tensor& x) {
  require<NotImplementedError>(!is_complex(x), op,
                               "complex matrices are supported only if Hermitian, by eigh");
  const Tensor a = square_matrices(op, x);
  require(!anywhere(!isfinite(a)), op, "the matrix must be finite");
  return a;
}

/// Fills the precise `results`, as accurately as the dtype of `x` calls for.
void iterate(Factoring how, const Tensor& x, const Tensors& results) {
  factor(how, widened(detach(x)), results);
}

/// The values alone, which is several times less work.
Tensor values_of(Factoring how, const Tensor& x, DType dtype) {
  const Tensor values = room(x, {short_side(x)}, dtype);
  iterate(how, x, {values});
  return as_precise_as(values, x);
}

}  // namespace

/// U, the falling singular values S, and VH, for which `x` is U diag(S) VH. With `full_matrices`,
/// U and VH are square.
/// @op in=linalg
std::tuple<Tensor, Tensor, Tensor> svd(const Tensor& x, bool full_matrices /* = false */) {
  const Tensor a = matrices("svd", x);
  require(!anywhere(isnan(a)), "svd", "the matrix must not hold NaN");
  const int64_t m = a.shape(-2), n = a.shape(-1), k = short_side(a);
  const Tensor s = room(a, {k}, DType::Float64);
  const Tensor rows = room_for_vectors(a, full_matrices ? m : k, m);
  const Tensor vh = room_for_vectors(a, full_matrices ? n : k, n);
  iterate(Factoring::Svd, x, {s, rows, vh});
  const Tensor u = as_columns(rows);
  record_joint("svd", {u, s, vh}, {a}, {u, s, vh}, svd_gradient, false);
  return {as_precise_as(u, x), as_precise_as(s, x), as_precise_as(vh, x)};
}

/// The singular values of each matrix, falling.
/// @op in=linalg
Tensor svdvals(const Tensor& x) {
  const Tensor a = matrices("svdvals", x);
  if (tracks(a) || anywhere(isnan(a))) return std::get<1>(svd(x));
  return values_of(Factoring::Svd, x, DType::Float64);
}

/// The rising eigenvalues of each Hermitian matrix, and its eigenvectors as columns. It reads only
/// the lower half, or the upper if `UPLO` is "U".
/// @op in=linalg
std::tuple<Tensor, Tensor> eigh(const Tensor& x, const std::string& UPLO /* = "L" */) {
  const Tensor a = square_matrices("eigh", x);
  const int64_t n = a.shape(-1);
  const Tensor values = room(a, {n}, DType::Float64), rows = room(a, {n, n}, a.dtype());
  iterate(half_named("eigh", UPLO), x, {values, rows});
  const Tensor vectors = as_columns(rows);
  record_joint("eigh", {values, vectors}, {a}, {values, vectors}, eigh_gradient, false);
  return {as_precise_as(values, x), as_precise_as(vectors, x)};
}

/// The eigenvalues that `eigh` gives.
/// @op method in=paddle,linalg
Tensor eigvalsh(const Tensor& x, const std::string& UPLO /* = "L" */) {
  const Tensor a = square_matrices("eigvalsh", x);
  if (tracks(a)) return std::get<0>(eigh(x, UPLO));
  return values_of(half_named("eigvalsh", UPLO), x, DType::Float64);
}

/// The complex eigenvalues of each real matrix, and its eigenvectors as columns of length 1.
/// @op method in=linalg
std::tuple<Tensor, Tensor> eig(const Tensor& x) {
  const Tensor a = real_square_matrices("eig", x);
  const int64_t n = a.shape(-1);
  const Tensor values = room(a, {n}, DType::Complex128), rows = room(a, {n, n}, DType::Complex128);
  iterate(Factoring::Eig, x, {values, rows});
  const Tensor vectors = as_columns(rows);
  record_joint("eig", {values, vectors}, {a}, {values, vectors}, eig_gradient, false);
  return {as_precise_as(values, x), as_precise_as(vectors, x)};
}

/// The eigenvalues that `eig` gives.
/// @op method in=linalg
Tensor eigvals(const Tensor& x) {
  const Tensor a = real_square_matrices("eigvals", x);
  if (tracks(a)) return std::get<0>(eig(x));
  return values_of(Factoring::Eig, x, DType::Complex128);
}

}  // namespace sampan
