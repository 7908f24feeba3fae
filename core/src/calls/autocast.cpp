// Mixed precision: an observer that casts the floats of a call before its op sees them.
#include "calls/call.h"
#include "ops/precision.h"

namespace sampan {
namespace {

/// What becomes of the floats of an op. `Widest` takes float32 if one has it, and else `Lower`.
enum Cast : char { Keep = 'k', Lower = 'l', Float32 = 'f', Widest = 'w' };

/// Calls `visit` on each tensor of 16-bit or 32-bit floats in `value`.
void each_float(Value& value, const std::function<void(Tensor&)>& visit) {
  if (auto* items = std::get_if<Values>(&value.held)) {
    for (Value& item : *items) each_float(item, visit);
  } else if (auto* x = std::get_if<Tensor>(&value.held)) {
    if (compute_dtype(x->dtype()) == DType::Float32) visit(*x);
  }
}

/// Gradients travel in 16 bits only on a GPU. So that they also overflow and underflow elsewhere,
/// this adds a hook, for which the engine rounds.
void round_gradient(Tensor& x) {
  if (!is_leaf(x) && tracks(x) && is_half(x.dtype()) && !takes_halves(x)) add_hook(x, unchanged);
}

class Autocast final : public Observer {
 public:
  Autocast(bool on_gpus, DType dtype, std::string casts)
      : on_gpus_(on_gpus), dtype_(dtype), casts_(std::move(casts)) {}

  Value observe(const Call& call) override {
    const Op& op = call.op;
    const char how = casts_[&op - registry().data()];
    if (how == Keep || op.stateful || op.is_in_place()) return call.proceed();
    Values arguments = call.arguments;
    // A norm takes float32 weights beside any input, and may write to its running moments.
    const size_t count =
        std::min(arguments.size(), op.name.ends_with("_norm") ? 1 : op.parameters.size());
    const auto each = [&](const std::function<void(Tensor&)>& visit) {
      for (size_t i = 0; i < count; ++i) {
        if (op.parameters[i].holds_tensors()) each_float(arguments[i], visit);
      }
    };
    bool is_wide = how == Float32, is_for_gpu = false;
    each([&](Tensor& x) {
      is_wide |= how == Widest && x.dtype() != dtype_;
      is_for_gpu |= is_on_gpu(x);
    });
    if (is_for_gpu != on_gpus_) return call.proceed();
    const DType dtype = is_wide ? DType::Float32 : dtype_;
    static const Op& cast = *std::ranges::find(registry(), "cast", &Op::name);
    // The casts are calls too, so that an export has them.
    each([&](Tensor& x) {
      if (x.dtype() != dtype) round_gradient(x = call.proceed(cast, {x, dtype}).tensor());
    });
    Value result = call.proceed(op, arguments);
    if (how == Lower) each_float(result, round_gradient);
    return result;
  }

 private:
  bool on_gpus_;
  DType dtype_;
  std::string casts_;
};

}  // namespace

/// Sets how this thread's calls are cast, on the CPU or on GPUs. `casts` has a letter for each op:
/// "k" keeps its floats, "l" lowers them to `dtype`, "f" makes them float32, and "w" makes them
/// float32 unless all have `dtype`. With no letters, nothing is cast.
/// @op state internal
void set_autocast(bool on_gpus, DType dtype, const std::string& casts) {
  require(casts.empty() || casts.size() == registry().size(), "autocast", "each op needs a letter");
  thread_local Autocast* observers[2] = {};
  // The new one is made first, so that a call that is running does not take it for the old.
  delete std::exchange(observers[on_gpus],
                       casts.empty() ? nullptr : new Autocast(on_gpus, dtype, casts));
}

}  // namespace sampan
