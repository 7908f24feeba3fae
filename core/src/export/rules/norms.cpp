// Norms, and the other ops with a weight for each channel.
#include "export/site.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

/// A vector laid along the channels of `x`.
Name along_channels(Site& site, const char* parameter) {
  if (!site.has(parameter)) return {};
  Values shape(site.tensor("x").ndim() - 1, 1);
  shape[0] = -1;
  return site.node("Reshape", {site.eval(parameter), site.vector(shape)});
}

/// The argument as `count` elements, which are `otherwise` if it is None.
Name flat_or(Site& site, const char* parameter, double otherwise, int64_t count) {
  if (!site.has(parameter)) return site.value(Values(count, otherwise), site.dtype);
  const Name x = site.eval(parameter);
  return site.tensor(parameter).ndim() == 1 ? x : site.eval("Reshape($0, [-1])", {x});
}

int64_t channels_of(Site& site) {
  const int64_t axis = site.has_channels_last() ? -1 : 1;
  expect(site.builder.is_fixed(site.tensor("x"), axis), " with open channels");
  return site.tensor("x").shape(axis);
}

Names write_batch_norm(Site& site) {
  expect(site.has("use_global_stats") ? site.integer("use_global_stats") != 0
                                      : site.integer("training") == 0);
  const int64_t channels = channels_of(site);
  return {site.eval(
      "restored(BatchNormalization(first(x), $0, $1, $2, $3, epsilon=epsilon))",
      {flat_or(site, "weight", 1, channels), flat_or(site, "bias", 0, channels),
       flat_or(site, "running_mean", 0, channels), flat_or(site, "running_var", 1, channels)})};
}

Names write_group_norm(Site& site) {
  const int64_t groups = site.has("num_groups") ? site.integer("num_groups") : channels_of(site);
  const Name x = site.eval("first(x)");
  const Name unit = site.node("InstanceNormalization",
                              {site.node("Reshape", {x, site.vector({0, groups, -1})}),
                               flat_or(site, "", 1, groups), flat_or(site, "", 0, groups)},
                              {{"epsilon", site.real(site.has("eps") ? "eps" : "epsilon")}});
  return {site.eval("restored(Reshape($0, Shape($1)) * $2 + $3)",
                    {unit, x, along_channels(site, "weight"), along_channels(site, "bias")})};
}

Names write_layer_norm(Site& site) {
  const Ints shape = site.ints("normalized_shape");
  const auto shaped = [&](const std::string& parameter) {
    const bool fits = !site.has(parameter) || site.tensor(parameter).shape() == shape;
    return site.eval(fits ? parameter : "Reshape(" + parameter + ", [normalized_shape])");
  };
  if (site.name == "rms_norm") {
    Values axes;
    while (axes.size() < shape.size()) axes.push_back(-1 - std::ssize(axes));
    return {site.eval("input / Sqrt(ReduceMean(input * input, $0) + eps) * $1",
                      {site.vector(axes), shaped("weight")})};
  }
  const Name weight =
      site.has("weight") ? shaped("weight") : site.eval("Expand(1, [normalized_shape])");
  return {site.node("LayerNormalization", {site.eval("x"), weight, shaped("bias")},
                    {{"axis", -std::ssize(shape)}, {"epsilon", site.real("epsilon")}})};
}

Names write_local_response_norm(Site& site) {
  expect(site.integer("size") % 2 == 1, " with an even size");
  return {site.eval("restored(LRN(first(x), size=size, alpha=alpha, beta=beta, bias=k))")};
}

Names write_weight_norm(Site& site) {
  const int64_t rank = site.tensor("direction").ndim();
  Values others, shape(rank, 1);
  for (const int64_t axis : all_axes(rank)) {
    if (site.has("axis") && axis == site.axis("axis", rank)) {
      shape[axis] = -1;
    } else {
      others.push_back(axis);
    }
  }
  return {
      site.eval("direction * Reshape(lengths, $0) /"
                "Sqrt(ReduceSum(direction * direction, $1, noop_with_empty_axes=1) + 1e-24)",
                {site.vector(shape), site.vector(others)})};
}

Names write_prelu(Site& site) {
  if (site.tensor("weight").size() == 1) return {site.eval("PRelu(x, one(weight))")};
  return {site.eval("restored(PRelu(first(x), $0))", {along_channels(site, "weight")})};
}

}  // namespace

std::span<const Rule> norm_rules() {
  static constexpr Rule kRules[] = {
      {"batch_norm", "", nullptr, write_batch_norm},
      {"group_norm instance_norm", "", nullptr, write_group_norm},
      {"layer_norm rms_norm", "", nullptr, write_layer_norm},
      {"local_response_norm", "x=4D", nullptr, write_local_response_norm},
      {"weight_of_lengths", "", nullptr, write_weight_norm},
      {"prelu", "", nullptr, write_prelu},
  };
  return kRules;
}

}  // namespace sampan::tracing
