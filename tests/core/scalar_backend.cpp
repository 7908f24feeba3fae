#include "scalar_backend.h"

#include <cmath>
#include <functional>

#include "backend/cpu/convert.h"
#include "sampan/shape.h"

namespace sampan {
namespace {

/// Calls `visit` with the coordinates of each element of `shape`.
void each_position(std::span<const int64_t> shape, const std::function<void(const Ints&)>& visit) {
  Ints position(shape.size());
  for (int64_t left = count({shape.begin(), shape.end()}); left > 0; --left) {
    visit(position);
    for (size_t axis = shape.size(); axis-- > 0 && ++position[axis] == shape[axis];)
      position[axis] = 0;
  }
}

Strip locate(const View& view, const Ints& position) {
  int64_t offset = 0;
  for (size_t axis = 0, skipped = position.size() - view.shape.size(); axis < view.shape.size();
       ++axis) {
    if (view.shape[axis] != 1) offset += position[skipped + axis] * view.strides[axis];
  }
  return {view.data + offset * size_of(view.dtype), view.dtype, 0};
}

template <class T>
T load(const View& view, const Ints& position) {
  T value;
  convert(Strip::of(&value), locate(view, position), 1);
  return value;
}

template <class T>
void save(const View& view, const Ints& position, T value) {
  convert(locate(view, position), Strip::of(&value), 1);
}

/// A unary functor ignores `y`.
template <class Functors>
void map_each(const Functors& functor, View out, View x, View y) {
  std::visit(
      [&]<class F>(F f) {
        with_compute_type(x.dtype, [&]<class T> {
          each_position(out.shape, [&](const Ints& at) {
            if constexpr (std::invocable<F, T>) save(out, at, f(load<T>(x, at)));
            if constexpr (std::invocable<F, T, T>) save(out, at, f(load<T>(x, at), load<T>(y, at)));
          });
        });
      },
      functor);
}

template <class T>
using Wide = std::conditional_t<std::floating_point<T>, double, T>;

void add_to(const View& view, const Ints& position, double term) {
  save(view, position, load<double>(view, position) + term);
}

const Slide& slide_of(const Slides& slides, const View& x, size_t axis) {
  return slides[axis + slides.size() - x.shape.size()];
}

/// Calls `visit(at, position)` for each element of `x` under the window of the output `window`,
/// which it finds by asking every element of the channel.
void each_under(const Slides& slides, const View& x, const Ints& window,
                const std::function<void(const Ints&, int64_t)>& visit) {
  int64_t position = 0;
  each_position(x.shape.subspan(2), [&](const Ints& place) {
    Ints at = window;
    bool is_under = true;
    for (size_t axis = 2; axis < at.size(); ++axis) {
      const auto [begin, end] = slide_of(slides, x, axis).span(window[axis]);
      at[axis] = place[axis - 2];
      is_under &= begin <= at[axis] && at[axis] < end;
    }
    if (is_under) visit(at, position);
    ++position;
  });
}

}  // namespace

void ScalarBackend::map(const fn::Unary& f, View out, View x) { map_each(f, out, x, x); }

void ScalarBackend::map(const fn::Binary& f, View out, View x, View y) { map_each(f, out, x, y); }

void ScalarBackend::reduce(const fn::Fold& fold, View out, View x) {
  with_fold(fold, x.dtype, [&]<class T, class F>(F f) {
    std::vector<Wide<T>> totals(count({out.shape.begin(), out.shape.end()}),
                                F::template kIdentity<Wide<T>>);
    const View wide{Strip::of(totals.data()).data, dtype_of<Wide<T>>(), out.shape, out.strides};
    each_position(x.shape, [&](const Ints& at) {
      save(wide, at, f(load<Wide<T>>(wide, at), load<Wide<T>>(x, at)));
    });
    copy(out, wide);
  });
}

void ScalarBackend::gemm(View out, View a, View b) {
  with_compute_type(out.dtype, [&]<class T> {
    each_position(out.shape, [&](const Ints& at) {
      Ints left = at, right = at;
      Wide<T> total = 0;
      for (int64_t k = 0; k < a.shape.back(); ++k) {
        left.back() = right.end()[-2] = k;
        total = fn::Add()(total, fn::Multiply()(load<Wide<T>>(a, left), load<Wide<T>>(b, right)));
      }
      save(out, at, total);
    });
  });
}

void ScalarBackend::conv(const Convolution& c, Convolution::Part unknown, View x, View weight,
                         View y) {
  const View parts[] = {x, weight, y};
  each_position(y.shape, [&](const Ints& output) {
    each_position(weight.shape.subspan(1), [&](Ints tap) {
      tap.insert(tap.begin(), output[1]);
      Ints input = output;
      input[1] = output[1] / (y.shape[1] / c.groups) * weight.shape[1] + tap[1];
      for (size_t axis = 2; axis < input.size(); ++axis) {
        input[axis] = slide_of(c.slides, x, axis).at(output[axis], tap[axis]);
        if (input[axis] < 0 || input[axis] >= x.shape[axis]) return;
      }
      const Ints* at[] = {&input, &tap, &output};
      const int a = (unknown + 1) % 3, b = (unknown + 2) % 3;
      add_to(parts[unknown], *at[unknown],
             load<double>(parts[a], *at[a]) * load<double>(parts[b], *at[b]));
    });
  });
}

void ScalarBackend::max_pool(const Slides& slides, View y, View positions, View x) {
  each_position(y.shape, [&](const Ints& window) {
    double best = 0;
    int64_t found = -1;
    each_under(slides, x, window, [&](const Ints& at, int64_t position) {
      const auto value = load<double>(x, at);
      if (found < 0 || (!std::isnan(best) && !(value <= best))) best = value, found = position;
    });
    save(y, window, best);
    save(positions, window, found);
  });
}

void ScalarBackend::sum_pool(const Slides& slides, bool transposed, View x, View y) {
  each_position(y.shape, [&](const Ints& window) {
    each_under(slides, x, window, [&](const Ints& at, int64_t /*position*/) {
      transposed ? add_to(x, at, load<double>(y, window)) : add_to(y, window, load<double>(x, at));
    });
  });
}

OnScalarBackend::OnScalarBackend() {
  static ScalarBackend backend;
  set_default_backend(backend);
}

}  // namespace sampan
