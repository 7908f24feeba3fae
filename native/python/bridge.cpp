// The CPython bridge. It offers what `Transport` in python/sampan/_transport.py describes.
#include "bridge/bridge.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "dlpack.h"
#include "shortcut.h"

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

}  // namespace

NB_MODULE(_native, module) {
  // This and the bridge are never destroyed: tensors are released until Python's last moment.
  const nb::handle callbacks = nb::dict().release();
  const auto invoke = [callbacks](double id, const Wire& arguments) {
    return nb::cast<std::optional<Wire>>(callbacks[nb::float_(id)](arguments));
  };
  const auto forget = [callbacks](double id) { nb::del(callbacks[nb::float_(id)]); };
  auto* bridge = new Bridge({invoke, forget});

  module.def("call", [bridge](size_t op, const Wire& words) {
    const double handle = bridge->call(op, words);
    return handle > 0 ? nb::cast(handle) : nb::cast(Wire(bridge->reply()));
  });
  module.def("write", [bridge](double handle, const ConstBytes& from) {
    std::memcpy(bytes_of(*bridge, handle, from.size()).data(), from.data(), from.size());
  });
  module.def("read", [bridge](double handle, const Bytes& into) {
    std::memcpy(into.data(), bytes_of(*bridge, handle, into.size()).data(), into.size());
  });
  define_dlpack(module, *bridge);
  define_shortcut(module, *bridge);
  module.def("tensors", [bridge] { return bridge->tensors(); });
  module.def("register", [callbacks](const nb::callable& callback) {
    static double registered = 0;
    callbacks[nb::float_(++registered)] = callback;
    return registered;
  });
}
