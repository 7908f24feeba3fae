// How arrays and windows are described to cuDNN.
#pragma once

#include <climits>

#include "cuda/arrays.h"

namespace sampan::nv {

/// cuDNN takes no tensor with more elements than this.
inline constexpr int64_t kMaxElements = INT_MAX;

/// Owns one of cuDNN's descriptors.
template <class Handle, cudnnStatus_t (*create)(Handle*), cudnnStatus_t (*destroy)(Handle)>
class Descriptor {
 public:
  Descriptor() { check(create(&handle_)); }
  ~Descriptor() { destroy(handle_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  operator Handle() const { return handle_; }

 private:
  Handle handle_{};
};

inline cudnnDataType_t cudnn_type(DType dtype) {
  if (is_half(dtype)) return dtype == DType::Float16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16;
  return dtype == DType::Float32 ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE;
}

inline std::vector<int> narrowed(const Ints& sizes) {
  std::vector<int> narrow;
  for (const int64_t size : sizes) narrow.push_back(narrowed("cuDNN", size));
  return narrow;
}

/// A dense array of 4 or 5 axes.
struct TensorDescriptor : Descriptor<cudnnTensorDescriptor_t, cudnnCreateTensorDescriptor,
                                     cudnnDestroyTensorDescriptor> {
  TensorDescriptor(DType dtype, const Shape& shape) {
    narrowed("cuDNN", count(shape));
    check(cudnnSetTensorNdDescriptor(*this, cudnn_type(dtype), shape.size(), narrowed(shape).data(),
                                     narrowed(Layout::dense(shape).strides).data()));
  }
};

/// A factor by which cuDNN blends a result into its output. It has the type of the sums.
class Blend {
 public:
  Blend(DType dtype, double factor)
      : is_single_(dtype != DType::Float64), single_(factor), wide_(factor) {}

  operator const void*() const { return is_single_ ? static_cast<const void*>(&single_) : &wide_; }

 private:
  bool is_single_;
  float single_;
  double wide_;
};

/// One field of the slides, after `leading`. cuDNN takes two axes or three, and is faster with two.
inline Ints fields(const Slides& slides, int64_t Slide::* field, Ints leading = {}) {
  const Slide& depth = slides[0];
  const bool is_flat =
      depth.length == 1 && depth.count == 1 && depth.size == 1 && depth.before == 0;
  for (const Slide& slide : std::span(slides).subspan(is_flat)) leading.push_back(slide.*field);
  return leading;
}

/// Whether the windows are just those that fit when both ends have the same padding, which is all
/// that cuDNN knows.
inline bool is_symmetric(const Slide& s) {
  const int64_t slack = s.length + 2 * s.before - s.extent();
  return s.stride != Slide::kAdaptive && s.before >= 0 && slack >= 0 &&
         slack / s.stride + 1 == s.count;
}

}  // namespace sampan::nv
