// Writing along an axis, with a reduction over the values that land on one element.
#include "backend/backend.h"
#include "ops/precision.h"

namespace sampan {
namespace {

/// Where the updates land. `index` has their shape, which is that of `x` on the other axes.
struct Landing {
  Tensor index;
  int64_t axis;

  Tensor read(const Tensor& x) const { return gather_along(x, index, axis); }
  Tensor add(const Tensor& x, const Tensor& updates) const {
    return scatter_along(x, index, updates, axis, true);
  }
  Tensor assign(const Tensor& x, const Tensor& updates) const {
    return scatter_along(x, index, updates, axis);
  }
  Tensor fill(const Tensor& x, Scalar value) const { return assign(x, new_full(x, {}, value)); }

  /// Runs the kernel, and records nothing.
  Tensor fold(const fn::Fold& f, const Tensor& x, const Tensor& updates) const {
    Tensor out = clone(detach(x));
    backend_of(x).scatter(f, view_of(out), view_of(index), view_of(updates), axis);
    return out;
  }
};

Tensor put_product(const Tensor& x, const Landing& at, const Tensor& updates) {
  const auto by_x = [axis = at.axis](auto& g, auto& index, auto& updates) {
    return put_product(g, {index, axis}, updates);
  };
  // The product of the other factors. Zeros cannot be divided out, so they are kept apart: a lone
  // zero among the others stays a factor, for the sake of its own derivative.
  const auto by_updates = [axis = at.axis](auto& g, auto& index, auto& x, auto& updates) {
    const Landing at{index, axis};
    const Tensor is_zero = updates == 0, divisors = masked_fill(updates, is_zero, 1);
    const auto sum_of_others = [&](const Tensor& terms) {
      return at.read(at.add(zeros_like(x, terms.dtype()), terms)) - terms;
    };
    const Tensor other_zeros = sum_of_others(astype(is_zero, DType::Int64));
    const Tensor lone_zero = where(other_zeros == 1, sum_of_others(where(is_zero, updates, 0)), 0);
    return at.read(g * put_product(x, at, divisors)) / divisors *
           where(other_zeros == 0, 1, lone_zero);
  };
  return record("put_along_axis", at.fold(fn::Multiply(), x, updates))
      .wrt(x, by_x, at.index, updates)
      .wrt(updates, by_updates, at.index, x, updates);
}

/// The gradient is shared evenly among the values that tie for the extreme.
Tensor put_extreme(const fn::Fold& f, const Tensor& x, const Landing& at, const Tensor& updates,
                   bool include_self) {
  require<TypeError>(!is_complex(x), "put_along_axis", "complex numbers have no order");
  const Tensor out = at.fold(f, include_self ? x : at.assign(detach(x), detach(updates)), updates);
  if (!tracks(x) && !tracks(updates)) return out;
  const auto equals = [](const Tensor& a, const Tensor& extreme) {
    return astype((a == extreme) | (a != a), a.dtype());
  };
  const Tensor own = include_self ? equals(x, out) : at.fill(ones_like(x), 0);
  const Tensor landed = equals(updates, at.read(out)), ties = at.add(own, landed);
  return record("put_along_axis", out)
      .wrt(
          x, [](auto& g, auto& share) { return g * share; }, own / ties)
      .wrt(
          updates,
          [axis = at.axis](auto& g, auto& index, auto& share) {
            return gather_along(g, index, axis) * share;
          },
          at.index, landed / at.read(ties));
}

Tensor put(std::string_view op, const Tensor& x, const Landing& at, const Tensor& updates,
           const std::string& reduce, bool include_self) {
  const auto from = [&](int identity) { return include_self ? x : at.fill(x, identity); };
  if (reduce == "assign") return at.assign(x, updates);
  if (reduce == "add") return at.add(from(0), updates);
  if (reduce == "mul" || reduce == "multiply") return put_product(from(1), at, updates);
  if (reduce == "amax") return put_extreme(fn::Maximum(), x, at, updates, include_self);
  if (reduce == "amin") return put_extreme(fn::Minimum(), x, at, updates, include_self);
  require(reduce == "mean", op,
          "reduce must be assign, add, mul, multiply, mean, amax or amin, got ", reduce);
  const Tensor total = at.add(for_totals(from(0)), updates);
  const Tensor terms =
      maximum(at.add(full_like(x, include_self, DType::Int64), ones({}, DType::Int64)), 1);
  if (is_inexact(x.dtype())) return total / astype(terms, x.dtype());
  return astype(floor_divide(astype(total, DType::Int64), terms), x.dtype());
}

/// `index` may cover only the first positions of `x` on the other axes, and of `values` on all.
Tensor put_in_corner(std::string_view op, const Tensor& x, const Tensor& index,
                     const Operand& values, int64_t axis, const std::string& reduce,
                     bool include_self) {
  axis = indexed_axis(op, x, index, axis, false);
  Tensor updates = as_dtype(values, x.dtype());
  if (values.is_tensor()) {
    require(values.tensor().dtype() == x.dtype(), op, "dtypes must agree, got ", x.dtype(), " and ",
            values.tensor().dtype());
  }
  if (updates.ndim() == 0) updates = broadcast(op, updates, index.shape());
  require(updates.ndim() == index.ndim(), op, "the values need as many axes as the index, got ",
          updates.shape(), " for ", index.shape());
  require<RuntimeError>(std::ranges::equal(index.shape(), updates.shape(), std::less_equal()), op,
                        "an index of shape ", index.shape(), " needs more values than the shape ",
                        updates.shape(), " holds");
  const Landing at{atleast_1d(resolve_index(op, index, x.shape(axis))), axis};
  const Tensor whole = atleast_1d(x), part = corner(whole, at.index.shape(), axis);
  const Tensor result =
      put(op, part, at, corner(atleast_1d(updates), at.index.shape()), reduce, include_self);
  if (part.shape() == x.shape()) return result;
  Tensor out = clone(x);
  overwrite(op, corner(atleast_1d(out), part.shape()), result);
  return out;
}

}  // namespace

/// `arr` with `values` at `indices` along `axis`. `reduce` is "assign", or combines what lands on
/// one element: "add", "mul", "mean", "amax" or "amin", with the old value if `include_self` is
/// set.
/// @op method inplace widens
Tensor put_along_axis(const Tensor& arr, const Tensor& indices, const Operand& values, int64_t axis,
                      const std::string& reduce /* = "assign" */, bool include_self /* = true */,
                      bool broadcast /* = true */) {
  constexpr std::string_view op = "put_along_axis";
  if (!broadcast) return put_in_corner(op, arr, indices, values, axis, reduce, include_self);
  axis = indexed_axis(op, arr, indices, axis, true);
  // As in Paddle, an index that exceeds `arr` on any axis is taken as it is.
  Shape shape = indices.shape();
  for (int64_t i = 0; i < arr.ndim(); ++i) {
    if (i != axis && std::ranges::equal(indices.shape(), arr.shape(), std::less_equal()))
      shape[i] = arr.shape(i);
  }
  const Tensor given = values.is_tensor() ? values.tensor() : as_dtype(values, arr.dtype());
  return put_in_corner(op, arr, sampan::broadcast(op, indices, shape),
                       sampan::broadcast(op, given, shape), axis, reduce, include_self);
}

/// `input` with the elements of `src` added at `index` along `dim`.
/// @op method inplace
Tensor scatter_add(const Tensor& input, int64_t dim, const Tensor& index, const Operand& src) {
  return put_in_corner("scatter_add", input, index, src, dim, "add", true);
}

/// `input` with the elements of `src` combined into it at `index` along `dim`, by "sum", "prod",
/// "mean", "amax" or "amin".
/// @op method widens
Tensor scatter_reduce(const Tensor& input, int64_t dim, const Tensor& index, const Operand& src,
                      const std::string& reduce, bool include_self /* = true */) {
  const std::string how = reduce == "sum" ? "add" : reduce == "prod" ? "mul" : reduce;
  return put_in_corner("scatter_reduce", input, index, src, dim, how, include_self);
}

}  // namespace sampan
