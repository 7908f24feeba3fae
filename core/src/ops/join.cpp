#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

Tensors each(Tensors x, Tensor (*change)(const Tensor&)) {
  std::ranges::transform(x, x.begin(), change);
  return x;
}

Tensor at_least_column(const Tensor& x) { return x.ndim() >= 2 ? x : along_axis(x, 0, 2); }

}  // namespace

/// The tensors joined along an axis that they already have.
/// @op alias=cat,concatenate flow=move
Tensor concat(const Tensors& x, int64_t axis /* = 0 */) {
  require(!x.empty(), "concat", "there must be at least one tensor");
  const Tensor& first = x.front();
  require(first.ndim() > 0, "concat", "0-D tensors have no axis to join along; use stack");
  axis = resolve_axis("concat", axis, first.ndim());
  Shape shape = first.shape();
  int64_t length = 0;
  for (const Tensor& part : x) {
    if (part.ndim() == first.ndim()) shape[axis] = part.shape(axis);
    require(part.shape() == shape, "concat", "shapes must agree on all but axis ", axis, ", got ",
            first.shape(), " and ", part.shape());
    require(part.dtype() == first.dtype(), "concat", "dtypes must agree, got ", first.dtype(),
            " and ", part.dtype());
    length += part.shape(axis);
    check_shape("concat", {length});
  }
  shape[axis] = length;

  const Tensor out = allocate("concat", shape, first.dtype(), backend_of(first));
  Recording joined = record("concat", out);
  int64_t start = 0;
  for (const Tensor& part : x) {
    const int64_t size = part.shape(axis);
    backend_of(out).copy(view_of(narrow(out, axis, start, size)), view_of(part));
    joined.wrt(part, [=](auto& g) { return narrow(g, axis, start, size); });
    start += size;
  }
  return joined;
}

/// Tensors of one shape joined along a new axis.
/// @op flow=move
Tensor stack(const Tensors& x, int64_t axis /* = 0 */) {
  require(!x.empty(), "stack", "there must be at least one tensor");
  axis = resolve_axis("stack", axis, x.front().ndim() + 1);
  Tensors parts;
  for (const Tensor& part : x) {
    require(part.shape() == x.front().shape(), "stack", "shapes must agree, got ",
            x.front().shape(), " and ", part.shape());
    parts.push_back(unsqueeze(part, axis));
  }
  return concat(parts, axis);
}

/// The tensors side by side: vectors end to end, and others along axis 1.
/// @op flow=move
Tensor hstack(const Tensors& x) {
  return concat(each(x, atleast_1d), !x.empty() && x.front().ndim() > 1 ? 1 : 0);
}

/// The tensors one below another. A vector counts as a row.
/// @op alias=row_stack flow=move
Tensor vstack(const Tensors& x) { return concat(each(x, atleast_2d), 0); }

/// The tensors one behind another, along axis 2.
/// @op flow=move
Tensor dstack(const Tensors& x) { return concat(each(x, atleast_3d), 2); }

/// The tensors side by side. A vector counts as a column.
/// @op flow=move
Tensor column_stack(const Tensors& x) { return concat(each(x, at_least_column), 1); }

}  // namespace sampan
