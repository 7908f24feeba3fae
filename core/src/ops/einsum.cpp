// Sums of products over labelled axes, two tensors at a time, through matmul.
#include <map>

#include "ops/einsum_equation.h"
#include "ops/precision.h"

namespace sampan {
namespace {

using Sizes = std::map<int64_t, int64_t>;

bool has(const Ints& labels, int64_t label) { return std::ranges::count(labels, label) > 0; }

Ints joined(std::initializer_list<Ints> groups) {
  Ints all;
  for (const Ints& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Ints distinct(const Ints& labels) {
  Ints once;
  for (const int64_t label : labels) {
    if (!has(once, label)) once.push_back(label);
  }
  return once;
}

Shape shape_for(const Ints& labels, const Sizes& sizes) {
  Shape shape;
  for (const int64_t label : labels) shape.push_back(sizes.at(label));
  return shape;
}

/// A tensor with a different label on each axis.
struct Term {
  Tensor tensor;
  Ints labels;
};

/// A view of `x` with one axis for each of `wanted`. Axes that share a label give their diagonal,
/// and an axis whose label is left out must have size 1.
Term arrange(const Tensor& x, const Ints& labels, const Ints& wanted) {
  const auto pick = [&](const Layout& whole) {
    Layout picked{Shape(wanted.size()), Ints(wanted.size()), whole.offset};
    for (size_t axis = 0; axis < labels.size(); ++axis) {
      const size_t to = std::ranges::find(wanted, labels[axis]) - wanted.begin();
      if (to == wanted.size()) continue;
      picked.shape[to] = whole.shape[axis];
      picked.strides[to] += whole.strides[axis];
    }
    return picked;
  };
  return {view_by("einsum", x, pick), wanted};
}

/// Sums over the labels that are not `needed`.
Term keep_only(const Term& term, const Ints& needed) {
  Axes summed;
  Ints kept;
  for (int64_t axis = 0; axis < std::ssize(term.labels); ++axis) {
    has(needed, term.labels[axis]) ? kept.push_back(term.labels[axis]) : summed.push_back(axis);
  }
  return summed.empty() ? term : Term{sum(term.tensor, summed, term.tensor.dtype()), kept};
}

/// The product of two terms, summed over the labels that are not `needed`.
Term contract_pair(Term a, Term b, const Ints& needed, const Sizes& sizes) {
  a = keep_only(a, joined({needed, b.labels}));
  b = keep_only(b, joined({needed, a.labels}));
  Ints batch, rows, shared, columns;
  for (const int64_t label : distinct(joined({a.labels, b.labels}))) {
    const bool in_a = has(a.labels, label), in_b = has(b.labels, label);
    (!in_b ? rows : !in_a ? columns : has(needed, label) ? batch : shared).push_back(label);
  }
  const auto matrices = [&](const Term& term, const Ints& down, const Ints& across) {
    const auto size = [&](const Ints& group) { return count(shape_for(group, sizes)); };
    return reshape_exactly(arrange(term.tensor, term.labels, joined({batch, down, across})).tensor,
                           {size(batch), size(down), size(across)});
  };
  const Tensor left = matrices(a, rows, shared), right = matrices(b, shared, columns);
  const Ints labels = joined({batch, rows, columns});
  return {reshape_exactly(shared.empty() ? left * right : matmul(left, right),
                          shape_for(labels, sizes)),
          labels};
}

/// The labels that the result or a term other than `i` and `j` has.
Ints needed_beyond(const std::vector<Term>& terms, size_t i, size_t j, Ints result) {
  for (size_t k = 0; k < terms.size(); ++k) {
    if (k != i && k != j) result = joined({result, terms[k].labels});
  }
  return distinct(result);
}

/// The two terms whose contraction leaves the fewest elements beyond those that it uses up.
std::pair<size_t, size_t> cheapest_pair(const std::vector<Term>& terms, const Ints& result,
                                        const Sizes& sizes) {
  std::map<int64_t, int> uses;
  for (const int64_t label : result) ++uses[label];
  for (const Term& term : terms) {
    for (const int64_t label : term.labels) ++uses[label];
  }
  std::pair<size_t, size_t> best{0, 1};
  std::optional<double> least;
  for (size_t j = 1; j < terms.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      const Ints both = joined({terms[i].labels, terms[j].labels});
      double growth = 1;
      for (const int64_t label : distinct(both)) {
        if (uses[label] > std::ranges::count(both, label)) growth *= sizes.at(label);
      }
      growth -= terms[i].tensor.size() + terms[j].tensor.size();
      if (least && growth >= *least) continue;
      least = growth;
      best = {i, j};
    }
  }
  return best;
}

/// The size of each label. An axis of size 1 stretches to that of another operand.
template <class E>
Sizes sizes_of(std::string_view op, const Equation& equation, const Tensors& operands) {
  Sizes sizes;
  for (size_t i = 0; i < operands.size(); ++i) {
    Sizes own;
    for (int64_t axis = 0; axis < operands[i].ndim(); ++axis) {
      const int64_t label = equation.operands[i][axis], size = operands[i].shape(axis);
      int64_t& known = sizes.try_emplace(label, size).first->second;
      require<E>(own.try_emplace(label, size).first->second == size &&
                     (known == size || known == 1 || size == 1),
                 op, "paired axes must have one size, got ", known, " and ", size, " in the shape ",
                 operands[i].shape());
      if (size != 1) known = size;
    }
  }
  return sizes;
}

Tensor contract(const Equation& equation, const Tensors& operands, const Sizes& sizes) {
  std::vector<Term> terms;
  for (size_t i = 0; i < operands.size(); ++i) {
    // A stretched axis is a constant factor, which needs no label.
    const Ints& labels = equation.operands[i];
    Ints full_size;
    for (int64_t axis = 0; axis < std::ssize(labels); ++axis) {
      if (operands[i].shape(axis) == sizes.at(labels[axis])) full_size.push_back(labels[axis]);
    }
    terms.push_back(arrange(for_totals(operands[i]), labels, distinct(full_size)));
  }
  while (terms.size() > 1) {
    const auto [i, j] = cheapest_pair(terms, equation.result, sizes);
    terms[i] =
        contract_pair(terms[i], terms[j], needed_beyond(terms, i, j, equation.result), sizes);
    terms.erase(terms.begin() + static_cast<ptrdiff_t>(j));
  }
  const Ints labels = distinct(equation.result);
  const Term total = keep_only(terms[0], labels);
  Tensor values = arrange(total.tensor, total.labels, labels).tensor;
  if (is_integer(values) && is_integer(operands[0]))
    values = as_totals("einsum", values, operands[0].dtype());
  if (labels == equation.result) return clone(values);
  const Tensor out = zeros(shape_for(equation.result, sizes), values.dtype());
  overwrite("einsum", arrange(out, equation.result, labels).tensor, values);
  return out;
}

Ints axes_in(const Value& axes) {
  const Tensor listed = to_tensor(axes);
  require<TypeError>(listed.ndim() <= 1 && listed.size() <= kMaxRank, "tensordot",
                     "axes must be a count, a list of axes or two such lists, got ",
                     describe(axes));
  const std::vector<double> numbers = listed.to_vector<double>();
  const Ints whole = listed.to_vector<int64_t>();
  require<TypeError>(std::ranges::equal(numbers, whole), "tensordot", "axes must be integers");
  return whole;
}

/// The axes of `x` and of `y` that `tensordot` pairs. The longer list completes the shorter one.
std::pair<Ints, Ints> paired_axes(const Value& axes, const Tensor& x, const Tensor& y) {
  if (const auto* tensor = axes.as<Tensor>()) return paired_axes(tolist(*tensor), x, y);
  Ints of_x, of_y;
  const auto* lists = axes.as<Values>();
  if (lists == nullptr) {
    const int64_t n = axes_in(axes).at(0);
    require<AssertionError>(0 <= n && n <= std::min(x.ndim(), y.ndim()), "tensordot",
                            "cannot pair ", n, " axes of the shapes ", x.shape(), " and ",
                            y.shape());
    of_x = of_y = all_axes(n);
    for (int64_t& axis : of_x) axis -= n;
  } else if (lists->empty() || lists->front().as<Scalar>()) {
    of_x = axes_in(axes);
  } else {
    of_x = axes_in(lists->front());
    if (lists->size() > 1) of_y = axes_in((*lists)[1]);
  }
  while (of_x.size() < of_y.size()) of_x.push_back(of_y[of_x.size()]);
  while (of_y.size() < of_x.size()) of_y.push_back(of_x[of_y.size()]);
  require<IndexError>(of_x.empty() || (x.ndim() > 0 && y.ndim() > 0), "tensordot",
                      "a 0-D tensor has no axis to pair");
  return {resolve_axes("tensordot", of_x, x.ndim()), resolve_axes("tensordot", of_y, y.ndim())};
}

}  // namespace

/// Sums of products in Einstein's notation, such as "ij,jk->ik". Labels are letters of either case,
/// and `...` is the other axes. With no `->`, the result has the labels that occur once, in order.
/// @op wrapped multiplies
Tensor einsum(const std::string& equation, const Tensors& operands) {
  Ints ranks;
  for (const Tensor& x : operands) ranks.push_back(x.ndim());
  const Equation labels = parse_equation(equation, ranks);
  return contract(labels, operands, sizes_of<ValueError>("einsum", labels, operands));
}

/// Sums products over pairs of axes: the last `axes` of `x` with the first of `y`, or those in one
/// list for both, or those in a list for each.
/// @op method multiplies
Tensor tensordot(const Tensor& x, const Tensor& y, const Value& axes /* = 2 */) {
  const auto [of_x, of_y] = paired_axes(axes, x, y);
  Ints x_labels = all_axes(x.ndim()), y_labels = all_axes(y.ndim());
  for (int64_t& label : y_labels) label += x.ndim();
  for (size_t i = 0; i < of_x.size(); ++i) y_labels[of_y[i]] = of_x[i];
  Equation equation{{x_labels, y_labels}, joined({x_labels, y_labels})};
  std::erase_if(equation.result, [&, &paired = of_x](int64_t label) { return has(paired, label); });
  return contract(equation, {x, y}, sizes_of<AssertionError>("tensordot", equation, {x, y}));
}

}  // namespace sampan
