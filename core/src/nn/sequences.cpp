// Batches of sequences of unequal lengths, and the beams that search for them.
#include "ops/op.h"

namespace sampan {

/// For each length in `x`, a new last axis that is 1 at that many positions and then 0. Its size
/// is `maxlen`, or the greatest length.
/// @op in=nn.functional
Tensor sequence_mask(const Tensor& x, std::optional<int64_t> maxlen /* = {} */,
                     DType dtype /* = DType::Int64 */) {
  const DType exact = is_inexact(x.dtype()) ? DType::Float64 : DType::Int64;
  const Tensor lengths = astype(detach(x), exact);
  int64_t size = maxlen.value_or(-1);
  if (size < 0) size = x.size() == 0 ? 0 : item(astype(max(lengths), DType::Int64)).integer();
  return astype(arange(size, {}, 1, exact) < unsqueeze(lengths, -1), dtype);
}

/// The ids on the way to each last beam of a search, found by following `parents` backwards. All
/// three are [steps, batch, beams].
/// @op in=nn.functional
Tensor gather_tree(const Tensor& ids, const Tensor& parents) {
  require(ids.ndim() == 3 && parents.shape() == ids.shape(), "gather_tree",
          "ids and parents must both be [steps, batch, beams], got ", ids.shape(), " and ",
          parents.shape());
  if (ids.size() == 0) return clone(ids);
  const Tensors links = unbind(index_within("gather_tree", parents, 0, ids.shape(2)));
  Tensors beams(links.size(), broadcast("gather_tree", arange(ids.shape(2)), links[0].shape()));
  for (size_t step = links.size() - 1; step > 0; --step)
    beams[step - 1] = gather_along(links[step], beams[step], 1);
  return gather_along(ids, stack(beams), 2);
}

}  // namespace sampan
