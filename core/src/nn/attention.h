#pragma once

#include "sampan/tensor.h"

namespace sampan {

/// softmax(query · key × scale + bias) · value, among tensors of [batch, heads, steps, size].
/// Groups of query heads may share a key head.
struct AttentionCall {
  Tensor query, key, value;
  /// Added to the scores, if defined. A query from which it hides every key gives zeros.
  Tensor bias;
  double scale;
  bool is_causal = false;
  double dropout_p = 0;
};

/// The result and the weights, in ordinary ops. The scores take memory by the square of the length.
std::pair<Tensor, Tensor> attend_at_once(const AttentionCall& call);

/// The result, by the back end's kernel if it has one, and then in memory that grows with the
/// length.
Tensor attend(const AttentionCall& call);

}  // namespace sampan
