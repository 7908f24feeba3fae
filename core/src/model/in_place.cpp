#include "model/in_place.h"

#include <bit>
#include <cstring>

#include "ops/op.h"

namespace sampan::model {
namespace {

/// Smaller tensors are copied, so that a shape or a bound does not keep the file in memory.
constexpr size_t kLeastInPlace = 4096;

}  // namespace

FileBytes::FileBytes(const Tensor& bytes) : bytes_(contiguous(bytes.cpu())) {
  if (is_read_only(bytes_)) bytes_ = clone(bytes_);
}

std::string_view FileBytes::text() const {
  return {reinterpret_cast<const char*>(view_of(bytes_).data), as_length(bytes_.size())};
}

Tensor FileBytes::take(std::string_view elements, int64_t room, const Shape& shape,
                       DType dtype) const {
  const auto given = std::as_bytes(std::span(elements));
  // A byte other than 0 or 1 is not a valid bool.
  if (dtype == DType::Bool) return astype(Tensor::from_bytes(given, shape, DType::UInt8), dtype);
  const auto excess = static_cast<int64_t>(std::bit_cast<uintptr_t>(given.data()) % size_of(dtype));
  if (given.size() < kLeastInPlace || excess > room || default_backend().device != kHost)
    return Tensor::from_bytes(given, shape, dtype);
  std::byte* aligned = view_of(bytes_).data + (elements.data() - text().data()) - excess;
  std::memmove(aligned, given.data(), given.size());
  return Tensor::borrow({aligned, given.size()}, shape, dtype, [file = bytes_] {});
}

}  // namespace sampan::model
