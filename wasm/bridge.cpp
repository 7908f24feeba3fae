// The Embind bridge. Only numbers cross it: messages lie in the heap, and addresses are doubles so
// that those above 2 GiB stay positive. core.d.ts describes each function.
#include "bridge/bridge.h"

#include <emscripten/bind.h>
#include <emscripten/val.h>
#include <malloc.h>

namespace {

using emscripten::val;
using sampan::Bridge;
using sampan::Wire;

Wire request;
std::optional<Bridge> bridge;

double address_of(const void* data) { return reinterpret_cast<uintptr_t>(data); }

void connect(const val& invoke, const val& forget) {
  const auto call_host = [invoke](double id, const Wire& arguments) -> std::optional<Wire> {
    const int length = invoke(id, address_of(arguments.data()), arguments.size()).as<int>();
    if (length < 0) return {};
    return Wire(request.begin(), request.begin() + length);
  };
  bridge.emplace(Bridge::Host{call_host, [forget](double id) { forget(id); }});
}

double reserve(size_t words) {
  try {
    request = Wire(words);
    return address_of(request.data());
  } catch (const std::exception&) {
    return 0;
  }
}

double call(size_t code, size_t words) { return bridge->call({code}, {request.data(), words}); }
double reply_address() { return address_of(bridge->reply().data()); }
size_t reply_length() { return bridge->reply().size(); }
double data_address(double handle) { return address_of(bridge->bytes(handle).data()); }
size_t data_length(double handle) { return bridge->bytes(handle).size(); }
void release(double handle) { bridge->release(handle); }
size_t tensors() { return bridge->tensors(); }
double heap_bytes() { return mallinfo().uordblks; }

}  // namespace

EMSCRIPTEN_BINDINGS(sampan) {
  emscripten::function("connect", connect);
  emscripten::function("reserve", reserve);
  emscripten::function("call", call);
  emscripten::function("replyAddress", reply_address);
  emscripten::function("replyLength", reply_length);
  emscripten::function("dataAddress", data_address);
  emscripten::function("dataLength", data_length);
  emscripten::function("release", release);
  emscripten::function("tensors", tensors);
  emscripten::function("heapBytes", heap_bytes);
}
