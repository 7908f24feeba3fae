// cuDNN, over the CPU's kernels. Parameters go unnamed where they decide nothing here.
#include <cudnn.h>

#include <algorithm>
#include <climits>
#include <deque>

#include "backend/cpu/cpu.h"
#include "floats.h"
#include "sampan/shape.h"
#include "simulation.h"

using namespace sampan;
using namespace sampan::simulation;

struct cudnnTensorStruct {
  DType dtype;
  Layout layout;
};
struct cudnnFilterStruct : cudnnTensorStruct {};
struct cudnnPoolingStruct {
  Ints size, padding, stride, dilation;
};
struct cudnnConvolutionStruct : cudnnPoolingStruct {
  cudnnDataType_t sums;
  int groups = 1;
  cudnnMathType_t maths = CUDNN_DEFAULT_MATH;
};

namespace {

constexpr cudnnStatus_t kOk = CUDNN_STATUS_SUCCESS, kBad = CUDNN_STATUS_BAD_PARAM;

using Handle = cudnnHandle_t;
using Described = cudnnTensorDescriptor_t;
using Filter = cudnnFilterDescriptor_t;
using Conv = cudnnConvolutionDescriptor_t;
using Pooling = cudnnPoolingDescriptor_t;

cudnnStatus_t describe(cudnnTensorStruct& tensor, cudnnDataType_t type, int rank,
                       const int* sizes) {
  const DType half = type == CUDNN_DATA_HALF ? DType::Float16 : DType::BFloat16;
  tensor = {type == CUDNN_DATA_FLOAT    ? DType::Float32
            : type == CUDNN_DATA_DOUBLE ? DType::Float64
                                        : half,
            Layout::dense({sizes, sizes + rank})};
  const Shape& shape = tensor.layout.shape;
  return (rank == 4 || rank == 5) && std::ranges::min(shape) > 0 && count(shape) <= INT_MAX ? kOk
                                                                                            : kBad;
}

/// The arrays of one call, which must all be on the GPU.
class Call {
 public:
  View operator()(const cudnnTensorStruct* tensor, const void* data) {
    const View view{static_cast<std::byte*>(const_cast<void*>(data)), tensor->dtype,
                    tensor->layout.shape, tensor->layout.strides};
    is_valid &= is_on_device(data, view.size() * size_of(view.dtype));
    return view;
  }

  /// Zeros in the shape of `out`. What is computed there goes into `out` times alpha, beside beta
  /// times what that holds.
  View result(View out, const void* alpha, const void* beta) {
    Result& r = results_.emplace_back(out, alpha, beta, std::vector<double>(out.size()));
    out.data = reinterpret_cast<std::byte*>(r.room.data());
    return out;
  }

  cudnnStatus_t run(auto compute) {
    if (!is_valid) return kBad;
    const Running running;
    compute();
    for (Result& r : results_) {
      const auto blend = [&]<class T>(T* out) {
        const T alpha = *static_cast<const T*>(r.alpha), beta = *static_cast<const T*>(r.beta);
        for (int64_t i = 0; i < r.out.size(); ++i)
          out[i] = alpha * reinterpret_cast<T*>(r.room.data())[i] + (beta == 0 ? 0 : beta * out[i]);
      };
      with_floats(blend, r.out);
    }
    return kOk;
  }

  /// The windows that fit `x`. `y` must have just that many.
  Slides slides(const cudnnPoolingStruct& windows, std::span<const int64_t> sizes, View x, View y) {
    Slides all;
    is_valid &= x.shape.size() == sizes.size() + 2 && y.shape.size() == x.shape.size() &&
                x.shape[0] == y.shape[0];
    for (size_t axis = 0; is_valid && axis < sizes.size(); ++axis) {
      Slide& s = all[3 - sizes.size() + axis] = {
          x.shape[axis + 2],    y.shape[axis + 2],      sizes[axis],
          windows.stride[axis], windows.dilation[axis], windows.padding[axis]};
      is_valid &= s.before >= 0 && s.count == 1 + (s.length + 2 * s.before - s.extent()) / s.stride;
    }
    return all;
  }

  bool is_valid = true;

 private:
  struct Result {
    View out;
    const void *alpha, *beta;
    std::vector<double> room;
  };

  std::deque<Result> results_;
};

// Of each direction's four algorithms, the first is not supported, the second needs more room than
// any GPU has, and the results of the third do not repeat.
size_t room_of(int algorithm) { return algorithm == 1 ? size_t{1} << 40 : 100; }

template <class Estimate>
cudnnStatus_t estimate(int wanted, int* found, Estimate* estimates) {
  *found = std::min(wanted, 4);
  for (int i = 0; i < *found; ++i)
    estimates[i] = {.algo = static_cast<decltype(Estimate::algo)>(i),
                    .status = i == 0 ? CUDNN_STATUS_NOT_SUPPORTED : kOk,
                    .determinism = i == 2 ? CUDNN_NON_DETERMINISTIC : CUDNN_DETERMINISTIC};
  return kOk;
}

cudnnStatus_t convolve(Call& call, Convolution::Part unknown, Conv conv, std::array<View, 3> parts,
                       int algorithm, void* room, size_t bytes, const void* alpha,
                       const void* beta) {
  const auto& [x, weight, y] = parts;
  const Slides slides = call.slides(*conv, weight.shape.subspan(2), x, y);
  call.is_valid &= algorithm == 3 && bytes >= room_of(algorithm) && is_on_device(room, bytes) &&
                   x.shape[1] == weight.shape[1] * conv->groups && y.shape[1] == weight.shape[0] &&
                   (conv->maths == CUDNN_TENSOR_OP_MATH) == is_half(x.dtype) &&
                   conv->sums == (x.dtype == DType::Float64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT);
  const bool is_tf32 = x.dtype == DType::Float32 && conv->maths != CUDNN_FMA_MATH;
  counts().half_convolutions += is_half(x.dtype);
  if (is_tf32 || is_half(x.dtype)) {
    const float kept = *static_cast<const float*>(beta);
    call.is_valid &= *static_cast<const float*>(alpha) == 1 && (kept == 0 || kept == 1);
    return call.run([&] {
      Floats wide[] = {Floats(parts[0]), Floats(parts[1]), Floats(parts[2])};
      if (kept == 0) std::ranges::fill(wide[unknown].elements, 0);
      for (const int known : {(unknown + 1) % 3, (unknown + 2) % 3})
        std::ranges::transform(wide[known].elements, wide[known].elements.begin(), as_tf32);
      cpu_backend().conv({slides, conv->groups}, unknown, wide[0], wide[1], wide[2]);
      cpu_backend().copy(parts[unknown], wide[unknown]);
    });
  }
  parts[unknown] = call.result(parts[unknown], alpha, beta);
  return call.run([&] { cpu_backend().conv({slides, conv->groups}, unknown, x, weight, y); });
}

cudnnStatus_t average(Call& call, Pooling pooling, bool transposed, View x, View y,
                      const void* alpha, const void* beta) {
  const Slides slides = call.slides(*pooling, pooling->size, x, y);
  View& out = transposed ? x : y;
  out = call.result(out, alpha, beta);
  return call.run([&] {
    cpu_backend().sum_pool(slides, transposed, x, y);
    const auto divide = [&](auto* sums) {
      std::for_each_n(sums, out.size(), [&](auto& sum) { sum /= count(pooling->size); });
    };
    with_floats(divide, out);
  });
}

}  // namespace

const char* cudnnGetErrorString(cudnnStatus_t) { return "the simulation refuses this call"; }
cudnnStatus_t cudnnCreate(Handle* handle) {
  return *handle = reinterpret_cast<Handle>(handle), kOk;
}
cudnnStatus_t cudnnSetStream(Handle, cudaStream_t) { return kOk; }

cudnnStatus_t cudnnCreateTensorDescriptor(Described* made) {
  return *made = new cudnnTensorStruct, kOk;
}
cudnnStatus_t cudnnCreateFilterDescriptor(Filter* made) {
  return *made = new cudnnFilterStruct, kOk;
}
cudnnStatus_t cudnnCreateConvolutionDescriptor(Conv* made) {
  return *made = new cudnnConvolutionStruct, kOk;
}
cudnnStatus_t cudnnCreatePoolingDescriptor(Pooling* made) {
  return *made = new cudnnPoolingStruct, kOk;
}
cudnnStatus_t cudnnDestroyTensorDescriptor(Described made) { return delete made, kOk; }
cudnnStatus_t cudnnDestroyFilterDescriptor(Filter made) { return delete made, kOk; }
cudnnStatus_t cudnnDestroyConvolutionDescriptor(Conv made) { return delete made, kOk; }
cudnnStatus_t cudnnDestroyPoolingDescriptor(Pooling made) { return delete made, kOk; }

cudnnStatus_t cudnnSetTensorNdDescriptor(Described tensor, cudnnDataType_t type, int rank,
                                         const int sizes[], const int strides[]) {
  const cudnnStatus_t status = describe(*tensor, type, rank, sizes);
  return tensor->layout.strides == Ints(strides, strides + rank) ? status : kBad;
}
cudnnStatus_t cudnnSetFilterNdDescriptor(Filter filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int sizes[]) {
  return format == CUDNN_TENSOR_NCHW ? describe(*filter, type, rank, sizes) : kBad;
}
cudnnStatus_t cudnnSetConvolutionNdDescriptor(Conv conv, int rank, const int padding[],
                                              const int stride[], const int dilation[],
                                              cudnnConvolutionMode_t mode, cudnnDataType_t sums) {
  *conv = {{{}, {padding, padding + rank}, {stride, stride + rank}, {dilation, dilation + rank}},
           sums};
  return mode == CUDNN_CROSS_CORRELATION ? kOk : kBad;
}
cudnnStatus_t cudnnSetConvolutionGroupCount(Conv conv, int groups) {
  return conv->groups = groups, kOk;
}
cudnnStatus_t cudnnSetConvolutionMathType(Conv conv, cudnnMathType_t maths) {
  return conv->maths = maths, kOk;
}
cudnnStatus_t cudnnSetPoolingNdDescriptor(Pooling pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t, int rank, const int size[],
                                          const int padding[], const int stride[]) {
  *pooling = {
      {size, size + rank}, {padding, padding + rank}, {stride, stride + rank}, Ints(rank, 1)};
  return mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ? kOk : kBad;
}

cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(Handle, Described, Filter, Conv, Described,
                                                     int wanted, int* found,
                                                     cudnnConvolutionFwdAlgoPerf_t* all) {
  return estimate(wanted, found, all);
}
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(Handle, Filter, Described, Conv,
                                                          Described, int wanted, int* found,
                                                          cudnnConvolutionBwdDataAlgoPerf_t* all) {
  return estimate(wanted, found, all);
}
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    Handle, Described, Described, Conv, Filter, int wanted, int* found,
    cudnnConvolutionBwdFilterAlgoPerf_t* all) {
  return estimate(wanted, found, all);
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(Handle, Described, Filter, Conv, Described,
                                                      cudnnConvolutionFwdAlgo_t algorithm,
                                                      size_t* bytes) {
  return *bytes = room_of(algorithm), kOk;
}
cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(Handle, Filter, Described, Conv,
                                                           Described,
                                                           cudnnConvolutionBwdDataAlgo_t algorithm,
                                                           size_t* bytes) {
  return *bytes = room_of(algorithm), kOk;
}
cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    Handle, Described, Described, Conv, Filter, cudnnConvolutionBwdFilterAlgo_t algorithm,
    size_t* bytes) {
  return *bytes = room_of(algorithm), kOk;
}

cudnnStatus_t cudnnConvolutionForward(Handle, const void* alpha, Described xd, const void* x,
                                      Filter wd, const void* w, Conv conv,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* room, size_t bytes,
                                      const void* beta, Described yd, void* y) {
  Call call;
  return convolve(call, Convolution::kOutput, conv, {call(xd, x), call(wd, w), call(yd, y)},
                  algorithm, room, bytes, alpha, beta);
}
cudnnStatus_t cudnnConvolutionBackwardData(Handle, const void* alpha, Filter wd, const void* w,
                                           Described yd, const void* y, Conv conv,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* room,
                                           size_t bytes, const void* beta, Described xd, void* x) {
  Call call;
  return convolve(call, Convolution::kInput, conv, {call(xd, x), call(wd, w), call(yd, y)},
                  algorithm, room, bytes, alpha, beta);
}
cudnnStatus_t cudnnConvolutionBackwardFilter(Handle, const void* alpha, Described xd, const void* x,
                                             Described yd, const void* y, Conv conv,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void* room,
                                             size_t bytes, const void* beta, Filter wd, void* w) {
  Call call;
  return convolve(call, Convolution::kWeight, conv, {call(xd, x), call(wd, w), call(yd, y)},
                  algorithm, room, bytes, alpha, beta);
}

cudnnStatus_t cudnnPoolingForward(Handle, Pooling pooling, const void* alpha, Described xd,
                                  const void* x, const void* beta, Described yd, void* y) {
  Call call;
  return average(call, pooling, false, call(xd, x), call(yd, y), alpha, beta);
}
cudnnStatus_t cudnnPoolingBackward(Handle, Pooling pooling, const void* alpha, Described,
                                   const void*, Described yd, const void* dy, Described,
                                   const void*, const void* beta, Described xd, void* dx) {
  Call call;
  return average(call, pooling, true, call(xd, dx), call(yd, dy), alpha, beta);
}
