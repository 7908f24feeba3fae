#pragma once

#include "backend/cpu/convert.h"
#include "backend/cpu/memory.h"
#include "backend/cpu/simd/matrix.h"
#include "backend/cpu/strokes.h"
#include "backend/cpu/threads.h"
#include "backend/view.h"

namespace sampan {

/// to[i * to_step] += factor * from[i * from_step]
template <class T>
void add_scaled(T* to, size_t to_step, const T* from, size_t from_step, size_t n, T factor) {
  if (to_step == 1 && from_step == 1)
    return fill_with(to, n, [=](auto sum, auto x) { return sum + x * factor; }, to, from);
  for (size_t i = 0; i < n; ++i) to[i * to_step] += factor * from[i * from_step];
}

/// to[i] = from[i * step]
template <class T>
void gather(T* to, const T* from, size_t step, size_t n) {
  if (step == 1) return fill_with(to, n, std::identity(), from);
  if (step == 2) {  // Written apart, so that it is vectorised.
    SAMPAN_VECTORISE
    for (size_t i = 0; i < n; ++i) to[i] = from[2 * i];
    return;
  }
  for (size_t i = 0; i < n; ++i) to[i] = from[i * step];
}

/// The input or the output of a convolution, seen as a matrix: it has a row for each tap of some
/// channels, and a column for each window of one block in some images. The output has one tap.
template <class T>
class Unfolded {
 public:
  /// It will be opened for at most `most_channels` and `most_images` at once. If it `is_unknown`,
  /// it is opened to be written, and then folded.
  Unfolded(const View& view, const Slides& slides, const Block& block, size_t most_channels,
           size_t most_images, bool is_unknown)
      : strokes(trace(slides, block)),
        step(slides[2].stride),
        data_(reinterpret_cast<T*>(view.data)),
        plane_(volume(slides, &Slide::length)),
        image_(view.shape[1] * plane_),
        taps_(volume(slides, &Slide::size)),
        windows_(block.windows),
        row_(spaced<T>(most_images * windows_)),
        is_unknown_(is_unknown),
        is_in_place_(taps_ == 1 && step == 1 && most_images == 1 && strokes.size() == 1 &&
                     strokes[0].length == windows_),
        staged_(is_in_place_ ? 0 : most_channels * taps_ * row_) {
    // No stroke writes to the padding, which so stays zero from one opening to the next.
    if (!is_in_place_ && !is_unknown) std::fill_n(staged_.data(), most_channels * taps_ * row_, 0);
    if (is_in_place_ || most_channels == 0 || taps_ * windows_ > kShortStroke * strokes.size())
      return;
    for (const Stroke& s : strokes) {
      for (size_t i = 0; i < s.length; ++i)
        moves_.push_back({s.tap * row_ + s.column + i, s.x + i * step});
    }
  }

  /// Whether the matrix already lies in the tensor, as for a 1x1 convolution within one image.
  bool is_in_place() const { return is_in_place_; }

  T* channel(size_t image, size_t i) const { return data_ + image * image_ + i * plane_; }

  Matrix<T> open(size_t image, size_t images, size_t first, size_t channels) {
    opened_ = channel(image, first), images_ = images, channels_ = channels;
    if (is_in_place_)
      return {opened_ + strokes[0].x, channels, windows_, static_cast<ptrdiff_t>(plane_)};
    if (!is_unknown_) {
      each_stroke([step = step](T* row, const T* x, size_t n) { gather(row, x, step, n); },
                  [](T& row, T x) { row = x; });
    }
    return {staged_.data(), channels * taps_, images * windows_, static_cast<ptrdiff_t>(row_)};
  }

  /// Adds what was written to the tensor.
  void fold() {
    if (is_in_place_) return;
    each_stroke(
        [step = step](const T* row, T* x, size_t n) { add_scaled(x, step, row, 1, n, T(1)); },
        [](T row, T& x) { x += row; });
  }

  const std::vector<Stroke> strokes;
  /// How far the windows of a stroke are apart.
  const size_t step;

 private:
  /// Strokes that are no longer than this on average go an element at a time, by a list.
  static constexpr size_t kShortStroke = XSIMD_WITH_WASM ? 5 : 10;

  void each_stroke(const auto& visit, const auto& move) {
    const int64_t cost = channels_ * images_ * (taps_ * windows_ + 16 * strokes.size());
    each_range(channels_, cost, [&](size_t c, size_t end) {
      const size_t images = images_, windows = windows_, image = image_, row = row_;
      for (; c < end; ++c) {
        T *rows = staged_.data() + c * taps_ * row, *x = opened_ + c * plane_;
        for (size_t i = 0; i < images; ++i, rows += windows, x += image) {
          if (moves_.empty()) {
            for (const Stroke s : strokes) visit(rows + s.tap * row + s.column, x + s.x, s.length);
          }
#pragma GCC unroll 4
          for (const auto& [staged, at] : moves_) move(rows[staged], x[at]);
        }
      }
    });
  }

  T *data_, *opened_ = nullptr;
  size_t plane_, image_, taps_, windows_, row_, images_ = 0, channels_ = 0;
  bool is_unknown_, is_in_place_;
  Scratch<T> staged_;
  std::vector<std::pair<size_t, size_t>> moves_;
};

}  // namespace sampan
