// Every op with bad arguments. Any result or Error will do; a crash, a hang or another exception
// will not. SAMPAN_TRACE=1 names each call before it runs, and SAMPAN_ROUNDS sets how many are
// random.
#include <cstdlib>
#include <iostream>
#include <map>

#include "hostile.h"
#include "recorded.h"

namespace sampan {
namespace {

constexpr int64_t kHuge = int64_t{1} << 56, kLargest = std::numeric_limits<int64_t>::max();

Values spoiled(const Value& argument) {
  if (const auto* x = argument.as<Tensor>()) {
    Values others;
    for (const Shape& shape :
         {Shape{}, {0}, {1}, {5}, {0, 3}, {3, 0}, {2, 2}, {2, 0, 0}, {1, 2, 1, 3}}) {
      others.emplace_back(ones(shape, x->dtype()));
    }
    using enum DType;
    for (const DType dtype : {Bool, UInt8, Int64, Float16, Complex64})
      others.emplace_back(cast(*x, dtype));
    const auto filled = [&](Scalar n) { return cast(full_like(*x, n, Float64), x->dtype()); };
    others.emplace_back(filled(is_inexact(x->dtype()) ? Scalar(std::nan("")) : kHuge));
    others.emplace_back(filled(is_inexact(x->dtype()) ? Scalar(-HUGE_VAL) : -9));
    return others;
  }
  Values others{0, -1, 9, -9, kHuge, kLargest, -kLargest - 1, std::nan(""), -HUGE_VAL, None(), "?"};
  others.emplace_back(Values());
  if (const auto* items = argument.as<Values>(); items && !items->empty()) {
    for (const Value& last : spoiled(items->back())) {
      Values changed = *items;
      changed.back() = last;
      others.emplace_back(changed);
    }
  }
  return others;
}

Value copy_of(const Value& value) {
  if (const auto* x = value.as<Tensor>()) return clone(to_tensor(*x, {}, !is_inexact(x->dtype())));
  if (!value.as<Values>()) return value;
  Values items;
  for (const Value& item : *value.as<Values>()) items.push_back(copy_of(item));
  return items;
}

void run_backward(const Value& result) {
  if (const auto* y = result.as<Tensor>()) y->backward({}, true);
  if (const auto* items = result.as<Values>()) {
    for (const Value& item : *items) run_backward(item);
  }
}

std::string spelled(const Value& value) {
  const auto* items = value.as<Values>();
  if (items == nullptr) return describe(value);
  std::string text;
  for (const Value& item : *items) text += (text.empty() ? "" : ", ") + spelled(item);
  return "[" + text + "]";
}

/// A GPU would raise the error of a call at some later read.
struct Settled {
  ~Settled() {
    try {
      zeros({0}, DType::Float32).to_vector<float>();
    } catch (const Error& error) {
      EXPECT_TRUE(error.is_deferred) << error.what();
    }
  }
};

/// Returns what the op objected to, if it did.
std::string attempt(const Op& op, const Values& arguments) {
  static const bool trace = std::getenv("SAMPAN_TRACE") != nullptr;
  if (trace) std::cerr << op.name << spelled(arguments) << '\n';
  const Settled settled;
  try {
    const Value result = op(arguments);
    run_backward(result);
  } catch (const Error& error) {
    EXPECT_NE(error.kind(), ErrorKind::System) << op.name << spelled(arguments) << error.what();
    return error.what();
  } catch (const std::exception& error) {
    ADD_FAILURE() << op.name << spelled(arguments) << " threw " << error.what();
  }
  return "";
}

TEST(BadArguments, EachInTurnGivesAResultOrAnError) {
  std::map<const Op*, int> seen;
  for (const RecordedCase& c : recorded_cases()) {
    // Ever fewer of an op's later cases, which mostly repeat its first ones in other dtypes.
    if (const int nth = seen[c.op]++; (nth & (nth - 1)) != 0) continue;
    for (size_t position = 0; position < c.arguments.size(); ++position) {
      for (const Value& bad : spoiled(c.arguments[position])) {
        Values arguments = c.arguments;
        arguments[position] = bad;
        attempt(*c.op, *copy_of(arguments).as<Values>());
      }
    }
  }
}

/// Puts back the settings that an op may have changed.
struct Settings {
  ~Settings() {
    set_dialect(3);
    watch_calls();
    set_pack_hook();
    set_default_dtype(DType::Float32);
    set_printoptions(8, 1000, 3, false, 80);
    set_num_threads(threads);
    exchange_grad_enabled(true);
    exchange_lazy(false);
    exchange_thread_place("");
    set_device(place);
  }
  Place place = get_device();
  int64_t threads = get_num_threads();
};

/// A recorded call with several arguments changed. Its tensors keep their strange layouts.
void spoil_several(const Op& op, const RecordedCase& sound, Hostile& hostile) {
  Values arguments = *copy_of(sound.arguments).as<Values>();
  for (int64_t left = hostile.between(1, 3); left > 0 && !arguments.empty(); --left) {
    Value& argument = arguments[hostile.between(0, std::ssize(arguments) - 1)];
    argument = hostile.instead_of(argument);
    const auto* x = argument.as<Tensor>();
    if (x != nullptr && is_inexact(x->dtype())) set_stop_gradient(*x, hostile.between(0, 3) == 0);
  }
  attempt(op, arguments);
}

/// With no record to start from, an argument is drawn again until the op takes its type.
void make_up(const Op& op, Hostile& hostile) {
  const auto names = op.parameters;
  Values arguments(names.size());
  for (Value& argument : arguments) argument = hostile.anything();
  for (int tries = 0; tries < 100; ++tries) {
    const Settings settings;
    const std::string objection = attempt(op, arguments);
    const auto blamed = std::ranges::find_if(names, [&](const Parameter& parameter) {
      return objection.find(" " + std::string(parameter.name) + " must be a") != std::string::npos;
    });
    if (blamed == names.end()) return;
    arguments[blamed - names.begin()] = hostile.anything();
  }
}

TEST(BadArguments, AtRandomGiveAResultOrAnError) {
  const char* wanted = std::getenv("SAMPAN_ROUNDS");
  const int rounds = wanted != nullptr ? std::stoi(wanted) : 100;
  std::map<std::string, std::vector<const RecordedCase*>, std::less<>> records;
  for (const RecordedCase& c : recorded_cases()) {
    for (const char* form : {"", "_"}) records[std::string(c.op->name) + form].push_back(&c);
  }
  for (const Op& op : registry()) {
    // Seeded by name, so that a new op changes no other's calls.
    uint64_t seed = 0;
    for (const char letter : op.name) seed = seed * 31 + letter;
    Hostile hostile(seed);
    const auto& sound = records[std::string(op.name)];
    for (int round = 0; round < rounds; ++round) {
      if (op.stateful || sound.empty() || round % 10 == 0) {
        make_up(op, hostile);
      } else {
        spoil_several(op, *sound[hostile.between(0, std::ssize(sound) - 1)], hostile);
      }
    }
  }
}

}  // namespace
}  // namespace sampan
