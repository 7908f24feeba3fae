// The weights that each layer starts from. After the same seed they are those of Paddle. A layer
// that is to have no bias gets an undefined one.
#include <numbers>

#include "nn/recurrent.h"
#include "nn/spatial.h"

namespace sampan {
namespace {

thread_local bool is_lazy = false;

Tensor xavier_uniform(const Shape& shape) {
  return is_lazy ? blank_tensor(shape) : xavier_weights(blank_tensor(shape), true);
}

Tensor zero_bias(bool wanted, const Shape& shape) { return wanted ? zeros(shape) : Tensor(); }

}  // namespace

/// Says whether layers in this thread leave their random weights blank, and tells whether they did.
/// @op state internal
bool exchange_lazy(bool lazy) { return std::exchange(is_lazy, lazy); }

/// Throws unless a convolution can have these numbers of channels.
/// @op state internal
void check_conv_channels(const std::string& layer, int64_t in_channels, int64_t out_channels,
                         int64_t groups) {
  require(groups > 0 && in_channels % groups == 0 && out_channels % groups == 0, layer,
          "groups must divide both numbers of channels, got ", groups, " for ", in_channels,
          " and ", out_channels);
}

/// The weight and the bias of `Linear`.
/// @op state internal
OptionalTensors linear_weights(int64_t in_features, int64_t out_features, bool bias /* = true */) {
  require(in_features > 0 && out_features > 0, "Linear",
          "the numbers of features must be positive, got ", in_features, " and ", out_features);
  return {xavier_uniform({in_features, out_features}), zero_bias(bias, {out_features})};
}

/// The weight and the bias of `Bilinear`.
/// @op state internal
OptionalTensors bilinear_form_weights(int64_t in1_features, int64_t in2_features,
                                      int64_t out_features, bool bias /* = true */) {
  return {xavier_uniform({out_features, in1_features, in2_features}),
          zero_bias(bias, {1, out_features})};
}

/// The table of `Embedding`.
/// @op state internal
Tensors embedding_weights(int64_t num_embeddings, int64_t embedding_dim,
                          std::optional<int64_t> padding_idx /* = {} */) {
  const Tensor table = xavier_uniform({num_embeddings, embedding_dim});
  return {padding_idx && !is_lazy ? assign_index_(table, Values(1, *padding_idx), 0) : table};
}

/// The kernel and the bias of a convolution. Paddle's fan counts all the input channels, whatever
/// the groups.
/// @op state internal
OptionalTensors conv_weights(int64_t rank, int64_t in_channels, int64_t out_channels,
                             const Ints& kernel_size, int64_t groups /* = 1 */,
                             bool bias /* = true */, const Value& padding /* = 0 */,
                             const std::string& padding_mode /* = "zeros" */) {
  const std::string layer = sentence({"Conv", rank, "D"});
  check_conv_channels(layer, in_channels, out_channels, groups);
  check_conv_padding(layer, padding, padding_mode);
  const Ints window = per_axis(layer, "kernel_size", kernel_size, rank);
  const Tensor like = blank_tensor(batched(out_channels, in_channels / groups, window));
  const double fan = static_cast<double>(in_channels) * static_cast<double>(count(window));
  return {is_lazy ? like : kaiming_weights(like, false, fan, false, std::numbers::sqrt2),
          zero_bias(bias, {out_channels})};
}

/// The kernel and the bias of a transposed convolution.
/// @op state internal
OptionalTensors conv_transpose_weights(int64_t rank, int64_t in_channels, int64_t out_channels,
                                       const Ints& kernel_size, int64_t groups /* = 1 */,
                                       bool bias /* = true */) {
  const std::string layer = sentence({"Conv", rank, "DTranspose"});
  check_conv_channels(layer, in_channels, out_channels, groups);
  const Ints window = per_axis(layer, "kernel_size", kernel_size, rank);
  return {xavier_uniform(batched(in_channels, out_channels / groups, window)),
          zero_bias(bias, {out_channels})};
}

/// The slopes of `PReLU`.
/// @op state internal
Tensors prelu_weights(int64_t num_parameters /* = 1 */, double init /* = 0.25 */) {
  return {full({num_parameters}, init, default_dtype())};
}

/// The scale and the bias of `InstanceNorm`.
/// @op state internal
Tensors instance_norm_weights(int64_t num_features) {
  return {ones({num_features}), zeros({num_features})};
}

/// The weight and the bias of `GroupNorm`.
/// @op state internal
Tensors group_norm_weights(int64_t num_channels) { return instance_norm_weights(num_channels); }

/// The weight and the bias of `LayerNorm`, which are flat.
/// @op state internal
Tensors layer_norm_weights(const Ints& normalized_shape) {
  check_shape("LayerNorm", normalized_shape);
  return instance_norm_weights(count(normalized_shape));
}

/// The weight, the bias, the running mean and the running variance of `BatchNorm`.
/// @op state internal
Tensors batch_norm_weights(int64_t num_features) {
  const Shape shape{num_features};
  return {ones(shape), zeros(shape), zeros(shape), ones(shape)};
}

/// The weights of a recurrent cell, in the order in which `rnn_cell` takes them.
/// @op state internal
Tensors cell_weights(const std::string& mode, int64_t input_size, int64_t hidden_size,
                     int64_t proj_size /* = 0 */) {
  per_axis(mode, "hidden_size", {hidden_size}, 1);
  require(0 <= proj_size && proj_size < hidden_size, mode, "proj_size must be in [0, ", hidden_size,
          "), got ", proj_size);
  const int64_t rows = hidden_size * gate_count(mode, mode);
  const double bound = std::pow(hidden_size, -0.5);
  std::vector<Shape> shapes{
      {rows, input_size}, {rows, proj_size > 0 ? proj_size : hidden_size}, {rows}, {rows}};
  if (proj_size > 0) shapes.push_back({hidden_size, proj_size});
  Tensors weights;
  for (const Shape& shape : shapes) {
    weights.push_back(is_lazy ? blank_tensor(shape) : uniform(shape, {}, -bound, bound));
  }
  return weights;
}

}  // namespace sampan
