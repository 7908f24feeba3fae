// Normalisations. All but the last two view their input as [batch, channels, elements] for one
// kernel, in which a channel is whatever shares a mean.
#include "nn/spatial.h"
#include "ops/precision.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// Paddle holds these settings in float32, which shows in float64 results.
double checked_epsilon(std::string_view op, double epsilon) {
  require(0 <= epsilon && epsilon <= 1e30, op, "epsilon must be finite and not negative, got ",
          epsilon);
  return in_pytorch() ? epsilon : static_cast<float>(epsilon);
}

/// One of the vectors of a normalisation, flat and as the kernel takes it beside `x`.
Tensor vector_for(std::string_view op, std::string_view name, const Tensor& given, int64_t size,
                  const Tensor& x) {
  if (!given.defined()) return {};
  require(given.size() == size, op, name, " needs ", size, " elements, got the shape ",
          given.shape());
  const DType dtype = compute_dtype(x.dtype());
  require(is_floating_point(given) && compute_dtype(given.dtype()) == dtype, op, "x and ", name,
          " must have one dtype, got ", x.dtype(), " and ", given.dtype(), "; cast x with astype");
  return contiguous(astype(given.ndim() == 1 ? given : flatten(given), dtype));
}

/// `size` times `value`, as the kernel takes a vector beside `x`.
Tensor vector_of(int value, int64_t size, const Tensor& x) {
  return full({size}, value, compute_dtype(x.dtype()));
}

/// Room for the gradients of an input, and of its weight and its bias.
Tensors gradients_like(std::string_view op, const Tensor& x, const Tensor& weight) {
  Tensors d;
  for (const Tensor& like : {x, weight, weight})
    d.push_back(allocate(op, like.shape(), like.dtype(), backend_of(x)));
  return d;
}

/// x * weight + bias, where either may be missing and both lie along `axis`.
Tensor scale_and_shift(std::string_view op, Tensor x, const Tensor& weight, const Tensor& bias,
                       int64_t axis) {
  const auto laid = [&](std::string_view name, const Tensor& given) {
    return along_axis(vector_for(op, name, given, x.shape(axis), x), axis, x.ndim());
  };
  if (weight.defined()) x = x * laid("the weight", weight);
  return bias.defined() ? x + laid("the bias", bias) : x;
}

struct Moments {
  Tensor mean, variance;
};

Tensor channel_mean(const Tensor& x) { return mean(x, {0, 2}, true); }

/// `x` less its mean and over its deviation, and the inverse of that deviation.
std::pair<Tensor, Tensor> standardized(const Tensor& x, const Moments& given, double epsilon,
                                       bool measures) {
  const Tensor rough = x - unsqueeze(given.mean, 1);
  const Tensor centred = measures ? rough - channel_mean(rough) : rough;
  const Tensor inverse =
      rsqrt((measures ? channel_mean(square(centred)) : unsqueeze(given.variance, 1)) + epsilon);
  return {centred * inverse, inverse};
}

/// What the kernel's gradient computes, in ops that have gradients themselves.
Tensors composite_norm_gradients(const Tensor& g, const Tensor& x, const Tensor& weight,
                                 const Moments& given, double epsilon, bool measures) {
  const auto [unit, inverse] = standardized(x, given, epsilon, measures);
  const Tensor through = measures ? g - channel_mean(g) - unit * channel_mean(g * unit) : g;
  return {through * inverse * unsqueeze(weight, 1), sum(g * unit, {0, 2}), sum(g, {0, 2})};
}

/// Normalises the dense `x` by `moments`, or if those are undefined by its own, which it then sets.
Tensor normalized(std::string_view op, const Tensor& x, Moments& moments, double epsilon,
                  const Tensor& scale = {}, const Tensor& shift = {}) {
  if (x.size() == 0) return clone(x);
  const bool measures = !moments.mean.defined();
  const auto room = [&] {
    return allocate(op, {x.shape(1)}, compute_dtype(x.dtype()), backend_of(x));
  };
  if (measures) moments = {room(), room()};
  Tensor y = allocate(op, x.shape(), x.dtype(), backend_of(x));
  const Tensor weight = scale.defined() ? scale : vector_of(1, x.shape(1), x),
               bias = shift.defined() ? shift : vector_of(0, x.shape(1), x);
  const auto settings = [=](const Moments& m, const Tensor& w) {
    return Normalization{view_of(m.mean), view_of(m.variance), view_of(w), epsilon, measures};
  };
  if (!backend_of(x).norm(settings(moments, weight), view_of(y), view_of(x), view_of(bias))) {
    const NoGrad no_grad;
    if (measures) moments = {mean(x, {0, 2}), var(x, {0, 2}, false)};
    y = standardized(x, moments, epsilon, measures).first * unsqueeze(weight, 1) +
        unsqueeze(bias, 1);
  }

  const auto rule = [=](const Tensors& grads, const Tensors& saved) {
    const Tensor &x = saved[0], &w = saved[1], g = contiguous(rounded_like(grads[0], x));
    const Moments m{saved[2], saved[3]};
    const Tensors d = gradients_like(op, x, w);
    const bool is_fused = !is_grad_enabled() &&
                          backend_of(x).norm_gradient(settings(m, w), view_of(d[0]), view_of(d[1]),
                                                      view_of(d[2]), view_of(g), view_of(x));
    return is_fused ? d
                    : composite_norm_gradients(without_half(g), without_half(x), w, m, epsilon,
                                               measures);
  };
  record_joint(op, {y}, {x, weight, bias}, {x, weight, moments.mean, moments.variance}, rule);
  keep_halves(y);
  return y;
}

/// The dense `x`, of [items, channels, elements], with each of an item's `groups` normalised on its
/// own, and then with a weight and a bias for each channel.
Tensor composite_group_norm(std::string_view op, const Tensor& x, int64_t groups,
                            const Tensor& weight, const Tensor& bias, double epsilon) {
  Moments own;
  const Tensor unit = normalized(op, reshape(x, {1, x.shape(0) * groups, -1}), own, epsilon);
  return scale_and_shift(op, reshape(unit, x.shape()), weight, bias, 1);
}

/// The same in one pass, if the back end can.
Tensor normalized_parts(std::string_view op, const Tensor& x, int64_t groups, const Tensor& scale,
                        const Tensor& shift, double epsilon) {
  epsilon = checked_epsilon(op, epsilon);
  if (x.size() == 0) return scale_and_shift(op, clone(x), scale, shift, 1);
  const auto vector = [&](std::string_view name, const Tensor& given, int otherwise) {
    return given.defined() ? vector_for(op, name, given, x.shape(1), x)
                           : vector_of(otherwise, x.shape(1), x);
  };
  const Tensor weight = vector("the weight", scale, 1), bias = vector("the bias", shift, 0);
  const Shape rows{x.shape(0) * groups, x.shape(1) / groups, x.shape(2)};
  const auto by_rows = [rows](const Tensor& dense) {
    const View view = view_of(dense);
    return View{view.data, view.dtype, rows, {}, view.device};
  };
  const Tensor y = allocate(op, x.shape(), x.dtype(), backend_of(x));
  if (!backend_of(x).row_norm({view_of(weight), epsilon}, by_rows(y), by_rows(x), view_of(bias)))
    return composite_group_norm(op, x, groups, scale, shift, epsilon);

  const auto rule = [=](const Tensors& grads, const Tensors& saved) -> Tensors {
    const Tensor& w = saved[1];
    if (is_grad_enabled()) {
      const Tensor &g = grads[0], x = without_half(saved[0]);
      const auto by_part = [&](const Tensor& of) { return reshape(of, {1, rows[0], -1}); };
      const Tensor parts = by_part(x), one = filled(op, {rows[0]}, x, 1);
      const Moments rough{mean(detach(parts), {0, 2})};
      const Tensor unit = reshape(standardized(parts, rough, epsilon, true).first, x.shape());
      const Tensor dx = composite_norm_gradients(by_part(g * unsqueeze(w, 1)), parts, one, rough,
                                                 epsilon, true)[0];
      return {reshape(dx, x.shape()), sum(g * unit, {0, 2}), sum(g, {0, 2})};
    }
    const Tensor &x = saved[0], g = contiguous(rounded_like(grads[0], x));
    Tensors d = gradients_like(op, x, w);
    backend_of(x).row_norm_gradient({view_of(w), epsilon}, by_rows(d[0]), view_of(d[1]),
                                    view_of(d[2]), by_rows(g), by_rows(x));
    return d;
  };
  record_joint(op, {y}, {x, weight, bias}, {x, weight}, rule);
  keep_halves(y);
  return y;
}

/// With no `groups`, each channel is one.
Tensor normalized_groups(std::string_view op, const Tensor& x, std::optional<int64_t> groups,
                         const Tensor& weight, const Tensor& bias, double epsilon,
                         const std::string& data_format) {
  const Format format(op, x, data_format);
  const Tensor in = compact_input(op, format.channels_first(x));
  require(!groups || (*groups > 0 && in.shape(1) % *groups == 0), op,
          "num_groups must divide the channels, got ", groups.value_or(0), " for ", in.shape(1));
  const Tensor stacked = reshape_exactly(in, {in.shape(0), in.shape(1), count(spatial_shape(in))});
  const Tensor y = reshape_exactly(
      normalized_parts(op, stacked, groups.value_or(in.shape(1)), weight, bias, epsilon),
      in.shape());
  return astype(format.restored(y), x.dtype());
}

/// `x` as a dense matrix, with its last axes, whose sizes must be `shape`, in each row.
Tensor rows_of(std::string_view op, const Tensor& x, const Shape& shape) {
  const int64_t leading = x.ndim() - std::ssize(shape);
  require(!shape.empty() && leading >= 0 &&
              std::equal(shape.begin(), shape.end(), x.shape().begin() + leading),
          op, "the shape of x must end in normalized_shape, got ", x.shape(), " and ", shape);
  const int64_t rows = count({x.shape().begin(), x.shape().begin() + leading});
  return reshape_exactly(compact_input(op, x), {rows, count(shape)});
}

}  // namespace

/// Standardises each channel over the batch. In training it uses the batch's own mean and biased
/// variance, and moves the running ones toward them, keeping the share `momentum` of the old.
/// Otherwise it uses the running ones. `use_global_stats` overrules `training`.
/// @layer BatchNorm(num_features, momentum, epsilon, data_format, use_global_stats)
///   start=batch_norm_weights weights=weight,bias buffers=_mean:running_mean,_variance:running_var
///   alias=BatchNorm1D,BatchNorm2D,BatchNorm3D wrapped
/// @op in=nn.functional
Tensor batch_norm(const Tensor& x, const Tensor& running_mean, const Tensor& running_var,
                  const Tensor& weight /* = {} */, const Tensor& bias /* = {} */,
                  bool training /* = false */, double momentum /* = 0.9 */,
                  double epsilon /* = 1e-05 */, const std::string& data_format /* = "NCHW" */,
                  std::optional<bool> use_global_stats /* = {} */) {
  constexpr std::string_view op = "batch_norm";
  const Format format(op, x, data_format);
  const Tensor in = compact_input(op, format.channels_first(x));
  const int64_t channels = in.shape(1), elements = count(spatial_shape(in));
  const Moments running{vector_for(op, "the running mean", detach(running_mean), channels, in),
                        vector_for(op, "the running variance", detach(running_var), channels, in)};
  const Tensor scale = vector_for(op, "the weight", weight, channels, in),
               shift = vector_for(op, "the bias", bias, channels, in);
  epsilon = checked_epsilon(op, epsilon);
  require(0 <= momentum && momentum <= 1, op, "momentum must be from 0 to 1, got ", momentum);
  const bool measures = !use_global_stats.value_or(!training);
  // A lone value has no variance, and Paddle lets it through.
  if (x.size() == 0 || (measures && x.size() == channels)) return clone(x);

  // Copies, since a step of training may change the running moments before the backward pass.
  Moments moments = measures ? Moments() : Moments{clone(running.mean), clone(running.variance)};
  const auto run = [&](const Tensor& of) {
    return normalized(op, of, moments, epsilon, scale, shift);
  };
  // The kernel works along the last axis. If that has one element, the batch takes its place.
  const auto turned = [](const Tensor& of) { return contiguous(swapaxes(of, 0, 2)); };
  const Tensor stacked = reshape(in, {in.shape(0), channels, elements});
  const Tensor y = elements == 1 ? turned(run(turned(stacked))) : run(stacked);
  if (measures) {
    const NoGrad no_grad;
    const double kept = static_cast<float>(momentum);
    const auto update = [&](const Tensor& target, const Tensor& old, const Tensor& fresh) {
      overwrite(op, target, reshape(map(op, fn::Blend{kept}, old, fresh), target.shape()));
    };
    update(running_mean, running.mean, moments.mean);
    update(running_var, running.variance, moments.variance);
  }
  return astype(format.restored(reshape(y, in.shape())), x.dtype());
}

/// Standardises each sample over its last axes, whose sizes are `normalized_shape`.
/// @layer LayerNorm start=layer_norm_weights weights=weight,bias wrapped
/// @op in=nn.functional,paddle
Tensor layer_norm(const Tensor& x, const Ints& normalized_shape, const Tensor& weight /* = {} */,
                  const Tensor& bias /* = {} */, double epsilon /* = 1e-05 */) {
  const Tensor rows = rows_of("layer_norm", x, normalized_shape);
  const Tensor y =
      normalized_parts("layer_norm", reshape_exactly(rows, {rows.shape(0), rows.shape(1), 1}), 1,
                       weight, bias, epsilon);
  return astype(reshape_exactly(y, x.shape()), x.dtype());
}

/// Standardises each of `num_groups` groups of channels in each sample.
/// @layer GroupNorm(num_groups, num_channels, epsilon, data_format)
///   start=group_norm_weights weights=weight,bias wrapped
/// @op in=nn.functional,paddle
Tensor group_norm(const Tensor& x, int64_t num_groups, double epsilon /* = 1e-05 */,
                  const Tensor& weight /* = {} */, const Tensor& bias /* = {} */,
                  const std::string& data_format /* = "NCHW" */) {
  return normalized_groups("group_norm", x, num_groups, weight, bias, epsilon, data_format);
}

/// Standardises each channel of each sample by its own moments. As in Paddle there are no running
/// ones, so `momentum` has nothing to act on.
/// @layer InstanceNorm(num_features, epsilon:eps, momentum, weight_attr, bias_attr, data_format)
///   start=instance_norm_weights weights=scale:weight,bias private
///   alias=InstanceNorm1D,InstanceNorm2D,InstanceNorm3D
/// @op in=nn.functional
Tensor instance_norm(const Tensor& x, const Tensor& running_mean /* = {} */,
                     const Tensor& running_var /* = {} */, const Tensor& weight /* = {} */,
                     const Tensor& bias /* = {} */, bool use_input_stats /* = true */,
                     double momentum /* = 0.9 */, double eps /* = 1e-05 */,
                     const std::string& data_format /* = "NCHW" */) {
  require(0 <= momentum && momentum <= 1, "instance_norm", "momentum must be from 0 to 1, got ",
          momentum);
  require<NotImplementedError>(
      use_input_stats && !running_mean.defined() && !running_var.defined(), "instance_norm",
      "running moments are not supported, and Paddle ignores them; leave them out");
  return normalized_groups("instance_norm", x, {}, weight, bias, eps, data_format);
}

/// Divides each sample by its root mean square over the last axes, of sizes `normalized_shape`.
/// @op in=nn.functional
Tensor rms_norm(const Tensor& input, const Ints& normalized_shape, const Tensor& weight /* = {} */,
                double eps /* = 1e-05 */) {
  const Tensor rows = without_half(rows_of("rms_norm", input, normalized_shape));
  eps = checked_epsilon("rms_norm", eps);
  const Tensor squares = sum_of_products(rows, rows, {1}) / rows.shape(1);
  const auto by_norm = [&] {
    return rows / hypot(vector_norm(rows, 2, 1, true) / std::sqrt(rows.shape(1)), std::sqrt(eps));
  };
  const Tensor unit = has_overflowed(squares) ? by_norm() : rows * rsqrt(squares + eps);
  const Tensor y = scale_and_shift("rms_norm", unit, weight, {}, 1);
  return astype(reshape_exactly(y, input.shape()), input.dtype());
}

/// x / (k + alpha * m) ** beta, where m is the mean square over `size` neighbouring channels.
/// @layer LocalResponseNorm
/// @op in=nn.functional
Tensor local_response_norm(const Tensor& x, int64_t size, double alpha /* = 0.0001 */,
                           double beta /* = 0.75 */, double k /* = 1.0 */,
                           const std::string& data_format /* = "NCHW" */) {
  constexpr std::string_view op = "local_response_norm";
  const Format format(op, x, data_format);
  require(x.ndim() >= 3, op, "x needs at least 3 axes, got the shape ", x.shape());
  per_axis(op, "size", {size}, 1);
  const Tensor in = kernel_input(op, format.channels_first(x));
  const Tensor squares = unsqueeze(flatten(square(in), 2), 1);
  // Padding of size / 2 on both sides gives an even size one window too many.
  const Tensor means =
      narrow(avg_pool2d(squares, {size, 1}, {1}, {size / 2, 0}, false, false), 2, 0, in.shape(1));
  const Tensor y = in / pow(reshape_exactly(means, in.shape()) * alpha + k, beta);
  return astype(format.restored(y), x.dtype());
}

}  // namespace sampan
