// The sort and the scan that several kernels share. Each takes long to compile, so there is one
// sort for all keys, and one scan for all folds.
#pragma once

#include "cuda/elements.cuh"

namespace sampan::nv {

/// A fold that is chosen as the kernel runs. With none, the later element replaces the earlier.
template <class T>
class AnyFold {
 public:
  explicit AnyFold(const std::optional<fn::Fold>& fold)
      : index_(fold ? fold->index() : std::variant_npos) {}

  ANYWHERE T operator()(T x, T y) const { return from<0>(x, y); }

 private:
  template <size_t i>
  ANYWHERE T from(T x, T y) const {
    if constexpr (i == std::variant_size_v<fn::Fold>) {
      return y;
    } else {
      using F = std::variant_alternative_t<i, fn::Fold>;
      if constexpr (std::invocable<F, T, T>) {
        if (index_ == i) return std::same_as<F, fn::LogAddExp> ? slowly<F>(x, y) : F()(x, y);
      }
      return from<i + 1>(x, y);
    }
  }

  /// A scan would otherwise hold dozens of copies of a long fold.
  template <class F>
  ANYWHERE OUT_OF_LINE static T slowly(T x, T y) {
    return F()(x, y);
  }

  size_t index_;
};

/// Tells which segment a row is in: that of its key, or without keys one for each `length` rows.
struct Segments {
  const uint64_t* keys;
  int64_t length;

  ANYWHERE uint64_t operator()(int64_t row) const {
    return keys != nullptr ? keys[row] : row / length;
  }
};

/// The running fold down each column of the dense matrix `x`, within each segment and in place.
/// `x` is of a compute dtype.
void scan_segments(CudaBackend& gpu, const fn::Fold& fold, View x, Segments segments);

/// Sorts `n` keys, and `values` along with them. Equal keys keep their order.
void sort_pairs(CudaBackend& gpu, uint64_t* keys, int64_t* values, int64_t n);

}  // namespace sampan::nv
