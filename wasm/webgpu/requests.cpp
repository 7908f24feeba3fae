#include "webgpu/requests.h"

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "bridge/wire.h"
#include "check.h"

namespace sampan::webgpu {
namespace {

/// What JavaScript leaves beside an answer that is negative.
struct Details {
  int64_t whole;
  double real;
  int32_t alarm, is_whole;
  char message[488];
};

constexpr double kFault = -1, kNoMemory = -2, kOtherError = -3;

/// A program that gets this many alarms ahead of its GPU waits for it. One that cannot wait gets
/// the words of a later alarm.
constexpr int kAlarms = 4096;

emscripten::val* answer = nullptr;
Details details;
Refusal* refusals = nullptr;
int alarms = 0;

void connect(const emscripten::val& function) {
  answer = new emscripten::val(function);
  refusals = new Refusal[kAlarms];
  announce();
}

void refuse() {
  try {
    refusals[details.alarm - 1](details.is_whole ? Scalar(details.whole) : Scalar(details.real));
  } catch (Error& error) {
    error.is_deferred = true;
    throw;
  }
}

}  // namespace

double ask(const char* request, Numbers numbers, Views views) {
  static Wire words;
  words.clear();
  const auto add = [](double word) { words.push_back(word); };
  add(address_of(&details));
  add(numbers.size());
  for (const double number : numbers) add(number);
  for (const View& view : views) {
    add(address_of(view.data));
    add(static_cast<int>(view.dtype));
    for (const auto& sizes : {view.shape, view.strides}) {
      add(sizes.size());
      for (const int64_t size : sizes) add(size);
    }
  }
  const auto reply =
      (*answer)(address_of(request), address_of(words.data()), words.size()).as<double>();
  if (reply == kFault) refuse();
  require<MemoryError>(reply != kNoMemory, "gpu", details.message);
  require<RuntimeError>(reply != kOtherError, "gpu", details.message);
  return reply;
}

double alarm(Refusal refuse) {
  if (alarms == kAlarms) alarms = 0, ask("read", {0, 0, 0});
  refusals[alarms] = std::move(refuse);
  return ++alarms;
}

EMSCRIPTEN_BINDINGS(webgpu) { emscripten::function("connectGpu", connect); }

}  // namespace sampan::webgpu
