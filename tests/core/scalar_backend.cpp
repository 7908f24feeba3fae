#include "scalar_backend.h"

#include <functional>

#include "backend/cpu/convert.h"
#include "backend/cpu/fold.h"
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

OnScalarBackend::OnScalarBackend() {
  static ScalarBackend backend;
  set_default_backend(backend);
}

}  // namespace sampan
