#include "target.h"

namespace sampan {

/// Writing to a key reaches as many elements as reading from it gives.
void fuzz(std::string_view input) {
  const Tensor x = zeros({2, 3, 4});
  const Values key(1, std::string(input));
  const int64_t selected = index(x, key).size();
  insist(item(count_nonzero(assign_index_(x, key, 1))).integer() == selected);
}

}  // namespace sampan
