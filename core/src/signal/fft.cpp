// Fourier transforms over one axis, two or many, of complex and of real signals.
#include <cmath>

#include "ops/op.h"
#include "signal/dft.h"

namespace sampan {
namespace {

using enum Direction;

/// The axes of a transform, counted from the front, and their lengths where those are given.
struct Plan {
  std::string_view op;
  Axes axes;
  std::optional<Ints> lengths;
};

Plan plan_n(std::string_view op, const Tensor& x, const std::optional<Ints>& s,
            const std::optional<Axes>& axes) {
  const int64_t count = axes ? std::ssize(*axes) : s ? std::ssize(*s) : x.ndim();
  require(0 < count && count <= x.ndim(), op, "cannot transform ", count, " axes of the shape ",
          x.shape());
  if (s) {
    require(std::ssize(*s) == count, op, "each of the ", count, " axes needs one length, got ", *s);
    require(std::ranges::min(*s) > 0, op, "lengths must be positive, got ", *s);
  }
  Axes last = all_axes(x.ndim());
  last.erase(last.begin(), last.end() - count);
  return {op, resolve_axes(op, axes.value_or(last), x.ndim()), s};
}

Plan plan_2(std::string_view op, const Tensor& x, const std::optional<Ints>& s, const Axes& axes) {
  require(axes.size() == 2, op, "there must be two axes, got ", axes);
  return plan_n(op, x, s, axes);
}

Plan plan_1(std::string_view op, const Tensor& x, std::optional<int64_t> n, int64_t axis) {
  return plan_n(op, x, n ? std::optional(Ints{*n}) : std::nullopt, axis);
}

/// Which side of a transform is real. The other then has only half of its last axis.
enum class RealSide { Neither, Input, Output };

/// The whole transform of a real signal over `axes`, from `half` of the last of them.
Tensor with_other_half(const Tensor& half, const Axes& axes, int64_t n) {
  const int64_t last = axes.back();
  Tensor other = flip(narrow(half, last, 1, (n - 1) / 2), last);
  for (const int64_t axis : axes) {
    if (axis != last) other = mirrored(other, axis);
  }
  return concat({half, conj(other)}, last);
}

Tensor fourier(const Plan& plan, const Tensor& x, const std::string& norm, Direction direction,
               RealSide real_side) {
  require(norm == "backward" || norm == "forward" || norm == "ortho", plan.op,
          "norm must be backward, forward or ortho, got ", norm);
  require<TypeError>(real_side != RealSide::Input || !is_complex(x), plan.op,
                     "x must be real, got ", x.dtype());
  const int64_t last = plan.axes.back();
  Ints lengths;
  double points = 1;
  for (const int64_t axis : plan.axes) {
    const bool is_half = real_side == RealSide::Output && axis == last;
    const int64_t implied = is_half ? 2 * (x.shape(axis) - 1) : x.shape(axis);
    const int64_t n = plan.lengths ? (*plan.lengths)[lengths.size()] : implied;
    require(n > 0, plan.op, "axis ", axis, " of the shape ", x.shape(), " is too short");
    lengths.push_back(n);
    points *= static_cast<double>(n);
  }

  const bool is_scaled = (norm == "forward") == (direction == Forward);
  const double scale = norm == "ortho" ? 1 / std::sqrt(points) : is_scaled ? 1 / points : 1;
  const DType real = real_dtype(is_inexact(x.dtype()) ? x.dtype() : default_dtype());
  const DType dtype = real_side == RealSide::Output ? real : promote_types(real, DType::Complex64);
  // A real signal starts with its last axis, of which half is kept.
  const bool halves = real_side != RealSide::Output && !is_complex(x);
  const size_t count = lengths.size();
  Tensor z = x;
  for (size_t step = 0; step < count; ++step) {
    const size_t i = halves ? (step + count - 1) % count : step;
    const int64_t axis = plan.axes[i], n = lengths[i];
    const bool is_final = step + 1 == count, is_halved = halves && step == 0;
    const Fourier f{n, direction == Inverse && !is_halved, is_final ? scale : 1,
                    real_side == RealSide::Output && is_final};
    z = dft(z, axis, f, is_halved ? n / 2 + 1 : n, is_final ? dtype : DType::Complex128);
    // The inverse of a real signal is its conjugate, which gives zeros the signs of Paddle's.
    if (is_halved && direction == Inverse) z = where(has_mirror_image(z, axis, n), conj(z), z);
  }
  return halves && real_side == RealSide::Neither ? with_other_half(z, plan.axes, lengths.back())
                                                  : z;
}

}  // namespace

/// The discrete Fourier transform along `axis`, which is first cut or padded to `n`. `norm` names
/// the direction that divides by the length, or is "ortho" for its root in both.
/// @op in=fft
Tensor fft(const Tensor& x, std::optional<int64_t> n /* = {} */, int64_t axis /* = -1 */,
           const std::string& norm /* = "backward" */) {
  return fourier(plan_1("fft", x, n, axis), x, norm, Forward, RealSide::Neither);
}

/// `fftn` over two axes.
/// @op in=fft
Tensor fft2(const Tensor& x, const std::optional<Ints>& s /* = {} */,
            const Axes& axes /* = {-2, -1} */, const std::string& norm /* = "backward" */) {
  return fourier(plan_2("fft2", x, s, axes), x, norm, Forward, RealSide::Neither);
}

/// `fft` over several `axes` of the lengths `s`. By default these are the last of `x`, or all.
/// @op in=fft
Tensor fftn(const Tensor& x, const std::optional<Ints>& s /* = {} */,
            const std::optional<Axes>& axes /* = {} */,
            const std::string& norm /* = "backward" */) {
  return fourier(plan_n("fftn", x, s, axes), x, norm, Forward, RealSide::Neither);
}

/// The inverse of `fft`.
/// @op in=fft
Tensor ifft(const Tensor& x, std::optional<int64_t> n /* = {} */, int64_t axis /* = -1 */,
            const std::string& norm /* = "backward" */) {
  return fourier(plan_1("ifft", x, n, axis), x, norm, Inverse, RealSide::Neither);
}

/// `ifftn` over two axes.
/// @op in=fft
Tensor ifft2(const Tensor& x, const std::optional<Ints>& s /* = {} */,
             const Axes& axes /* = {-2, -1} */, const std::string& norm /* = "backward" */) {
  return fourier(plan_2("ifft2", x, s, axes), x, norm, Inverse, RealSide::Neither);
}

/// `ifft` over several `axes` of the lengths `s`.
/// @op in=fft
Tensor ifftn(const Tensor& x, const std::optional<Ints>& s /* = {} */,
             const std::optional<Axes>& axes /* = {} */,
             const std::string& norm /* = "backward" */) {
  return fourier(plan_n("ifftn", x, s, axes), x, norm, Inverse, RealSide::Neither);
}

/// `fft` of a real signal, without the negative frequencies.
/// @op in=fft
Tensor rfft(const Tensor& x, std::optional<int64_t> n /* = {} */, int64_t axis /* = -1 */,
            const std::string& norm /* = "backward" */) {
  return fourier(plan_1("rfft", x, n, axis), x, norm, Forward, RealSide::Input);
}

/// `rfftn` over two axes.
/// @op in=fft
Tensor rfft2(const Tensor& x, const std::optional<Ints>& s /* = {} */,
             const Axes& axes /* = {-2, -1} */, const std::string& norm /* = "backward" */) {
  return fourier(plan_2("rfft2", x, s, axes), x, norm, Forward, RealSide::Input);
}

/// `rfft` over several `axes` of the lengths `s`. Only the last of them is halved.
/// @op in=fft
Tensor rfftn(const Tensor& x, const std::optional<Ints>& s /* = {} */,
             const std::optional<Axes>& axes /* = {} */,
             const std::string& norm /* = "backward" */) {
  return fourier(plan_n("rfftn", x, s, axes), x, norm, Forward, RealSide::Input);
}

/// The inverse of `rfft`: a real signal of length `n`, which is even by default.
/// @op in=fft
Tensor irfft(const Tensor& x, std::optional<int64_t> n /* = {} */, int64_t axis /* = -1 */,
             const std::string& norm /* = "backward" */) {
  return fourier(plan_1("irfft", x, n, axis), x, norm, Inverse, RealSide::Output);
}

/// `irfftn` over two axes.
/// @op in=fft
Tensor irfft2(const Tensor& x, const std::optional<Ints>& s /* = {} */,
              const Axes& axes /* = {-2, -1} */, const std::string& norm /* = "backward" */) {
  return fourier(plan_2("irfft2", x, s, axes), x, norm, Inverse, RealSide::Output);
}

/// `irfft` over several `axes` of the lengths `s`. Only the last of them is a half.
/// @op in=fft
Tensor irfftn(const Tensor& x, const std::optional<Ints>& s /* = {} */,
              const std::optional<Axes>& axes /* = {} */,
              const std::string& norm /* = "backward" */) {
  return fourier(plan_n("irfftn", x, s, axes), x, norm, Inverse, RealSide::Output);
}

/// The real spectrum, of length `n`, of the Hermitian signal whose first half is `x`.
/// @op in=fft
Tensor hfft(const Tensor& x, std::optional<int64_t> n /* = {} */, int64_t axis /* = -1 */,
            const std::string& norm /* = "backward" */) {
  return fourier(plan_1("hfft", x, n, axis), x, norm, Forward, RealSide::Output);
}

/// `hfftn` over two axes.
/// @op in=fft
Tensor hfft2(const Tensor& x, const std::optional<Ints>& s /* = {} */,
             const Axes& axes /* = {-2, -1} */, const std::string& norm /* = "backward" */) {
  return fourier(plan_2("hfft2", x, s, axes), x, norm, Forward, RealSide::Output);
}

/// `hfft` over several `axes` of the lengths `s`. Only the last of them is a half.
/// @op in=fft
Tensor hfftn(const Tensor& x, const std::optional<Ints>& s /* = {} */,
             const std::optional<Axes>& axes /* = {} */,
             const std::string& norm /* = "backward" */) {
  return fourier(plan_n("hfftn", x, s, axes), x, norm, Forward, RealSide::Output);
}

/// The inverse of `hfft`.
/// @op in=fft
Tensor ihfft(const Tensor& x, std::optional<int64_t> n /* = {} */, int64_t axis /* = -1 */,
             const std::string& norm /* = "backward" */) {
  return fourier(plan_1("ihfft", x, n, axis), x, norm, Inverse, RealSide::Input);
}

/// `ihfftn` over two axes.
/// @op in=fft
Tensor ihfft2(const Tensor& x, const std::optional<Ints>& s /* = {} */,
              const Axes& axes /* = {-2, -1} */, const std::string& norm /* = "backward" */) {
  return fourier(plan_2("ihfft2", x, s, axes), x, norm, Inverse, RealSide::Input);
}

/// `ihfft` over several `axes` of the lengths `s`. Only the last of them is halved.
/// @op in=fft
Tensor ihfftn(const Tensor& x, const std::optional<Ints>& s /* = {} */,
              const std::optional<Axes>& axes /* = {} */,
              const std::string& norm /* = "backward" */) {
  return fourier(plan_n("ihfftn", x, s, axes), x, norm, Inverse, RealSide::Input);
}

}  // namespace sampan
