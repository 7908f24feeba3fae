// The few steps from which ops are composed, beyond the public ops themselves.
#pragma once

#include <optional>
#include <string_view>

#include "backend/gpu.h"
#include "sampan/tensor.h"

namespace sampan {

// These allocate the result and run a kernel. They record nothing.

/// Throws TypeError if the functor does not take the dtype, as the others here do.
Tensor map(std::string_view op, const fn::Unary& f, const Tensor& x);
/// `x` and `y` broadcast together. They have one dtype, which the result takes, except that a 0-D
/// one may be wider, as `operands` leaves it.
Tensor map(std::string_view op, const fn::Binary& f, const Tensor& x, const Tensor& y);
/// Folds over resolved `axes`, which stay with size 1.
Tensor reduce(std::string_view op, const fn::Fold& f, const Tensor& x, const Axes& axes,
              DType dtype);
/// The running fold along the last axis.
Tensor scan(std::string_view op, const fn::Fold& f, const Tensor& x);
/// Calls `refuse` with an element of `x` that is not in [low, high]. A GPU does so at the next
/// read, so `refuse` must own what it uses.
void expect_within(const Tensor& x, double low, double high, Refusal refuse);
/// The positions of the nonzero elements in the flattened `mask`, in order.
Tensor true_positions(const Tensor& mask);
/// `index` in int64. Throws TypeError unless it is of an integer dtype.
Tensor as_index(std::string_view op, const Tensor& index);
/// `as_index`, counted from the front. Throws IndexError unless each is within an axis of `size`.
Tensor resolve_index(std::string_view op, const Tensor& index, int64_t size);
/// `as_index`, for the ops in which Paddle throws ValueError unless each is in [low, high).
Tensor index_within(std::string_view op, const Tensor& index, int64_t low, int64_t high);
/// `index` as a 1-D tensor. It may also be a single number or a column.
Tensor index_vector(std::string_view op, const Tensor& index);
/// The last axis of `index` holds coordinates in the leading axes of `shape`. Gives their positions
/// in those axes flattened, as a 1-D tensor.
Tensor flat_positions(std::string_view op, const Tensor& index, const Shape& shape);
/// The shape of what such an `index` picks.
Shape nd_shape(const Tensor& index, const Shape& shape);
/// Resolves the `axis` along which `index` picks from `x`. Throws unless both have one rank and,
/// without `may_exceed`, `index` is no larger on the other axes.
int64_t indexed_axis(std::string_view op, const Tensor& x, const Tensor& index, int64_t axis,
                     bool may_exceed);

// These have gradients.

/// The product of matrices whose shapes are known to fit. `a` is of a dtype that its back end
/// multiplies in, and `b` of any, which is read as it is stored where the back end can.
Tensor gemm(const Tensor& a, const Tensor& b);

/// The sum of `x` * `y` over resolved `axes`, which stay with size 1, in one pass where it can be.
Tensor sum_of_products(const Tensor& x, const Tensor& y, const Axes& axes);

/// `own` + `y`, written over `own` where that gives the same. Nothing else may use `own`.
Tensor add_into(const Tensor& own, const Tensor& y);

/// A view of `x` stretched to `shape`. It must not reach a user, who might write to it.
Tensor broadcast(std::string_view op, const Tensor& x, const Shape& shape);

/// `reshape` without its special sizes, so that 0 means 0.
Tensor reshape_exactly(const Tensor& x, const Shape& shape);

/// The 1-D `x` laid along `axis`, among `rank` axes that are otherwise of size 1.
Tensor along_axis(const Tensor& x, int64_t axis, int64_t rank);

/// A view of the first `shape[i]` positions along each axis but `whole_axis`. They must be there.
Tensor corner(const Tensor& x, const Shape& shape, int64_t whole_axis = -1);

/// out[…, i, …] = x[…, index[…, i, …], …]. Both have one rank, and broadcast along the other axes.
Tensor gather_along(const Tensor& x, const Tensor& index, int64_t axis);

/// A copy of `x` in which x[…, index[…, i, …], …] is replaced by updates[…, i, …], where the last
/// one wins, or is added to if `add` is set. `index` and `updates` broadcast to `x` on other axes.
Tensor scatter_along(const Tensor& x, const Tensor& index, const Tensor& updates, int64_t axis,
                     bool add = false);

/// The axes that a reduction works on: those given, or all if there are none.
Axes reduced_axes(std::string_view op, const Tensor& x, const Axes& axes);

/// The result of a reduction, whose `axes` have size 1, without them unless `keepdim` is set.
Tensor drop_axes(const Tensor& reduced, const Axes& axes, bool keepdim);

}  // namespace sampan
