// Convolution as matrix products, over one block of windows and a few channels at a time, so that
// the unfolded input stays in the cache. The geometry of a block is worked out once, as a list of
// strokes that serves every channel and all three parts.
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/gemm.h"
#include "backend/cpu/simd/phases.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

using enum Convolution::Part;

/// The most windows and rows of an unfolded block.
constexpr int64_t kBlockWindows = 448, kBlockRows = 256;
/// With fewer filters in a group, as in a depthwise convolution, unfolding costs more than it
/// saves.
constexpr size_t kFiltersForGemm = 3;

/// The size of the fewest equal parts of `total` that are within `limit`.
int64_t even_share(int64_t total, int64_t limit) {
  return (total - 1) / ((total - 1) / std::max<int64_t>(limit, 1) + 1) + 1;
}

template <class T>
T dot(const T* x, size_t step, const T* y, size_t n) {
  if (step == 1) return sum_of<T>(n, [=](auto at) { return at.load(x) * at.load(y); });
  T total = 0;
  for (size_t i = 0; i < n; ++i) total += x[i * step] * y[i];
  return total;
}

/// The work on one block of windows.
template <class T>
class Pass {
 public:
  Pass(const Convolution& c, Convolution::Part unknown, const View& x, const View& y, T* weight,
       const Block& block, size_t most_images)
      : unknown_(unknown),
        groups_(c.groups),
        channels_(x.shape[1] / groups_),
        filters_(y.shape[1] / groups_),
        taps_(volume(c.slides, &Slide::size)),
        most_channels_(uses_gemm() ? even_share(channels_, kBlockRows / taps_) : 0),
        weight_(weight),
        x_(x, c.slides, block, most_channels_, most_images, unknown == kInput),
        y_(y, one_tap(c.slides), block, filters_, most_images, unknown == kOutput) {}

  void run(size_t image, size_t images) {
    if (uses_gemm()) {
      for (size_t group = 0; group < groups_; ++group) by_gemm(group, image, images);
      return;
    }
    const int64_t cost = groups_ * channels_ * filters_ * images * 64 * x_.strokes.size();
    each_range(groups_, cost, [&](size_t group, size_t end) {
      for (; group < end; ++group) {
        for (size_t i = image; i < image + images; ++i) by_strokes(group, i);
      }
    });
  }

 private:
  static Slides one_tap(const Slides& slides) {
    const int64_t windows = volume(slides, &Slide::count);
    return {{{}, {}, {.length = windows, .count = windows}}};
  }

  bool uses_gemm() const { return filters_ >= kFiltersForGemm; }

  /// A group's filters by its channels and taps.
  Matrix<T> weight_of(size_t group) const {
    const size_t row = channels_ * taps_;
    return {weight_ + group * filters_ * row, filters_, row, static_cast<ptrdiff_t>(row)};
  }

  void by_gemm(size_t group, size_t image, size_t images) {
    const Matrix<T> outputs = y_.open(image, images, group * filters_, filters_);
    for (size_t c = 0; c < channels_; c += most_channels_) {
      const size_t n = std::min(most_channels_, channels_ - c);
      const Matrix<T> inputs = x_.open(image, images, group * channels_ + c, n),
                      w = weight_of(group).block(0, c * taps_, filters_, n * taps_);
      if (unknown_ == kOutput) {
        multiply(outputs, w, inputs, c > 0 || y_.is_in_place());
      } else if (unknown_ == kWeight) {
        multiply(w, outputs, inputs.transposed(), true);
      } else {
        multiply(inputs, w.transposed(), outputs, x_.is_in_place());
        x_.fold();
      }
    }
    if (unknown_ == kOutput) y_.fold();
  }

  void by_strokes(size_t group, size_t image) const {
    const size_t step = x_.step;
    for (size_t f = 0; f < filters_; ++f) {
      for (size_t c = 0; c < channels_; ++c) {
        T *in = x_.channel(image, group * channels_ + c),
          *out = y_.channel(image, group * filters_ + f), *w = &weight_of(group)(f, c * taps_);
        for (const Stroke& s : x_.strokes) {
          if (unknown_ == kOutput) add_scaled(out + s.y, 1, in + s.x, step, s.length, w[s.tap]);
          if (unknown_ == kInput) add_scaled(in + s.x, step, out + s.y, 1, s.length, w[s.tap]);
          if (unknown_ == kWeight) w[s.tap] += dot(in + s.x, step, out + s.y, s.length);
        }
      }
    }
  }

  Convolution::Part unknown_;
  size_t groups_, channels_, filters_, taps_, most_channels_;
  T* weight_;
  Unfolded<T> x_, y_;
};

/// A block is some whole images, or a part of one.
template <class T>
void convolve_images(const Convolution& c, Convolution::Part unknown, const View& x, const View& y,
                     T* weight, int64_t begin, int64_t end) {
  const int64_t windows = volume(c.slides, &Slide::count), taps = volume(c.slides, &Slide::size);
  const int64_t most = std::clamp<int64_t>(kBlockWindows * kBlockRows / taps, 1, kBlockWindows);
  const int64_t images = even_share(end - begin, most / windows), part = even_share(windows, most);
  // Whole batches of windows leave the products no ragged edge.
  const int64_t each = (part + Batch<T>::size - 1) / Batch<T>::size * Batch<T>::size;
  for (int64_t first = 0; first < windows; first += each) {
    Pass<T> pass(c, unknown, x, y, weight, {first, std::min(each, windows - first)}, images);
    for (int64_t image = begin; image < end; image += images)
      pass.run(image, std::min(images, end - image));
  }
}

}  // namespace

bool SimdBackend::conv(const Convolution& c, Convolution::Part unknown, View x, View weight,
                       View y) {
  const int64_t batch = x.shape[0], windows = volume(c.slides, &Slide::count), size = weight.size();
  if (x.dtype == DType::Float32 && (convolve_depthwise(c, unknown, x, weight, y) ||
                                    convolve_by_winograd(c, unknown, x, weight, y)))
    return true;
  // Threads take images of their own if each gets enough windows to pay for reading the weight, and
  // about as many as the others. If not, they share every step of the work on a block.
  const int threads = threads_for(product_cost(y.shape[1], size / y.shape[1], batch * windows));
  const int64_t share = batch / threads, enough = unknown == kWeight ? 1024 : 256;
  const bool is_even = batch % threads == 0 || share >= 4;
  const int parts = is_even && (share * windows >= enough || size < kGrain) ? threads : 1;

  const auto run = [&]<class T>(T* w) {
    // All but the first add their share of the weight's gradient up apart.
    const int64_t apart = unknown == kWeight ? parts - 1 : 0;
    const Scratch<T> shares(apart * size);
    each_part(parts, [&](int part) {
      T* own = apart > 0 && part > 0 ? shares.data() + (part - 1) * size : w;
      if (own != w) std::fill_n(own, size, 0);
      convolve_images(c, unknown, x, y, own, part_start(batch, part, parts),
                      part_start(batch, part + 1, parts));
    });
    each_range(size, apart * size, [&](int64_t begin, int64_t end) {
      for (int64_t i = 0; i < apart; ++i)
        add_scaled(w + begin, 1, shares.data() + i * size + begin, 1, end - begin, T(1));
    });
  };
  return run_fused(run, weight);
}

}  // namespace sampan
