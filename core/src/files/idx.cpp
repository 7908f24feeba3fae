// The IDX format, in which MNIST comes: two zero bytes, a type code, the number of axes, a 32-bit
// size for each axis, and the elements in row-major order. All numbers are big-endian.
#include "ops/op.h"

namespace sampan {
namespace {

constexpr std::string_view kIdxOp = "decode_idx";
constexpr int64_t kWord = 4;

std::optional<DType> dtype_of_code(int64_t code) {
  switch (code) {
    case 0x08:
      return DType::UInt8;
    case 0x09:
      return DType::Int8;
    case 0x0B:
      return DType::Int16;
    case 0x0C:
      return DType::Int32;
    case 0x0D:
      return DType::Float32;
    case 0x0E:
      return DType::Float64;
    default:
      return {};
  }
}

Tensor from_big_endian(const Tensor& bytes, DType dtype) {
  return flatten(view_dtype(flip(reshape(bytes, {-1, size_of(dtype)}), {1}), dtype));
}

}  // namespace

/// The tensor that an IDX file holds, as MNIST's do. `bytes` is the unzipped file, as uint8.
/// @op state
Tensor decode_idx(const Tensor& bytes) {
  require<TypeError>(bytes.dtype() == DType::UInt8 && bytes.ndim() == 1, kIdxOp,
                     "the file must be a vector of uint8, got ", bytes.dtype(), " of shape ",
                     bytes.shape());
  const int64_t length = bytes.size();
  const auto require_header = [&](int64_t needed) {
    require(length >= needed, kIdxOp, "the file is truncated: its header needs ", needed,
            " bytes, got ", length);
  };
  require_header(kWord);
  const Ints magic = narrow(bytes, 0, 0, kWord).to_vector<int64_t>();
  require(magic[0] != 0x1F || magic[1] != 0x8B, kIdxOp, "the file is gzipped; unzip it first");
  const std::optional<DType> dtype = dtype_of_code(magic[2]);
  if (magic[0] != 0 || magic[1] != 0 || !dtype || magic[3] == 0) {
    fail(kIdxOp, "this is not an IDX file: it starts with the bytes ", magic);
  }

  const int64_t header = kWord * (1 + magic[3]);
  require_header(header);
  const Shape shape =
      from_big_endian(narrow(bytes, 0, kWord, header - kWord), DType::Int32).to_vector<int64_t>();
  check_shape(kIdxOp, shape);
  const int64_t needed = count(shape) * size_of(*dtype), found = length - header;
  require(found == needed, kIdxOp, "the file is ", found < needed ? "truncated" : "too long",
          ": the shape ", shape, " takes ", needed, " bytes after the header, got ", found);
  if (needed == 0) return zeros(shape, dtype);
  return reshape(from_big_endian(narrow(bytes, 0, header, needed), *dtype), shape);
}

}  // namespace sampan
