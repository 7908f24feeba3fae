#include "ops/precision.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// Shrinks those rows of `weight` at the column of `ids` whose norm exceeds `max_norm`.
void cap_norms(const Tensor& weight, const Tensor& ids, double max_norm, double norm_type) {
  require(max_norm > 0 && norm_type > 0, "embedding",
          "max_norm and norm_type must be positive, got ", max_norm, " and ", norm_type);
  const NoGrad no_grad;
  const Tensor rows = widened(gather_along(weight, ids, 0));
  const Tensor norms = vector_norm(rows, norm_type, 1, true);
  const Tensor capped = where(norms > max_norm, rows * (max_norm / (norms + 1e-7)), rows);
  overwrite("embedding", weight, scatter_along(weight, ids, capped, 0));
}

}  // namespace

/// The rows of `weight` at the ids in `x`, with zeros for `padding_idx`. Those whose norm exceeds
/// `max_norm` are first shrunk, in `weight` itself. The gradient is dense even with `sparse`.
/// @layer Embedding(num_embeddings, embedding_dim, padding_idx, max_norm, norm_type,
///   scale_grad_by_freq) start=embedding_weights weights=weight wrapped
/// @op in=nn.functional
Tensor embedding(const Tensor& x, const Tensor& weight,
                 std::optional<int64_t> padding_idx /* = {} */,
                 std::optional<double> max_norm /* = {} */, double norm_type /* = 2.0 */,
                 bool sparse /* = false */, bool scale_grad_by_freq /* = false */) {
  require(weight.ndim() == 2, "embedding", "the weight must have 2 axes, got ", weight.shape());
  const int64_t count = weight.shape(0);
  require(!padding_idx || (-count <= *padding_idx && *padding_idx < count), "embedding",
          "padding_idx must be in [", -count, ", ", count, "), got ", padding_idx.value_or(0));
  require(!sparse || !scale_grad_by_freq, "embedding", "sparse excludes scale_grad_by_freq");
  require<NotImplementedError>(is_integer(x), "embedding",
                               "the ids must be of an integer dtype, got ", x.dtype());
  const Tensor ids = reshape_exactly(index_within("embedding", x, 0, count), {x.size(), 1});
  if (max_norm.value_or(0) != 0) cap_norms(weight, ids, *max_norm, norm_type);

  Tensor rows = gather_along(weight, ids, 0);
  if (padding_idx) rows = where(ids == (*padding_idx + count) % count, 0, rows);
  if (scale_grad_by_freq) {
    const Tensor uses =
        scatter_along(zeros({count, 1}, DType::Int64), ids, ones_like(ids), 0, true);
    rows = record("embedding", clone(detach(rows)))
               .wrt(
                   rows, [](auto& g, auto& uses) { return g / astype(uses, g.dtype()); },
                   gather_along(uses, ids, 0));
  }
  Shape shape = x.shape();
  shape.push_back(weight.shape(1));
  return reshape_exactly(rows, shape);
}

}  // namespace sampan
