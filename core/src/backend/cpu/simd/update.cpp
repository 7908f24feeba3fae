// An optimizer's step in one pass over a parameter, its gradient and its state.
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

template <class T>
struct UpdateArrays {
  T *x, *g, *state[fn::kMaxStates];
};

template <class T, class F>
void update_each(const F f, T l2, size_t n, const UpdateArrays<T> arrays) {
  each_batch<T>(n, [&](auto at) {
    Batch<T> x = at.load(arrays.x), g = at.load(arrays.g), state[fn::kMaxStates] = {};
    if (l2 != 0) g += x * l2;
    for (size_t i = 0; i != F::kStates; ++i) {
      if (arrays.state[i] != nullptr) state[i] = at.load(arrays.state[i]);
    }
    at.store(arrays.x, f(x, g, state));
    for (size_t i = 0; i != F::kStates; ++i) {
      if (arrays.state[i] != nullptr) at.store(arrays.state[i], state[i]);
    }
  });
}

}  // namespace

bool SimdBackend::update(const fn::Update& f, double l2, View x, View g,
                         std::span<const View> state) {
  const auto run = [&]<class T>(T* values, T* grads) {
    each_range(x.size(), x.size() * (1 + std::ssize(state)), [&](int64_t begin, int64_t end) {
      UpdateArrays<T> arrays{values + begin, grads + begin, {}};
      for (size_t i = 0; i < state.size(); ++i)
        arrays.state[i] = reinterpret_cast<T*>(state[i].data) + begin;
      std::visit([&](const auto& rule) { update_each<T>(rule, l2, end - begin, arrays); }, f);
    });
  };
  with_floats(run, x, g);
  return true;
}

}  // namespace sampan
