#include "target.h"

namespace sampan {

/// The header and the elements account for every byte.
void fuzz(std::string_view input) {
  const Tensor x = decode_idx(file_of(input));
  insist(4 * (1 + x.ndim()) + x.size() * size_of(x.dtype()) == std::ssize(input));
}

}  // namespace sampan
