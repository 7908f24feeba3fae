// The ops that make tensors, and those that move elements.
#include "calls/arguments.h"
#include "export/site.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

/// The op runs on a tensor whose axis i has the size i + 2, which shows where each axis goes.
Names write_new_order(Site& site) {
  Shape marks = all_axes(site.tensor("x").ndim());
  for (int64_t& mark : marks) mark += 2;
  Values arguments{stand_in(marks, site.dtype)};
  for (const Parameter& setting : site.op.parameters.subspan(1)) {
    expect(tensors_of(site.at(setting.name)).empty());
    arguments.push_back(site.at(setting.name));
  }
  const Value result = site.op.run(Arguments(site.op, arguments));
  Ints perm;
  Values added;
  for (const int64_t mark : (site.op.is_in_place() ? arguments[0] : result).tensor().shape())
    mark == 1 ? added.push_back(perm.size() + added.size()) : perm.push_back(mark - 2);
  const Name x = site.eval("x");
  if (!added.empty()) return {site.node("Unsqueeze", {x, site.vector(added)})};
  return {perm.size() < 2 ? x : site.node("Transpose", {x}, {{"perm", perm}})};
}

Names write_squeeze(Site& site) {
  const Tensor x = site.tensor("x");
  Values axes;
  for (const int64_t axis : reduced_axes("squeeze", x, site.ints("axis"))) {
    const bool is_fixed = site.builder.is_fixed(x, axis);
    require(is_fixed || !site.has("axis"), "export", "whether squeeze drops axis ", axis,
            " depends on its size, which is open. Give it a size");
    if (is_fixed && x.shape(axis) == 1) axes.push_back(axis);
  }
  return {axes.empty() ? site.eval("x") : site.eval("Squeeze(x, $0)", {site.vector(axes)})};
}

/// Gives some axes other sizes. A 0 keeps the size of an axis before them.
Names write_regrouping(Site& site) {
  const Tensor x = site.tensor("x");
  const bool flattens = site.name == "flatten";
  const int64_t start = site.axis(flattens ? "start_axis" : "axis", x.ndim());
  const int64_t stop = flattens ? site.axis("stop_axis", x.ndim()) : start;
  const Value middle = flattens ? -1 : site.at("shape");
  Values shape(start, 0);
  for (const Value& size : items_in(middle)) shape.push_back(size);
  for (const Value& size : site.sizes(x, stop + 1, x.ndim())) shape.push_back(size);
  return {site.eval("Reshape(x, $0)", {site.vector(shape)})};
}

Names write_joining(Site& site) {
  Names parts;
  for (const Tensor& x : tensors_of(site.at("x"))) {
    parts.push_back(site.value(x, site.dtype));
    if (site.name == "stack") parts.back() = site.eval("Unsqueeze($0, [axis])", {parts.back()});
    expect(site.name == "stack" || x.ndim() == site.results[0].ndim());
  }
  return {site.node("Concat", parts, {{"axis", site.integer("axis")}})};
}

Names write_splitting(Site& site) {
  const Tensor x = site.tensor("x");
  const Value how = site.at(site.op.parameters[1].name);
  const bool is_gated = site.name == "glu";
  const size_t count = is_gated ? 2 : site.results.size();
  const int64_t axis = site.axis(site.has("dim") ? "dim" : "axis", x.ndim());
  model::Node node{"Split", {site.eval("x")}, {}, {{"axis", axis}}};
  if (how.as<Scalar>() && site.name != "split_with_sizes") {
    node.attributes["num_outputs"] = static_cast<int64_t>(count);
  } else {
    expect(how.as<Values>() != nullptr);
    node.inputs.push_back(site.vector(how));
    const auto is_rest = [](const Value& size) {
      return size.as<Scalar>() && size.as<Scalar>()->real() < 0;
    };
    if (std::ranges::any_of(items_in(how), is_rest)) {
      node.inputs[1] = site.eval("int(Where($0 < 0, $1 - ReduceSum($0) - 1, $0))",
                                 {node.inputs[1], site.size(x, axis)});
    }
  }
  const Names parts = site.builder.add(node, count);
  return is_gated ? Names{site.eval("$0 * Sigmoid($1)", parts)} : parts;
}

Names write_unbinding(Site& site) {
  const Name x = site.eval(site.op.parameters[0].name);
  Names parts;
  while (parts.size() < site.results.size())
    parts.push_back(
        site.eval("Gather($0, $1, axis=axis)", {x, site.value(parts.size(), DType::Int64)}));
  return parts;
}

Names write_tile(Site& site) {
  const Value given = site.at(site.op.parameters[1].name);
  const int64_t rank = site.results[0].ndim();
  const int64_t count = given.as<Tensor>() ? given.tensor().size() : std::ssize(items_in(given));
  Values times(rank - count, 1);
  for (const Value& each : items_in(given)) times.push_back(each);
  const Name ones = site.vector(Values(rank, 1));
  return {site.eval(rank > site.tensor("x").ndim() ? "Tile(Expand(x, $1), $0)" : "Tile(x, $0)",
                    {site.vector(times), ones})};
}

Names write_roll(Site& site) {
  const Value shifts = site.at("shifts");
  const Ints axes = site.ints("axis");
  expect(items_in(shifts).size() == axes.size());
  Name x = site.eval("x");
  for (size_t i = 0; i < axes.size(); ++i) {
    const Name order = site.eval(
        "int(Mod(Range(0, $0, 1) - $1, $0))",
        {site.size(site.tensor("x"), axes[i]), site.value(items_in(shifts)[i], DType::Int64)});
    x = site.node("Gather", {x, order}, {{"axis", axes[i]}});
  }
  return {x};
}

Names write_meshgrid(Site& site) {
  const Tensors lines = tensors_of(site.at("x"));
  Names grids;
  Name whole;
  for (size_t i = 0; i < lines.size(); ++i) {
    Values shape(lines.size(), 1);
    shape[site.text("indexing") == "xy" && i < 2 && lines.size() > 1 ? 1 - i : i] = -1;
    grids.push_back(site.node("Reshape", {site.value(lines[i], site.dtype), site.vector(shape)}));
    whole = site.eval("Shape($0) * $1", {grids.back(), whole});
  }
  for (Name& grid : grids) grid = site.node("Expand", {grid, whole});
  return grids;
}

Names write_pad(Site& site) {
  const int64_t rank = site.tensor("x").ndim();
  const Value given = site.at(site.op.parameters[1].name);
  expect(given.as<Values>() != nullptr, " with its amounts in one tensor");
  Values amounts = *given.as<Values>();
  const int64_t pairs = std::ssize(amounts) / 2;
  if (pairs != rank || site.integer("pad_from_left_axis") == 0) {
    const int64_t last = rank - (pairs == rank - 2 && site.has_channels_last() ? 2 : 1);
    amounts = Values(2 * rank, 0);
    for (int64_t i = 0; i < 2 * pairs; ++i)
      amounts[2 * (last - i / 2) + i % 2] = items_in(given)[i];
  }
  return {padded(site, site.eval("x"), amounts, site.text("mode"))};
}

}  // namespace

Name padded(Site& site, const Name& x, const Values& amounts, const std::string& mode) {
  Values pads;
  for (const size_t side : {0, 1}) {
    for (size_t i = side; i < amounts.size(); i += 2) pads.push_back(amounts[i]);
  }
  for (const Value& amount : amounts) {
    const bool cuts = amount.as<Scalar>() && amount.as<Scalar>()->real() < 0;
    expect(!cuts || !is_among(mode, "reflect replicate"));
  }
  expect(mode != "circular", " with circular padding");
  return site.eval(mode == "reflect"     ? "Pad($0, $1, mode='reflect')"
                   : mode == "replicate" ? "Pad($0, $1, mode='edge')"
                                         : "Pad($0, $1, one(value))",
                   {x, site.vector(pads)});
}

std::span<const Rule> shape_rules() {
  static constexpr Rule kRules[] = {
      {"full", "", "Expand(one(fill_value), [shape])"},
      {"zeros empty", "", "Expand(0, [shape])"},
      {"ones", "", "Expand(1, [shape])"},
      {"new_full", "", "Expand(one(fill_value), [size])"},
      {"new_zeros", "", "Expand(0, [size])"},
      {"new_ones", "", "Expand(1, [size])"},
      {"full_like", "", "Expand(one(fill_value), Shape(raw(x)))"},
      {"zeros_like empty_like zero", "", "Expand(0, Shape(raw(x)))"},
      {"ones_like", "", "Expand(1, Shape(raw(x)))"},
      {"fill", "", "Expand(one(value), Shape(x))"},
      {"arange", "end=", "Range(0, one(start), one(step))"},
      {"arange", "", "Range(one(start), one(end), one(step))"},
      {"linspace", "kind=float",
       "n = one(num); one(start) + Range(0, n, 1) * (one(stop) - one(start)) / Max(n - 1, 1)"},
      {"eye", "num_columns=", "r = int(Range(0, one(num_rows), 1)); cast(Unsqueeze(r, [1]) == r)"},
      {"eye", "",
       "cast(int(Unsqueeze(Range(0, one(num_rows), 1), [1]) == Range(0, one(num_columns), 1)))"},
      {"one_hot", "num_classes!=-1",
       "cast(int(Unsqueeze(x, [-1]) == Range(0, one(num_classes), 1)))"},
      {"sequence_mask", "maxlen!=", "cast(int(Range(0, one(maxlen), 1) < Unsqueeze(x, [-1])))"},
      {"subsequent_mask", "", "Trilu(Expand(-inf, [length, length]), int(1))"},
      {"tril", "", "Trilu(x, one(int(diagonal)), upper=0)"},
      {"triu", "", "Trilu(x, one(int(diagonal)))"},
      {"shape", "", "cast(Shape(raw(x)))"},
      {"numel", "", "Size(raw(x))"},
      {"rank", "", "cast(Size(Shape(raw(x))))"},

      {"reshape view", "", "Reshape(x, [shape])"},
      {"view_as", "", "Reshape(x, Shape(raw(other)))"},
      {"ravel", "", "Reshape(x, [-1])"},
      {"flatten unflatten", "", nullptr, write_regrouping},
      {"squeeze", "", nullptr, write_squeeze},
      {"unsqueeze atleast_1d atleast_2d atleast_3d transpose permute swapaxes moveaxis "
       "matrix_transpose t",
       "", nullptr, write_new_order},
      // A size of 1 keeps an axis as it is, as -1 does in Paddle.
      {"expand", "", "Expand(x, Abs([shape]))"},
      {"expand_as", "", "Expand(x, Shape(raw(y)))"},
      {"tile repeat", "", nullptr, write_tile},
      {"repeat_interleave", "axis!= repeats!=1D",
       "Gather(x, int(Range(0, Gather(Shape(raw(x)), axis) * repeats, 1) / repeats), axis=axis)"},
      {"concat stack", "", nullptr, write_joining},
      {"split chunk split_with_sizes glu", "", nullptr, write_splitting},
      {"unbind unstack", "", nullptr, write_unbinding},
      {"flip", "axis!=", "back = [axis] * [0] - [1]; Slice(x, back, back * [9e18], [axis], back)"},
      {"roll", "axis!=", nullptr, write_roll},
      {"meshgrid", "", nullptr, write_meshgrid},
      {"pad zeropad2d", "", nullptr, write_pad},
  };
  return kRules;
}

}  // namespace sampan::tracing
