#include "sampan/value.h"

#include "check.h"

namespace sampan {

const Tensor& Value::tensor(size_t position) const {
  const auto* items = as<Values>();
  require<IndexError>(position < (items ? items->size() : 1), "tensor", "there is no position ",
                      position, " in ", describe(*this));
  const Value& item = items ? (*items)[position] : *this;
  if (const auto* x = item.as<Tensor>()) return *x;
  fail<TypeError>("tensor", "the value is ", describe(item));
}

std::string describe(const Value& value) {
  if (const auto* number = value.as<Scalar>()) {
    if (number->kind() == Kind::Bool) return "a bool";
    if (number->kind() == Kind::Complex) return "a complex number";
    if (number->is_whole()) return sentence({"the number ", number->integer()});
    return sentence({"the float ", number->real()});
  }
  if (const auto* x = value.as<Tensor>()) {
    return sentence({"a tensor of ", x->dtype(), " with shape ", x->shape()});
  }
  if (const auto* text = value.as<std::string>()) return sentence({"the text \"", *text, "\""});
  if (const auto* items = value.as<Values>()) return sentence({"a list of ", items->size()});
  if (const auto* dtype = value.as<DType>()) return sentence({"the dtype ", *dtype});
  if (value.as<Slice>()) return "a slice";
  if (value.as<Ellipsis>()) return "an ellipsis";
  return value.as<Callback>() ? "a function" : "nothing";
}

}  // namespace sampan
