#include "scalar_backend.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/order.h"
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

/// The position `at`, with the place along `axis` that `index` has for it.
Ints picked(Ints at, const View& index, const View& among, int64_t axis) {
  const int64_t i = load<int64_t>(index, at), size = among.shape[axis];
  if (i < -size || i >= size) refuse_index(i, size);
  at[axis] = i < 0 ? i + size : i;
  return at;
}

/// Calls `visit` with the position of each lane's first element, and the lane's length.
void each_lane(const View& x, const std::function<void(Ints, int64_t)>& visit) {
  each_position(x.shape, [&](const Ints& at) {
    if (at.back() == 0) visit(at, x.shape.back());
  });
}

class ScalarBackend final : public Backend {
 public:
  std::byte* allocate(size_t bytes) override { return new (std::nothrow) std::byte[bytes]; }
  void release(std::byte* data, size_t /*bytes*/) override { delete[] data; }

  void copy(View out, View x) override {
    each_position(out.shape, [&](const Ints& at) { convert(locate(out, at), locate(x, at), 1); });
  }
  void map(const fn::Unary& f, View out, View x) override { map_each(f, out, x, x); }
  void map(const fn::Binary& f, View out, View x, View y) override { map_each(f, out, x, y); }

  void select(View out, View condition, View x, View y) override {
    each_position(out.shape, [&](const Ints& at) {
      convert(locate(out, at), locate(load<int64_t>(condition, at) != 0 ? x : y, at), 1);
    });
  }

  void reduce(const fn::Fold& fold, View out, View x) override {
    with_fold(fold, x.dtype, [&]<class T, class F>(F f) {
      std::vector<Wide<T>> totals(out.size(), F::template kIdentity<Wide<T>>);
      const View wide{Strip::of(totals.data()).data, dtype_of<Wide<T>>(), out.shape, out.strides};
      each_position(x.shape, [&](const Ints& at) {
        save(wide, at, f(load<Wide<T>>(wide, at), load<Wide<T>>(x, at)));
      });
      copy(out, wide);
    });
  }

  void gemm(View out, View a, View b) override {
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

  void scan(const fn::Fold& fold, View out, View x) override {
    with_fold(fold, x.dtype, [&]<class T, class F>(F f) {
      each_lane(x, [&](Ints at, int64_t length) {
        auto total = load<Wide<T>>(x, at);
        for (save(out, at, total); ++at.back() < length; save(out, at, total))
          total = f(total, load<Wide<T>>(x, at));
      });
    });
  }

  void argsort(View out, View x, bool descending) override {
    with_key_type(x.dtype, [&]<class T> {
      each_lane(x, [&](Ints at, int64_t length) {
        std::vector<T> keys;
        for (; at.back() < length; ++at.back()) keys.push_back(load<T>(x, at));
        Ints order(length);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, [&](int64_t i, int64_t j) {
          return ranks_before(keys[descending ? j : i], keys[descending ? i : j]);
        });
        while (at.back()-- > 0) save(out, at, order[at.back()]);
      });
    });
  }

  void gather(View out, View x, View index, int64_t axis) override {
    each_position(out.shape, [&](const Ints& at) {
      convert(locate(out, at), locate(x, picked(at, index, x, axis)), 1);
    });
  }

  void scatter(const std::optional<fn::Fold>& fold, View out, View index, View updates,
               int64_t axis) override {
    each_position(updates.shape, [&](const Ints& at) {
      const Ints target = picked(at, index, out, axis);
      if (!fold) return convert(locate(out, target), locate(updates, at), 1);
      with_fold(*fold, out.dtype, [&]<class T>(auto f) {
        save(out, target, f(load<T>(out, target), load<T>(updates, at)));
      });
    });
  }

  // The CPU's own forms of these use no SIMD, and records pin their arbitrary signs and draws.
  void factor(Factoring how, View a, std::span<const View> others) override {
    cpu_backend().factor(how, a, others);
  }
  void substitute(View b, View triangle, bool upper) override {
    cpu_backend().substitute(b, triangle, upper);
  }
  void seed(uint64_t seed) override { cpu_backend().seed(seed); }
  RandomState random_state() override { return cpu_backend().random_state(); }
  void set_random_state(const RandomState& state) override {
    cpu_backend().set_random_state(state);
  }
  void random(const Distribution& distribution, View out) override {
    cpu_backend().random(distribution, out);
  }
};

}  // namespace

OnScalarBackend::OnScalarBackend() {
  static ScalarBackend backend;
  set_default_backend(backend);
}

}  // namespace sampan
