// New tensors of uniform and normal numbers, and the state that they are drawn from.
#include "ops/random.h"

#include <cmath>

#include "backend/cpu/cpu.h"
#include "places/places.h"

namespace sampan {
namespace {

DType inexact_dtype(std::string_view op, std::optional<DType> given) {
  const DType dtype = given.value_or(default_dtype());
  require<TypeError>(is_inexact(dtype), op, "dtype must be a float or complex one, got ", dtype);
  return dtype;
}

Tensor evenly(std::string_view op, draw::Uniform range, const Shape& shape,
              std::optional<DType> given) {
  const DType dtype = inexact_dtype(op, given);
  if (kind_of(dtype) != Kind::Complex) return sample(op, range, shape, dtype);
  Shape planes = shape;
  planes.insert(planes.begin(), 2);
  const Tensor parts = sample(op, range, planes, real_dtype(dtype));
  return squeeze(complex(narrow(parts, 0, 0, 1), narrow(parts, 0, 1, 1)), 0);
}

/// The parts of a complex number are drawn in turn, and share its variance.
Tensor normally(std::string_view op, Scalar mean, double spread, const Shape& shape,
                std::optional<DType> given) {
  const DType dtype = inexact_dtype(op, given);
  const bool has_parts = kind_of(dtype) == Kind::Complex;
  if (mean.kind() == Kind::Complex) {
    require<TypeError>(has_parts, op, "a complex mean needs a complex dtype, got ", dtype);
    require(mean.real() == mean.complex().imag(), op, "both parts of the mean must be equal, got ",
            mean.real(), " and ", mean.complex().imag());
  }
  draw::Normal normal{as_drawn(mean.real()), as_drawn(spread)};
  if (!has_parts) return sample(op, normal, shape, dtype);
  normal.std = as_drawn(std::sqrt(normal.std * normal.std / 2));
  Shape pairs = shape;
  pairs.push_back(2);
  const Tensor parts = sample(op, normal, pairs, real_dtype(dtype));
  return squeeze(complex(narrow(parts, -1, 0, 1), narrow(parts, -1, 1, 1)), -1);
}

draw::Integers integers(std::string_view op, int64_t low, std::optional<int64_t> high) {
  const draw::Integers range{high ? low : 0, high.value_or(low)};
  require(range.low < range.high, op, "there is no integer from ", range.low, " up to ",
          range.high);
  return range;
}

}  // namespace

/// Restarts the random numbers. They are then those that Paddle draws on a CPU from the same seed.
/// @op state alias=manual_seed
void seed(int64_t seed) {
  cpu_backend().seed(seed);
  if (gpus != nullptr) gpus->seed(seed);
}

/// Where the default place's random numbers stand, as a list of one tensor whose first element is
/// the seed.
/// @op state
Tensors get_rng_state() {
  const RandomState state = default_backend().random_state();
  return {Tensor::from(Ints(state.begin(), state.end()))};
}

/// Takes the random numbers back to where `get_rng_state` found them.
/// @op state
void set_rng_state(const Tensors& state_list) {
  RandomState state{};
  if (state_list.size() == 1 && state_list[0].dtype() == DType::Int64 &&
      state_list[0].shape() == Shape{std::ssize(state)}) {
    std::ranges::copy(state_list[0].to_vector<int64_t>(), state.begin());
  }
  if (state.back() == kGpuStateMark) {
    const Tensor& given = state_list[0];
    return backend_at(is_on_gpu(given) ? given.place() : Place::named("gpu"))
        .set_random_state(state);
  }
  // A twister whose words are nearly all 0 gives only 0, on which rejection never ends.
  require(std::ranges::count(state, 0) < std::ssize(state) / 2, "set_rng_state",
          "the state must be one that get_rng_state gave");
  cpu_backend().set_random_state(state);
}

/// Random floats, spread evenly from `min` up to `max`. By default `min` is 0, or -1 in Paddle 2.
/// A `seed` other than 0 always gives the same numbers, and does not disturb later ones.
/// @op
Tensor uniform(const Shape& shape, std::optional<DType> dtype /* = {} */,
               std::optional<double> min /* = {} */, double max /* = 1.0 */,
               int64_t seed /* = 0 */) {
  const double low = min.value_or(call_dialect() == Dialect::Paddle2 ? -1 : 0);
  return evenly("uniform", {as_drawn(low), as_drawn(max), seed}, shape, dtype);
}

/// Random floats, spread evenly from 0 up to 1.
/// @op varargs
Tensor rand(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return evenly("rand", {0, 1}, shape, dtype);
}

/// `rand` in the shape of `input`, and by default in its dtype.
/// @op
Tensor rand_like(const Tensor& input, std::optional<DType> dtype /* = {} */) {
  return evenly("rand_like", {0, 1}, input.shape(), dtype.value_or(input.dtype()));
}

/// Random floats from the normal distribution with mean 0 and variance 1.
/// @op varargs alias=standard_normal
Tensor randn(const Shape& shape, std::optional<DType> dtype /* = {} */) {
  return normally("randn", 0, 1, shape, dtype);
}

/// `randn` in the shape of `x`, and by default in its dtype.
/// @op
Tensor randn_like(const Tensor& x, std::optional<DType> dtype /* = {} */) {
  return normally("randn_like", 0, 1, x.shape(), dtype.value_or(x.dtype()));
}

/// Random floats from a normal distribution. Where `mean` or `std` is a tensor, it gives the shape.
/// @op widens
Tensor normal(const Operand& mean /* = 0.0 */, const Operand& std /* = 1.0 */,
              std::optional<Shape> shape /* = {} */) {
  const bool complex_number = !mean.is_tensor() && mean.number().kind() == Kind::Complex;
  require<TypeError>(
      std.is_tensor() ? !is_complex(std.tensor()) : std.number().kind() != Kind::Complex, "normal",
      "std must be real");
  if (!mean.is_tensor() && !std.is_tensor()) {
    require(shape.has_value(), "normal", "give a shape, or a tensor as mean or std");
    return normally("normal", mean.number(), std.number().real(), *shape,
                    complex_number ? DType::Complex64 : default_dtype());
  }
  const Tensor& like = mean.is_tensor() ? mean.tensor() : std.tensor();
  const DType dtype = inexact_dtype("normal", complex_number ? DType::Complex64 : like.dtype());
  Tensor spread = as_dtype(std, dtype);
  spread = spread.size() == like.size() ? reshape_exactly(spread, like.shape())
                                        : broadcast("normal", spread, like.shape());
  return normally("normal", 0, 1, like.shape(), dtype) * spread + as_dtype(mean, dtype);
}

/// Fills `x` with random floats from a normal distribution.
/// @op method
Tensor normal_(const Tensor& x, Scalar mean /* = 0.0 */, double std /* = 1.0 */) {
  overwrite("normal_", x, normally("normal_", mean, std, x.shape(), x.dtype()));
  return x;
}

/// Random integers from `low` up to but not including `high`, or from 0 if only one bound is given.
/// @op
Tensor randint(int64_t low /* = 0 */, std::optional<int64_t> high /* = {} */,
               const Shape& shape /* = {1} */, std::optional<DType> dtype /* = {} */) {
  const DType type = dtype.value_or(DType::Int64);
  require<TypeError>(type == DType::Int32 || type == DType::Int64, "randint",
                     "dtype must be int32 or int64, got ", type);
  return sample("randint", integers("randint", low, high), shape, type);
}

/// `randint` in the shape of `x`, and by default in its dtype.
/// @op
Tensor randint_like(const Tensor& x, int64_t low /* = 0 */, std::optional<int64_t> high /* = {} */,
                    std::optional<DType> dtype /* = {} */) {
  return sample("randint_like", integers("randint_like", low, high), x.shape(),
                dtype.value_or(x.dtype()));
}

/// Fills `x` with random integers from `from_` up to `to`, from 0 if only one bound is given, and
/// up to the most that its dtype can count if none is.
/// @op method internal
Tensor random_(const Tensor& x, int64_t from_ /* = 0 */, std::optional<int64_t> to /* = {} */) {
  constexpr int64_t kMost[] = {2,         255,     127,    32767,   INT32_MAX,
                               INT64_MAX, 1 << 11, 1 << 8, 1 << 24, int64_t{1} << 53};
  require<TypeError>(!is_complex(x), "random_", "the tensor must be real, got ", x.dtype());
  const bool is_unbounded = !to && from_ == 0;
  if (is_unbounded) to = kMost[static_cast<int>(x.dtype())];
  auto [low, high] = integers("random_", from_, to);
  // PyTorch draws that most too. The range is unsigned, so the bound may wrap.
  if (is_unbounded && in_pytorch() && high > 2) high = static_cast<int64_t>(fn::bits(high) + 1);
  overwrite("random_", x, sample("random_", draw::Remainders{low, high}, x.shape(), x.dtype()));
  return x;
}

/// The numbers from 0 to `n` - 1 in a random order.
/// @op
Tensor randperm(int64_t n, DType dtype /* = DType::Int64 */) {
  return sample("randperm", draw::Permutation{}, {n}, dtype);
}

}  // namespace sampan
