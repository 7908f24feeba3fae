#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

/// The real (0) or imaginary (1) parts of a complex tensor, in place and with no history.
Tensor parts(const Tensor& z, int64_t which) {
  Layout layout = z.layout();
  for (int64_t& stride : layout.strides) stride *= 2;
  layout.offset = 2 * layout.offset + which;
  Tensor part = alias(z, std::move(layout));
  part.impl().dtype = real_dtype(z.dtype());
  return part;
}

}  // namespace

/// Complex numbers from their real and imaginary parts.
/// @op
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
/// @op method
Tensor real(const Tensor& x) { return cast(x, real_dtype(x.dtype())); }

/// The imaginary part of each element.
/// @op method
Tensor imag(const Tensor& x) {
  if (!is_complex(x)) return zeros_like(x);
  return record("imag", clone(parts(x, 1))).wrt(x, [](auto& g) { return complex(0, g); });
}

/// The complex conjugate of each element.
/// @op method
Tensor conj(const Tensor& x) {
  if (!is_complex(x)) return clone(x);
  return record("conj", map("conj", fn::Conj(), x)).wrt(x, [](auto& g) { return conj(g); });
}

}  // namespace sampan
