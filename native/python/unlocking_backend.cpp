#include "unlocking_backend.h"

#include <algorithm>
#include <chrono>

#include "backend/cpu/cpu.h"
#include "running_op.h"

namespace sampan {
namespace {

/// Costs count elements of a plain map. Taking the GIL back from a busy thread takes 5 ms, which
/// a shorter kernel than this is not worth.
constexpr double kLong = 1 << 20;
/// What the op around a kernel costs.
constexpr double kOverhead = 1 << 11;
/// A thread that waits for the GIL asks for it after 5 ms, and each release starts that time anew.
constexpr std::chrono::milliseconds kLongestHold(10);

double cost(View x, double each = 1) { return static_cast<double>(x.size()) * each; }

/// For a kernel that makes `terms` multiply-adds for each element of `x`.
double product_cost(View x, int64_t terms) { return cost(x, 1 + static_cast<double>(terms) / 16); }

double lane_cost(View x, double each) {
  return cost(x, each * static_cast<double>(x.shape.back()));
}

class UnlockingBackend final : public CpuBackend {
 public:
  explicit UnlockingBackend(CpuBackend& cpu) : cpu_(cpu) {}

  std::string_view instruction_set() const override { return cpu_.instruction_set(); }

  void copy(View out, View x) override {
    run(cost(out), [&] { cpu_.copy(out, x); });
  }
  void map(const fn::Unary& f, View out, View x) override {
    run(cost(out, 2), [&] { cpu_.map(f, out, x); });
  }
  void map(const fn::Binary& f, View out, View x, View y) override {
    run(cost(out), [&] { cpu_.map(f, out, x, y); });
  }
  void select(View out, View condition, View x, View y) override {
    run(cost(out, 4), [&] { cpu_.select(out, condition, x, y); });
  }
  void reduce(const fn::Fold& f, View out, View x) override {
    run(cost(x), [&] { cpu_.reduce(f, out, x); });
  }
  void gemm(View out, View a, View b) override {
    run(product_cost(out, a.shape.back()), [&] { cpu_.gemm(out, a, b); });
  }

  bool compact_gemm(View out, View a, View b) override {
    return run_optional(product_cost(out, a.shape.back()),
                        [&] { return cpu_.compact_gemm(out, a, b); });
  }
  bool quantized_gemm(View out, View a, View b, View scales) override {
    return run_optional(product_cost(out, a.shape.back()),
                        [&] { return cpu_.quantized_gemm(out, a, b, scales); });
  }
  bool integer_gemm(View out, View a, View a_zeros, View b, View b_zeros) override {
    return run_optional(product_cost(out, a.shape.back()),
                        [&] { return cpu_.integer_gemm(out, a, a_zeros, b, b_zeros); });
  }

  bool fourier(const Fourier& f, View out, View x) override {
    return run_optional(cost(out, 16), [&] { return cpu_.fourier(f, out, x); });
  }
  void factor(Factoring how, View a, std::span<const View> others) override {
    run(lane_cost(a, 4), [&] { cpu_.factor(how, a, others); });
  }
  void substitute(View b, View triangle, bool upper) override {
    run(cost(b, static_cast<double>(triangle.shape.back())),
        [&] { cpu_.substitute(b, triangle, upper); });
  }

  bool conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) override {
    return run_optional(product_cost(y, weight.size() / y.shape[1]),
                        [&] { return cpu_.conv(c, unknown, x, weight, y); });
  }
  bool max_pool(const Slides& slides, View y, View positions, View x) override {
    return run_optional(cost(x, 4), [&] { return cpu_.max_pool(slides, y, positions, x); });
  }
  bool sum_pool(const Slides& slides, bool transposed, View x, View y) override {
    return run_optional(cost(x, 4), [&] { return cpu_.sum_pool(slides, transposed, x, y); });
  }
  bool norm(const Normalization& n, View y, View x, View bias) override {
    return run_optional(cost(x, 3), [&] { return cpu_.norm(n, y, x, bias); });
  }
  bool norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                     View x) override {
    return run_optional(cost(x, 3),
                        [&] { return cpu_.norm_gradient(n, dx, dweight, dbias, g, x); });
  }
  bool row_norm(const RowNormalization& n, View y, View x, View bias) override {
    return run_optional(cost(x, 3), [&] { return cpu_.row_norm(n, y, x, bias); });
  }
  bool row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias, View g,
                         View x) override {
    return run_optional(cost(x, 6),
                        [&] { return cpu_.row_norm_gradient(n, dx, dweight, dbias, g, x); });
  }
  bool attention(const Attention& a, View out) override {
    return run_optional(product_cost(out, 2 * a.key.shape[2]),
                        [&] { return cpu_.attention(a, out); });
  }
  bool attention_gradient(const Attention& a, View dquery, View dkey, View dvalue,
                          View g) override {
    return run_optional(product_cost(g, 5 * a.key.shape[2]),
                        [&] { return cpu_.attention_gradient(a, dquery, dkey, dvalue, g); });
  }
  bool lstm(const Lstm& lstm, View driven) override {
    return run_optional(product_cost(lstm.gates, lstm.weight.shape[0]),
                        [&] { return cpu_.lstm(lstm, driven); });
  }
  bool lstm_gradient(const Lstm& lstm, View ddriven, View dhidden, View dcell, View g) override {
    return run_optional(product_cost(lstm.gates, lstm.weight.shape[0]),
                        [&] { return cpu_.lstm_gradient(lstm, ddriven, dhidden, dcell, g); });
  }
  bool pair_distances(View out, View x) override {
    return run_optional(product_cost(out, x.shape[1]), [&] { return cpu_.pair_distances(out, x); });
  }
  bool dot(View out, View x, View y) override {
    return run_optional(cost(x), [&] { return cpu_.dot(out, x, y); });
  }
  bool softmax(View y, View x, bool logarithm) override {
    return run_optional(cost(x, 6), [&] { return cpu_.softmax(y, x, logarithm); });
  }
  bool update(const fn::Update& f, double l2, View x, View g,
              std::span<const View> state) override {
    return run_optional(cost(x, 3), [&] { return cpu_.update(f, l2, x, g, state); });
  }

  void scan(const fn::Fold& f, View out, View x) override {
    run(cost(x, 8), [&] { cpu_.scan(f, out, x); });
  }
  bool arg_extreme(View out, View x, bool largest) override {
    return run_optional(cost(x, 6), [&] { return cpu_.arg_extreme(out, x, largest); });
  }
  void argsort(View out, View x, bool descending) override {
    run(cost(x, 50), [&] { cpu_.argsort(out, x, descending); });
  }
  void unstable_argsort(View out, View x, Ordering ordering, bool descending) override {
    run(cost(x, 8), [&] { cpu_.unstable_argsort(out, x, ordering, descending); });
  }
  bool search_sorted(View out, View sorted, View values, bool after) override {
    return run_optional(cost(values, 50),
                        [&] { return cpu_.search_sorted(out, sorted, values, after); });
  }
  void gather(View out, View x, View index, int64_t axis) override {
    run(cost(out, 6), [&] { cpu_.gather(out, x, index, axis); });
  }
  void scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
               int64_t axis) override {
    run(std::max(cost(index, 6), cost(updates, 6)),
        [&] { cpu_.scatter(f, out, index, updates, axis); });
  }
  bool nonzero(View out, View mask) override {
    return run_optional(cost(mask, 4), [&] { return cpu_.nonzero(out, mask); });
  }

  void seed(uint64_t seed) override { generator().seed(seed); }
  RandomState random_state() override { return generator().random_state(); }
  void set_random_state(const RandomState& state) override { generator().set_random_state(state); }
  void random(const Distribution& distribution, View out) override {
    run(cost(out, 20), [&, &cpu = generator()] { cpu.random(distribution, out); });
  }

 private:
  template <class Kernel>
  void run(double cost, const Kernel& kernel) {
    RunningOp* op = cost >= kLong || is_held_too_long(cost) ? RunningOp::current() : nullptr;
    if (op == nullptr) return kernel();
    op->run_unlocked(kernel);
    released_at_ = std::chrono::steady_clock::now();
  }

  template <class Kernel>
  bool run_optional(double cost, const Kernel& kernel) {
    bool has_run = false;
    run(cost, [&] { has_run = kernel(); });
    return has_run;
  }

  /// An op can also be long by having many short kernels, as a backward pass has.
  bool is_held_too_long(double cost) {
    unchecked_cost_ += cost + kOverhead;
    if (unchecked_cost_ < kLong) return false;
    unchecked_cost_ = 0;
    return std::chrono::steady_clock::now() - released_at_ > kLongestHold;
  }

  CpuBackend& generator() {
    if (RunningOp* op = RunningOp::current()) op->claim_generator();
    return cpu_;
  }

  CpuBackend& cpu_;
  /// The cost of the short kernels since the clock was last read.
  double unchecked_cost_ = 0;
  std::chrono::steady_clock::time_point released_at_;
};

}  // namespace
}  // namespace sampan

void unlock_long_kernels() {
  sampan::wrap_cpu_backend = [](sampan::CpuBackend* chosen) -> sampan::CpuBackend* {
    return new sampan::UnlockingBackend(*chosen);
  };
}
