// Evenly spaced numbers.
#include <cmath>

#include "ops/op.h"

namespace sampan {
namespace {

Scalar number_of(const Operand& x) { return x.is_tensor() ? item(x.tensor()) : x.number(); }

/// 0, 1, …, n - 1.
Tensor iota(std::string_view op, int64_t n) {
  return scan(op, fn::Add(), broadcast(op, full({}, 1, DType::Int64), {n})) - 1;
}

/// The nearest number that `dtype` holds.
double rounded(double number, DType dtype) { return item(full({}, number, dtype)).real(); }

/// The arguments of `arange` and `range`.
class Progression {
 public:
  Progression(std::string_view op, const Operand& start, const Operand& end, const Operand& step)
      : op_(op),
        first_(end.defined() ? number_of(start) : 0),
        last_(number_of(end.defined() ? end : start)),
        step_(number_of(step)) {
    require<TypeError>(kind() != Kind::Complex, op, "the bounds and the step must be real");
    require(step_.real() != 0, op, "the step must not be 0");
  }

  Kind kind() const { return std::max({first_.kind(), last_.kind(), step_.kind(), Kind::Integer}); }

  /// The distance between the bounds, in steps.
  double steps() const {
    const double distance =
        is_whole() ? static_cast<double>(__int128_t{last_.integer()} - first_.integer())
                   : last_.real() - first_.real();
    return distance / step_.real();
  }

  Tensor terms(double length, DType dtype) const {
    require(length < 0x1p53 && std::isfinite(length), op_, "cannot count from ", first_.real(),
            " to ", last_.real(), " in steps of ", step_.real());
    const Tensor counted = iota(op_, static_cast<int64_t>(std::max(length, 0.0)));
    return astype(astype(counted, is_whole() ? DType::Int64 : DType::Float64) * step_ + first_,
                  dtype);
  }

 private:
  bool is_whole() const { return first_.is_whole() && last_.is_whole() && step_.is_whole(); }

  std::string_view op_;
  Scalar first_, last_, step_;
};

/// Each half is counted from its own end, so that both ends are exact.
Tensor spaced(std::string_view op, double start, double stop, int64_t num, DType working) {
  require(num >= 0, op, "num must not be negative, got ", num);
  if (num <= 1) return full({num}, start, working);
  const double step = rounded(stop - start, working) / static_cast<double>(num - 1);
  const Tensor i = iota(op, num);
  return where(i < num / 2, start + astype(i, working) * step,
               stop - astype(num - 1 - i, working) * step);
}

}  // namespace

/// The numbers from `start` up to but not including `end`, or from 0 if only one bound is given.
/// @op
Tensor arange(const Operand& start /* = 0 */, const Operand& end /* = {} */,
              const Operand& step /* = 1 */, std::optional<DType> dtype /* = {} */) {
  const Progression numbers("arange", start, end, step);
  return numbers.terms(std::ceil(numbers.steps()), dtype.value_or(default_dtype(numbers.kind())));
}

/// Like `arange`, but it includes `end` and gives floats by default.
/// @op
Tensor range(const Operand& start /* = 0 */, const Operand& end /* = {} */,
             const Operand& step /* = 1 */, std::optional<DType> dtype /* = {} */) {
  const Progression numbers("range", start, end, step);
  return numbers.terms(std::floor(numbers.steps()) + 1, dtype.value_or(default_dtype()));
}

/// `num` evenly spaced numbers from `start` to `stop`, both included.
/// @op
Tensor linspace(double start, double stop, int64_t num, std::optional<DType> dtype /* = {} */) {
  const DType type = dtype.value_or(default_dtype());
  const DType working = type == DType::Float32 ? type : DType::Float64;
  return astype(spaced("linspace", rounded(start, type), rounded(stop, type), num, working), type);
}

/// `num` powers of `base`, whose exponents are evenly spaced from `start` to `stop`.
/// @op
Tensor logspace(double start, double stop, int64_t num, double base /* = 10.0 */,
                std::optional<DType> dtype /* = {} */) {
  const DType type = dtype.value_or(default_dtype());
  const Tensor exponents =
      spaced("logspace", rounded(start, type), rounded(stop, type), num, DType::Float64);
  return astype(pow(rounded(base, type), exponents), type);
}

}  // namespace sampan
