#pragma once

#include "backend/backend.h"

namespace sampan {

/// The kernels for a CPU, native or WebAssembly. Each family is in the file of its name.
class CpuBackend : public Backend {
 public:
  std::byte* allocate(size_t bytes) override;
  void release(std::byte* data) override;

  void copy(View out, View x) override;
  void map(const fn::Unary& f, View out, View x) override;
  void map(const fn::Binary& f, View out, View x, View y) override;
  void select(View out, View condition, View x, View y) override;
  void reduce(const fn::Fold& f, View out, View x) override;
  void gemm(View out, View a, View b) override;

  void factor(Factoring how, View a, std::span<const View> others) override;
  void substitute(View b, View triangle, bool upper) override;

  void conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) override;
  void max_pool(const Slides& slides, View y, View positions, View x) override;
  void sum_pool(const Slides& slides, bool transposed, View x, View y) override;
  void norm(const Normalization& n, View y, View x, View bias) override;
  void norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                     View x) override;

  void scan(const fn::Fold& f, View out, View x) override;
  void arg_extreme(View out, View x, bool largest) override;
  void argsort(View out, View x, bool descending) override;
  void search_sorted(View out, View sorted, View values, bool after) override;

  void gather(View out, View x, View index, int64_t axis) override;
  void scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
               int64_t axis) override;
  void nonzero(View out, View mask) override;

  void seed(uint64_t seed) override;
  RandomState random_state() override;
  void set_random_state(const RandomState& state) override;
  void random(const Distribution& distribution, View out) override;
};

}  // namespace sampan
