#include <limits>
#include <vector>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

/// Neighbouring windows of one size, within a row of the output. The geometry is worked out once as
/// a list of these, which serves every channel.
struct Sweep {
  /// Where the first window starts in the input and in the output, and how the others follow.
  size_t x, y, windows, step;
  /// The size of each.
  size_t depth, height, width;
};

class Sweeps {
 public:
  explicit Sweeps(const Slides& slides)
      : row_(slides[2].length),
        plane_(slides[1].length * row_),
        inputs_(volume(slides, &Slide::length)),
        outputs_(volume(slides, &Slide::count)) {
    std::vector<Sweep> row;
    for (int64_t k = 0; k < slides[2].count; ++k) {
      const auto [begin, end] = slides[2].span(k);
      const size_t x = begin, width = end - begin;
      Sweep* last = row.empty() ? nullptr : &row.back();
      if (last && last->windows == 1) last->step = x - last->x;
      if (last && last->width == width && last->x + last->windows * last->step == x) {
        ++last->windows;
      } else {
        row.push_back({.x = x, .y = static_cast<size_t>(k), .windows = 1, .width = width});
      }
    }
    for (int64_t i = 0; i < slides[0].count * slides[1].count; ++i) {
      const auto d = slides[0].span(i / slides[1].count), h = slides[1].span(i % slides[1].count);
      for (Sweep sweep : row) {
        sweep.x += d.begin * plane_ + h.begin * row_, sweep.y += i * slides[2].count;
        sweep.depth = d.end - d.begin, sweep.height = h.end - h.begin;
        taps_ += sweep.windows * (sweep.depth * sweep.height * sweep.width + 1);
        sweeps_.push_back(sweep);
      }
    }
  }

  /// Calls `visit(window, channel, i)` for the `i`th output, whose channel starts at that element
  /// of `x`. `window(f)` calls `f` with the position in the channel of each of its elements.
  template <class Visit>
  void each_window(const View& x, const Visit& visit) const {
    const int64_t channels = x.shape[0] * x.shape[1];
    each_range(channels, 4 * channels * taps_, [&](size_t channel, size_t end) {
      for (; channel < end; ++channel) {
        for (const Sweep& s : sweeps_) {
          // Common sizes get loops that the compiler unrolls.
          const auto is = [&](size_t height, size_t width) {
            return s.depth == 1 && s.height == height && s.width == width;
          };
          (is(2, 2)   ? run<2, 2, Visit>
           : is(3, 3) ? run<3, 3, Visit>
           : is(1, 2) ? run<1, 2, Visit>
                      : run<0, 0, Visit>)(*this, s, channel, visit);
        }
      }
    });
  }

 private:
  template <size_t rows, size_t columns, class Visit>
  static void run(const Sweeps& all, const Sweep s, size_t channel, const Visit visit) {
    const size_t depth = rows ? 1 : s.depth, height = rows ? rows : s.height,
                 width = rows ? columns : s.width;
    const size_t plane = all.plane_, row = all.row_, x = channel * all.inputs_,
                 y = channel * all.outputs_ + s.y;
    for (size_t i = 0; i < s.windows; ++i) {
      const auto window = [&](auto f) {
        for (size_t d = 0; d < depth; ++d) {
          for (size_t h = 0; h < height; ++h) {
            for (size_t w = 0; w < width; ++w) f(s.x + i * s.step + d * plane + h * row + w);
          }
        }
      };
      visit(window, x, y + i);
    }
  }

  size_t row_, plane_, inputs_, outputs_;
  int64_t taps_ = 0;
  std::vector<Sweep> sweeps_;
};

}  // namespace

bool CpuBackend::max_pool(const Slides& slides, View y, View positions, View x) {
  auto* found = &element<int64_t>(positions.data);
  const auto run = [&]<class T>(T* out, T* in) {
    Sweeps(slides).each_window(x, [=](const auto& window, size_t channel, size_t i) {
      const T* values = in + channel;
      T best = -std::numeric_limits<T>::infinity(), total = 0;
      ptrdiff_t at = -1;
      // Which element wins cannot be predicted, so this has no branch on it.
      window([&](ptrdiff_t position) {
        const T value = values[position];
        at += (position - at) & -static_cast<ptrdiff_t>(value > best);
        best = value > best ? value : best;
        total += value;
      });
      // The comparisons miss NaN and -inf, but NaN shows in the sum, and -inf leaves -1.
      if (total != total || at < 0) [[unlikely]] {
        window([&](ptrdiff_t position) {
          if (at < 0 || (values[position] != values[position] && best == best))
            best = values[at = position];
        });
      }
      out[i] = best;
      found[i] = at;
    });
  };
  with_floats(run, y, x);
  return true;
}

bool CpuBackend::sum_pool(const Slides& slides, bool transposed, View x, View y) {
  const auto run = [&]<class T>(T* in, T* out) {
    Sweeps(slides).each_window(x, [=](const auto& window, size_t channel, size_t i) {
      T* values = in + channel;
      if (transposed) return window([=, share = out[i]](size_t at) { values[at] += share; });
      double total = 0;
      window([&](size_t at) { total += values[at]; });
      out[i] += static_cast<T>(total);
    });
  };
  with_floats(run, x, y);
  return true;
}

}  // namespace sampan
