#include "cuda/dnn.h"

namespace sampan::nv {

bool CudaBackend::softmax(View y, View x, bool logarithm) {
  expect_here({y, x});
  const int64_t length = narrowed("cuDNN", x.shape.back()), rows = x.size() / length;
  const int64_t most = kMaxElements / length;
  for (int64_t first = 0; first < rows; first += most) {
    const TensorDescriptor described(x.dtype, {std::min(most, rows - first), length, 1, 1});
    const int64_t offset = first * length * size_of(x.dtype);
    check(cudnnSoftmaxForward(dnn(), logarithm ? CUDNN_SOFTMAX_LOG : CUDNN_SOFTMAX_ACCURATE,
                              CUDNN_SOFTMAX_MODE_INSTANCE, Blend(x.dtype, 1), described,
                              x.data + offset, Blend(x.dtype, 0), described, y.data + offset));
  }
  return true;
}

}  // namespace sampan::nv
