#include <limits>
#include <vector>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/dense.h"

namespace sampan {
namespace {

/// One window of one channel.
struct Window {
  Slide::Span depth, height, width;
  int64_t plane, row;

  /// Calls `visit` with the position in the channel of each element.
  void each(auto visit) const {
    for (int64_t d = depth.begin; d < depth.end; ++d) {
      for (int64_t h = height.begin; h < height.end; ++h) {
        for (int64_t w = width.begin; w < width.end; ++w) visit(d * plane + h * row + w);
      }
    }
  }
};

/// Calls `visit(window, channel, i)` for the `i`th output, whose channel starts at `channel`.
template <class T>
void each_window(const Slides& slides, const View& input, T* channel, auto visit) {
  std::vector<Slide::Span> spans[3];
  for (size_t axis = 0; axis < slides.size(); ++axis) {
    for (int64_t i = 0; i < slides[axis].count; ++i) spans[axis].push_back(slides[axis].span(i));
  }
  const int64_t row = slides[2].length, plane = slides[1].length * row;
  size_t i = 0;
  for (int64_t left = input.shape[0] * input.shape[1]; left > 0; --left) {
    for (const auto depth : spans[0]) {
      for (const auto height : spans[1]) {
        for (const auto width : spans[2])
          visit(Window{depth, height, width, plane, row}, channel, i++);
      }
    }
    channel += slides[0].length * plane;
  }
}

}  // namespace

void CpuBackend::max_pool(const Slides& slides, View y, View positions, View x) {
  auto* found = &element<int64_t>(positions.data);
  const auto run = [&]<class T>(T* out, T* in) {
    each_window(slides, x, in, [&](const Window& window, const T* channel, size_t i) {
      T best = -std::numeric_limits<T>::infinity(), total = 0;
      int64_t at = -1;
      // Which element wins cannot be predicted, so this has no branch on it.
      window.each([&](int64_t position) {
        const T value = channel[position];
        at += (position - at) & -static_cast<int64_t>(value > best);
        best = value > best ? value : best;
        total += value;
      });
      // The comparisons miss NaN and -inf, but the first spoils the sum and the second leaves -1.
      if (total != total || at < 0) {
        window.each([&](int64_t position) {
          if (at < 0 || (channel[position] != channel[position] && best == best))
            best = channel[at = position];
        });
      }
      out[i] = at < 0 ? std::numeric_limits<float>::lowest() : best;
      found[i] = at;
    });
  };
  with_floats(run, y, x);
}

void CpuBackend::sum_pool(const Slides& slides, bool transposed, View x, View y) {
  const auto run = [&]<class T>(T* in, T* out) {
    each_window(slides, x, in, [&](const Window& window, T* channel, size_t i) {
      if (transposed) return window.each([&, share = out[i]](int64_t at) { channel[at] += share; });
      double total = 0;
      window.each([&](int64_t at) { total += channel[at]; });
      out[i] += static_cast<T>(total);
    });
  };
  with_floats(run, x, y);
}

}  // namespace sampan
