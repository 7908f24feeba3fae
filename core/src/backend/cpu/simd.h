#pragma once

#include <concepts>
#include <xsimd/xsimd.hpp>

namespace sampan {

template <class T>
using Batch = xsimd::batch<T>;

/// Whether the functor `F` has a body for batches of `T`.
template <class F, class... T>
concept Vectorised = (std::floating_point<T> && ...) && std::invocable<F, Batch<T>...>;

}  // namespace sampan
