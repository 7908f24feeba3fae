#include "training/composite_update.h"

namespace sampan {
namespace {

/// A whole tensor as one SIMD batch, so that an update functor computes in ops.
struct TensorBatch {
  using arch_type = void;

  TensorBatch() = default;
  TensorBatch(Tensor elements) : tensor(std::move(elements)) {}
  explicit TensorBatch(double number) : tensor(full({}, number, DType::Float64)) {}

  using B = const TensorBatch&;
  friend TensorBatch operator+(B a, B b) { return a.tensor + b.tensor; }
  friend TensorBatch operator-(B a, B b) { return a.tensor - b.tensor; }
  friend TensorBatch operator*(B a, B b) { return a.tensor * b.tensor; }
  friend TensorBatch operator/(B a, B b) { return a.tensor / b.tensor; }
  friend TensorBatch operator>(B a, B b) { return a.tensor > b.tensor; }
  friend TensorBatch operator!=(B a, B b) { return a.tensor != b.tensor; }
  friend TensorBatch operator||(B a, B b) { return a.tensor | b.tensor; }
  friend TensorBatch select(B chosen, B a, B b) { return where(chosen.tensor, a.tensor, b.tensor); }
  friend TensorBatch sqrt(B a) { return sampan::sqrt(a.tensor); }
  void operator+=(B other) { *this = *this + other; }
  void operator-=(B other) { *this = *this - other; }

  Tensor tensor;
};

}  // namespace

void composite_update(const fn::Update& f, double l2, const Tensor& x, const Tensor& g,
                      std::span<const Tensor> state) {
  TensorBatch next[fn::kMaxStates];
  std::ranges::copy(state, next);
  const TensorBatch gradient = l2 == 0 ? g : g + x * l2;
  const auto apply = [&](const auto& rule) { return rule(TensorBatch(x), gradient, next); };
  const TensorBatch moved = std::visit(apply, f);
  for (size_t i = 0; i < state.size(); ++i) overwrite("step", state[i], next[i].tensor);
  overwrite("step", x, moved.tensor);
}

}  // namespace sampan
