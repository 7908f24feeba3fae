// Chooses the sizes at which a program runs.
#include <bit>
#include <random>

#include "check.h"
#include "export/sizes.h"

namespace sampan::tracing {
namespace {

using Shapes = std::vector<Shape>;

struct OpenAxis {
  size_t input, axis;
};
using OpenAxes = std::vector<OpenAxis>;

/// The sizes of first axes, and of the others, to try until a program takes some.
constexpr int64_t kStarts[][2] = {{2, 4},   {4, 4},   {2, 8},   {8, 8}, {2, 32}, {2, 64},
                                  {2, 128}, {2, 224}, {2, 256}, {2, 2}, {32, 32}};

/// A larger bound is taken to mean the end.
constexpr double kLargestBound = 2048;

int64_t largest_bound(const Value& value) {
  const double own = value.as<Scalar>() ? std::abs(value.as<Scalar>()->real()) : 0;
  int64_t largest = own <= kLargestBound ? static_cast<int64_t>(own) : 0;
  for (size_t i = 0; value.as<Values>() && i < items_in(value).size(); ++i)
    largest = std::max(largest, largest_bound(items_in(value)[i]));
  return largest;
}

class Sampler {
 public:
  explicit Sampler(Program program) : program_(std::move(program)) {
    for (const InputSpec& input : program_.inputs) {
      for (size_t axis = 0; axis < input.shape.size(); ++axis) {
        if (input.shape[axis] < 0) open_.push_back({start_.size(), axis});
      }
      start_.push_back(input.shape);
    }
  }

  std::vector<Trace> sample() {
    start();
    // A second run shows what is random, or comes from outside the ops.
    if (open_.empty()) {
      tried_.clear();
      require(attempt(start_), "export", "forward fails on its second run");
    }
    while (!open_.empty()) vary(take_tied_axes());
    return std::move(traces_);
  }

 private:
  /// Whether the program takes these shapes. It sees each only once.
  bool attempt(const Shapes& shapes) {
    if (std::ranges::count(tried_, shapes) > 0) return false;
    tried_.push_back(shapes);
    std::optional<Trace> trace = run(program_, shapes, traces_.empty() ? nullptr : traces_.data());
    if (trace) traces_.push_back(std::move(*trace));
    return trace.has_value();
  }

  void start() {
    for (const auto& sizes : kStarts) {
      for (const auto& [input, axis] : open_) start_[input][axis] = sizes[axis > 0];
      if (attempt(start_)) return;
    }
    // An embedding may have a single row.
    if (std::exchange(program_.example_integer, 0) != 0) {
      tried_.clear();
      return start();
    }
    std::string shapes;
    for (const Shape& shape : tried_.back())
      shapes += sentence({shapes.empty() ? "" : ", ", shape});
    fail("export", "forward fails for inputs of the shapes ", shapes,
         open_.empty() ? "" : ", and at the other sizes that were tried for the open axes");
  }

  int64_t size_of(const OpenAxes& axes) const { return start_[axes[0].input][axes[0].axis]; }

  Shapes with_size(const OpenAxes& axes, int64_t size) const {
    Shapes shapes = start_;
    for (const auto& [input, axis] : axes) shapes[input][axis] = size;
    return shapes;
  }

  /// The first open axis, and the fewest others that must change with it, as the batches of two
  /// inputs must. Among many, those at the same place of their inputs go together.
  OpenAxes take_tied_axes() {
    const bool by_place = open_.size() > 8;
    const auto bit = [&](size_t i) { return 1U << (by_place ? open_[i].axis % 8 : i); };
    unsigned all = 0;
    for (size_t i = 0; i < open_.size(); ++i) all |= bit(i);
    for (int count = 1; count < std::popcount(all); ++count) {
      for (unsigned set = 1; set < all; ++set) {
        if (std::popcount(set) != count || (set & ~all) != 0 || (set & bit(0)) == 0) continue;
        OpenAxes tied, rest;
        for (size_t i = 0; i < open_.size(); ++i) (set & bit(i) ? tied : rest).push_back(open_[i]);
        const int64_t size = size_of(tied);
        if (!attempt(with_size(tied, size + 1)) && !attempt(with_size(tied, 2 * size))) continue;
        open_ = rest, found_ = 1;
        return tied;
      }
    }
    found_ = 0;
    return std::exchange(open_, {});
  }

  void vary(const OpenAxes& axes) {
    const int64_t s = size_of(axes);
    for (const int64_t size : {s + 1, 2 * s + 1, 2 * s, 3 * s, s - 1, s - 2}) {
      if (found_ < 2 && size > 1) found_ += attempt(with_size(axes, size));
    }
    require(found_ == 2, "export", "axis ", axes[0].axis, " of ",
            program_.inputs[axes[0].input].name,
            " cannot be kept open, since forward fails at most of its sizes");
    // An axis that strides have shortened changes only with a much larger input. That is seldom a
    // batch, which is not worth much time.
    const bool is_batch = std::ranges::all_of(axes, [](OpenAxis at) { return at.axis == 0; });
    int64_t computed = 0;
    for (const Step& step : traces_[0].steps) {
      for (const Tensor& like : tensors_of(step.result)) computed += like.size();
    }
    for (const int64_t size : {37, 96, 131}) {
      if (!is_batch || size == 37 || computed / s * size <= 1 << 22)
        attempt_if_small(with_size(axes, size), is_batch ? 1 << 13 : 1 << 21);
    }
    // The length of x[:512] equals that of x, and only a longer x tells the two apart.
    int64_t bound = 0;
    for (const Step& step : traces_[0].steps) {
      if (is_among(step.op->name, "index slice strided_slice pad"))
        bound = std::max(bound, largest_bound(step.arguments));
    }
    if (bound > s) attempt_if_small(with_size(axes, bound + 2 * s + 1), 1 << 21);
  }

  void attempt_if_small(const Shapes& shapes, int64_t most_elements) {
    for (const Shape& shape : shapes) most_elements -= count(shape);
    if (most_elements >= 0) attempt(shapes);
  }

  Program program_;
  OpenAxes open_;
  Shapes start_;
  std::vector<Shapes> tried_;
  /// At how many sizes beyond the first the axes at hand have run.
  int found_ = 0;
  std::vector<Trace> traces_;
};

void number_open_sizes(Runs& runs) {
  for (Variable& variable : runs.traces[0].variables) {
    for (int64_t axis = 0; axis < variable.like.ndim(); ++axis) {
      Ints values;
      for (const Trace& trace : runs.traces)
        values.push_back(trace.variables[variable_of(variable.like)].like.shape(axis));
      const int64_t number = std::ranges::find(runs.sizes, values) - runs.sizes.begin();
      const bool is_fixed = std::ranges::count(values, values[0]) == std::ssize(values);
      variable.open.push_back(is_fixed ? -1 : number);
      if (!is_fixed && number == std::ssize(runs.sizes)) runs.sizes.push_back(values);
    }
  }
}

/// The numbers that ops compute with on sizes alone, as in `if paddle.shape(x)[0] == 100`.
void add_compared_sizes(const Trace& trace, Ints& sizes) {
  for (const Step& step : trace.steps) {
    const Tensors results = tensors_of(step.result);
    if (results.empty() || trace.variables[variable_of(results[0])].source != Source::Sizes)
      continue;
    for (const Value& argument : step.arguments) {
      const double number = argument.as<Scalar>() ? argument.as<Scalar>()->real() : 0;
      if (16 < number && number < 1 << 16 && std::ranges::count(sizes, number) == 0)
        sizes.push_back(static_cast<int64_t>(number));
    }
  }
}

/// Dry runs cost little, so they look for branches and test formulas far from the real sizes.
void add_dry_runs(const Program& program, Runs& runs) {
  const auto attempt = [&](const std::function<int64_t(int64_t)>& size_at) {
    Ints sizes;
    for (int64_t i = 0; i < std::ssize(runs.sizes); ++i) sizes.push_back(size_at(i));
    for (const InputSpec& input : program.inputs) {
      const auto axes = static_cast<int>(std::ranges::count(input.shape, -1));
      if (axes * std::bit_width(static_cast<uint64_t>(std::ranges::max(sizes))) > 36) return;
    }
    std::optional<Trace> trace = dry_run(program, sizes, runs.traces[0]);
    if (!trace) return;
    Trace& kept = runs.traces.emplace_back();
    for (const Step& step : trace->steps) {
      const Values& first = runs.traces[0].steps[kept.steps.size()].arguments;
      const bool is_same = compare(step.arguments, first) == Likeness::Same;
      kept.steps.push_back({.arguments = is_same ? Values() : step.arguments});
    }
    for (size_t i = 0; i < sizes.size(); ++i) runs.sizes[i].push_back(sizes[i]);
  };
  Ints likely = program.likely_sizes;
  const int64_t each_up_to = program.untried ? 16 : 256;
  for (int64_t size = 1; size <= 1 << 16; size += size < each_up_to ? 1 : size)
    likely.push_back(size);
  add_compared_sizes(runs.traces[0], likely);
  for (const int64_t size : likely) attempt([&](int64_t) { return size; });
  std::minstd_rand draw;  // NOLINT(cert-msc32-c, cert-msc51-cpp): an export must repeat.
  for (int64_t limit = 20; limit < 2000; limit += limit / 2)
    attempt([&](int64_t) { return 1 + static_cast<int64_t>(draw()) % limit; });
  // Multiples of the real sizes pass more of a program's own checks.
  for (const int64_t times : {3, 7, 50, 1001})
    attempt([&](int64_t i) { return runs.sizes[i][times % runs.real] * times; });
  for (Value next; program.untried && !(next = program.untried({})).as<None>();) {
    attempt([&](int64_t i) {
      for (const Value& pair : items_in(next)) {
        if (items_in(pair)[0].as<Scalar>()->integer() == i)
          return items_in(pair)[1].as<Scalar>()->integer();
      }
      return runs.sizes[i][0];
    });
  }
}

}  // namespace

Runs run_at_many_sizes(const Program& program) {
  Runs runs{Sampler(program).sample()};
  runs.real = runs.traces.size();
  number_open_sizes(runs);
  if (!runs.sizes.empty()) add_dry_runs(program, runs);
  return runs;
}

}  // namespace sampan::tracing
