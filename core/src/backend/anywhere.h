#pragma once

// ANYWHERE marks scalar maths that a thread of a GPU may also run. It takes `portable::f` for a
// `std::f` that reaches a builtin of the host's compiler, which nvcc drops without a word.
#ifdef __CUDACC__
#include <cuda/std/numeric>
#define ANYWHERE __host__ __device__
namespace sampan {
namespace portable = ::cuda::std;
}
#else
#include <numeric>
#define ANYWHERE
namespace sampan {
namespace portable = std;
}
#endif
