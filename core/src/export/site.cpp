#include "export/site.h"

#include <cmath>
#include <cstdlib>

#include "model/onnx.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

double known_number(const Value& value) {
  expect(value.as<Scalar>() != nullptr, " with a setting that is a tensor or an open size");
  return value.as<Scalar>()->real();
}

std::string summary(const Value& value) {
  if (const auto* x = value.as<Tensor>()) return sentence({x->ndim(), "D"});
  if (const auto* items = value.as<Values>()) return sentence({items->size(), "L"});
  if (const auto* number = value.as<Scalar>()) return all_digits(number->real());
  return value.as<std::string>() ? *value.as<std::string>() : "";
}

bool fits(const Rule& rule, const Site& site) {
  if (!is_among(site.name, rule.ops)) return false;
  constexpr const char* kKinds[] = {"bool", "int", "float"};
  for (std::string_view rest = rule.conditions; !rest.empty();) {
    const std::string_view word = model::take_until(rest, ' '),
                           key = word.substr(0, word.find_first_of("!="));
    const std::string found = key == "kind"   ? kKinds[static_cast<int>(kind_of(site.dtype))]
                              : site.has(key) ? summary(site.at(key))
                                              : "";
    if ((found == word.substr(word.find('=') + 1)) == (word[key.size()] == '!')) return false;
  }
  return true;
}

/// That of the result, or for a test that in which its operands meet.
DType working_dtype(const Site& site, const Tensors& given) {
  const DType dtype = site.results[0].dtype();
  if (dtype != DType::Bool || given.empty()) return dtype;
  const Value x = site.at("x"), y = site.at("y");
  if (!site.has("x") || !site.has("y") || site.name == "expand_as")
    return site.name.starts_with("is") ? given[0].dtype() : dtype;
  const auto operand = [](const Value& side) {
    return side.as<Tensor>() ? Operand(side.tensor()) : Operand(*side.as<Scalar>());
  };
  return result_dtype(site.name, operand(x), operand(y));
}

}  // namespace

void expect(bool ok, std::string_view why) { require<NotImplementedError>(ok, "export", why); }

Site::Site(Builder& builder, const Step& step, Values arguments, DType dtype)
    : builder(builder),
      op(*step.op),
      name(op.name.substr(0, op.name.size() - (op.is_in_place() ? 1 : 0))),
      results(tensors_of(step.result)),
      dtype(dtype),
      arguments_(std::move(arguments)) {}

Value Site::at(std::string_view parameter) const {
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (op.parameters[i].name != parameter) continue;
    if (i < arguments_.size() && !arguments_[i].as<Omitted>()) return arguments_[i];
    const char* text = op.parameters[i].default_value;
    if (text == nullptr) break;
    if (std::isalpha(text[0]) != 0) return text;
    const double number = std::strtod(text, nullptr);
    return number == std::trunc(number) ? Scalar::untyped(number) : Scalar(number);
  }
  return {};
}

bool Site::has(std::string_view parameter) const {
  const Value given = at(parameter);
  return !given.as<None>() && !items_in(given).empty();
}

double Site::real(std::string_view parameter) const {
  return has(parameter) ? known_number(at(parameter)) : 0;
}

int64_t Site::integer(std::string_view parameter) const {
  return static_cast<int64_t>(real(parameter));
}

Ints Site::ints(std::string_view parameter) const {
  Ints numbers;
  if (!has(parameter)) return numbers;
  const Value given = at(parameter);
  for (const Value& item : items_in(given))
    numbers.push_back(static_cast<int64_t>(known_number(item)));
  return numbers;
}

std::string Site::text(std::string_view parameter) const {
  const Value given = at(parameter);
  return given.as<std::string>() ? *given.as<std::string>() : "";
}

int64_t Site::axis(std::string_view parameter, int64_t rank) const {
  return resolve_axis(name, integer(parameter), rank);
}

bool Site::has_channels_last() const {
  const std::string format = text("data_format");
  return format.size() > 2 && std::toupper(format.back()) == 'C';
}

Name Site::node(const std::string& type, Names inputs, Attributes attributes) {
  while (!inputs.empty() && inputs.back().empty()) inputs.pop_back();
  return builder.add({type, std::move(inputs), {}, std::move(attributes)}, 1)[0];
}

Name Site::cast(const Name& x, DType from, DType to) {
  return from == to ? x : node("Cast", {x}, {{"to", model::onnx_type(to)}});
}

Name Site::value(const Value& x, DType as) {
  if (x.as<None>()) return {};
  if (x.as<Tensor>()) return cast(builder.name_of(x.tensor()), x.tensor().dtype(), as);
  if (tensors_of(x).empty()) return node("Constant", {}, {{"value", to_tensor(x, as)}});
  Names rows;
  for (const Value& item : items_in(x))
    rows.push_back(eval("Unsqueeze($0, [0])", {value(item, as)}));
  return node("Concat", rows, {{"axis", int64_t{0}}});
}

Name Site::vector(const Value& items) {
  Names parts;
  Values numbers;
  const auto flush = [&] { parts.push_back(value(std::exchange(numbers, {}), DType::Int64)); };
  for (const Value& item : items_in(items)) {
    if (item.as<Scalar>()) {
      numbers.push_back(item);
      continue;
    }
    if (!numbers.empty()) flush();
    const Name part = item.as<std::string>() ? *item.as<std::string>() : value(item, DType::Int64);
    const bool is_vector = item.as<Tensor>() && item.tensor().ndim() == 1;
    parts.push_back(is_vector ? part : node("Reshape", {part, vector(-1)}));
  }
  if (!numbers.empty() || parts.empty()) flush();
  return parts.size() == 1 ? parts[0] : node("Concat", parts, {{"axis", int64_t{0}}});
}

Name Site::size(const Tensor& x, int64_t axis) {
  if (builder.is_fixed(x, axis)) return value(x.shape(axis), DType::Int64);
  return node("Gather", {node("Shape", {builder.name_of(x)}), value(axis, DType::Int64)});
}

Values Site::sizes(const Tensor& x, int64_t start, int64_t stop) {
  Values items;
  for (int64_t axis = start; axis < stop; ++axis)
    items.push_back(builder.is_fixed(x, axis) ? Value(x.shape(axis)) : size(x, axis));
  return items;
}

Name Site::positions(const Name& x) {
  return eval("Reshape(int(Range(0, Size($0), 1)), Shape($0))", {x});
}

Name Site::written(const Name& x, const Name& at, const Name& values) {
  return eval(
      "Reshape(ScatterElements(Reshape($0, [-1]), Reshape($1, [-1]),"
      "                        Reshape(Expand($2, Shape($1)), [-1])), Shape($0))",
      {x, at, values});
}

Names lower(Builder& builder, const Step& step, const Values& arguments) {
  const InDialect in_dialect(step.dialect.value_or(default_dialect()));
  const Tensors given = tensors_of(arguments);
  Site site(builder, step, arguments, DType::Bool);
  for (const Tensors& tensors : {given, site.results})
    expect(std::ranges::none_of(tensors, is_complex), " on complex numbers");
  // A view is also taken of the positions of its base.
  const bool is_view = !given.empty() && builder.is_view(site.results[0]);
  site.dtype = is_view && !step.overwrites ? given[0].dtype() : working_dtype(site, given);
  if (site.has("axis") && !given.empty() && !is_among(site.name, "unsqueeze squeeze stack"))
    expect(given[0].ndim() > 0, " along an axis of a 0-D tensor");

  bool is_known = false;
  for (const auto rules : {elementwise_rules(), reduction_rules(), shape_rules(), index_rules(),
                           spatial_rules(), norm_rules(), sequence_rules(), loaded_rules()}) {
    for (const Rule& rule : rules) {
      is_known |= is_among(site.name, rule.ops);
      if (fits(rule, site)) return rule.write ? rule.write(site) : Names{site.eval(rule.formula)};
    }
  }
  fail<NotImplementedError>("export", is_known ? " with these arguments" : "");
}

}  // namespace sampan::tracing
