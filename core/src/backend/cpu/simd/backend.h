#pragma once

#include "backend/cpu/cpu.h"

namespace sampan {

/// `with_floats` for an optional kernel. WebAssembly leaves float64 to the composites, since few
/// networks use it there and its kernels would make the download larger.
template <class Body, class... Views>
bool run_fused(Body body, const View& first, const Views&... rest) {
#ifdef __wasm__
  if (first.dtype != DType::Float32) return false;
  body(reinterpret_cast<float*>(first.data), reinterpret_cast<float*>(rest.data)...);
#else
  with_floats(body, first, rest...);
#endif
  return true;
}

/// The kernels that gain from wide vectors. This folder is compiled once for each instruction set,
/// and core/simd.cmake keeps the copies apart.
class SimdBackend : public CpuBackend {
 public:
  std::string_view instruction_set() const override;

  void map(const fn::Unary& f, View out, View x) override;
  void map(const fn::Binary& f, View out, View x, View y) override;
  void reduce(const fn::Fold& f, View out, View x) override;
  void copy(View out, View x) override;
  bool pair_distances(View out, View x) override;
  bool dot(View out, View x, View y) override;
  void gemm(View out, View a, View b) override;

  bool compact_gemm(View out, View a, View b) override;
  bool quantized_gemm(View out, View a, View b, View scales) override;
  bool integer_gemm(View out, View a, View a_zeros, View b, View b_zeros) override;
  bool fourier(const Fourier& f, View out, View x) override;
  bool conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) override;
  bool norm(const Normalization& n, View y, View x, View bias) override;
  bool norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                     View x) override;
  bool row_norm(const RowNormalization& n, View y, View x, View bias) override;
  bool row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias, View g,
                         View x) override;
  bool attention(const Attention& a, View out) override;
  bool attention_gradient(const Attention& a, View dquery, View dkey, View dvalue, View g) override;
  bool lstm(const Lstm& lstm, View driven) override;
  bool lstm_gradient(const Lstm& lstm, View ddriven, View dhidden, View dcell, View g) override;
  bool softmax(View y, View x, bool logarithm) override;
  bool update(const fn::Update& f, double l2, View x, View g, std::span<const View> state) override;
};

}  // namespace sampan
