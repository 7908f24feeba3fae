// Overlapping frames of a signal, and their Fourier transforms.
#include "ops/precision.h"

namespace sampan {
namespace {

void check_framing(std::string_view op, const Tensor& x, int64_t rank, int64_t hop_length,
                   int64_t axis) {
  require(x.ndim() >= rank, op, "x needs at least ", rank, " axes, got the shape ", x.shape());
  require(axis == 0 || axis == -1, op, "axis must be 0 or -1, got ", axis);
  require(hop_length > 0, op, "hop_length must be positive, got ", hop_length);
}

/// `window`, or ones in the real dtype of `x`, between zeros that extend it to `n_fft`.
Tensor centred_window(std::string_view op, const Tensor& x, const Tensor& window, int64_t length,
                      int64_t n_fft) {
  require<AssertionError>(0 < length && length <= n_fft, op, "win_length must be from 1 to n_fft, ",
                          n_fft, ", got ", length);
  const Tensor taper = window.defined() ? window : ones({length}, real_dtype(x.dtype()));
  require<AssertionError>(taper.shape() == Shape{length}, op, "the window must have win_length, ",
                          length, ", elements on one axis, got the shape ", taper.shape());
  return pad(taper, {(n_fft - length) / 2, (n_fft - length + 1) / 2});
}

}  // namespace

/// Stretches of `frame_length` samples that start `hop_length` apart. The last axis becomes
/// [frame_length, frames], or with `axis` 0 the first becomes [frames, frame_length].
/// @op in=signal flow=move
Tensor frame(const Tensor& x, int64_t frame_length, int64_t hop_length, int64_t axis /* = -1 */) {
  check_framing("frame", x, 1, hop_length, axis);
  require(0 < frame_length && frame_length <= x.shape(axis), "frame",
          "frame_length must be from 1 to ", x.shape(axis), ", got ", frame_length);
  const Tensor frames = unfold(x, axis, frame_length, hop_length);
  return clone(moveaxis(frames, -1, axis == 0 ? 1 : -2));
}

/// Adds up frames, laid out as `frame` gives them, into one signal.
/// @op in=signal widens
Tensor overlap_add(const Tensor& x, int64_t hop_length, int64_t axis /* = -1 */) {
  check_framing("overlap_add", x, 2, hop_length, axis);
  if (axis == 0) return moveaxis(overlap_add(moveaxis(x, {0, 1}, {-1, -2}), hop_length), -1, 0);
  const int64_t length = x.shape(-2), frames = x.shape(-1);
  require(length > 0 && frames > 0, "overlap_add", "there is no frame in the shape ", x.shape());
  check_shape("overlap_add", {frames, hop_length});
  Shape shape(x.shape().begin(), x.shape().end() - 1);
  shape.back() = (frames - 1) * hop_length + length;
  const Tensor silence = zeros(shape, x.dtype());
  const Tensor positions = unsqueeze(arange(length), 1) + arange(frames) * hop_length;
  return index_add(silence, flatten(positions), -1, flatten(x, -2));
}

/// The short-time Fourier transform of a signal or a batch of them: [frequencies, frames]. Frames
/// have `n_fft` samples, and by default start a quarter of that apart. With `center`, the signal is
/// padded so that the first frame has its middle at the first sample.
/// @op method in=signal widens
Tensor stft(const Tensor& x, int64_t n_fft, std::optional<int64_t> hop_length /* = {} */,
            std::optional<int64_t> win_length /* = {} */, const Tensor& window /* = {} */,
            bool center /* = true */, const std::string& pad_mode /* = "reflect" */,
            bool normalized /* = false */, std::optional<bool> onesided /* = {} */) {
  require<AssertionError>(x.ndim() == 1 || x.ndim() == 2, "stft",
                          "x must have 1 or 2 axes, got the shape ", x.shape());
  require<AssertionError>(0 < n_fft && n_fft <= x.shape(-1), "stft", "n_fft must be from 1 to ",
                          x.shape(-1), ", the signal's length, got ", n_fft);
  const int64_t hop = hop_length.value_or(n_fft / 4);
  require<AssertionError>(hop > 0, "stft", "hop_length must be positive, got ", hop);
  require<AssertionError>(pad_mode == "reflect" || pad_mode == "constant", "stft",
                          "pad_mode must be reflect or constant, got ", pad_mode);
  Tensor signal = inexact(x);
  const Tensor taper = centred_window("stft", signal, window, win_length.value_or(n_fft), n_fft);
  if (center) {
    const Axes added = all_axes(3 - x.ndim());
    signal = squeeze(pad(unsqueeze(signal, added), {n_fft / 2, n_fft / 2}, pad_mode), added);
  }
  const Tensor frames = frame(signal, n_fft, hop) * unsqueeze(taper, 1);
  const bool is_halved = onesided.value_or(!is_complex(frames));
  require<AssertionError>(!is_halved || !is_complex(frames), "stft",
                          "onesided needs a real signal and a real window");
  return (is_halved ? rfft : fft)(frames, {}, -2, normalized ? "ortho" : "backward");
}

/// The magnitudes of an `stft` under `window`, raised to `power`.
/// @op in=audio.functional widens
Tensor spectrogram(const Tensor& x, const Tensor& window, int64_t n_fft,
                   std::optional<int64_t> hop_length /* = {} */, double power /* = 1.0 */,
                   bool center /* = true */, const std::string& pad_mode /* = "reflect" */) {
  require<AssertionError>(power > 0, "spectrogram", "power must be positive, got ", power);
  return sampan::power(abs(stft(x, n_fft, hop_length, window.size(), window, center, pad_mode)),
                       power);
}

/// The signal whose `stft` is closest to `x`, cut or padded to `length` if that is given.
/// @op method in=signal
Tensor istft(const Tensor& x, int64_t n_fft, std::optional<int64_t> hop_length /* = {} */,
             std::optional<int64_t> win_length /* = {} */, const Tensor& window /* = {} */,
             bool center /* = true */, bool normalized /* = false */, bool onesided /* = true */,
             std::optional<int64_t> length /* = {} */, bool return_complex /* = false */) {
  require<TypeError>(is_complex(x), "istft", "x must be complex, got ", x.dtype());
  const int64_t bins = onesided ? n_fft / 2 + 1 : n_fft;
  require<AssertionError>((x.ndim() == 2 || x.ndim() == 3) && x.size() > 0 && x.shape(-2) == bins,
                          "istft", "x must hold frames of ", bins,
                          " frequencies on 2 or 3 axes, got the shape ", x.shape());
  const int64_t hop = hop_length.value_or(n_fft / 4), width = win_length.value_or(n_fft);
  require<AssertionError>(0 < hop && hop <= width, "istft",
                          "hop_length must be from 1 to win_length, ", width, ", got ", hop);
  const Tensor taper = unsqueeze(centred_window("istft", x, window, width, n_fft), 1);
  require<AssertionError>(!return_complex || !onesided, "istft",
                          "return_complex needs onesided off");
  require<AssertionError>(return_complex || !is_complex(taper), "istft",
                          "a complex window needs return_complex");
  require(length.value_or(1) > 0, "istft", "length must be positive, got ", length.value_or(1));

  const Tensor frames =
      (return_complex ? ifft : irfft)(x, n_fft, -2, normalized ? "ortho" : "backward");
  const Tensor sums = overlap_add(frames * taper, hop);
  const Tensor weights = overlap_add(expand(square(taper), {n_fft, x.shape(-1)}), hop);
  const int64_t start = center ? n_fft / 2 : 0, total = sums.shape(-1);
  const int64_t kept = std::min(length.value_or(total - 2 * start), total - start);
  const Tensor divisor = narrow(weights, 0, start, kept);
  require(any(abs(divisor) < 1e-11).item().integer() == 0, "istft",
          "the windows leave a sample uncovered, so it cannot be recovered (the NOLA condition)");
  Ints amounts(2 * sums.ndim());
  amounts.back() = length.value_or(kept) - kept;
  return pad(narrow(sums, -1, start, kept) / divisor, amounts);
}

}  // namespace sampan
