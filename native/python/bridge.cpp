// The CPython bridge. It offers what `Transport` in python/sampan/_bridge/transport.py describes.
#include "bridge/bridge.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "borrowing.h"
#include "callbacks.h"
#include "running_op.h"
#include "shortcut.h"
#include "unlocking_backend.h"

namespace nb = nanobind;

namespace {

using sampan::Bridge;
using sampan::Wire;
using Bytes = nb::ndarray<uint8_t, nb::c_contig, nb::device::cpu>;
using ConstBytes = nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu>;

std::span<std::byte> bytes_of(const Bridge& bridge, double handle, size_t expected) {
  const std::span<std::byte> bytes = bridge.bytes(handle);
  if (bytes.size() != expected) throw nb::value_error("the buffer and the tensor differ in size");
  return bytes;
}

void copy_bytes(void* to, const void* from, size_t bytes) {
  constexpr size_t kLong = 4 << 20;
  if (bytes == 0) return;
  const auto copy = [=] { std::memcpy(to, from, bytes); };
  bytes < kLong ? copy() : without_gil(copy);
}

}  // namespace

NB_MODULE(_native, module) {
  // A daemon thread still holds this module's objects at exit.
  nb::set_leak_warnings(false);
  unlock_long_kernels();
  // The bridge is never destroyed: tensors are released until Python's last moment.
  auto* bridge = new Bridge(define_callbacks(module));

  module.def("call", [bridge](size_t code, const Wire& words) {
    const auto [handle, reply] = run_op(*bridge, {code}, words);
    return handle > 0 ? nb::cast(handle) : nb::cast(reply);
  });
  module.def("write", [bridge](double handle, const ConstBytes& from) {
    copy_bytes(bytes_of(*bridge, handle, from.size()).data(), from.data(), from.size());
  });
  module.def("read", [bridge](double handle, const Bytes& into) {
    copy_bytes(into.data(), bytes_of(*bridge, handle, into.size()).data(), into.size());
  });
  module.def("tensors", [bridge] { return bridge->tensors(); });
  define_borrowing(module, *bridge);
  define_shortcut(module, *bridge);
}
