#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

/// The memory of `x`, read as another dtype and with no history.
Tensor reinterpret(const Tensor& x, DType dtype, Layout layout) {
  Tensor view = alias(x, std::move(layout));
  view.impl().dtype = dtype;
  return view;
}

/// Where the real (0) or imaginary (1) parts of a complex tensor lie.
Layout layout_of_parts(const Tensor& z, int64_t which) {
  Layout layout = z.layout();
  for (int64_t& stride : layout.strides) stride *= 2;
  layout.offset = 2 * layout.offset + which;
  return layout;
}

Tensor parts(const Tensor& z, int64_t which) {
  return reinterpret(z, real_dtype(z.dtype()), layout_of_parts(z, which));
}

/// The layout in which each pair along the last axis is one element, if the pairs are aligned.
std::optional<Layout> layout_of_pairs(Layout layout) {
  if (layout.strides.back() != 1 || layout.offset % 2 != 0) return {};
  layout.shape.pop_back();
  layout.strides.pop_back();
  layout.offset /= 2;
  for (int64_t& stride : layout.strides) {
    if (stride % 2 != 0) return {};
    stride /= 2;
  }
  return layout;
}

}  // namespace

/// Complex numbers from their real and imaginary parts.
/// @op flow=elementwise
Tensor complex(const Operand& real, const Operand& imag) {
  const auto [re, im] = promote("complex", real, imag, Kind::Float);
  require<TypeError>(!is_complex(re), "complex", "the parts must be real, got ", re.dtype());
  const Tensor z = allocate("complex", common_shape("complex", re.shape(), im.shape()),
                            promote_types(re.dtype(), DType::Complex64), backend_of(re));
  backend_of(z).copy(view_of(parts(z, 0)), view_of(re));
  backend_of(z).copy(view_of(parts(z, 1)), view_of(im));
  return record("complex", z).wrt(re, [](auto& g) { return sampan::real(g); }).wrt(im, [](auto& g) {
    return sampan::imag(g);
  });
}

/// The real part of each element.
/// @op method flow=elementwise
Tensor real(const Tensor& x) {
  return is_complex(x) ? record("cast", clone(parts(x, 0))).wrt(x, unchanged) : clone(x);
}

/// The imaginary part of each element.
/// @op method flow=elementwise
Tensor imag(const Tensor& x) {
  if (!is_complex(x)) return zeros_like(x);
  return record("imag", clone(parts(x, 1))).wrt(x, [](auto& g) { return complex(0, g); });
}

/// The complex conjugate of each element.
/// @op method flow=elementwise
Tensor conj(const Tensor& x) {
  if (!is_complex(x)) return clone(x);
  return record("conj", map("conj", fn::Conj(), x)).wrt(x, [](auto& g) { return conj(g); });
}

/// Where the imaginary part is zero.
/// @op method
Tensor isreal(const Tensor& x) { return imag(detach(x)) == 0; }

/// The angle of each element from the positive real axis, in radians.
/// @op method flow=elementwise
Tensor angle(const Tensor& x) {
  const Tensor at_zero = x == 0;
  return where(at_zero, 0, atan2(imag(x), where(at_zero, 1, real(x))));
}

/// Complex numbers from their absolute values and angles.
/// @op method widens
Tensor polar(const Tensor& abs, const Tensor& angle) {
  require<TypeError>(is_floating_point(abs) && is_floating_point(angle), "polar",
                     "abs and angle must be of a float dtype, got ", abs.dtype(), " and ",
                     angle.dtype());
  return complex(abs * cos(angle), abs * sin(angle));
}

// Autograd cannot follow a write through a view of another dtype, so these two copy a tracked `x`.

/// The pairs along the last axis as complex numbers: a view if they are aligned and not tracked.
/// @op method alias=view_as_complex
Tensor as_complex(const Tensor& x) {
  require<RuntimeError>(x.dtype() == DType::Float32 || x.dtype() == DType::Float64, "as_complex",
                        "x must be float32 or float64, got ", x.dtype());
  require(x.ndim() > 0 && x.shape(-1) == 2, "as_complex",
          "the last axis must have size 2, got the shape ", x.shape());
  const Tensor pairs = tracks(x) || !layout_of_pairs(x.layout()) ? clone(detach(x)) : x;
  const DType dtype = promote_types(x.dtype(), DType::Complex64);
  return record("as_complex", reinterpret(pairs, dtype, *layout_of_pairs(pairs.layout())))
      .wrt(x, [](auto& g) { return as_real(g); });
}

/// The real and imaginary parts along a new last axis: a view if `x` is not tracked.
/// @op method alias=view_as_real
Tensor as_real(const Tensor& x) {
  require<RuntimeError>(is_complex(x), "as_real", "x must be complex, got ", x.dtype());
  const Tensor z = tracks(x) ? clone(detach(x)) : x;
  Layout layout = layout_of_parts(z, 0);
  layout.shape.push_back(2);
  layout.strides.push_back(1);
  check_shape("as_real", layout.shape);
  return record("as_real", reinterpret(z, real_dtype(z.dtype()), std::move(layout)))
      .wrt(x, [](auto& g) { return as_complex(g); });
}

}  // namespace sampan
