// Convolution of each channel with a filter of its own.
#include "backend/cpu/convert.h"
#include "backend/cpu/simd/phases.h"
#include "backend/functors.h"

namespace sampan {
namespace {

constexpr size_t kSummedBatches = 4, kSummed = kSummedBatches * Batch<float>::size;

/// out[i] = the sum of weight[t] * in[taps[t] + i], up to the next multiple of `kSummed`.
void sum_taps(float* out, size_t n, const float* in, std::span<const size_t> taps,
              const float* weight) {
  constexpr size_t width = Batch<float>::size;
  for (size_t i = 0; i < n; i += kSummed) {
    Batch<float> sums[kSummedBatches] = {};
    for (size_t t = 0; t < taps.size(); ++t) {
      const Batch<float> factor(weight[t]);
#pragma GCC unroll 4
      for (size_t k = 0; k < kSummedBatches; ++k)
        sums[k] = multiply_add(factor, Whole<float>{k * width}.load(in + taps[t] + i), sums[k]);
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < kSummedBatches; ++k) Whole<float>{k * width}.store(out + i, sums[k]);
  }
}

/// Large strides and dilations would stage mostly what no tap reads.
bool is_compact(const Slide& s) {
  return s.stride <= s.size && s.extent() <= 4 * s.count * s.stride + 4;
}

}  // namespace

bool convolve_depthwise(const Convolution& c, Convolution::Part unknown, View x, View weight,
                        View y) {
  if (x.shape[1] != c.groups || y.shape[1] != c.groups || !is_flat(c.slides) ||
      !std::ranges::all_of(c.slides, is_compact)) {
    return false;
  }
  const Slide &down = c.slides[1], &across = c.slides[2];
  const size_t width = Phases::length_of(across), windows = (down.count - 1) * width + across.count;
  const Phases input(down, across, width, Phases::length_of(down) * width);
  const Phases output({down.count, down.count}, {across.count, across.count}, width, windows);
  const size_t taps = input.taps.size();

  each_range(c.groups, x.size() + y.size() * (2 + taps / 4), [&](int64_t channel, int64_t end) {
    std::vector<float> staged_x(input.size + kSummed), staged_y(output.size + kSummed);
    float *in = staged_x.data(), *out = staged_y.data();
    for (; channel < end; ++channel) {
      float* w = &element<float>(weight.data) + channel * taps;
      for (int64_t i = channel; i < x.shape[0] * c.groups; i += c.groups) {
        float* own_x = &element<float>(x.data) + i * down.length * across.length;
        float* own_y = &element<float>(y.data) + i * down.count * across.count;
        if (unknown != Convolution::kInput) input.stage(in, own_x);
        if (unknown != Convolution::kOutput) output.stage(out, own_y);
        if (unknown == Convolution::kOutput) {
          sum_taps(out, windows, in, input.taps, w);
          output.fold(own_y, out);
        } else if (unknown == Convolution::kWeight) {
          for (size_t t = 0; t < taps; ++t) {
            const float* from = in + input.taps[t];
            w[t] += sum_of<float>(windows,
                                  [=](auto at) { return fn::Gate()(at.load(from), at.load(out)); });
          }
        } else {
          std::ranges::fill(staged_x, 0);
          for (size_t t = 0; t < taps; ++t)
            add_scaled(in + input.taps[t], 1, out, 1, windows, w[t]);
          input.fold(own_x, in);
        }
      }
    }
  });
  return true;
}

}  // namespace sampan
