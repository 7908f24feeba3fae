// Views that reinterpret the same memory. None of them ever copies.
#include "ops/op.h"

namespace sampan {
namespace {

/// The first and the last place in storage that a layout with elements reaches.
std::pair<__int128_t, __int128_t> reach(const Layout& layout) {
  __int128_t low = layout.offset, high = layout.offset;
  for (size_t axis = 0; axis < layout.shape.size(); ++axis) {
    const int64_t stride = layout.strides[axis];
    (stride < 0 ? low : high) += __int128_t{stride} * (layout.shape[axis] - 1);
  }
  return {low, high};
}

bool lies_within(const Layout& layout, int64_t start, int64_t length) {
  if (count(layout.shape) == 0) return true;
  const auto [low, high] = reach(layout);
  return start <= low && high < start + length;
}

}  // namespace

/// `reshape`, but an error where that would copy.
/// @op method varargs wrapped flow=move
Tensor view(const Tensor& x, const Shape& shape) {
  Tensor out = reshape(x, shape);
  require(shares_storage(out, x), "view", "the shape ", x.shape(), " with the strides ",
          x.layout().strides, " cannot be viewed as ", shape, "; use reshape");
  return out;
}

/// A view of `x` in the shape of `other`.
/// @op method flow=move
Tensor view_as(const Tensor& x, const Tensor& other) { return view(x, other.shape()); }

/// The bytes of `x` read as another dtype. The last axis grows or shrinks to hold them.
/// @op method internal
Tensor view_dtype(const Tensor& x, DType dtype) {
  if (dtype == x.dtype()) return x;
  // Kernels rely on each bool being the byte 0 or 1.
  require<TypeError>(dtype != DType::Bool && x.dtype() != DType::Bool, "view",
                     "bools cannot share memory with another dtype; use astype");
  require(!tracks(x) || !is_inexact(dtype), "view", "no gradient passes from ", dtype,
          " to the bytes of ", x.dtype(), "; detach x first, or use astype");
  Layout layout = x.layout();
  const int64_t from = size_of(x.dtype()), to = size_of(dtype);
  if (from != to) {
    require(x.ndim() > 0 && (layout.strides.back() == 1 || x.shape(-1) <= 1), "view",
            "a dtype of another size needs a last axis without gaps");
    const auto rescale = [&](int64_t& elements) {
      require(elements * from % to == 0, "view", "the shape ", x.shape(), " of ", x.dtype(),
              " does not divide into aligned elements of ", dtype);
      elements = elements * from / to;
    };
    rescale(layout.shape.back());
    rescale(layout.offset);
    std::for_each(layout.strides.begin(), layout.strides.end() - 1, rescale);
    layout.strides.back() = 1;
    check_shape("view", layout.shape);
    require(is_aligned(x.impl().storage->data, dtype), "view",
            "the borrowed memory is not aligned for ", dtype);
  }
  Tensor out = alias(x, std::move(layout));
  out.impl().dtype = dtype;
  return out;
}

/// Any view of the storage of `x`. `stride` counts elements, and `offset` counts bytes from the
/// start of the storage.
/// @op method state
Tensor as_strided(const Tensor& x, const Shape& shape, const Ints& stride,
                  int64_t offset /* = 0 */) {
  check_shape("as_strided", shape);
  require(stride.size() == shape.size(), "as_strided", "each axis needs one stride, got ", stride,
          " for the shape ", shape);
  const int64_t width = size_of(x.dtype());
  const int64_t room = static_cast<int64_t>(x.impl().storage->bytes) / width;
  require(offset % width == 0, "as_strided",
          "the offset counts bytes, so it must be a multiple of ", width, ", got ", offset);
  Layout layout{shape, stride, offset / width};
  // A longer stride cannot be followed even once, and might overflow.
  for (int64_t& step : layout.strides) step = std::clamp(step, -room, room);
  require(offset >= 0 && layout.offset <= room && lies_within(layout, 0, room), "as_strided",
          "the shape ", shape, " with the strides ", stride, " and the offset ", offset,
          " reaches outside a storage of ", room, " elements");
  if (count(shape) == 0) layout = Layout::dense(shape, layout.offset);
  if (!tracks(x)) return share(x, layout);

  for (const Tensor& source : {x, x.impl().base}) {
    if (!source.defined() || !tracks(source) || !has_same_storage(source, x)) continue;
    const int64_t start = source.layout().offset;
    if (!is_contiguous(source) || !lies_within(layout, start, source.size())) continue;
    return view_by("as_strided", source, [&](const Layout& from) {
      return Layout{shape, layout.strides, from.offset + layout.offset - start};
    });
  }
  fail("as_strided", "a gradient needs the view to lie within a contiguous tensor; clone x first");
}

/// A view of the windows of `size` positions along `axis`, `step` apart. Each window lies along a
/// new last axis.
/// @op method flow=move
Tensor unfold(const Tensor& x, int64_t axis, int64_t size, int64_t step) {
  if (x.ndim() == 0) return squeeze(unfold(atleast_1d(x), axis, size, step), 0);
  axis = resolve_axis("unfold", axis, x.ndim());
  const int64_t length = x.shape(axis);
  require(0 <= size && size <= length, "unfold", "a window of size ", size,
          " does not fit an axis of size ", length);
  require(step > 0, "unfold", "the step must be positive, got ", step);
  return view_by("unfold", x, [&](Layout layout) {
    const int64_t stride = layout.strides[axis];
    layout.shape[axis] = (length - size) / step + 1;
    layout.strides[axis] = stride * std::min(step, length);
    layout.shape.push_back(size);
    layout.strides.push_back(stride);
    return layout;
  });
}

}  // namespace sampan
