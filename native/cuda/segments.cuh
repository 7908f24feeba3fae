// The sort and the scan of Thrust that several kernels share. Each takes long to compile, so there
// is one sort for all keys, and one scan for all folds.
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

/// Tells which segment an element is in: that of its key, or without keys that of its row.
struct Segments {
  const uint64_t* keys;
  int64_t row_length;

  ANYWHERE uint64_t operator()(int64_t i) const {
    return keys != nullptr ? keys[i] : i / row_length;
  }
};

/// The running fold within each segment of `x`. Both are dense, and of one compute dtype.
void scan_segments(CudaBackend& gpu, const std::optional<fn::Fold>& fold, View out, View x,
                   Segments segments);

/// Sorts `n` keys, and `values` along with them. Equal keys keep their order.
void sort_pairs(CudaBackend& gpu, uint64_t* keys, int64_t* values, int64_t n);

}  // namespace sampan::nv
