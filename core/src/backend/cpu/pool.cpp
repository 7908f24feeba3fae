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

/// Channels go four at a time, which shares the cost of the loops and needs no branch on a value.
constexpr size_t kChannels = 4;
template <class T>
using Four [[gnu::vector_size(kChannels * sizeof(T))]] = T;

/// Where the channels start. Only the first `count` differ.
struct Channels {
  size_t inputs[kChannels], outputs[kChannels], count;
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

  /// Calls `visit(channels, window, first, i)` for the `i`th output of each four channels of `x`.
  /// `window(f)` calls `f` with the position in a channel of each of its elements, from `first` on.
  template <class Visit>
  void each_window(const View& x, const Visit& visit) const {
    const size_t all = x.shape[0] * x.shape[1];
    each_range((all + kChannels - 1) / kChannels, 2 * all * taps_, [&](size_t four, size_t end) {
      for (; four < end; ++four) {
        Channels channels{.count = std::min(kChannels, all - four * kChannels)};
        for (size_t i = 0; i < kChannels; ++i) {
          const size_t channel = std::min(four * kChannels + i, all - 1);
          channels.inputs[i] = channel * inputs_, channels.outputs[i] = channel * outputs_;
        }
        for (const Sweep& s : sweeps_) {
          // The commonest sizes get loops that the compiler unrolls.
          const bool are_pairs = s.depth == 1 && s.width == 2;
          (are_pairs && s.height == 2 ? run<2, Visit>
           : are_pairs && s.height == 1 && kHasRareLoops
               ? run<1, Visit>
               : run<0, Visit>)(*this, s, channels, visit);
        }
      }
    });
  }

 private:
  template <size_t pairs, class Visit>
  static void run(const Sweeps& all, const Sweep s, const Channels channels, const Visit visit) {
    const size_t depth = pairs ? 1 : s.depth, height = pairs ? pairs : s.height,
                 width = pairs ? 2 : s.width;
    const size_t plane = all.plane_, row = all.row_;
    for (size_t i = 0; i < s.windows; ++i) {
      const auto window = [&](auto f) {
        for (size_t d = 0; d < depth; ++d) {
          for (size_t h = 0; h < height; ++h) {
            for (size_t w = 0; w < width; ++w) f(s.x + i * s.step + d * plane + h * row + w);
          }
        }
      };
      visit(channels, window, s.x + i * s.step, s.y + i);
    }
  }

  size_t row_, plane_, inputs_, outputs_;
  int64_t taps_ = 0;
  std::vector<Sweep> sweeps_;
};

}  // namespace

bool CpuBackend::max_pool(const Slides& slides, View y, View positions, View x) {
  if (volume(slides, &Slide::length) > INT32_MAX) return false;
  auto* found = &element<int64_t>(positions.data);
  const auto run = [&]<class T>(T* out, T* in) {
    using Position = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
    Sweeps(slides).each_window(
        x, [=](const Channels& channels, const auto& window, size_t first, size_t i) {
          Four<T> best = Four<T>{} - std::numeric_limits<T>::infinity();
          Four<Position> winner = Four<Position>{} + static_cast<Position>(first);
          window([&](size_t at) {
            const auto of = [&](int k) { return in[channels.inputs[k] + at]; };
            const Four<T> value{of(0), of(1), of(2), of(3)};
            const Four<Position> stays = (value <= best) | (best != best);
            best = stays ? best : value;
            winner = stays ? winner : Four<Position>{} + static_cast<Position>(at);
          });
#pragma GCC unroll 4
          for (size_t k = 0; k < kChannels; ++k)
            out[channels.outputs[k] + i] = best[k], found[channels.outputs[k] + i] = winner[k];
        });
  };
  with_floats(run, y, x);
  return true;
}

bool CpuBackend::sum_pool(const Slides& slides, bool transposed, View x, View y) {
  const auto run = [&]<class T>(T* in, T* out) {
    Sweeps(slides).each_window(
        x, [=](const Channels& channels, const auto& window, size_t /*first*/, size_t i) {
          double total[kChannels] = {};
          if (!transposed) {
            window([&](size_t at) {
#pragma GCC unroll 4
              for (size_t k = 0; k < kChannels; ++k) total[k] += in[channels.inputs[k] + at];
            });
          }
          for (size_t k = 0; k < channels.count; ++k) {
            T &sum = out[channels.outputs[k] + i], *values = in + channels.inputs[k];
            transposed ? window([=, share = sum](size_t at) { values[at] += share; })
                       : void(sum += static_cast<T>(total[k]));
          }
        });
  };
  with_floats(run, x, y);
  return true;
}

}  // namespace sampan
