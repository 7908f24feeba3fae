#include <map>
#include <memory>

#include "cuda/dnn.h"

namespace sampan::nv {
namespace {

using enum Convolution::Part;

/// One convolution of symmetric windows, whose arrays are within cuDNN's limit.
class Problem {
 public:
  Problem(CudaBackend& gpu, const Convolution& c, View x, View weight, View y)
      : gpu_(gpu),
        dtype_(x.dtype),
        x_(dtype_, fields(c.slides, &Slide::length, {x.shape[0], x.shape[1]})),
        y_(dtype_, fields(c.slides, &Slide::count, {y.shape[0], y.shape[1]})),
        data_{x.data, weight.data, y.data},
        key_{gpu.device, cudnn_type(dtype_), maths(), x.shape[0],
             x.shape[1], y.shape[1],         c.groups} {
    const auto along = [&](int64_t Slide::* field) { return narrowed(fields(c.slides, field)); };
    const auto sizes = narrowed(fields(c.slides, &Slide::size, {weight.shape[0], weight.shape[1]}));
    check(cudnnSetFilterNdDescriptor(weight_, cudnn_type(dtype_), CUDNN_TENSOR_NCHW, sizes.size(),
                                     sizes.data()));
    check(cudnnSetConvolutionNdDescriptor(conv_, sizes.size() - 2, along(&Slide::before).data(),
                                          along(&Slide::stride).data(),
                                          along(&Slide::dilation).data(), CUDNN_CROSS_CORRELATION,
                                          cudnn_type(compute_dtype(dtype_))));
    check(cudnnSetConvolutionGroupCount(conv_, narrowed("cuDNN", c.groups)));
    check(cudnnSetConvolutionMathType(conv_, maths()));
    for (const Slide& s : c.slides)
      key_.insert(key_.end(), {s.length, s.size, s.stride, s.dilation, s.before});
  }

  /// Writes the part, or `adds` to it. Returns whether cuDNN has an algorithm whose results repeat.
  bool solve(Convolution::Part unknown, bool adds) {
    adds_ = adds;
    if (unknown == kOutput) {
      return run<cudnnConvolutionFwdAlgoPerf_t>(
          cudnnGetConvolutionForwardAlgorithm_v7, cudnnGetConvolutionForwardWorkspaceSize,
          cudnnConvolutionForward, x_, kInput, weight_, kWeight, y_, kOutput);
    }
    if (unknown == kInput) {
      return run<cudnnConvolutionBwdDataAlgoPerf_t>(
          cudnnGetConvolutionBackwardDataAlgorithm_v7, cudnnGetConvolutionBackwardDataWorkspaceSize,
          cudnnConvolutionBackwardData, weight_, kWeight, y_, kOutput, x_, kInput);
    }
    return run<cudnnConvolutionBwdFilterAlgoPerf_t>(cudnnGetConvolutionBackwardFilterAlgorithm_v7,
                                                    cudnnGetConvolutionBackwardFilterWorkspaceSize,
                                                    cudnnConvolutionBackwardFilter, x_, kInput, y_,
                                                    kOutput, weight_, kWeight);
  }

 private:
  cudnnMathType_t maths() const {
    if (is_half(dtype_)) return CUDNN_TENSOR_OP_MATH;
    return gpus->tf32_in_convolutions ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH;
  }

  /// Each direction has these three functions, which all take the two known parts and then the
  /// unknown one. Its algorithms are tried in the order of cuDNN's estimates, until one has room.
  template <class Estimate>
  bool run(auto estimate, auto workspace_size, auto convolve, const auto& first,
           Convolution::Part a, const auto& second, Convolution::Part b, const auto& result,
           Convolution::Part unknown) {
    thread_local std::map<Ints, std::vector<Estimate>> known;
    std::vector<Estimate>& ranked = known[key_];
    if (ranked.empty()) {
      std::array<Estimate, 16> all{};
      int found = 0;
      check(estimate(gpu_.dnn(), first, second, conv_, result, all.size(), &found, all.data()));
      for (Estimate& e : std::span(all).first(found)) {
        // An estimate may be for other maths than `conv_` asks for, and so for other room.
        if (e.status == CUDNN_STATUS_SUCCESS && e.determinism == CUDNN_DETERMINISTIC &&
            is_supported(
                workspace_size(gpu_.dnn(), first, second, conv_, result, e.algo, &e.memory)))
          ranked.push_back(e);
      }
    }
    const Blend one(dtype_, 1);
    bool lacked_room = false;
    for (Estimate& e : ranked) {
      const auto release = [this, bytes = e.memory](std::byte* data) { gpu_.release(data, bytes); };
      const std::unique_ptr<std::byte, decltype(release)> room(gpu_.allocate(e.memory), release);
      lacked_room |= !room;
      if (!room || !is_supported(convolve(gpu_.dnn(), one, first, data_[a], second, data_[b], conv_,
                                          e.algo, room.get(), e.memory, Blend(dtype_, adds_),
                                          result, data_[unknown])))
        continue;
      // It goes first from now on, since each failure to find room waits for the GPU.
      std::rotate(ranked.data(), &e, &e + 1);
      return true;
    }
    require<MemoryError>(!lacked_room, "cuDNN", "the GPU is out of memory");
    return false;
  }

  CudaBackend& gpu_;
  DType dtype_;
  TensorDescriptor x_, y_;
  Descriptor<cudnnFilterDescriptor_t, cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor>
      weight_;
  Descriptor<cudnnConvolutionDescriptor_t, cudnnCreateConvolutionDescriptor,
             cudnnDestroyConvolutionDescriptor>
      conv_;
  std::byte* data_[3];
  Ints key_;
  bool adds_ = false;
};

/// Works on a copy of the input that is padded, or cut, to just what the windows cover.
bool solve_padded(CudaBackend& gpu, Convolution c, Convolution::Part unknown, View x, View weight,
                  View y) {
  Shape lengths{x.shape[0], x.shape[1]}, covered = lengths, shared = lengths;
  for (const Slide& s : c.slides) {
    lengths.push_back(s.length);
    covered.push_back((s.count - 1) * s.stride + s.extent());
    shared.push_back(std::max<int64_t>(
        std::min(s.length, covered.back() - s.before) - std::max<int64_t>(-s.before, 0), 0));
  }
  Layout in_x = Layout::dense(lengths), in_padded = Layout::dense(covered);
  in_x.shape = in_padded.shape = shared;
  for (size_t axis = 2; Slide& s : c.slides) {
    Layout& shifted = s.before < 0 ? in_x : in_padded;
    shifted.offset += std::abs(s.before) * shifted.strides[axis];
    s.before = 0, s.length = covered[axis++];
  }
  const Buffer padded(gpu, covered, x.dtype);
  const Array own(x, in_x), copied(padded, in_padded);
  fill_with_zeros(gpu, unknown == kInput ? x : padded);
  if (unknown != kInput) gpu.copy(copied, own);
  if (!gpu.conv(c, unknown, padded, weight, y)) return false;
  if (unknown == kInput) gpu.copy(own, copied);
  return true;
}

}  // namespace

bool CudaBackend::conv(const Convolution& c, Convolution::Part unknown, View x, View weight,
                       View y) {
  expect_here({x, weight, y});
  if (!std::ranges::all_of(c.slides, is_symmetric))
    return solve_padded(*this, c, unknown, x, weight, y);
  const int64_t batch = x.shape[0];
  const int64_t most = kMaxElements / narrowed("cuDNN", std::max(x.size(), y.size()) / batch);
  for (int64_t first = 0; first < batch; first += most) {
    const int64_t images = std::min(most, batch - first);
    Problem part(*this, c, sliced(x, 0, first, images), weight, sliced(y, 0, first, images));
    if (part.solve(unknown, unknown == kWeight && first > 0)) continue;
    if (first == 0) return false;
    refuse(false, "cuDNN", "it has no algorithm for the last part of this batch");
  }
  return true;
}

}  // namespace sampan::nv
