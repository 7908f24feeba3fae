#include "export/stand_ins.h"

#include <cmath>

#include "backend/backend.h"
#include "backend/cpu/cpu.h"
#include "ops/index_text.h"
#include "ops/op.h"

namespace sampan::tracing {

Tensor stand_in(const Shape& shape, DType dtype) {
  const OnBackend host(cpu_backend());
  return alias(zeros({}, dtype), {shape, Ints(shape.size())});
}

Tensors tensors_of(const Value& value) {
  Tensors all;
  map_tensors(value, [&](const Tensor& x) { return all.emplace_back(x); });
  return all;
}

std::span<const Value> items_in(const Value& value) {
  return value.as<Values>() ? std::span(*value.as<Values>()) : std::span(&value, 1);
}

int64_t variable_of(const Tensor& like) { return like.impl().id; }

Likeness compare(const Value& a, const Value& b) {
  using enum Likeness;
  if (a.held.index() != b.held.index()) return Different;
  if (const auto* x = a.as<Scalar>()) {
    const Scalar& y = *b.as<Scalar>();
    if (x->complex() == y.complex() || (std::isnan(x->real()) && std::isnan(y.real()))) return Same;
    return x->kind() == Kind::Bool || x->kind() == Kind::Complex ? Different : OtherNumbers;
  }
  if (const auto* items = a.as<Values>()) {
    const Values& others = *b.as<Values>();
    Likeness found = items->size() == others.size() ? Same : Different;
    for (size_t i = 0; found != Different && i < items->size(); ++i)
      found = std::max(found, compare((*items)[i], others[i]));
    return found;
  }
  const bool is_same = a.as<Tensor>()        ? variable_of(a.tensor()) == variable_of(b.tensor())
                       : a.as<std::string>() ? *a.as<std::string>() == *b.as<std::string>()
                                             : !a.as<DType>() || *a.as<DType>() == *b.as<DType>();
  return is_same ? Same : Different;
}

Value map_tensors(const Value& value, const std::function<Tensor(const Tensor&)>& change) {
  if (const auto* x = value.as<Tensor>()) return change(*x);
  if (!value.as<Values>()) return value;
  Values items;
  for (const Value& item : *value.as<Values>()) items.push_back(map_tensors(item, change));
  return items;
}

void spell_out(const Value& key, Values& parts) {
  const auto bound = [](std::optional<int64_t> at) { return at ? Value(*at) : Value(); };
  for (const Value& part : items_in(key)) {
    if (const auto* text = part.as<std::string>()) {
      spell_out(parse_index(*text), parts);
    } else if (const auto* s = part.as<Slice>()) {
      parts.push_back({Slice{}, bound(s->start), bound(s->stop), bound(s->step)});
    } else {
      parts.push_back(part);
    }
  }
}

}  // namespace sampan::tracing
