#include "model/onnx.h"
#include "model/operator.h"

namespace sampan::model {

const Tensor& Step::operator[](size_t position) const {
  static const Tensor kLeftOut;
  return position < inputs.size() ? inputs[position] : kLeftOut;
}

bool Step::wants(size_t output) const {
  return output < node.outputs.size() && !node.outputs[output].empty();
}

const Attribute* Step::find(std::string_view name) {
  for (size_t i = 0; i < settings_.size(); ++i) {
    if (settings_[i].name != name) continue;
    read_ |= 1U << i;
    return &settings_[i].value;
  }
  return nullptr;
}

int64_t Step::integer(std::string_view name) { return std::get<int64_t>(*find(name)); }

int64_t Step::integer(std::string_view name, int64_t otherwise) {
  return find(name) ? integer(name) : otherwise;
}

double Step::real(std::string_view name) { return std::get<double>(*find(name)); }

const std::string& Step::text(std::string_view name) { return std::get<std::string>(*find(name)); }

DType Step::dtype(std::string_view name, DType otherwise) {
  return dtype_of_onnx(integer(name, 0)).value_or(otherwise);
}

const Graph& Step::graph(std::string_view name) { return *std::get<Subgraph>(*find(name)); }

Ints Step::ints(std::string_view name) { return find(name) ? std::get<Ints>(*find(name)) : Ints(); }

Ints Step::ints_in(size_t input) const {
  return has(input) ? inputs[input].to_vector<int64_t>() : Ints();
}

Ints Step::ints(std::string_view name, size_t input) {
  expect(!find(name) || !has(input), "an attribute or an input for its list, and not both");
  return has(input) ? ints_in(input) : ints(name);
}

int64_t Step::axis() {
  expect(inputs[0].ndim() > 0, "an input with at least one axis");
  return resolve_axis(node.op, integer("axis"), inputs[0].ndim());
}

Tensor Step::take_first() {
  expect(!more.empty(), "an output");
  Tensor first = std::move(more[0]);
  more.erase(more.begin());
  return first;
}

void Step::expect(bool ok, const char* what) const { require(ok, node.op, "it needs ", what); }

void Step::expect_all_read() const {
  for (size_t i = 0; i < settings_.size(); ++i) {
    require<SystemError>((read_ >> i & 1) != 0, node.op, "Sampan did not apply the attribute ",
                         settings_[i].name);
  }
}

}  // namespace sampan::model
