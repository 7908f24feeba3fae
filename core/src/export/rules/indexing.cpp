#include "export/site.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

bool is_slice(const Value& part) {
  return part.as<Values>() && !items_in(part).empty() && items_in(part)[0].as<Slice>();
}

/// Whether a list in an index holds bools, or a tensor does.
bool is_mask(const Value& part) {
  if (part.as<Values>()) return std::ranges::any_of(items_in(part), is_mask);
  if (part.as<Scalar>()) return part.as<Scalar>()->kind() == Kind::Bool;
  return part.as<Tensor>() && part.tensor().dtype() == DType::Bool;
}

Name sliced(Site& site, const Name& x, int64_t axis, const Values& slice) {
  const Value &start = slice[1], &stop = slice[2], &step = slice[3];
  if (start.as<None>() && stop.as<None>() && step.as<None>()) return x;
  const bool goes_back = step.as<Scalar>() && step.as<Scalar>()->real() < 0;
  const auto bound = [&](const Value& given, int64_t otherwise) {
    return site.vector(given.as<None>() ? Value(otherwise) : given);
  };
  return site.node(
      "Slice", {x, bound(start, goes_back ? -1 : 0), bound(stop, goes_back ? INT64_MIN : INT64_MAX),
                site.vector(axis), bound(step, 1)});
}

/// What several index tensors pick from `axes` of `x`, with the axes where the op `index` puts
/// them.
Name picked(Site& site, const Name& x, int64_t rank, const Ints& axes, Names picks,
            int64_t picks_rank) {
  Ints perm = axes;
  for (const int64_t axis : all_axes(rank)) {
    if (std::ranges::count(axes, axis) == 0) perm.push_back(axis);
  }
  const Name shape = site.node("Shape", {site.node("Max", picks)});
  for (Name& pick : picks) pick = site.eval("Unsqueeze(Expand($0, $1), [-1])", {pick, shape});
  Name out = site.node("GatherND", {site.node("Transpose", {x}, {{"perm", perm}}),
                                    site.node("Concat", picks, {{"axis", int64_t{-1}}})});
  if (axes[0] == 0 || axes.back() - axes[0] >= std::ssize(axes)) return out;
  perm = all_axes(rank - std::ssize(axes) + picks_rank);
  std::rotate(perm.begin(), perm.begin() + picks_rank, perm.begin() + picks_rank + axes[0]);
  return site.node("Transpose", {out}, {{"perm", perm}});
}

Name indexed(Site& site, Name x) {
  const Values key = *site.at("key").as<Values>();
  int64_t rank = site.tensor("x").ndim(), unused = rank, axis = 0, picks_rank = 0;
  for (const Value& part : key) unused -= part.as<None>() || part.as<Ellipsis>() ? 0 : 1;
  Ints axes;
  Names picks;
  for (const Value& part : key) {
    expect(!is_mask(part), " with a mask");
    if (part.as<Ellipsis>()) {
      axis += unused;
    } else if (part.as<None>()) {
      x = site.node("Unsqueeze", {x, site.vector(axis++)});
      ++rank;
    } else if (is_slice(part)) {
      x = sliced(site, x, axis++, *part.as<Values>());
    } else if (part.as<Scalar>() || (part.as<Tensor>() && part.tensor().ndim() == 0)) {
      x = site.node("Gather", {x, site.value(part, DType::Int64)}, {{"axis", axis}});
      --rank;
    } else {
      axes.push_back(axis++);
      picks.push_back(site.value(part, DType::Int64));
      int64_t depth = 0;
      const Value* leaf = &part;
      for (; leaf && leaf->as<Values>(); ++depth) leaf = leaf->as<Values>()->data();
      picks_rank =
          std::max(picks_rank, depth + (leaf && leaf->as<Tensor>() ? leaf->tensor().ndim() : 0));
    }
  }
  if (axes.size() > 1) return picked(site, x, rank, axes, picks, picks_rank);
  return axes.empty() ? x : site.node("Gather", {x, picks[0]}, {{"axis", axes[0]}});
}

Names write_index(Site& site) { return {indexed(site, site.eval("x"))}; }

Names write_assignment(Site& site) {
  const Value key = site.at("key"), given = site.at("value");
  const Name x = site.eval("x"), value = site.eval("value");
  const std::span parts = items_in(key);
  if (parts.size() != 1 || !parts[0].as<Tensor>() || !is_mask(parts[0]))
    return {site.written(x, indexed(site, site.positions(x)), value)};
  expect(given.as<Scalar>() || (given.as<Tensor>() && given.tensor().ndim() == 0),
         " with a mask and several values");
  Name mask = site.value(parts[0], DType::Bool);
  for (int64_t rank = parts[0].tensor().ndim(); rank < site.tensor("x").ndim(); ++rank)
    mask = site.eval("Unsqueeze($0, [-1])", {mask});
  return {site.node("Where", {mask, value, x})};
}

Names write_take_along_axis(Site& site) {
  const int64_t rank = site.tensor("arr").ndim();
  Values others(rank, 1);
  others[site.axis("axis", rank)] = 0;
  return {
      site.eval("GatherElements(Expand(arr, Max(Shape(raw(indices)) * $0, [1])),"
                "               Expand(int(indices), Max(Shape(arr) * $0, [1])), axis=axis)",
                {site.vector(others)})};
}

}  // namespace

std::span<const Rule> index_rules() {
  static constexpr Rule kRules[] = {
      {"index", "", nullptr, write_index},
      {"assign_index", "", nullptr, write_assignment},
      {"slice", "axes!=", "Slice(input, [starts], [ends], [axes])"},
      {"strided_slice", "axes!=", "Slice(x, [starts], [ends], [axes], [strides])"},
      {"narrow", "", "Slice(Slice(x, [start], [9e18], [axis]), [0], [length], [axis])"},
      {"gather", "index=0D", "Gather(x, int(index), axis=axis)"},
      {"gather index_select", "", "Gather(x, Reshape(int(index), [-1]), axis=axis)"},
      {"gather_nd", "", "GatherND(x, int(index))"},
      {"take", "mode=raise", "Gather(Reshape(x, [-1]), int(index))"},
      {"take_along_axis", "broadcast=0", "GatherElements(arr, int(indices), axis=axis)"},
      {"take_along_axis", "", nullptr, write_take_along_axis},
      {"index_sample", "", "GatherElements(x, int(index), axis=1)"},
      {"scatter_nd_add", "kind!=bool", "ScatterND(x, int(index), updates, reduction='add')"},
      {"embedding", "max_norm= padding_idx=", "Gather(weight, int(x))"},
      {"embedding", "max_norm=",
       "is_padding = int(x == Mod(padding_idx, Gather(Shape(raw(weight)), 0)));"
       "Where(Unsqueeze(is_padding, [-1]), 0, Gather(weight, int(x)))"},
  };
  return kRules;
}

}  // namespace sampan::tracing
