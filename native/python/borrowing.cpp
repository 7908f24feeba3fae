#include "borrowing.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include "interpreter.h"

namespace nb = nanobind;

namespace {

using sampan::Tensor;

std::byte* memory_at(uintptr_t address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Tensor borrow(std::span<std::byte> bytes, sampan::DType dtype, bool read_only, nb::handle owner) {
  const sampan::Shape shape{std::ssize(bytes) / size_of(dtype)};
  try {
    return read_only ? Tensor::borrow_read_only(bytes, shape, dtype, keep_alive(owner))
                     : Tensor::borrow(bytes, shape, dtype, keep_alive(owner));
  } catch (const sampan::Error& error) {
    throw nb::value_error(std::string(error.reason()).c_str());
  }
}

template <class... Access>
nb::object lend(uintptr_t address, const std::vector<size_t>& shape,
                const std::vector<int64_t>& strides, nb::dlpack::dtype dtype, nb::handle owner) {
  return nb::cast(nb::ndarray<nb::array_api, Access...>(memory_at(address), shape.size(),
                                                        shape.data(), owner, strides.data(), dtype,
                                                        nb::device::cpu::value));
}

/// Uses up the capsule, if it allows this access. Gives None if not.
template <class... Access>
nb::object receive(nb::handle capsule) {
  using Array = nb::ndarray<Access..., nb::device::cpu>;
  Array array;
  if (!nb::try_cast(capsule, array, false) || array.dtype().lanes != 1) return nb::none();
  const nb::capsule owner(new Array(array),
                          [](void* kept) noexcept { delete static_cast<Array*>(kept); });
  const auto per_axis = [&](const int64_t* first) {
    return std::vector<int64_t>(first, first + array.ndim());
  };
  return nb::make_tuple(reinterpret_cast<uintptr_t>(array.data()), per_axis(array.shape_ptr()),
                        per_axis(array.stride_ptr()), array.dtype().code, array.dtype().bits,
                        Array::ReadOnly, owner);
}

}  // namespace

void define_borrowing(nb::module_& module, sampan::Bridge& bridge) {
  module.def("borrow", [&bridge](uintptr_t address, int64_t start, size_t length, uint8_t code,
                                 bool read_only, nb::handle owner) {
    const auto dtype = static_cast<sampan::DType>(code);
    const std::span bytes(memory_at(address) + start * size_of(dtype), length * size_of(dtype));
    return bridge.handles().add(borrow(bytes, dtype, read_only, owner));
  });
  module.def("lend", [](uintptr_t address, const std::vector<size_t>& shape,
                        const std::vector<int64_t>& strides, uint8_t code, uint8_t bits,
                        bool read_only, nb::handle owner) {
    return (read_only ? lend<nb::ro> : lend<>)(address, shape, strides, {code, bits, 1}, owner);
  });
  module.def("receive", [](nb::handle capsule) {
    nb::object found = receive<>(capsule);
    if (found.is_none()) found = receive<nb::ro>(capsule);
    if (found.is_none())
      throw nb::buffer_error("from_dlpack: the source is used up, or is no array on the CPU");
    return found;
  });
}
