// The mel scale of pitch, and the matrices that turn a spectrogram into features of speech.
#include <cmath>
#include <numbers>

#include "ops/op.h"

namespace sampan {
namespace {

// Slaney's scale is linear up to a knee, and logarithmic from there on.
constexpr double kHzPerMel = 200.0 / 3, kKneeHz = 1000, kKneeMel = kKneeHz / kHzPerMel;
double log_hz_per_mel() { return std::log(6.4) / 27; }

/// The audio functions compute in float64, and round once.
Tensor rounded_to(std::string_view op, const Tensor& wide, DType dtype) {
  require<TypeError>(kind_of(dtype) == Kind::Float, op, "dtype must be a float one, got ", dtype);
  return astype(wide, dtype);
}

}  // namespace

/// Frequencies on the mel scale: Slaney's, or that of HTK.
/// @op in=audio.functional wrapped widens flow=elementwise
Tensor hz_to_mel(const Tensor& freq, bool htk /* = false */) {
  const Tensor hz = inexact(freq);
  if (htk) return log1p(hz / 700) * (2595 / std::numbers::ln10);
  const Tensor is_high = hz > kKneeHz, high = where(is_high, hz, kKneeHz);
  const Tensor above = log(high / kKneeHz + 1e-10) / log_hz_per_mel();  // Paddle adds this too.
  return where(is_high, kKneeMel + above, hz / kHzPerMel);
}

/// The inverse of `hz_to_mel`.
/// @op in=audio.functional wrapped widens flow=elementwise
Tensor mel_to_hz(const Tensor& mel, bool htk /* = false */) {
  const Tensor m = inexact(mel);
  if (htk) return 700 * expm1(m * (std::numbers::ln10 / 2595));
  return where(m > kKneeMel, kKneeHz * exp((m - kKneeMel) * log_hz_per_mel()), m * kHzPerMel);
}

/// `n_mels` frequencies from `f_min` to `f_max`, evenly spread on the mel scale.
/// @op in=audio.functional
Tensor mel_frequencies(int64_t n_mels /* = 64 */, double f_min /* = 0.0 */,
                       double f_max /* = 11025.0 */, bool htk /* = false */,
                       DType dtype /* = DType::Float32 */) {
  const auto mel = [&](double hz) {
    return hz_to_mel(full({}, hz, DType::Float64), htk).item().real();
  };
  const Tensor mels = linspace(mel(f_min), mel(f_max), n_mels, DType::Float64);
  return rounded_to("mel_frequencies", mel_to_hz(mels, htk), dtype);
}

/// Evenly spread frequencies from 0 to `sr` / 2, one for each row of an `stft`.
/// @op in=audio.functional
Tensor fft_frequencies(double sr, int64_t n_fft, DType dtype /* = DType::Float32 */) {
  require(sr > 0 && n_fft > 0, "fft_frequencies", "sr and n_fft must be positive, got ", sr,
          " and ", n_fft);
  return rounded_to("fft_frequencies", linspace(0, sr / 2, n_fft / 2 + 1, DType::Float64), dtype);
}

/// Triangular filters on the mel scale, [n_mels, n_fft / 2 + 1], which end at `sr` / 2 by default.
/// `norm` is "slaney" for equal areas, p for a p-norm of 1, or none for a peak of 1.
/// @op in=audio.functional
Tensor compute_fbank_matrix(double sr, int64_t n_fft, int64_t n_mels /* = 64 */,
                            double f_min /* = 0.0 */, std::optional<double> f_max /* = {} */,
                            bool htk /* = false */, const Value& norm /* = "slaney" */,
                            DType dtype /* = DType::Float32 */) {
  constexpr std::string_view op = "compute_fbank_matrix";
  const double top = f_max.value_or(sr / 2);
  require(0 <= f_min && f_min < top, op, "f_min must be from 0 up to f_max, got ", f_min, " and ",
          top);
  require(n_mels > 0, op, "n_mels must be positive, got ", n_mels);
  check_shape(op, {n_mels});
  const Tensor hz = fft_frequencies(sr, n_fft, DType::Float64);
  const Tensor corners = unsqueeze(mel_frequencies(n_mels + 2, f_min, top, htk, DType::Float64), 1);
  const Tensor low = narrow(corners, 0, 0, n_mels), peak = narrow(corners, 0, 1, n_mels),
               high = narrow(corners, 0, 2, n_mels);
  Tensor filters = clip(minimum((hz - low) / (peak - low), (high - hz) / (high - peak)), 0);
  if (const auto* p = norm.as<Scalar>()) {
    filters = normalize(filters, p->real());
  } else if (!norm.as<None>()) {
    require(norm.as<std::string>() && *norm.as<std::string>() == "slaney", op,
            "norm must be \"slaney\", a number or none, got ", describe(norm));
    filters = filters * 2 / (high - low);
  }
  return rounded_to(op, filters, dtype);
}

/// Powers in decibels above `ref_value`. They count as at least `amin`, and the results are at most
/// `top_db` below the largest.
/// @op in=audio.functional widens
Tensor power_to_db(const Tensor& spect, double ref_value /* = 1.0 */, double amin /* = 1e-10 */,
                   std::optional<double> top_db /* = 80.0 */) {
  require(amin > 0 && ref_value > 0, "power_to_db", "amin and ref_value must be positive, got ",
          amin, " and ", ref_value);
  require(top_db.value_or(0) >= 0, "power_to_db", "top_db must not be negative, got ",
          top_db.value_or(0));
  const Tensor db = 10 * log10(maximum(inexact(spect), amin) / std::max(ref_value, amin));
  return top_db && db.size() > 0 ? maximum(db, max(db) - *top_db) : db;
}

/// The matrix [n_mels, n_mfcc] of the cosine transform of type II. `norm` is "ortho" or none.
/// @op in=audio.functional
Tensor create_dct(int64_t n_mfcc, int64_t n_mels,
                  const std::optional<std::string>& norm /* = "ortho" */,
                  DType dtype /* = DType::Float32 */) {
  require(n_mfcc > 0 && n_mels > 0, "create_dct", "sizes must be positive, got ", n_mfcc, " and ",
          n_mels);
  require<AssertionError>(!norm || *norm == "ortho", "create_dct",
                          "norm must be \"ortho\" or none, got ", norm.value_or(""));
  const Tensor k = arange(n_mfcc, {}, 1, DType::Float64);
  const Tensor n = arange(n_mels, {}, 1, DType::Float64);
  const Tensor cosines = cos(outer((n + 0.5) * std::numbers::pi / n_mels, k));
  return rounded_to("create_dct", norm ? cosines * sqrt((1 + sign(k)) / n_mels) : cosines * 2,
                    dtype);
}

}  // namespace sampan
