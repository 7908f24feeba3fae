#pragma once

#include "backend/cpu/simd/backend.h"

namespace sampan {

/// The tuned kernels again, one element at a time and with no iterator, to test them against.
class ScalarBackend : public SimdBackend {
 public:
  void map(const fn::Unary& f, View out, View x) override;
  void map(const fn::Binary& f, View out, View x, View y) override;
  void reduce(const fn::Fold& f, View out, View x) override;
  void gemm(View out, View a, View b) override;
  void conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) override;
  void max_pool(const Slides& slides, View y, View positions, View x) override;
  void sum_pool(const Slides& slides, bool transposed, View x, View y) override;
};

/// Makes new tensors on the scalar back end, until the end of the scope.
class OnScalarBackend {
 public:
  OnScalarBackend();
  ~OnScalarBackend() { set_default_backend(before_); }

 private:
  Backend& before_ = default_backend();
};

}  // namespace sampan
