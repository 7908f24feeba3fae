// Takes the place of native/cuda/launch.cuh, on Thrust's CPP system.
#pragma once

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/system/cpp/execution_policy.h>

#include "cuda/arrays.h"
#include "simulation.h"

#define DEVICE
#define OUT_OF_LINE [[gnu::noinline]]
#define UNROLL(times)

namespace sampan::nv {

/// The temporary lasts as long as the statement that calls this.
inline auto on(CudaBackend& gpu, const simulation::Running& /*running*/ = {}) {
  gpu.stream();
  return thrust::cpp::par;
}

/// Backwards, so that no kernel gets by on the order of its threads.
template <class F>
void each(CudaBackend& gpu, int64_t n, const F& f) {
  thrust::for_each_n(on(gpu), thrust::counting_iterator<int64_t>(1), n,
                     [&](int64_t i) { f(n - i); });
}

/// One thread does the work of all, and folds by a tree as they would.
struct Team {
  static bool leads() { return true; }

  template <class Body>
  static void each(int64_t n, Body body) {
    while (n > 0) body(--n);
  }

  template <class T, class F, class Term>
  static T fold(int64_t n, T identity, F f, Term term, int64_t first = 0) {
    if (n <= 1) return n == 0 ? identity : f(identity, term(first));
    return f(fold(n / 2, identity, f, term, first),
             fold(n - n / 2, identity, f, term, first + n / 2));
  }
};

template <class F>
void each_team(CudaBackend& gpu, int64_t n, int64_t /*terms*/, const F& f) {
  each(gpu, n, [&](int64_t i) { f(Team(), i); });
}

inline bool claim(int* flag, int value) { return *flag == 0 && (*flag = value) != 0; }

template <class T, class F>
void fold_rows(CudaBackend& gpu, T* out, const T* x, int rows, int64_t length, F f, T identity) {
  // In double, since CUB's tree of sums loses less than one long sum does.
  each(gpu, rows, [=](int64_t i) {
    out[i] = thrust::reduce(thrust::cpp::par, x + i * length, x + (i + 1) * length,
                            double{identity}, [=](double a, double b) { return f(a, b); });
  });
}

}  // namespace sampan::nv
