#include "recorded.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "sampan/ops.h"

namespace sampan {
namespace {

using nlohmann::json;

Value read_value(const json& given);

Values read_values(const json& given) {
  Values items;
  for (const json& item : given) items.push_back(read_value(item));
  return items;
}

Tensor read_tensor(const json& given) {
  const DType dtype = dtype_named(given["dtype"].get<std::string>());
  const Shape shape = given["shape"];
  std::vector<double> reals;
  std::vector<int64_t> integers;
  for (const Value& item : read_values(given["data"])) {
    reals.push_back(item.as<Scalar>()->real());
    integers.push_back(item.as<Scalar>()->integer());
  }
  if (!is_inexact(dtype)) return astype(Tensor::from(integers, shape), dtype);
  const DType wide = kind_of(dtype) == Kind::Complex ? DType::Complex128 : DType::Float64;
  return astype(Tensor::from_bytes(std::as_bytes(std::span(reals)), shape, wide), dtype);
}

Value read_value(const json& given) {
  if (given.is_null()) return None();
  if (given.is_boolean()) return given.get<bool>();
  if (given.is_number_integer()) return given.get<int64_t>();
  if (given.is_number()) return given.get<double>();
  if (given.is_string()) return given.get<std::string>();
  if (given.is_array()) return read_values(given);
  if (given.contains("float")) return std::stod(given["float"].get<std::string>());
  if (given.contains("complex"))
    return std::complex<double>(given["complex"][0], given["complex"][1]);
  if (given.contains("ellipsis")) return Ellipsis();
  if (!given.contains("slice")) return read_tensor(given);
  const auto bound = [&](int i) {
    return given["slice"][i].is_null() ? std::nullopt
                                       : std::optional(given["slice"][i].get<int64_t>());
  };
  return Slice{bound(0), bound(1), bound(2)};
}

RecordedCase read_case(const json& line, const std::string& origin) {
  const Op* op = find_op(line["op"].get<std::string>());
  if (op == nullptr) throw std::runtime_error(origin + " names no op");
  const auto parameters = op->parameters;
  Values arguments = read_values(line["args"]);
  if (arguments.size() > parameters.size())
    throw std::runtime_error(origin + " has too many arguments");
  std::vector<size_t> order(arguments.size());
  std::iota(order.begin(), order.end(), 0);
  arguments.resize(parameters.size(), Omitted());
  for (const auto& keyword : line["kwargs"].items()) {
    order.push_back(std::ranges::find_if(
                        parameters, [&](const Parameter& p) { return keyword.key() == p.name; }) -
                    parameters.begin());
    if (order.back() == parameters.size())
      throw std::runtime_error(origin + " has the keyword " + keyword.key());
    arguments[order.back()] = read_value(keyword.value());
  }
  const double conditioning = line.value("conditioning", 1.0);
  // The ratio of the tolerances of float32 and float64, halved.
  const double lost_digits = line.value("partly_float32", false) ? 1e5 : 1;
  return {origin,
          op,
          arguments,
          order,
          read_value(line["result"]),
          read_values(line.value("grads", json::array())),
          line.value("differences", false),
          conditioning,
          conditioning * lost_digits};
}

}  // namespace

const Op* find_op(std::string_view name) {
  const auto found = std::ranges::find_if(
      registry(), [&](const Op& op) { return op.name == name && !op.stateful; });
  return found == registry().end() ? nullptr : &*found;
}

const std::vector<RecordedCase>& recorded_cases() {
  static const std::vector<RecordedCase> cases = [] {
    const OnPlace host(CPUPlace());
    std::vector<RecordedCase> all;
    const char* family = std::getenv("SAMPAN_RECORDS");
    const char* moved = std::getenv("SAMPAN_RECORDS_DIR");
    for (const auto& file :
         std::filesystem::directory_iterator(moved != nullptr ? moved : RECORDED)) {
      if (family != nullptr && file.path().stem() != family) continue;
      std::ifstream lines(file.path());
      int number = 0;
      for (std::string line; std::getline(lines, line);) {
        all.push_back(read_case(json::parse(line),
                                file.path().filename().string() + ":" + std::to_string(++number)));
      }
    }
    return all;
  }();
  return cases;
}

}  // namespace sampan
