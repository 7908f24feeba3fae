#include "places/placement.h"

#include <exception>

#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {

void Placement::notice(const Tensor& x) {
  if (!x.defined()) return;
  const bool is_bound_for_gpu = rule_ == kFastest && x.impl().storage->pinned;
  Backend& wanted = is_bound_for_gpu ? backend_at(CUDAPlace(own_gpu())) : backend_of(x);
  is_mixed_ |= is_bound_for_gpu || (backend_ != nullptr && backend_ != &wanted);
  if (backend_ == nullptr || (rule_ == kFastest && backend_->device == kHost)) backend_ = &wanted;
}

void Placement::notice(const Operand& x) {
  if (x.is_tensor()) notice(x.tensor());
}

void Placement::notice(const Value& x) {
  if (const auto* tensor = x.as<Tensor>()) notice(*tensor);
  if (const auto* items = x.as<Values>()) notice(*items);
}

const Tensor& Placement::bring(const Tensor& x) {
  if (!x.defined() || is_at(x, *backend_)) return x;
  return copies_.emplace_front(x, brought(x, *backend_)).second;
}

const Operand& Placement::bring(const Operand& x) {
  if (!x.is_tensor()) return x;
  return std::get<Operand>(
      arguments_.emplace_front(std::in_place_type<Operand>, bring(x.tensor())));
}

const Value& Placement::bring(const Value& x) {
  const auto keep = [&](const auto& held) -> const Value& {
    return std::get<Value>(arguments_.emplace_front(std::in_place_type<Value>, held));
  };
  if (const auto* tensor = x.as<Tensor>()) return keep(bring(*tensor));
  return x.as<Values>() ? keep(bring(*x.as<Values>())) : x;
}

const Values& Placement::bring(const Values& items) {
  auto& list = std::get<Values>(arguments_.emplace_front(std::in_place_type<Values>));
  for (const Value& item : items) list.push_back(bring(item));
  return list;
}

const Tensors& Placement::bring(const Tensors& items) {
  auto& list = std::get<Tensors>(arguments_.emplace_front(std::in_place_type<Tensors>));
  for (const Tensor& item : items) list.push_back(bring(item));
  return list;
}

void Placement::write_back() {
  if (std::uncaught_exceptions() > 0) return;
  const NoGrad no_grad;
  for (const auto& [original, copy] : copies_) {
    if (inplace_version(copy) > 0) overwrite("to", original, copy);
  }
}

}  // namespace sampan
