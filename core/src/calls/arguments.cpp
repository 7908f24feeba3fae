#include "calls/arguments.h"

#include "calls/dialect.h"
#include "check.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

/// The items of a list. Anything else is a list of itself alone.
std::span<const Value> items_of(const Value& value) {
  if (const auto* items = value.as<Values>()) return *items;
  return {&value, 1};
}

std::optional<Scalar> number_in(const Value& value) {
  if (const auto* number = value.as<Scalar>()) return *number;
  if (const auto* x = value.as<Tensor>(); x && x->size() == 1) return item(*x);
  return {};
}

}  // namespace

const Value& Arguments::at(size_t position) const {
  static const Value omitted = Omitted();
  return position < values_.size() ? values_[position] : omitted;
}

const Tensor& Arguments::tensor(size_t position) const {
  if (!at(position).as<Tensor>()) refuse(position, "a tensor", at(position));
  return *at(position).as<Tensor>();
}

const Tensor& Arguments::tensor_or_empty(size_t position) const {
  static const Tensor undefined;
  return at(position).as<Omitted>() || at(position).as<None>() ? undefined : tensor(position);
}

Value result(Tensor&& x) noexcept { return std::move(x); }

OptionalTensors Arguments::get_optional_tensors(size_t position) const {
  OptionalTensors tensors;
  if (at(position).as<Omitted>() || at(position).as<None>()) return tensors;
  for (const Value& item : items_of(at(position))) {
    tensors.emplace_back();
    if (!item.as<None>()) read(position, item, tensors.back());
  }
  return tensors;
}

void Arguments::refuse(size_t position, std::string_view wanted, const Value& got) const {
  const bool is_item = &got != &at(position) && at(position).as<Values>();
  fail<ArgumentError>(op_.name, is_item ? "each item of " : "", op_.parameters[position].name,
                      " must be ", wanted, ", got ", describe(got));
}

void Arguments::read(size_t position, const Value& value, Tensor& out) const {
  if (!value.as<Tensor>()) refuse(position, "a tensor", value);
  out = *value.as<Tensor>();
}

void Arguments::read(size_t position, const Value& value, Operand& out) const {
  if (!value.as<Tensor>() && !value.as<Scalar>()) refuse(position, "a tensor or a number", value);
  out = value.as<Tensor>() ? Operand(*value.as<Tensor>()) : Operand(*value.as<Scalar>());
}

void Arguments::read(size_t position, const Value& value, Scalar& out) const {
  const auto number = number_in(value);
  if (!number) refuse(position, "a number", value);
  out = *number;
}

void Arguments::read(size_t position, const Value& value, double& out) const {
  const auto number = number_in(value);
  if (!number || number->kind() == Kind::Complex) refuse(position, "a real number", value);
  out = number->real();
}

void Arguments::read(size_t position, const Value& value, int64_t& out) const {
  const auto number = number_in(value);
  if (!number || !number->is_whole()) refuse(position, "an integer", value);
  out = number->integer();
}

void Arguments::read(size_t position, const Value& value, bool& out) const {
  const auto number = number_in(value);
  if (!number || !number->is_whole()) refuse(position, "a bool", value);
  out = number->integer() != 0;
}

void Arguments::read(size_t position, const Value& value, DType& out) const {
  if (!value.as<DType>() && !value.as<std::string>()) refuse(position, "a dtype", value);
  out = value.as<DType>() ? *value.as<DType>() : dtype_named(*value.as<std::string>());
}

void Arguments::read(size_t position, const Value& value, std::string& out) const {
  if (!value.as<std::string>()) refuse(position, "a string", value);
  out = *value.as<std::string>();
}

void Arguments::read(size_t /*position*/, const Value& value, Value& out) const { out = value; }

void Arguments::read(size_t position, const Value& value, Callback& out) const {
  if (!value.as<Callback>()) refuse(position, "a function", value);
  out = *value.as<Callback>();
}

void Arguments::read(size_t position, const Value& value, Hook& out) const {
  Callback callback;
  read(position, value, callback);
  out = [callback](const Tensor& g) {
    const Value changed = callback(Values(1, g));
    require<TypeError>(changed.as<Tensor>() || changed.as<None>() || changed.as<Omitted>(),
                       "backward", "a hook must return a tensor or nothing, got ",
                       describe(changed));
    return changed.as<Tensor>() ? *changed.as<Tensor>() : Tensor();
  };
}

void Arguments::read(size_t position, const Value& value, Ints& out) const {
  // Paddle 2 truncates the floats in a tensor of sizes.
  const bool takes_any = call_dialect() == Dialect::Paddle2;
  if (const auto* x = value.as<Tensor>();
      x && x->ndim() == 1 && (is_integer(*x) || x->size() == 0 || takes_any)) {
    out = x->to_vector<int64_t>();
    return;
  }
  for (const Value& item : items_of(value)) read(position, item, out.emplace_back());
}

void Arguments::read(size_t position, const Value& value, std::vector<double>& out) const {
  if (const auto* x = value.as<Tensor>(); x && x->ndim() == 1 && !is_complex(*x)) {
    out = x->to_vector<double>();
    return;
  }
  for (const Value& item : items_of(value)) read(position, item, out.emplace_back());
}

void Arguments::read(size_t position, const Value& value, Tensors& out) const {
  for (const Value& item : items_of(value)) read(position, item, out.emplace_back());
}

void Arguments::read(size_t /*position*/, const Value& value, Values& out) const {
  const auto items = items_of(value);
  out.assign(items.begin(), items.end());
}

}  // namespace sampan
