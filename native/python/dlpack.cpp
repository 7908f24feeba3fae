#include "dlpack.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <cstring>

namespace nb = nanobind;

namespace {

using Foreign = nb::ndarray<nb::ro, nb::device::cpu>;

/// Copies the elements from `axis` on in row-major order, and returns where the next ones go. It
/// moves bytes, since another library's elements need not be aligned.
std::byte* pack(const Foreign& array, size_t axis, const std::byte* from, std::byte* into) {
  const size_t width = array.itemsize();
  const bool is_run = axis + 1 == array.ndim() && array.stride(axis) == 1;
  if (is_run || axis == array.ndim()) {
    const size_t bytes = is_run ? array.shape(axis) * width : width;
    std::memcpy(into, from, bytes);
    return into + bytes;
  }
  const int64_t step = array.stride(axis) * static_cast<int64_t>(width);
  for (int64_t i = 0; i < array.shape_ptr()[axis]; ++i) {
    into = pack(array, axis + 1, from + i * step, into);
  }
  return into;
}

}  // namespace

void define_dlpack(nb::module_& module, const sampan::Bridge& bridge) {
  module.def("lend", [](uintptr_t address, const std::vector<size_t>& shape,
                        const std::vector<int64_t>& strides, uint8_t code, uint8_t bits,
                        nb::handle owner) {
    void* data = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
    return nb::ndarray<nb::array_api>(data, shape.size(), shape.data(), owner, strides.data(),
                                      {code, bits, 1}, nb::device::cpu::value);
  });
  module.def("receive", [&bridge](nb::handle source, const nb::callable& allocate) {
    Foreign array;
    if (!nb::try_cast(source, array, false) || array.dtype().lanes != 1) {
      throw nb::buffer_error("from_dlpack: the source is used up, or is no array on the CPU");
    }
    const std::vector<int64_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    nb::object tensor = allocate(shape, array.dtype().code, array.dtype().bits);
    const std::span<std::byte> into = bridge.bytes(nb::cast<double>(tensor.attr("_handle")));
    if (!into.empty()) pack(array, 0, static_cast<const std::byte*>(array.data()), into.data());
    return tensor;
  });
}
