// What the singular values tell: ranks, pseudo-inverses and best fits.
#include <limits>

#include "linalg/matrices.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// The first of the falling `values`, on an axis of its own.
Tensor largest(const Tensor& values) {
  return narrow(values, -1, 0, std::min<int64_t>(values.shape(-1), 1));
}

/// The gradient of a matrix of constant rank from that of its pseudo-inverse `p`. The products are
/// grouped so that none is as large as the long side squared.
Tensor pinv_gradient(const Tensor& g, const Tensor& a, const Tensor& p) {
  if (a.shape(-2) < a.shape(-1)) return adjoint(pinv_gradient(adjoint(g), adjoint(a), adjoint(p)));
  const Tensor ph = adjoint(p), outward = matmul(adjoint(g), matmul(p, ph));
  const Tensor inward = matmul(matmul(p, adjoint(g)), identity_for(a) - matmul(p, a));
  return outward - matmul(a, matmul(p, outward)) + matmul(ph, inward - matmul(g, ph));
}

struct PseudoInverse {
  Tensor matrix, values, rank;
};

/// Singular values of at most `rcond` times the largest count as zero.
PseudoInverse pseudo_inverse(const Tensor& a, const Tensor& rcond) {
  const auto [u, values, vh] = svd(detach(a));
  const Tensor dropped = values <= unsqueeze(precise(rcond), -1) * largest(values);
  const Tensor p = matmul(adjoint(vh) * unsqueeze(where(dropped, 0, 1 / values), -2), adjoint(u));
  record_joint("pinv", {p}, {a}, {a, p}, [](auto& g, auto& saved) {
    return Tensors{pinv_gradient(g[0], saved[0], saved[1])};
  });
  return {p, values, sum(!dropped, -1)};
}

/// The same by QR, without the values. It is empty unless the rank is certain to be full.
std::optional<PseudoInverse> full_rank_inverse(const Tensor& a, double rcond) {
  if (a.shape(-2) < a.shape(-1) || a.size() == 0) return {};
  const auto [q, r] = qr(a);
  const Tensor inverse = left_divide(r, identity_for(r), true);
  // This is no less than the ratio of the singular values.
  const Tensor spread =
      vector_norm(detach(r), 2, {-2, -1}) * vector_norm(detach(inverse), 2, {-2, -1});
  if (anywhere(!(spread * std::max(rcond, 1e-12) < 1))) return {};
  return PseudoInverse{
      matmul(inverse, adjoint(q)), {}, full(stack_shape(a), a.shape(-1), DType::Int64)};
}

Tensor in_float64(const Operand& number) { return as_dtype(number, DType::Float64); }

/// An orthonormal basis of `q` columns that comes close to spanning those of `a`.
Tensor approximate_range(const Tensor& a, int64_t q, int64_t niter) {
  const auto basis = [](const Tensor& x) { return std::get<0>(qr(x)); };
  Tensor range = basis(matmul(a, randn({a.shape(-1), q}, a.dtype())));
  for (int64_t i = 0; i < niter; ++i) range = basis(matmul(a, basis(matmul(adjoint(a), range))));
  return range;
}

}  // namespace

/// The number of singular values above `tol`, or above both `atol` and `rtol` times the largest.
/// By default `rtol` is the dtype's epsilon times the longer side.
/// @op in=linalg
Tensor matrix_rank(const Tensor& x, const Operand& tol /* = {} */, bool hermitian /* = false */,
                   const Operand& atol /* = {} */, const Operand& rtol /* = {} */) {
  require(!tol.defined() || !(atol.defined() || rtol.defined()), "matrix_rank",
          "give tol, or atol and rtol, not both");
  const NoGrad no_grad;
  const Tensor a = hermitian ? hermitian_from_lower(square_matrices("matrix_rank", x))
                             : matrices("matrix_rank", x);
  const double epsilon = real_dtype(inexact(x).dtype()) == DType::Float64
                             ? std::numeric_limits<double>::epsilon()
                             : std::numeric_limits<float>::epsilon();
  const double default_cutoff = epsilon * static_cast<double>(std::max(a.shape(-2), a.shape(-1)));
  const Tensor absolute = in_float64(tol.defined() ? tol : atol.defined() ? atol : 0);
  const Tensor relative = rtol.defined()  ? in_float64(rtol)
                          : tol.defined() ? in_float64(0)
                                          : where(absolute > 0, 0, in_float64(default_cutoff));
  const Tensor values = svdvals(a);
  return sum(values > maximum(unsqueeze(absolute, -1), unsqueeze(relative, -1) * largest(values)),
             -1);
}

/// The Moore-Penrose inverse. Singular values of at most `rcond` times the largest count as zero.
/// With `hermitian` it reads only the lower half.
/// @op method in=linalg
Tensor pinv(const Tensor& x, const Operand& rcond /* = 1e-15 */, bool hermitian /* = false */) {
  const Tensor a =
      hermitian ? hermitian_from_lower(square_matrices("pinv", x)) : matrices("pinv", x);
  return as_precise_as(pseudo_inverse(a, in_float64(rcond)).matrix, x);
}

/// The shortest solution that brings `x` out closest to `y`, the squared residuals, the rank and
/// the singular values. `driver` names the LAPACK routine whose results to give; the others are
/// empty.
/// @op method in=linalg
std::tuple<Tensor, Tensor, Tensor, Tensor> lstsq(const Tensor& x, const Tensor& y,
                                                 std::optional<double> rcond /* = {} */,
                                                 const std::string& driver /* = {} */) {
  const bool is_plain = driver == "gels", has_values = driver == "gelsd" || driver == "gelss";
  require(is_plain || has_values || driver == "gelsy" || driver.empty(), "lstsq",
          "driver must be 'gels', 'gelsy', 'gelsd' or 'gelss', got '", driver, "'");
  check_system("lstsq", x, y);
  const Tensor a = precise(x), b = precise(y);
  const int64_t m = a.shape(-2), n = a.shape(-1);
  const double default_cutoff = (real_dtype(x.dtype()) == DType::Float64 ? 1e-15 : 1e-7) *
                                static_cast<double>(std::max(m, n));
  const double cutoff = rcond.value_or(default_cutoff);
  const auto quick = has_values ? std::nullopt : full_rank_inverse(a, cutoff);
  const auto [p, values, rank] = quick ? *quick : pseudo_inverse(a, in_float64(cutoff));
  const Tensor solution = matmul(p, b), none = zeros({0}, DType::Float64);
  const bool has_residuals = (is_plain || has_values) && m > n && !anywhere(rank < n);
  return {as_precise_as(solution, x),
          as_precise_as(has_residuals ? sum(square(abs(matmul(a, solution) - b)), -2) : none, x),
          is_plain ? zeros({0}, DType::Int64) : astype(rank, DType::Int32),
          as_precise_as(!has_values ? none
                        : tracks(a) ? svdvals(a)
                                    : values,
                        x)};
}

/// U, S and V for which U diag(S) V^H is near `x` - `M` and has rank `q`, from a random sketch that
/// is refined `niter` times.
/// @op method widens in=linalg
std::tuple<Tensor, Tensor, Tensor> svd_lowrank(const Tensor& x, std::optional<int64_t> q /* = {} */,
                                               int64_t niter /* = 2 */,
                                               const Tensor& M /* = {} */) {
  constexpr int64_t kMostRefinements = 10'000;
  const int64_t most = short_side(matrices("svd_lowrank", x));
  const int64_t rank = q.value_or(std::min<int64_t>(most, 6));
  require(rank >= 0 && rank <= most, "svd_lowrank", "q must be from 0 to ", most, ", got ", rank);
  require(niter >= 0 && niter <= kMostRefinements, "svd_lowrank", "niter must be from 0 to ",
          kMostRefinements, ", got ", niter);
  const Tensor a = M.defined() ? inexact(x) - expand_as(M, x) : inexact(x);
  // Which side is sketched decides the random draws, so it follows Paddle.
  const bool of_rows = rank < a.shape(-1);
  const Tensor range = approximate_range(of_rows ? adjoint(a) : a, rank, niter);
  const auto [u, s, vh] = svd(of_rows ? matmul(a, range) : matmul(adjoint(range), a));
  if (of_rows) return {u, s, matmul(range, adjoint(vh))};
  return {matmul(range, u), s, contiguous(adjoint(vh))};
}

/// `svd_lowrank` of `x`, less the mean of its rows if `center` is set. The columns of V are the
/// principal directions.
/// @op method widens in=linalg
std::tuple<Tensor, Tensor, Tensor> pca_lowrank(const Tensor& x, std::optional<int64_t> q /* = {} */,
                                               bool center /* = true */, int64_t niter /* = 2 */) {
  require(x.ndim() >= 2, "pca_lowrank", "a matrix needs two axes, got ", x.shape());
  return svd_lowrank(x, q, niter, center ? mean(inexact(x), -2, true) : Tensor());
}

}  // namespace sampan
