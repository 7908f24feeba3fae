#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

Tensor sample(std::string_view op, const Distribution& distribution, const Shape& shape,
              DType dtype) {
  Tensor out = allocate(op, shape, dtype, default_backend());
  backend_of(out).random(distribution, view_of(out));
  return out;
}

DType float_dtype(std::string_view op, std::optional<DType> given) {
  const DType dtype = given.value_or(default_dtype());
  require<TypeError>(kind_of(dtype) == Kind::Float, op, "dtype must be a float one, got ", dtype);
  return dtype;
}

}  // namespace

/// Restarts the random numbers. They are then those that Paddle draws on a CPU from the same seed.
/// @op state alias=manual_seed
void seed(int64_t seed) { default_backend().seed(seed); }

/// Random floats, spread evenly from `min` up to `max`. By default `min` is 0, or -1 in Paddle 2.
/// @op
Tensor uniform(const Shape& shape, std::optional<DType> dtype /* = {} */,
               std::optional<double> min /* = {} */, double max /* = 1.0 */) {
  const draw::Uniform range{min.value_or(get_dialect() == 2 ? -1 : 0), max};
  return sample("uniform", range, shape, float_dtype("uniform", dtype));
}

/// Random floats, spread evenly from 0 up to 1.
/// @op varargs
Tensor rand(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return sample("rand", draw::Uniform{0, 1}, shape, float_dtype("rand", dtype));
}

/// Random floats from the normal distribution with mean 0 and variance 1.
/// @op varargs alias=standard_normal
Tensor randn(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return sample("randn", draw::Normal{0, 1}, shape, float_dtype("randn", dtype));
}

/// Random integers from `low` up to but not including `high`, or from 0 if only one bound is given.
/// @op
Tensor randint(int64_t low /* = 0 */, std::optional<int64_t> high /* = {} */,
               const Shape& shape /* = {1} */, DType dtype /* = DType::Int64 */) {
  const draw::Integers range{high ? low : 0, high.value_or(low)};
  require(range.low < range.high, "randint", "there is no integer from ", range.low, " up to ",
          range.high);
  require<TypeError>(dtype == DType::Int32 || dtype == DType::Int64, "randint",
                     "dtype must be int32 or int64, got ", dtype);
  return sample("randint", range, shape, dtype);
}

/// The numbers from 0 to `n` - 1 in a random order.
/// @op
Tensor randperm(int64_t n, DType dtype /* = DType::Int64 */) {
  return sample("randperm", draw::Permutation{}, {n}, dtype);
}

}  // namespace sampan
