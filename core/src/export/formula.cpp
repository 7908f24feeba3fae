// The language of the rules, as in `t = x * beta; Where(t > threshold, x, Softplus(t) / beta)`.
//
//   x, 0.5            An argument or a number, as a value of the site's dtype.
//   [axis, -1]        An int64 vector.
//   + - * / < > ==    An argument that is None drops out of these, and is an omitted input.
//   Op(x, axis=1)     An operator of ONNX, with attributes. `Same` is the one named like the op.
//   int(…), bool(…)   Within these, arguments and numbers take that dtype.
//   raw(…)            Within this, they keep their own.
//   cast(…)           A cast to the dtype of the result.
//   one(x)            An argument of one element, with no axes.
//   first(…)          With the channels moved to axis 1.
//   restored(…)       With the channels moved back to where data_format has them.
#include <cmath>
#include <cstdlib>

#include "check.h"
#include "export/site.h"
#include "model/onnx.h"

namespace sampan::tracing {
namespace {

class Parser {
 public:
  Parser(Site& site, std::string_view text, const Names& bound)
      : site_(site), rest_(text), bound_(bound), dtype_(site.dtype) {}

  Name formula() {
    for (std::string name; !(name = assigned()).empty(); skip(";"))
      site_.locals[name] = operation(0);
    Name result = operation(0);
    require<SystemError>(rest_.empty(), "export", "a formula is wrong at ", rest_);
    return result;
  }

 private:
  bool skip(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string word() {
    std::string letters;
    for (skip(""); !rest_.empty() && (std::isalnum(rest_[0]) != 0 || rest_[0] == '_');) {
      letters += rest_[0];
      rest_.remove_prefix(1);
    }
    return letters;
  }

  /// The name before a single `=`, if that comes next.
  std::string assigned() {
    const std::string_view start = rest_;
    std::string name = word();
    if (!skip("==") && skip("=")) return name;
    rest_ = start;
    return {};
  }

  std::optional<double> number() {
    const size_t at = skip("") && rest_.starts_with('-') ? 1 : 0;
    if (std::isdigit(rest_[at]) == 0 && !rest_.substr(at).starts_with("inf")) return {};
    char* end = nullptr;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each formula is a whole string.
    const double value = std::strtod(rest_.data(), &end);
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  Name operation(int level) {
    constexpr struct {
      int level;
      const char *symbol, *type;
    } kOperators[] = {{0, "==", "Equal"}, {0, "<", "Less"}, {0, ">", "Greater"}, {1, "+", "Add"},
                      {1, "-", "Sub"},    {2, "*", "Mul"},  {2, "/", "Div"}};
    if (level == 3) return operand();
    for (Name left = operation(level + 1);;) {
      const auto* found = std::ranges::find_if(
          kOperators, [&](const auto& each) { return each.level == level && skip(each.symbol); });
      if (found == std::end(kOperators)) return left;
      const Name right = operation(level + 1);
      left = left.empty() ? right : right.empty() ? left : site_.node(found->type, {left, right});
    }
  }

  Name operand() {
    if (const auto value = number()) return site_.value(*value, dtype_.value_or(site_.dtype));
    if (skip("$")) return bound_[static_cast<size_t>(number().value_or(0))];
    if (skip("-")) return site_.node("Neg", {operand()});
    if (skip("[")) return vector();
    const std::string name = word();
    if (skip("(")) return name.empty() || std::islower(name[0]) != 0 ? function(name) : node(name);
    if (site_.locals.contains(name)) return site_.locals[name];
    const Value given = site_.at(name);
    return site_.value(given,
                       dtype_.value_or(given.as<Tensor>() ? given.tensor().dtype() : site_.dtype));
  }

  Name vector() {
    Values items;
    bool is_omitted = false;
    for (; !skip("]"); skip(",")) {
      const auto value = number();
      const Value given = value ? Value(*value) : site_.at(word());
      is_omitted |= given.as<None>() != nullptr;
      for (const Value& item : items_in(given)) items.push_back(item);
    }
    return is_omitted ? Name() : site_.vector(items);
  }

  Name function(const std::string& name) {
    const std::optional<DType> outer = dtype_;
    if (name == "int") dtype_ = DType::Int64;
    if (name == "bool") dtype_ = DType::Bool;
    if (name == "raw") dtype_ = {};
    Name x = operation(0);
    dtype_ = outer;
    skip(")");
    if (name == "cast")
      return site_.node("Cast", {x}, {{"to", model::onnx_type(site_.results[0].dtype())}});
    if (name == "one" && !x.empty()) return site_.node("Reshape", {x, site_.vector(Values())});
    if ((name != "first" && name != "restored") || !site_.has_channels_last()) return x;
    Ints perm = all_axes(site_.tensor("x").ndim());
    std::rotate(perm.begin() + 1, name == "first" ? perm.end() - 1 : perm.begin() + 2, perm.end());
    return site_.node("Transpose", {x}, {{"perm", perm}});
  }

  Name node(std::string type) {
    if (type == "Same") {
      type = site_.name;
      type[0] = static_cast<char>(std::toupper(type[0]));
    }
    Names inputs;
    Attributes attributes;
    for (; !skip(")"); skip(",")) {
      const std::string key = assigned();
      key.empty() ? inputs.push_back(operation(0)) : read_attribute(attributes, key);
    }
    return site_.node(type, inputs, attributes);
  }

  void read_attribute(Attributes& attributes, const std::string& key) {
    const std::string_view start = rest_;
    if (const auto value = number()) {
      const bool is_real = start.find('.') < start.size() - rest_.size();
      attributes[key] = is_real ? model::Attribute(*value) : static_cast<int64_t>(*value);
    } else if (skip("'")) {
      attributes[key] = word();
      skip("'");
    } else if (skip("[")) {
      Ints items;
      for (; !skip("]"); skip(",")) items.push_back(static_cast<int64_t>(number().value_or(0)));
      attributes[key] = items;
    } else {
      const std::string name = word();
      const Type type = std::ranges::find(site_.op.parameters, name, &Parameter::name)->type;
      if (type == Type::Text) {
        attributes[key] = site_.text(name);
      } else if (type == Type::Float) {
        attributes[key] = site_.real(name);
      } else {
        attributes[key] = site_.integer(name);
      }
    }
  }

  Site& site_;
  std::string_view rest_;
  const Names& bound_;
  std::optional<DType> dtype_;
};

}  // namespace

Name Site::eval(std::string_view formula, const Names& bound) {
  return Parser(*this, formula, bound).formula();
}

}  // namespace sampan::tracing
