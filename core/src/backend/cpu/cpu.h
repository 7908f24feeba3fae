#pragma once

#include <string_view>

#include "backend/backend.h"
#include "backend/cpu/memory.h"
#include "backend/ordering.h"

namespace sampan {

/// The kernels for a CPU, native or WebAssembly, that are the same for every instruction set. Each
/// family is in the file of its name. `SimdBackend` has the others.
class CpuBackend : public Backend {
 public:
  /// A name such as "avx2".
  virtual std::string_view instruction_set() const = 0;

  std::byte* allocate(size_t bytes) override { return take_block(bytes); }
  void release(std::byte* data, size_t bytes) override { give_block(data, bytes); }

  void copy(View out, View x) override;
  void select(View out, View condition, View x, View y) override;

  void factor(Factoring how, View a, std::span<const View> others) override;
  void substitute(View b, View triangle, bool upper) override;
  bool swap_rows(View order, View swaps) override;

  bool max_pool(const Slides& slides, View y, View positions, View x) override;
  bool sum_pool(const Slides& slides, bool transposed, View x, View y) override;

  void scan(const fn::Fold& f, View out, View x) override;
  bool arg_extreme(View out, View x, bool largest) override;
  void argsort(View out, View x, bool descending) override;
  /// The positions that bring each lane into that `ordering`, as far as `out` has room.
  virtual void unstable_argsort(View out, View x, Ordering ordering, bool descending);
  bool search_sorted(View out, View sorted, View values, bool after) override;

  void gather(View out, View x, View index, int64_t axis) override;
  void scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
               int64_t axis) override;
  bool nonzero(View out, View mask) override;

  void seed(uint64_t seed) override;
  RandomState random_state() override;
  void set_random_state(const RandomState& state) override;
  void random(const Distribution& distribution, View out) override;
};

/// The back end for the widest instruction set that this processor has, or the one that the
/// variable SAMPAN_SIMD names.
CpuBackend& cpu_backend();
/// A host may set this before the first op, to put a back end of its own around that one.
inline CpuBackend* (*wrap_cpu_backend)(CpuBackend* chosen) = nullptr;

}  // namespace sampan
