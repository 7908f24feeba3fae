// Evenly spaced numbers.
#include <cmath>

#include "backend/cpu/cpu.h"
#include "ops/op.h"

namespace sampan {
namespace {

Scalar number_of(const Operand& x) { return x.is_tensor() ? item(x.tensor()) : x.number(); }

/// `n` integers from `first` on, `gap` apart. A scan is slow, so a long one is a sum of short ones.
Tensor iota(std::string_view op, int64_t n, Scalar first = 0, Scalar gap = 1) {
  constexpr int64_t kRow = 1024;
  if (n <= 4 * kRow) {
    const Tensor counts = scan(op, fn::Add(), broadcast(op, full({}, 1, DType::Int64), {n}));
    return (counts - 1) * gap + first;
  }
  check_shape(op, {n});
  const Tensor starts = iota(op, (n + kRow - 1) / kRow, 0, gap) * kRow;
  return detach(narrow(flatten(unsqueeze(starts, 1) + iota(op, kRow, first, gap)), 0, 0, n));
}

/// The nearest number that `dtype` holds.
Scalar nearest(Scalar number, DType dtype) {
  const OnBackend host(cpu_backend());
  return item(full({}, number, dtype));
}

double rounded(double number, DType dtype) { return nearest(number, dtype).real(); }

/// Paddle adds the step again and again, and its rounding shows in what is printed. This does too,
/// but only for the first terms, so that the error cannot grow with the length.
Tensor accumulated(std::string_view op, double first, double step, int64_t length, DType dtype) {
  Tensor terms = astype(first + astype(iota(op, length), DType::Float64) * step, dtype);
  std::vector<double> head(std::min<int64_t>(length, 2048));
  for (double& term : head) {
    term = first;
    first = dtype == DType::Float32 ? static_cast<float>(first + step) : first + step;
  }
  overwrite(op, narrow(terms, 0, 0, std::ssize(head)), Tensor::from(head));
  return terms;
}

enum class End : uint8_t { Excluded, Included };

Tensor progression(std::string_view op, const Operand& start, const Operand& end,
                   const Operand& step, std::optional<DType> dtype, End closure) {
  Scalar first = end.defined() ? number_of(start) : 0;
  Scalar last = number_of(end.defined() ? end : start), gap = number_of(step);
  const Kind kind = std::max({first.kind(), last.kind(), gap.kind(), Kind::Integer});
  require<TypeError>(kind != Kind::Complex, op, "the bounds and the step must be real");
  const DType type = dtype.value_or(default_dtype(kind));
  const bool whole = !is_inexact(type) || (first.is_whole() && last.is_whole() && gap.is_whole());
  const DType working = whole ? DType::Int64 : real_dtype(promote_types(type, DType::Float32));
  for (Scalar* number : {&first, &last, &gap}) {
    require(std::isfinite(number->real()), op, "the bounds and the step must be finite, got ",
            number->real());
    if (!whole || !number->is_whole()) *number = nearest(*number, working);
  }
  require(gap.real() != 0, op, "the step must not be 0 in ", type);

  const double steps =
      whole ? static_cast<double>(__int128_t{last.integer()} - first.integer()) / gap.real()
            : rounded(rounded(last.real() - first.real(), working) / gap.real(), working);
  const double terms = closure == End::Included ? std::floor(steps) + 1 : std::ceil(steps);
  require(terms < 0x1p53, op, "cannot count from ", first.real(), " to ", last.real(),
          " in steps of ", gap.real());
  const auto length = static_cast<int64_t>(std::max(terms, 0.0));
  return astype(whole ? iota(op, length, first, gap)
                      : accumulated(op, first.real(), gap.real(), length, working),
                type);
}

/// The bounds are rounded to `dtype`, and the numbers computed in `working`. Each half is counted
/// from its own end, so that both ends are exact.
Tensor spaced(std::string_view op, double start, double stop, int64_t num, DType dtype,
              DType working) {
  require(num >= 0, op, "num must not be negative, got ", num);
  start = rounded(start, without_half(dtype));
  stop = rounded(stop, without_half(dtype));
  if (num <= 1) return full({num}, start, working);
  const double distance = dtype == DType::Float32 ? rounded(stop - start, dtype) : stop - start;
  const double step = distance / static_cast<double>(num - 1);
  const int64_t half = num / 2, rest = num - half;
  return concat({start + astype(iota(op, half), working) * step,
                 stop - astype(iota(op, rest, rest - 1, -1), working) * step});
}

}  // namespace

/// The numbers from `start` up to but not including `end`, or from 0 if only one bound is given.
/// @op
Tensor arange(const Operand& start /* = 0 */, const Operand& end /* = {} */,
              const Operand& step /* = 1 */, std::optional<DType> dtype /* = {} */) {
  return progression("arange", start, end, step, dtype, End::Excluded);
}

/// Like `arange`, but it includes `end` and gives floats by default.
/// @op
Tensor range(const Operand& start /* = 0 */, const Operand& end /* = {} */,
             const Operand& step /* = 1 */, std::optional<DType> dtype /* = {} */) {
  return progression("range", start, end, step, dtype.value_or(default_dtype()), End::Included);
}

/// `num` evenly spaced numbers from `start` to `stop`, both included.
/// @op
Tensor linspace(double start, double stop, int64_t num, std::optional<DType> dtype /* = {} */) {
  const DType type = dtype.value_or(default_dtype());
  const DType working = type == DType::Float32 ? type : DType::Float64;
  return astype(spaced("linspace", start, stop, num, type, working), type);
}

/// `num` powers of `base`, whose exponents are evenly spaced from `start` to `stop`.
/// @op
Tensor logspace(double start, double stop, int64_t num, double base /* = 10.0 */,
                std::optional<DType> dtype /* = {} */) {
  const DType type = dtype.value_or(default_dtype());
  const DType settings = type == DType::Float32 ? type : DType::Float64;
  const Tensor exponents = spaced("logspace", start, stop, num, settings, DType::Float64);
  return astype(pow(rounded(base, settings), exponents), type);
}

}  // namespace sampan
