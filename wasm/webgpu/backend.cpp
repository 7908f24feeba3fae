// The WebGPU back end, as far as the core sees it. Every module has this file, so it only passes
// kernels on to wasm/src/webgpu, and runs on the CPU those that are declined there.
#include <bit>
#include <cstdlib>

#include "backend/cpu/cpu.h"
#include "ops/op.h"
#include "webgpu/requests.h"

namespace sampan::webgpu {
namespace {

/// A smaller dropout takes the CPU's numbers, as all other draws do.
constexpr int64_t kLeastOwnDraws = 1 << 16;

/// A copy in main memory of the bytes from a view's lowest element to its highest.
class Staged {
 public:
  /// Points `view` to the copy.
  explicit Staged(View& view) : start_(view.data) {
    int64_t below = 0, above = 1;
    for (size_t axis = 0; axis < view.shape.size(); ++axis) {
      const int64_t reach = (view.shape[axis] - 1) * view.strides[axis];
      (reach < 0 ? below : above) += reach;
    }
    const int64_t width = view.size() > 0 ? size_of(view.dtype) : 0;
    bytes_ = allocate("gpu", {(above - below) * width}, DType::UInt8, cpu_backend());
    start_ += below * width;
    view.data = view_of(bytes_).data - below * width;
    view.device = kHost;
    transfer("read");
  }

  void transfer(const char* request) const {
    if (bytes_.size() == 0) return;
    ask(request, {address_of(start_), address_of(view_of(bytes_).data), 1.0 * bytes_.size()});
  }

 private:
  std::byte* start_;
  Tensor bytes_;
};

using OnCpu = std::function<void(Backend& cpu, const View* views)>;

/// Runs a kernel on copies of `views`, and sends back the first `results` of them.
void run_on_cpu(std::vector<View> views, size_t results, const OnCpu& kernel) {
  std::vector<Staged> copies;
  for (View& view : views) copies.emplace_back(view);
  kernel(cpu_backend(), views.data());
  for (size_t i = 0; i < results; ++i) copies[i].transfer("write");
}

/// A kernel that every back end has. Its result is the first view.
void run(const char* name, Numbers numbers, Views views, const OnCpu& kernel) {
  if (ask(name, numbers, views) == 0) run_on_cpu(views, 1, kernel);
}

/// A variant's functor lies at its start, where the generated code reads its fields.
template <class Functors>
std::pair<double, double> located(const Functors& f) {
  return {f.index(), address_of(&f)};
}

double index_alarm(int64_t size) {
  return alarm([size](Scalar index) { refuse_index(index.integer(), size); });
}

static_assert(sizeof(Slides) == 18 * sizeof(int64_t), "JavaScript reads their fields in order");

class WebGpuBackend final : public GpuBackend {
 public:
  WebGpuBackend() { device = 0; }

  std::byte* allocate(size_t bytes) override {
    return std::bit_cast<std::byte*>(static_cast<uintptr_t>(ask("allocate", {1.0 * bytes})));
  }
  void release(std::byte* data, size_t /*bytes*/) override { ask("release", {address_of(data)}); }
  Usage usage() override {
    return {static_cast<int64_t>(ask("allocated")), static_cast<int64_t>(ask("reserved"))};
  }
  void trim() override { ask("trim"); }
  void wait() override { ask("wait"); }
  bool takes(DType dtype) const override { return dtype == DType::Float16 && ask("hasF16") != 0; }
  bool attends(DType dtype) const override { return dtype == DType::Float32 || takes(dtype); }

  void copy(View out, View x) override {
    if (x.device == kHost) return upload(out, x);
    if (out.device != kHost) return copy_here(out, x, false);
    if (is_plain(out, x)) return transfer("read", x, out);
    run_on_cpu({x}, 0, [&](Backend& cpu, const View* v) { cpu.copy(out, v[0]); });
  }
  void commit(View out, View x) override { copy_here(out, x, true); }

  void map(const fn::Unary& f, View out, View x) override {
    const auto [functor, fields] = located(f);
    run("unary", {functor, fields}, {out, x},
        [&](Backend& cpu, const View* v) { cpu.map(f, v[0], v[1]); });
  }
  void map(const fn::Binary& f, View out, View x, View y) override {
    const auto [functor, fields] = located(f);
    const double zero_divisor =
        is_inexact(x.dtype) ? 0 : alarm([](Scalar /*zero*/) { fn::refuse_zero_divisor(); });
    run("binary", {functor, fields, zero_divisor}, {out, x, y},
        [&](Backend& cpu, const View* v) { cpu.map(f, v[0], v[1], v[2]); });
  }
  void select(View out, View condition, View x, View y) override {
    run("select", {}, {out, condition, x, y},
        [](Backend& cpu, const View* v) { cpu.select(v[0], v[1], v[2], v[3]); });
  }
  void expect_within(View x, double low, double high, Refusal refuse) override {
    if (ask("expectWithin", {low, high, alarm(refuse)}, {x}) == 0)
      sampan::expect_within(copy_on(cpu_backend(), x, x.dtype), low, high, refuse);
  }
  void reduce(const fn::Fold& f, View out, View x) override {
    run("reduce", {1.0 * f.index()}, {out, x},
        [&](Backend& cpu, const View* v) { cpu.reduce(f, v[0], v[1]); });
  }
  void gemm(View out, View a, View b) override {
    run("gemm", {}, {out, a, b}, [](Backend& cpu, const View* v) { cpu.gemm(v[0], v[1], v[2]); });
  }
  bool compact_gemm(View out, View a, View b) override { return ask("gemm", {}, {out, a, b}); }
  bool quantized_gemm(View out, View a, View b, View scales) override {
    return ask("quantizedGemm", {}, {out, a, b, scales});
  }
  bool integer_gemm(View out, View a, View a_zeros, View b, View b_zeros) override {
    return ask("integerGemm", {}, {out, a, a_zeros, b, b_zeros});
  }

  void factor(Factoring how, View a, std::span<const View> others) override {
    std::vector<View> all{a};
    for (const View& other : others) all.push_back(other);
    run_on_cpu(all, all.size(),
               [&](Backend& cpu, const View* v) { cpu.factor(how, v[0], {v + 1, others.size()}); });
  }
  void substitute(View b, View triangle, bool upper) override {
    run_on_cpu({b, triangle}, 1,
               [&](Backend& cpu, const View* v) { cpu.substitute(v[0], v[1], upper); });
  }

  void scan(const fn::Fold& f, View out, View x) override {
    run("scan", {1.0 * f.index()}, {out, x},
        [&](Backend& cpu, const View* v) { cpu.scan(f, v[0], v[1]); });
  }
  void argsort(View out, View x, bool descending) override {
    run("argsort", {1.0 * descending}, {out, x},
        [&](Backend& cpu, const View* v) { cpu.argsort(v[0], v[1], descending); });
  }
  bool arg_extreme(View out, View x, bool largest) override {
    return ask("argExtreme", {1.0 * largest}, {out, x});
  }
  bool top_k(View /*out*/, View /*x*/, bool /*descending*/) override { return false; }

  void gather(View out, View x, View index, int64_t axis) override {
    run("gather", {1.0 * axis, index_alarm(x.shape[axis])}, {out, x, index},
        [&](Backend& cpu, const View* v) { cpu.gather(v[0], v[1], v[2], axis); });
  }
  void scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
               int64_t axis) override {
    run("scatter", {1.0 * axis, index_alarm(out.shape[axis]), f ? f->index() : -1.0},
        {out, index, updates},
        [&](Backend& cpu, const View* v) { cpu.scatter(f, v[0], v[1], v[2], axis); });
  }

  // The generator is the CPU's, so a seeded network starts from the same weights on both.
  void seed(uint64_t seed) override { cpu_backend().seed(seed); }
  RandomState random_state() override { return cpu_backend().random_state(); }
  void set_random_state(const RandomState& state) override {
    cpu_backend().set_random_state(state);
  }
  void random(const Distribution& distribution, View out) override {
    Distribution here = distribution;
    std::vector<Staged> copies;
    if (auto* d = std::get_if<draw::Poisson>(&here)) copies.emplace_back(d->mean);
    if (auto* d = std::get_if<draw::Gamma>(&here)) copies.emplace_back(d->shape);
    if (auto* d = std::get_if<draw::Categories>(&here)) copies.emplace_back(d->weights);
    if (auto* d = std::get_if<draw::Binomial>(&here))
      copies.emplace_back(d->trials), copies.emplace_back(d->probability);
    run_on_cpu({out}, 1, [&](Backend& cpu, const View* v) { cpu.random(here, v[0]); });
  }
  bool draw_for_dropout(View out) override {
    if (out.size() < kLeastOwnDraws) return false;
    int64_t key = 0;
    cpu_backend().random(draw::Integers{0, int64_t{1} << 53},
                         {reinterpret_cast<std::byte*>(&key), DType::Int64});
    return ask("uniform", {1.0 * key}, {out});
  }

  bool conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) override {
    return ask("conv", {address_of(&c.slides), 1.0 * c.groups, 1.0 * int{unknown}}, {x, weight, y});
  }
  bool max_pool(const Slides& slides, View y, View positions, View x) override {
    return ask("maxPool", {address_of(&slides)}, {y, positions, x});
  }
  void max_pool_gradient(const Slides& slides, View dx, View positions, View g) override {
    ask("maxPoolGradient", {address_of(&slides)}, {dx, positions, g});
  }
  bool sum_pool(const Slides& slides, bool transposed, View x, View y) override {
    return ask("sumPool", {address_of(&slides), 1.0 * transposed}, {x, y});
  }

  bool norm(const Normalization& n, View y, View x, View bias) override {
    return ask("norm", {n.epsilon, 1.0 * n.measures}, {y, x, n.mean, n.variance, n.weight, bias});
  }
  bool norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                     View x) override {
    return ask("normGradient", {n.epsilon, 1.0 * n.measures},
               {dx, dweight, dbias, g, x, n.mean, n.variance, n.weight});
  }
  bool row_norm(const RowNormalization& n, View y, View x, View bias) override {
    return ask("rowNorm", {n.epsilon}, {y, x, n.weight, bias});
  }
  bool row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias, View g,
                         View x) override {
    return ask("rowNormGradient", {n.epsilon}, {dx, dweight, dbias, g, x, n.weight});
  }
  bool softmax(View y, View x, bool logarithm) override {
    return ask("softmax", {1.0 * logarithm}, {y, x});
  }
  bool update(const fn::Update& f, double l2, View x, View g,
              std::span<const View> state) override {
    const auto [functor, fields] = located(f);
    const auto piece = [&](size_t i) { return i < state.size() ? state[i] : x; };
    return ask("update", {functor, fields, l2, 1.0 * state.size()},
               {x, g, piece(0), piece(1), piece(2)});
  }

  bool attention(const Attention& a, View out) override {
    return attend("attention", a, out, out, out, out);
  }
  bool attention_gradient(const Attention& a, View dquery, View dkey, View dvalue,
                          View g) override {
    return attend("attentionGradient", a, g, dquery, dkey, dvalue);
  }

 private:
  static bool attend(const char* request, const Attention& a, const View& by_query,
                     const View& dquery, const View& dkey, const View& dvalue) {
    return ask(request,
               {a.scale, 1.0 * a.first_query.value_or(-1), 1.0 * a.bias.has_value(), a.dropout_p},
               {a.query, a.key, a.value, a.bias.value_or(a.query), by_query, dquery, dkey, dvalue});
  }

  static bool is_dense(const View& x) {
    return Layout{{x.shape.begin(), x.shape.end()}, {x.strides.begin(), x.strides.end()}}
        .is_dense();
  }
  static bool is_plain(const View& out, const View& x) {
    return out.dtype == x.dtype && out.size() == x.size() && is_dense(out) && is_dense(x);
  }
  static void transfer(const char* request, const View& here, const View& host) {
    ask(request,
        {address_of(here.data), address_of(host.data), 1.0 * here.size() * size_of(here.dtype)});
  }

  /// A dense copy of `x`, which is on this GPU or else goes from the CPU to `backend`.
  Tensor copy_on(Backend& backend, const View& x, DType dtype) {
    Tensor dense = sampan::allocate("to", {x.shape.begin(), x.shape.end()}, dtype, backend);
    (x.device == kHost ? backend : *this).copy(view_of(dense), x);
    return dense;
  }

  /// The CPU casts and gathers, and the GPU then broadcasts and scatters.
  void upload(const View& out, const View& x) {
    if (is_plain(out, x)) return transfer("write", out, x);
    const bool is_ready = x.dtype == out.dtype && is_dense(x);
    copy(out,
         view_of(copy_on(is_ready ? static_cast<Backend&>(*this) : cpu_backend(), x, out.dtype)));
  }

  static void copy_here(const View& out, const View& x, bool commits) {
    run("copy", {1.0 * commits}, {out, x},
        [](Backend& cpu, const View* v) { cpu.copy(v[0], v[1]); });
  }
};

class WebGpus final : public Gpus {
 public:
  int count() override { return static_cast<int>(ask("count")); }
  GpuBackend& backend(int device) override {
    require<RuntimeError>(device == 0, "Place", "the GPUs here are numbered 0 to 0");
    return backend_;
  }
  void seed(uint64_t /*seed*/) override {}
  std::array<std::string, 2> versions() override { return {}; }

  // WebGPU has no pinned memory, and copies at once from any other.
  std::byte* allocate_pinned(size_t bytes) override {
    return static_cast<std::byte*>(std::malloc(bytes));
  }
  void release_pinned(std::byte* block) override { std::free(block); }
  void settle(std::byte* /*block*/) override {}

 private:
  WebGpuBackend backend_;
};

}  // namespace

// It is never destroyed, since tensors may outlive any static object.
void announce() { gpus = new WebGpus; }

}  // namespace sampan::webgpu
