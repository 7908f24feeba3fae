// An optimizer's step in one pass over a parameter, its gradient and its state.
#include "cuda/launch.cuh"

namespace sampan::nv {
namespace {

template <class T, class F>
void update_as(CudaBackend& gpu, F f, T l2, int64_t n, T* x, const T* g,
               std::span<const View> state) {
  std::array<T*, fn::kMaxStates> states{};
  for (size_t j = 0; j < state.size(); ++j) {
    gpu.expect_here({state[j]});
    states[j] = reinterpret_cast<T*>(state[j].data);
  }
  each(gpu, n, [=, fault = gpu.possible_fault()] DEVICE(int64_t i) {
    if (is_raised(fault)) return;
    T pieces[fn::kMaxStates];
    for (size_t j = 0; j < fn::kMaxStates; ++j) pieces[j] = states[j] != nullptr ? states[j][i] : 0;
    x[i] = f(x[i], l2 != 0 ? g[i] + x[i] * l2 : g[i], pieces);
    for (size_t j = 0; j < fn::kMaxStates; ++j) {
      if (states[j] != nullptr) states[j][i] = pieces[j];
    }
  });
}

}  // namespace

bool CudaBackend::update(const fn::Update& f, double l2, View x, View g,
                         std::span<const View> state) {
  const auto run = [&]<class T>(T* values, T* grads) {
    std::visit([&](auto rule) { update_as<T>(*this, rule, l2, x.size(), values, grads, state); },
               f);
  };
  floats(run, x, g);
  return true;
}

}  // namespace sampan::nv
