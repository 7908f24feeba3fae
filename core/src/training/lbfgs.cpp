// The limited-memory BFGS method. Between steps a host holds its history, as [name, value] entries
// under Paddle's names.
#include <cmath>
#include <map>

#include "files/entries.h"
#include "ops/precision.h"
#include "sampan/grad_mode.h"
#include "training/line_search.h"

namespace sampan {
namespace {

constexpr std::string_view kLbfgs = "LBFGS";

double inner_product(const Tensor& x, const Tensor& y) { return item(dot(x, y)).real(); }

double largest_size(const Tensor& x) { return item(vector_norm(x, HUGE_VAL)).real(); }

double real_of(const Value& value) {
  return value.as<Scalar>() ? value.as<Scalar>()->real() : item(value.tensor()).real();
}

struct History {
  /// A number may be given as a tensor, and a list as a tensor whose rows are its items.
  History(const Values& entries, int64_t weights) {
    std::map<std::string, Value> given;
    for (const Value& entry : entries) {
      const auto* pair = entry.as<Values>();
      require<TypeError>(pair && pair->size() == 2 && pair->front().as<std::string>(), kLbfgs,
                         "an entry must be a name and a value, got ", describe(entry));
      given[*pair->front().as<std::string>()] = pair->back();
    }
    const auto take = [&](const std::string& name) {
      require(given.contains(name), kLbfgs, "the state lacks \"", name, "\"");
      return given.extract(name).mapped();
    };
    const auto items = [&](const std::string& name) {
      const Value list = take(name);
      if (list.as<Values>()) return *list.as<Values>();
      const Tensors rows = list.tensor().size() > 0 ? unbind(list.tensor()) : Tensors();
      return Values(rows.begin(), rows.end());
    };
    const auto vector = [&](const Value& value) {
      require(value.tensor().shape() == Shape{weights}, kLbfgs, "the state is not that of ",
              weights, " weights");
      return value.tensor();
    };
    if (given.contains("func_evals")) evaluations = real_of(take("func_evals"));
    if (given.contains("d")) {
      iterations = real_of(take("n_iter"));
      way = vector(take("d")), gradient = vector(take("prev_flat_grad"));
      length = real_of(take("alpha")), loss = real_of(take("prev_loss"));
      scale = real_of(take("H_diag"));
      for (const Value& item : items("old_yk")) changes.push_back(vector(item));
      for (const Value& item : items("old_sk")) moves.push_back(vector(item));
      for (const Value& item : items("ro")) inverse_curvatures.push_back(real_of(item));
      require(changes.size() == moves.size() && moves.size() == inverse_curvatures.size(), kLbfgs,
              "the lists of the state differ in length");
    }
    if (!given.empty()) fail(kLbfgs, "there is no place for \"", given.begin()->first, "\"");
  }

  std::map<std::string, Value> named() const {
    if (!way.defined()) return {{"func_evals", evaluations}};
    const auto list = [](const auto& items) { return Value(Values(items.begin(), items.end())); };
    return {{"func_evals", evaluations},
            {"n_iter", iterations},
            {"d", way},
            {"prev_flat_grad", gradient},
            {"alpha", length},
            {"prev_loss", loss},
            {"H_diag", scale},
            {"old_yk", list(changes)},
            {"old_sk", list(moves)},
            {"ro", list(inverse_curvatures)}};
  }

  /// Adds the last move, if the loss curved upwards along it.
  void remember(const Tensor& new_gradient, int64_t most) {
    const Tensor change = new_gradient - gradient, move = way * length;
    const double curvature = inner_product(change, move);
    if (!(curvature > 1e-10)) return;
    const auto append = [most](auto& list, const auto& item) {
      list.push_back(item);
      list.erase(list.begin(), list.end() - std::clamp<int64_t>(most, 0, std::ssize(list)));
    };
    append(changes, change), append(moves, move), append(inverse_curvatures, 1 / curvature);
    scale = curvature / inner_product(change, change);
  }

  /// The way down under the estimated curvature, by the two-loop recursion.
  Tensor direction(const Tensor& new_gradient) const {
    Tensor down = -new_gradient;
    std::vector<double> shares(moves.size());
    for (size_t i = moves.size(); i-- > 0;) {
      shares[i] = inner_product(moves[i], down) * inverse_curvatures[i];
      down = down - changes[i] * shares[i];
    }
    down = down * scale;
    for (size_t i = 0; i < moves.size(); ++i)
      down =
          down + moves[i] * (shares[i] - inner_product(changes[i], down) * inverse_curvatures[i]);
    return down;
  }

  double evaluations = 0, iterations = 0;
  /// The last move was `way` times `length`, from where there were this gradient and loss.
  Tensor way, gradient;
  double length = 0, loss = 0;
  /// The first estimate of the inverse Hessian.
  double scale = 1;
  Tensors changes, moves;
  std::vector<double> inverse_curvatures;
};

/// The parameters as one vector.
struct FlatParameters {
  template <class Part>
  Tensor joined(Part part) const {
    Tensors parts;
    for (size_t i = 0; i < parameters.size(); ++i)
      parts.push_back(flatten(part(parameters[i], masters[i])));
    return concat(parts);
  }

  Tensor point() const { return joined(read_weights); }

  Tensor gradient() const {
    return joined([](const Tensor& x, const Tensor& /*master*/) {
      return widened(stop_gradient(x) || !get_grad(x).defined() ? zeros_like(x) : get_grad(x));
    });
  }

  void move_to(const Tensor& point) const {
    int64_t start = 0;
    for (size_t i = 0; i < parameters.size(); start += parameters[i++].size()) {
      const Tensor part = narrow(point, 0, start, parameters[i].size());
      write_weights(parameters[i], masters[i], clone(reshape_exactly(part, parameters[i].shape())));
    }
  }

  const Tensors &parameters, &masters;
};

int64_t weight_count(const Tensors& parameters) {
  int64_t count = 0;
  for (const Tensor& x : parameters) count += x.size();
  return count;
}

}  // namespace

/// Makes up to `max_iter` moves, and gives the new history. `closure` clears the gradients, runs
/// the backward pass and gives the loss.
/// @op state internal
Value lbfgs_step(const Tensors& parameters, const Tensors& masters, const Callback& closure,
                 const Values& history, double learning_rate, int64_t max_iter /* = 20 */,
                 std::optional<int64_t> max_eval /* = {} */, double tolerance_grad /* = 1e-7 */,
                 double tolerance_change /* = 1e-9 */, int64_t history_size /* = 100 */,
                 const std::string& line_search_fn /* = {} */) {
  require<RuntimeError>(line_search_fn.empty() || line_search_fn == "strong_wolfe", kLbfgs,
                        "the only line search is 'strong_wolfe', got '", line_search_fn, "'");
  require(masters.size() == parameters.size(), kLbfgs, "each parameter needs a master weight");
  const NoGrad no_grad;
  const FlatParameters flat{parameters, masters};
  History past(history, weight_count(parameters));
  const double budget = past.evaluations + (max_eval ? *max_eval : std::floor(1.25 * max_iter));
  const auto evaluate = [&] {
    const GradMode recording(true);
    ++past.evaluations;
    return real_of(closure({}));
  };
  double loss = evaluate();
  Tensor gradient = flat.gradient();

  for (int64_t done = 1; done <= max_iter && !(largest_size(gradient) <= tolerance_grad); ++done) {
    double length = learning_rate;
    if (past.way.defined()) {
      past.remember(gradient, history_size);
    } else {
      length *= std::min(1.0, 1 / item(sum(abs(gradient))).real());
    }
    const Tensor way = past.direction(gradient);
    ++past.iterations, past.way = way, past.length = length, past.gradient = gradient,
                       past.loss = loss;
    const Probe here{0, loss, gradient, inner_product(gradient, way)};
    if (here.slope > -tolerance_change) break;

    const Tensor origin = flat.point();
    const auto probe = [&](double at) {
      flat.move_to(origin + way * at);
      const double value = evaluate();
      const Tensor found = flat.gradient();
      return Probe{at, value, found, inner_product(found, way)};
    };
    if (!line_search_fn.empty() || done < max_iter) {
      const Probe end = line_search_fn.empty()
                            ? probe(length)
                            : search_line(probe, here, length, 1e-9 / largest_size(way),
                                          budget - past.evaluations);
      past.length = length = end.at, loss = end.loss, gradient = end.gradient;
    }
    flat.move_to(origin + way * length);
    if (largest_size(way) * length <= tolerance_change ||
        std::abs(loss - here.loss) < tolerance_change || past.evaluations >= budget) {
      break;
    }
  }
  return to_entries(past.named());
}

/// A copy of a history in which every value is a tensor, as files need it. Throws unless it is one
/// of these parameters.
/// @op state internal
Value lbfgs_history(const Tensors& parameters, const Values& history) {
  const NoGrad no_grad;
  std::map<std::string, Value> named = History(history, weight_count(parameters)).named();
  for (auto& [name, value] : named) {
    const auto* list = value.as<Values>();
    const bool has_vectors = list != nullptr && !list->empty() && list->front().as<Tensor>();
    Tensors rows;
    for (size_t i = 0; has_vectors && i < list->size(); ++i) rows.push_back(value.tensor(i));
    value = has_vectors          ? stack(rows)
            : value.as<Tensor>() ? clone(value.tensor())
                                 : to_tensor(value, DType::Float64);
  }
  return to_entries(named);
}

}  // namespace sampan
