#include "places/placement.h"

#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {

Placement::Placement(const Op& op, const Values& arguments)
    : given_(arguments), follows_first_(op.stateful || op.is_in_place()) {
  const size_t count = std::min(arguments.size(), op.parameters.size());
  for (size_t i = 0; i < count; ++i) {
    if (op.parameters[i].holds_tensors()) notice(arguments[i]);
  }
  if (backend_ != nullptr) scope_.emplace(*backend_);
  if (!is_mixed_ || op.stateful) return;
  moved_ = arguments;
  for (size_t i = 0; i < count; ++i) {
    if (op.parameters[i].holds_tensors()) bring(moved_[i]);
  }
}

void Placement::notice(const Value& argument) {
  if (const auto* items = argument.as<Values>()) {
    for (const Value& item : *items) notice(item);
  } else if (const auto* x = argument.as<Tensor>()) {
    const bool is_bound_for_gpu = !follows_first_ && x->impl().storage->pinned;
    Backend& wanted = is_bound_for_gpu ? backend_at(CUDAPlace(own_gpu())) : backend_of(*x);
    is_mixed_ |= is_bound_for_gpu || (backend_ != nullptr && backend_ != &wanted);
    if (backend_ == nullptr || (!follows_first_ && backend_->device == kHost)) backend_ = &wanted;
  }
}

void Placement::bring(Value& argument) {
  if (auto* items = std::get_if<Values>(&argument.held)) {
    for (Value& item : *items) bring(item);
  } else if (auto* x = std::get_if<Tensor>(&argument.held); x && !is_at(*x, *backend_)) {
    *x = copies_.emplace_back(*x, brought(*x, *backend_)).second;
  }
}

void Placement::write_back() const {
  const NoGrad no_grad;
  for (const auto& [original, copy] : copies_) {
    if (inplace_version(copy) > 0) overwrite("to", original, copy);
  }
}

}  // namespace sampan
