// Views that a kernel lays out for itself, and the memory that it needs for a moment.
#pragma once

#include "cuda/backend.h"
#include "sampan/shape.h"

namespace sampan::nv {

/// A view that owns its shape and strides.
class Array {
 public:
  /// Lies over the memory of `base`. The layout's offset counts from there.
  Array(View base, Layout layout) : base_(base), layout_(std::move(layout)) {}

  operator View() const {
    return {base_.data + layout_.offset * size_of(base_.dtype), base_.dtype, layout_.shape,
            layout_.strides, base_.device};
  }

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(View(*this).data);
  }

 private:
  View base_;
  Layout layout_;
};

inline Layout layout_of(View x) {
  return {{x.shape.begin(), x.shape.end()}, {x.strides.begin(), x.strides.end()}};
}

inline bool is_dense(View x) { return layout_of(x).is_dense(); }

inline size_t bytes_of(View x) { return x.size() * size_of(x.dtype); }

/// The dense `x` in another shape, from its element `offset` on.
inline Array reshaped(View x, Shape shape, int64_t offset = 0) {
  Layout layout = Layout::dense(std::move(shape));
  layout.offset = offset;
  return {x, std::move(layout)};
}

/// `x` with its last two axes exchanged.
inline Array transposed(View x) {
  Layout layout = layout_of(x);
  std::swap(layout.shape.end()[-1], layout.shape.end()[-2]);
  std::swap(layout.strides.end()[-1], layout.strides.end()[-2]);
  return {x, std::move(layout)};
}

/// `length` positions of `x` along `axis`, from `start` on.
inline Array sliced(View x, int64_t axis, int64_t start, int64_t length) {
  Layout layout = layout_of(x);
  layout.shape[axis] = length;
  layout.offset = start * layout.strides[axis];
  return {x, std::move(layout)};
}

/// A dense array on a GPU, whose elements are not yet written.
class Buffer : public Array {
 public:
  Buffer(CudaBackend& gpu, const Shape& shape, DType dtype)
      : Array({gpu.reserve(count(shape) * size_of(dtype)), dtype, {}, {}, gpu.device},
              Layout::dense(shape)),
        gpu_(gpu) {}
  /// In the shape of `like`.
  Buffer(CudaBackend& gpu, View like, DType dtype) : Buffer(gpu, layout_of(like).shape, dtype) {}
  /// For a library's workspace.
  Buffer(CudaBackend& gpu, size_t bytes)
      : Buffer(gpu, Shape{static_cast<int64_t>(bytes)}, DType::UInt8) {}
  ~Buffer() { gpu_.release(data(), bytes_of(*this)); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

 private:
  CudaBackend& gpu_;
};

/// A dense array in main memory.
class HostBuffer {
 public:
  explicit HostBuffer(View like)
      : bytes_(bytes_of(like)),
        array_(reshaped({bytes_.data(), like.dtype}, layout_of(like).shape)) {}

  operator View() const { return array_; }

 private:
  std::vector<std::byte> bytes_;
  Array array_;
};

/// Casts `x` into `out`. Both are on `gpu`. Nothing is written if `unless` holds an alarm by then.
void convert(CudaBackend& gpu, View out, View x, const Fault* unless = nullptr);
/// Sets every element of `out` to the one at `element`, which is in main memory and of its dtype.
void fill_with(CudaBackend& gpu, View out, const std::byte* element);

inline void fill_with_zeros(CudaBackend& gpu, View out) {
  fill_with(gpu, out, std::array<std::byte, 16>().data());
}

}  // namespace sampan::nv
