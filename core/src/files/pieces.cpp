#include "ops/op.h"

namespace sampan {

/// Views of at most 1 MiB that hold the elements of `x` in row-major order. A writer that copies
/// one at a time needs no room for a second `x`, whatever its layout and place.
/// @op state internal
Tensors pieces_of(const Tensor& x) {
  constexpr int64_t kPiece = 1 << 20, kMostBytes = int64_t{1} << 40;
  const int64_t bytes = x.size() * size_of(x.dtype());
  require<MemoryError>(bytes <= kMostBytes, "save", "a tensor may take 1 TiB, got ", x.shape());
  const Tensor whole = detach(x);
  if (bytes <= kPiece) return Tensors(bytes > 0 ? 1 : 0, whole);

  Tensors pieces;
  const int64_t rows = x.shape(0), step = kPiece / (bytes / rows);
  if (step == 0) {
    for (const Tensor& row : unbind(whole)) {
      for (const Tensor& piece : pieces_of(row)) pieces.push_back(piece);
    }
    return pieces;
  }
  for (int64_t row = 0; row < rows; row += step) {
    pieces.push_back(narrow(whole, 0, row, std::min(step, rows - row)));
  }
  return pieces;
}

}  // namespace sampan
