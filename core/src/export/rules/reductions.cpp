// Reductions, products and the ops along one axis.
#include "export/site.h"
#include "ops/einsum_equation.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

Names write_matmul(Site& site) {
  Names sides;
  for (const std::string side : {"x", "y"}) {
    sides.push_back(site.eval(side));
    Ints perm = all_axes(site.tensor(side).ndim());
    if (perm.size() < 2 || site.integer("transpose_" + side) == 0) continue;
    std::swap(perm.end()[-2], perm.back());
    sides.back() = site.node("Transpose", {sides.back()}, {{"perm", perm}});
  }
  return {site.node("MatMul", sides)};
}

Names write_einsum(Site& site) {
  const Tensors tensors = tensors_of(site.at("operands"));
  Names operands;
  Ints ranks;
  for (const Tensor& x : tensors) {
    operands.push_back(site.value(x, site.dtype));
    ranks.push_back(x.ndim());
  }
  // ONNX wants each `...` to stand for as many axes, so every axis gets a letter.
  const auto [inputs, output] = parse_equation(site.text("equation"), ranks);
  std::map<int64_t, int64_t> sizes;
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (int64_t axis = 0; axis < ranks[i]; ++axis) {
      const int64_t size = tensors[i].shape(axis);
      expect(sizes.emplace(inputs[i][axis], size).first->second >= size,
             " that broadcasts an earlier operand");
    }
  }
  std::string equation;
  Ints seen;
  const auto append = [&](const char* before, const Ints& labels) {
    equation += before;
    for (const int64_t label : labels) {
      if (std::ranges::count(seen, label) == 0) seen.push_back(label);
      equation += static_cast<char>('a' + (std::ranges::find(seen, label) - seen.begin()));
    }
  };
  for (const Ints& labels : inputs) append(&labels == inputs.data() ? "" : ",", labels);
  append("->", output);
  expect(seen.size() <= 26);
  for (const int64_t label : output) expect(std::ranges::count(output, label) == 1);
  return {site.node("Einsum", operands, {{"equation", equation}})};
}

Names write_ordering(Site& site) {
  const Tensor x = site.tensor("x");
  expect(x.ndim() > 0 && x.dtype() != DType::Bool);
  const bool is_top = site.name == "topk";
  const int64_t axis = site.has("axis") ? site.integer("axis") : -1;
  const Name count = site.vector(is_top ? site.at("k") : site.size(x, axis));
  const int64_t largest = site.integer(is_top ? "largest" : "descending");
  const Names both = site.builder.add(
      {"TopK", {site.eval("raw(x)"), count}, {}, {{"axis", axis}, {"largest", largest}}}, 2);
  return is_top ? both : Names{both[site.name == "sort" ? 0 : 1]};
}

Names write_spread(Site& site) {
  const bool is_biased = site.has("unbiased") && site.integer("unbiased") == 0;
  const Name variance = site.eval(
      "m = ReduceMean(x, [axis]); d = x - m;"
      "ReduceSum(d * d, [axis], keepdims=keepdim) / Max(cast(Size(x) / Size(m)) - $0, 0)",
      {is_biased ? Name() : site.eval("correction")});
  return {site.name == "var" ? variance : site.node("Sqrt", {variance})};
}

}  // namespace

std::span<const Rule> reduction_rules() {
  static constexpr Rule kRules[] = {
      {"sum", "kind!=bool", "ReduceSum(x, [axis], keepdims=keepdim)"},
      {"mean", "kind=float", "ReduceMean(x, [axis], keepdims=keepdim)"},
      {"prod", "kind!=bool", "ReduceProd(x, [axis], keepdims=keepdim)"},
      {"max", "kind!=bool", "ReduceMax(x, [axis], keepdims=keepdim)"},
      {"min", "kind!=bool", "ReduceMin(x, [axis], keepdims=keepdim)"},
      {"all", "", "cast(ReduceMin(Cast(bool(x), to=6), [axis], keepdims=keepdim))"},
      {"any", "", "cast(ReduceMax(Cast(bool(x), to=6), [axis], keepdims=keepdim))"},
      {"logsumexp", "", "ReduceLogSumExp(x, [axis], keepdims=keepdim)"},
      {"argmax", "axis!=", "cast(ArgMax(raw(x), axis=axis, keepdims=keepdim))"},
      {"argmin", "axis!=", "cast(ArgMin(raw(x), axis=axis, keepdims=keepdim))"},
      {"argmax", "keepdim=0", "cast(ArgMax(Reshape(raw(x), [-1]), keepdims=0))"},
      {"argmin", "keepdim=0", "cast(ArgMin(Reshape(raw(x), [-1]), keepdims=0))"},
      {"var std", "kind=float", nullptr, write_spread},
      {"norm", "p= axis!=2L", "ReduceL2(x, [axis], keepdims=keepdim)"},
      {"norm", "p=fro", "ReduceL2(x, [axis], keepdims=keepdim)"},
      {"norm vector_norm", "p=2 axis!=2L", "ReduceL2(x, [axis], keepdims=keepdim)"},
      {"norm vector_norm", "p=1 axis!=2L", "ReduceL1(x, [axis], keepdims=keepdim)"},
      {"normalize", "p=2", "x / Max(ReduceL2(x, [axis]), epsilon)"},
      {"normalize", "p=1", "x / Max(ReduceL1(x, [axis]), epsilon)"},
      {"cosine_similarity", "",
       "p = x1 * x2; ReduceSum(p, [axis], keepdims=0) /"
       "Max(ReduceL2(Expand(x1, Shape(p)), [axis], keepdims=0) *"
       "    ReduceL2(Expand(x2, Shape(p)), [axis], keepdims=0), eps)"},

      {"softmax", "", "Softmax(x, axis=axis)"},
      {"softmin", "", "Softmax(-x, axis=axis)"},
      {"log_softmax", "", "LogSoftmax(x, axis=axis)"},
      {"cumsum", "kind!=bool axis=", "CumSum(Reshape(x, [-1]), int(0))"},
      {"cumsum", "kind!=bool", "CumSum(x, int(axis))"},
      {"topk sort argsort", "", nullptr, write_ordering},

      {"matmul bmm", "kind!=bool", nullptr, write_matmul},
      {"mm", "kind!=bool", "MatMul(input, mat2)"},
      {"mv", "", "MatMul(x, vec)"},
      {"dot", "", "ReduceSum(x * y, [-1], keepdims=0)"},
      {"outer", "", "Reshape(x, [-1, 1]) * Reshape(y, [-1])"},
      {"addmm", "kind=float beta!=0", "beta * input + alpha * MatMul(x, y)"},
      {"linear", "", "MatMul(x, weight) + bias"},
      {"einsum", "kind!=bool", nullptr, write_einsum},
  };
  return kRules;
}

}  // namespace sampan::tracing
