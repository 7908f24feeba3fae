// Convolution as matrix products, over one block of windows and a few channels at a time, so that
// the unfolded input stays in the cache. The geometry of a block is worked out once, as a list of
// strokes that serves every channel and all three parts.
#include <vector>

#include "backend/cpu/cpu.h"
#include "backend/cpu/dense.h"
#include "backend/cpu/gemm.h"

namespace sampan {
namespace {

using enum Convolution::Part;

/// The size of an unfolded block. The width is no power of two, lest all rows share cache sets.
constexpr int64_t kBlockWindows = 480, kBlockRows = 256;
/// With fewer filters in a group, as in a depthwise convolution, unfolding costs more than it
/// saves.
constexpr size_t kFiltersForGemm = 3;

/// What one tap reads as `length` neighbouring windows pass: `column` counts windows in the block,
/// `x` and `y` count elements from the start of a channel in the first image.
struct Stroke {
  size_t tap, column, x, y, length;
};

/// Whole images, or a part of one.
struct Block {
  int64_t first_image, images, first_window, windows;
};

/// Lists the strokes of a block. They leave out the padding.
void trace(const Slides& slides, const Block& block, int64_t x_image, int64_t y_image,
           std::vector<Stroke>& strokes) {
  const auto& [depth, height, width] = slides;
  const int64_t end = block.first_window + block.windows;
  strokes.clear();
  const auto add = [&](auto... fields) {
    const Stroke next{static_cast<size_t>(fields)...};
    Stroke* last = strokes.empty() ? nullptr : &strokes.back();
    if (last && last->tap == next.tap && last->y + last->length == next.y &&
        last->x + last->length * width.stride == next.x) {
      last->length += next.length;
    } else {
      strokes.push_back(next);
    }
  };
  for (int64_t tap = 0; tap < volume(slides, &Slide::size); ++tap) {
    const int64_t k = tap % width.size, j = tap / width.size % height.size,
                  i = tap / width.size / height.size;
    // The windows of a row in which this tap falls inside.
    const auto windows_before = [&](int64_t position) {
      const int64_t distance = std::max<int64_t>(position - width.at(0, k), 0);
      return std::min(width.count, (distance + width.stride - 1) / width.stride);
    };
    const int64_t low = windows_before(0), high = windows_before(width.length);
    for (int64_t row = block.first_window / width.count; row * width.count < end; ++row) {
      const int64_t d = depth.at(row / height.count, i), h = height.at(row % height.count, j);
      const int64_t start = row * width.count, from = std::max(start + low, block.first_window),
                    to = std::min(start + high, end);
      if (d < 0 || d >= depth.length || h < 0 || h >= height.length || from >= to) continue;
      add(tap, from - block.first_window,
          block.first_image * x_image + (d * height.length + h) * width.length +
              width.at(from - start, k),
          block.first_image * y_image + from, to - from);
    }
  }
  const size_t in_one_image = strokes.size();
  for (size_t i = 0; i < in_one_image * (block.images - 1); ++i) {
    Stroke next = strokes[i];
    next.column += block.windows, next.x += x_image, next.y += y_image;
    strokes.push_back(next);
  }
}

/// to[i * to_step] += factor * from[i * from_step]
template <class T>
void add_scaled(T* to, size_t to_step, const T* from, size_t from_step, size_t n, T factor) {
  if (to_step == 1 && from_step == 1)
    return fill_with(to, n, [=](auto sum, auto x) { return sum + x * factor; }, to, from);
  for (size_t i = 0; i < n; ++i) to[i * to_step] += factor * from[i * from_step];
}

template <class T>
T dot(const T* x, size_t step, const T* y, size_t n) {
  if (step == 1) return static_cast<T>(sum_of<T>(n, std::multiplies(), x, y));
  T total = 0;
  for (size_t i = 0; i < n; ++i) total += x[i * step] * y[i];
  return total;
}

/// The input or the output, seen as a matrix with a row for each tap of each channel and a column
/// for each window of a block. The output has one tap.
template <class T>
class Unfolded {
 public:
  Unfolded(T* data, const Slides& slides, int64_t channels)
      : data_(data),
        slides_(slides),
        plane_(volume(slides, &Slide::length)),
        taps_(volume(slides, &Slide::size)),
        step_(slides[2].stride),
        image_(channels * plane_) {}

  void move_to(const Block& block, int64_t y_image) {
    trace(slides_, block, image_, y_image, strokes_);
    columns_ = block.images * block.windows;
    staged_.clear();
  }

  /// Some channels as a matrix. If they are `unknown` it is to be added to, and then to `fold`.
  Matrix<T> open(size_t first, size_t channels, bool unknown) {
    if (is_in_place()) return {channel(first) + strokes_[0].x, channels, columns_, plane_};
    // No stroke writes to the padding, which so stays zero from one channel to the next.
    if (unknown) staged_.clear();
    staged_.resize(std::max(staged_.size(), channels * taps_ * columns_));
    if (!unknown) {
      each_stroke(first, channels, [&](T* row, const T* x, size_t n) {
        if (step_ == 1) return fill_with(row, n, std::identity(), x);
        for (size_t i = 0; i < n; ++i) row[i] = x[i * step_];
      });
    }
    return {staged_.data(), channels * taps_, columns_, static_cast<ptrdiff_t>(columns_)};
  }

  void fold(size_t first, size_t channels) {
    if (is_in_place()) return;
    each_stroke(first, channels,
                [&](const T* row, T* x, size_t n) { add_scaled(x, step_, row, 1, n, T(1)); });
  }

  T* channel(size_t i) const { return data_ + i * plane_; }
  const std::vector<Stroke>& strokes() const { return strokes_; }
  int64_t image() const { return image_; }

 private:
  /// Whether the matrix already lies in the tensor, as for a 1x1 convolution within one image.
  bool is_in_place() const {
    return taps_ == 1 && step_ == 1 && strokes_.size() == 1 && strokes_[0].length == columns_;
  }

  void each_stroke(size_t first, size_t channels, auto visit) {
    for (size_t c = 0; c < channels; ++c) {
      T *rows = staged_.data() + c * taps_ * columns_, *x = channel(first + c);
      for (const Stroke& s : strokes_) visit(rows + s.tap * columns_ + s.column, x + s.x, s.length);
    }
  }

  T* data_;
  Slides slides_;
  ptrdiff_t plane_;
  size_t taps_, step_, columns_ = 0;
  int64_t image_;
  std::vector<Stroke> strokes_;
  std::vector<T> staged_;
};

/// One group's share of a block. The weight is a matrix of filters by channels and taps.
template <class T>
struct Group {
  Unfolded<T>&x, &y;
  Matrix<T> weight;
  size_t first_channel, channels, first_filter, taps, step;

  void by_gemm(Convolution::Part unknown) const {
    const Matrix<T> outputs = y.open(first_filter, weight.rows, unknown == kOutput);
    const size_t most = std::max<size_t>(kBlockRows / taps, 1);
    for (size_t c = 0; c < channels; c += most) {
      const size_t n = std::min(most, channels - c);
      const Matrix<T> inputs = x.open(first_channel + c, n, unknown == kInput),
                      w = weight.block(0, c * taps, weight.rows, n * taps);
      if (unknown == kOutput) {
        accumulate(outputs, w, inputs);
      } else if (unknown == kWeight) {
        accumulate(w, outputs, inputs.transposed());
      } else {
        accumulate(inputs, w.transposed(), outputs);
        x.fold(first_channel + c, n);
      }
    }
    if (unknown == kOutput) y.fold(first_filter, weight.rows);
  }

  void by_strokes(Convolution::Part unknown) const {
    for (size_t f = 0; f < weight.rows; ++f) {
      for (size_t c = 0; c < channels; ++c) {
        T *in = x.channel(first_channel + c), *out = y.channel(first_filter + f),
          *w = &weight(f, c * taps);
        for (const Stroke& s : x.strokes()) {
          if (unknown == kOutput) add_scaled(out + s.y, 1, in + s.x, step, s.length, w[s.tap]);
          if (unknown == kInput) add_scaled(in + s.x, step, out + s.y, 1, s.length, w[s.tap]);
          if (unknown == kWeight) w[s.tap] += dot(in + s.x, step, out + s.y, s.length);
        }
      }
    }
  }
};

/// Cuts the windows of a batch into blocks of about one size, each of at most `most` windows.
void each_block(int64_t batch, int64_t windows, int64_t most, auto visit) {
  const auto even_share = [](int64_t total, int64_t limit) {
    return (total - 1) / ((total - 1) / limit + 1) + 1;
  };
  const int64_t images = even_share(batch, std::max<int64_t>(most / windows, 1)),
                part = even_share(windows, most);
  for (int64_t image = 0; image < batch; image += images) {
    for (int64_t first = 0; first < windows; first += part)
      visit(Block{image, std::min(images, batch - image), first, std::min(part, windows - first)});
  }
}

}  // namespace

void CpuBackend::conv(const Convolution& c, Convolution::Part unknown, View x, View weight,
                      View y) {
  const int64_t windows = volume(c.slides, &Slide::count),
                all_taps = volume(c.slides, &Slide::size);
  const int64_t most = std::clamp<int64_t>(kBlockWindows * kBlockRows / all_taps, 1, kBlockWindows);
  const size_t taps = all_taps, step = c.slides[2].stride, channels = weight.shape[1],
               filters = weight.shape[0] / c.groups, row = channels * taps;
  const auto run = [&]<class T>(T* x_data, T* w, T* y_data) {
    Unfolded<T> in(x_data, c.slides, x.shape[1]),
        out(y_data, {{{}, {}, {.length = windows, .count = windows}}}, y.shape[1]);
    each_block(x.shape[0], windows, most, [&](const Block& block) {
      in.move_to(block, out.image());
      out.move_to(block, out.image());
      for (size_t g = 0; g < static_cast<size_t>(c.groups); ++g) {
        const Matrix<T> own{w + g * filters * row, filters, row, static_cast<ptrdiff_t>(row)};
        const Group<T> group{in, out, own, g * channels, channels, g * filters, taps, step};
        filters < kFiltersForGemm ? group.by_strokes(unknown) : group.by_gemm(unknown);
      }
    });
  };
  with_floats(run, x, weight, y);
}

}  // namespace sampan
