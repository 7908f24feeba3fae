// cuDNN's batch norm measures a batch and takes the gradient through that. The kernels here do what
// is left: given moments, a batch of one, and what is beyond its limits.
#include "cuda/dnn.h"
#include "cuda/launch.cuh"

namespace sampan::nv {
namespace {

template <class T>
struct Channels {
  Channels(const Normalization& n, View x)
      : count(x.shape[1]),
        length(x.shape[2]),
        size(x.shape[0] * length),
        epsilon(n.epsilon),
        mean(reinterpret_cast<T*>(n.mean.data)),
        variance(reinterpret_cast<T*>(n.variance.data)),
        weight(reinterpret_cast<T*>(n.weight.data)) {}

  DEVICE int64_t of(int64_t element) const { return element / length % count; }
  DEVICE T inverse(int64_t c) const { return 1 / std::sqrt(variance[c] + epsilon); }

  int64_t count, length, size;
  T epsilon;
  T *mean, *variance, *weight;
};

bool suits_cudnn(const Normalization& n, View x) {
  constexpr int64_t kMaxBatch = 65535;
  return n.measures && 1 < x.shape[0] && x.shape[0] <= kMaxBatch && x.size() <= kMaxElements;
}

struct Described {
  explicit Described(View x)
      : data(x.dtype, {x.shape[0], x.shape[1], x.shape[2], 1}),
        vector(x.dtype, {1, x.shape[1], 1, 1}),
        one(x.dtype, 1),
        zero(x.dtype, 0) {}

  TensorDescriptor data, vector;
  Blend one, zero;
};

void sum_channels(CudaBackend& gpu, View out, View x) {
  gpu.reduce(fn::Add(), reshaped(out, {1, x.shape[1], 1}), x);
}

template <class T>
void scale(CudaBackend& gpu, int64_t n, T* x, double factor) {
  each(gpu, n, [=] DEVICE(int64_t i) { x[i] *= factor; });
}

template <class T>
void norm_as(CudaBackend& gpu, const Normalization& n, View y, View x, T* out, const T* in,
             const T* bias) {
  const Channels<T> channels(n, x);
  if (suits_cudnn(n, x)) {
    // Running moments that keep nothing of their finite past are the batch's own, though unbiased.
    const Described d(x);
    if (is_supported(cudnnBatchNormalizationForwardTraining(
            gpu.dnn(), CUDNN_BATCHNORM_SPATIAL, d.one, d.zero, d.data, in, d.data, out, d.vector,
            channels.weight, bias, 1, channels.mean, channels.variance, n.epsilon, nullptr,
            nullptr)))
      return scale(gpu, channels.count, channels.variance, 1 - 1.0 / channels.size);
  }
  if (n.measures) {
    sum_channels(gpu, n.mean, x);
    scale(gpu, channels.count, channels.mean, 1.0 / channels.size);
    // The mean of what is left corrects the rounding of that sum, which a small spread would show.
    each(gpu, x.size(), [=] DEVICE(int64_t i) { out[i] = in[i] - channels.mean[channels.of(i)]; });
    sum_channels(gpu, n.variance, y);
    each(gpu, channels.count,
         [=] DEVICE(int64_t c) { channels.mean[c] += channels.variance[c] / channels.size; });
    each(gpu, x.size(), [=] DEVICE(int64_t i) {
      const T centred = in[i] - channels.mean[channels.of(i)];
      out[i] = centred * centred;
    });
    sum_channels(gpu, n.variance, y);
    scale(gpu, channels.count, channels.variance, 1.0 / channels.size);
  }
  each(gpu, x.size(), [=] DEVICE(int64_t i) {
    const int64_t c = channels.of(i);
    out[i] = (in[i] - channels.mean[c]) * (channels.weight[c] * channels.inverse(c)) + bias[c];
  });
}

template <class T>
void gradient_as(CudaBackend& gpu, const Normalization& n, View dx, View dweight, View dbias,
                 View g, T* out, T* dscale, T* dshift, const T* grads, const T* in) {
  const Channels<T> channels(n, dx);
  if (suits_cudnn(n, dx)) {
    const Buffer room(gpu, n.variance, dx.dtype);
    T* inverses = room.data<T>();
    each(gpu, channels.count, [=] DEVICE(int64_t c) { inverses[c] = channels.inverse(c); });
    const Described d(dx);
    if (is_supported(cudnnBatchNormalizationBackward(
            gpu.dnn(), CUDNN_BATCHNORM_SPATIAL, d.one, d.zero, d.one, d.zero, d.data, in, d.data,
            grads, d.data, out, d.vector, channels.weight, dscale, dshift, n.epsilon, channels.mean,
            inverses)))
      return;
  }
  sum_channels(gpu, dbias, g);
  each(gpu, dx.size(), [=] DEVICE(int64_t i) {
    const int64_t c = channels.of(i);
    out[i] = grads[i] * (in[i] - channels.mean[c]) * channels.inverse(c);
  });
  sum_channels(gpu, dweight, dx);
  each(gpu, dx.size(), [=, measures = n.measures] DEVICE(int64_t i) {
    const int64_t c = channels.of(i);
    const T inverse = channels.inverse(c), unit = (in[i] - channels.mean[c]) * inverse;
    const T through_moments = measures ? (dshift[c] + unit * dscale[c]) / channels.size : 0;
    out[i] = (grads[i] - through_moments) * channels.weight[c] * inverse;
  });
}

}  // namespace

bool CudaBackend::norm(const Normalization& n, View y, View x, View bias) {
  expect_here({n.mean, n.variance, n.weight});
  floats([&](auto*... arrays) { norm_as(*this, n, y, x, arrays...); }, y, x, bias);
  return true;
}

bool CudaBackend::norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                                View x) {
  expect_here({n.mean, n.variance, n.weight});
  floats([&](auto*... arrays) { gradient_as(*this, n, dx, dweight, dbias, g, arrays...); }, dx,
         dweight, dbias, g, x);
  return true;
}

}  // namespace sampan::nv
