// Convolutions, poolings and resizing.
#include "nn/spatial.h"

#include <cmath>

#include "export/site.h"

namespace sampan::tracing {
namespace {

/// The spatial axes of a call's `x`.
struct Space {
  explicit Space(const Site& site)
      : x(site.tensor("x")), rank(x.ndim() - 2), first(site.has_channels_last() ? 1 : 2) {
    for (int64_t axis = first; axis < first + rank; ++axis) {
      lengths.push_back(x.shape(axis));
      is_fixed &= site.builder.is_fixed(x, axis);
    }
  }

  Tensor x;
  int64_t rank, first;
  Shape lengths;
  bool is_fixed = true;
};

Windows windows_of(const Site& site, const Ints& size, const Value& padding) {
  expect(tensors_of(padding).empty(), " with padding that is a tensor or an open size");
  return Windows(site.name, Space(site).lengths, size,
                 site.has("stride") ? site.ints("stride") : size,
                 site.has("dilation") ? site.ints("dilation") : Ints{1}, padding,
                 site.has_channels_last(), site.integer("ceil_mode") != 0);
}

/// Pads as far as the last windows reach. Runtimes disagree on windows that reach past the padding.
void cover_last_windows(Windows& windows) {
  auto after = windows.after.begin();
  for (const Slide& s : used(windows.slides, std::ssize(windows.after))) {
    *after = std::max(*after, s.at(s.count - 1, 0) + s.extent() - s.length);
    ++after;
  }
}

Attributes attributes_of(const Site& site, Windows& windows) {
  const Space space(site);
  Ints sizes, strides, dilations, pads;
  for (const Slide& s : used(windows.slides, space.rank)) {
    sizes.push_back(s.size), strides.push_back(s.stride);
    dilations.push_back(s.dilation), pads.push_back(s.before);
  }
  pads.insert(pads.end(), windows.after.begin(), windows.after.end());
  Attributes attributes{{"kernel_shape", sizes}, {"strides", strides}};
  if (site.has("groups"))
    attributes["group"] = site.integer("groups"), attributes["dilations"] = dilations;
  // With strides, the amounts of SAME follow from the sizes.
  if (upper_case(site.text("padding")) == "SAME" && !space.is_fixed && count(strides) > 1) {
    expect(!site.name.ends_with("transpose"), " with SAME padding along an open axis");
    attributes["auto_pad"] = "SAME_UPPER";
  } else {
    attributes["pads"] = pads;
  }
  return attributes;
}

Names write_conv(Site& site) {
  const Space space(site);
  Name x = site.eval("first(x)");
  Value padding = site.at("padding");
  if (site.has("padding_mode") && site.text("padding_mode") != "zeros") {
    Values amounts(2 * space.x.ndim(), std::exchange(padding, 0));
    std::fill_n(amounts.begin(), 4, 0);
    x = padded(site, x, amounts, site.text("padding_mode"));
  }
  const Tensor weight = site.tensor("weight");
  for (int64_t axis = 2; axis < weight.ndim(); ++axis) expect(site.builder.is_fixed(weight, axis));
  Windows windows = windows_of(site, spatial_shape(weight), padding);
  const bool is_transposed = site.name.ends_with("transpose");
  if (!is_transposed && space.is_fixed) cover_last_windows(windows);
  Attributes attributes = attributes_of(site, windows);
  if (is_transposed) {
    expect(space.is_fixed || !site.has("output_size"), " with output_size along an open axis");
    Ints extra;
    for (const Slide& s : used(windows.slides, space.rank)) {
      const int64_t axis = std::ssize(extra);
      const int64_t least = (s.length - 1) * s.stride + s.extent() - s.before - windows.after[axis];
      extra.push_back(site.results[0].shape(space.first + axis) - least);
    }
    attributes["output_padding"] = extra;
  }
  const bool is_flat = !site.has("bias") || site.tensor("bias").ndim() == 1;
  const Name bias = site.eval(is_flat ? "bias" : "Reshape(bias, [-1])");
  const Name y = site.node(is_transposed ? "ConvTranspose" : "Conv", {x, site.eval("weight"), bias},
                           attributes);
  return {site.eval("restored($0)", {y})};
}

/// For a window whose size is open, as in `max_pool1d(x, x.shape[2])`.
Names write_only_window(Site& site) {
  const Space space(site);
  const Tensor& y = site.results[0];
  for (int64_t axis = space.first; axis < space.first + space.rank; ++axis)
    expect(y.shape(axis) == 1 && site.builder.is_fixed(y, axis), " with windows of an open size");
  expect(site.text("padding").empty() && site.ints("padding") == Ints{0});
  const Name window =
      site.eval("Slice(first(x), $0, Concat([9e18, 9e18], Expand([kernel_size], $1), axis=0))",
                {site.vector(Values(y.ndim(), 0)), site.vector(space.rank)});
  const char* type = site.name.starts_with("max") ? "GlobalMaxPool" : "GlobalAveragePool";
  return {site.eval("restored($0)", {site.node(type, {window})})};
}

Names write_pool(Site& site) {
  if (!tensors_of(site.at("kernel_size")).empty()) return write_only_window(site);
  const Space space(site);
  Windows windows = windows_of(site, site.ints("kernel_size"), site.at("padding"));
  const bool counts_padding = site.has("exclusive") && site.integer("exclusive") == 0;
  const Ints given = windows.after;
  if (space.is_fixed) cover_last_windows(windows);
  for (int64_t axis = 0; axis < space.rank; ++axis) {
    const Slide& s = used(windows.slides, space.rank)[axis];
    const int64_t after = windows.after[axis];
    const bool is_even = after == given[axis] && after == s.before &&
                         (space.is_fixed || (site.integer("ceil_mode") == 0 &&
                                             upper_case(site.text("padding")) != "SAME"));
    expect(is_even || !counts_padding, " that counts uneven padding");
    expect(s.before < s.size && after < s.size, " with padding as wide as its window");
  }
  Attributes attributes = attributes_of(site, windows);
  if (!space.is_fixed) attributes["ceil_mode"] = site.integer("ceil_mode");
  if (counts_padding) attributes["count_include_pad"] = int64_t{1};
  const char* type = site.name.starts_with("max") ? "MaxPool" : "AveragePool";
  return {site.eval("restored($0)", {site.node(type, {site.eval("first(x)")}, attributes)})};
}

Names write_adaptive_pool(Site& site) {
  const Space space(site);
  const Tensor& y = site.results[0];
  const bool is_max = site.name.starts_with("adaptive_max");
  Ints counts, sizes;
  bool divides = space.is_fixed, is_global = true;
  for (int64_t axis = 0; axis < space.rank; ++axis) {
    counts.push_back(y.shape(space.first + axis));
    expect(counts[axis] > 0);
    sizes.push_back(space.lengths[axis] / counts[axis]);
    const bool is_fixed = site.builder.is_fixed(y, space.first + axis);
    divides &= is_fixed && space.lengths[axis] % counts[axis] == 0;
    is_global &= is_fixed && counts[axis] == 1;
  }
  Name x = site.eval("first(x)");
  if (is_global) {
    x = site.node(is_max ? "GlobalMaxPool" : "GlobalAveragePool", {x});
  } else if (divides) {
    x = site.node(is_max ? "MaxPool" : "AveragePool", {x},
                  {{"kernel_shape", sizes}, {"strides", sizes}});
  }
  // Uneven windows are a product with a matrix of shares. Each axis in turn comes last.
  Ints turn = all_axes(space.x.ndim());
  std::rotate(turn.begin() + 2, turn.begin() + 3, turn.end());
  const Value given = site.at("output_size");
  for (int64_t axis = 0; !is_global && !divides && axis < space.rank; ++axis) {
    expect(!is_max && !given.as<Tensor>(), " with uneven windows");
    const Name length = site.size(space.x, space.first + axis);
    const Value& wanted = items_in(given)[axis % items_in(given).size()];
    x = site.eval(
        "i = int(Range(0, $2, 1)); at = int(Unsqueeze(Range(0, $1, 1), [1]));"
        "is_within = cast(int(And(at + 1 > i * $1 / $2, at * $2 < (i + 1) * $1)));"
        "MatMul($0, is_within / ReduceSum(is_within, [0]))",
        {site.node("Transpose", {x}, {{"perm", turn}}), length,
         wanted.as<None>() ? length : site.value(wanted, DType::Int64)});
  }
  return {site.eval("restored($0)", {x})};
}

Names write_interpolate(Site& site) {
  const Space space(site);
  const std::string mode = upper_case(site.text("mode"));
  expect(mode != "AREA", " in the mode area");
  const bool is_scaled = site.has("scale_factor");
  const Value given = site.at(is_scaled ? "scale_factor" : "size");
  const bool aligns_corners = site.integer("align_corners") != 0;
  site.locals["image"] = site.eval("first(x)");
  // As in the op, the sizes and the steps between outputs are worked out in float64.
  const DType dtype = std::exchange(site.dtype, DType::Float64);
  const Name lengths = site.eval("from = Cast(Shape(image, start=2), to=11); from");
  const Name sizes = site.eval(
      "given = Expand(Reshape($0, [-1]), $1); to = Floor(given * $2); Cast(to, to=7)",
      {site.value(given, DType::Float64), site.vector(space.rank), is_scaled ? lengths : Name()});
  const bool keeps_scale =
      is_scaled && !aligns_corners && site.integer("recompute_scale_factor") == 0;
  const Name steps = site.eval(keeps_scale ? "Cast(1 / given, to=1)" : "Cast(from / to, to=1)");
  site.dtype = dtype;

  Name x = site.locals["image"];
  Attributes attributes{{"mode", mode == "NEAREST"   ? "nearest"
                                 : mode == "BICUBIC" ? "cubic"
                                                     : "linear"}};
  const bool aligns_starts =
      mode == "NEAREST" || (mode != "BICUBIC" && site.integer("align_mode") == 1);
  attributes["coordinate_transformation_mode"] = aligns_corners  ? "align_corners"
                                                 : aligns_starts ? "asymmetric"
                                                                 : "half_pixel";
  Values scales{1, 1};
  bool is_whole = keeps_scale && is_inexact(dtype);
  for (int64_t axis = 0; keeps_scale && axis < space.rank; ++axis) {
    const Value& scale = scales.emplace_back(items_in(given)[axis % items_in(given).size()]);
    expect(scale.as<Scalar>() != nullptr, " with a scale that is a tensor or an open size");
    is_whole &= std::fmod(scale.as<Scalar>()->real(), 1) == 0;
  }
  if (mode == "NEAREST" && !is_whole) {
    // Resize would round some of the choices otherwise.
    for (int64_t axis = 0; axis < space.rank; ++axis) {
      const Name sources = site.eval(
          "int(Min(Cast(Cast(Range(0, Gather($0, $2), 1), to=1) * Gather($1, $2), to=7),"
          "        Gather(Shape(image), $2 + 2) - 1))",
          {sizes, steps, site.value(axis, DType::Int64)});
      x = site.node("Gather", {x, sources}, {{"axis", axis + 2}});
    }
    return {site.eval("restored($0)", {x})};
  }
  expect(is_inexact(dtype));
  if (mode == "NEAREST") attributes["nearest_mode"] = "floor";
  const Names inputs =
      keeps_scale ? Names{x, "", site.value(scales, DType::Float32)}
                  : Names{x, "", "", site.eval("Concat(Shape(image, end=2), $0, axis=0)", {sizes})};
  return {site.eval("restored($0)", {site.node("Resize", inputs, attributes)})};
}

}  // namespace

std::span<const Rule> spatial_rules() {
  static constexpr Rule kRules[] = {
      {"conv1d conv2d conv3d conv1d_transpose conv2d_transpose conv3d_transpose", "", nullptr,
       write_conv},
      {"max_pool1d max_pool2d max_pool3d avg_pool1d avg_pool2d avg_pool3d",
       "return_mask!=1 divisor_override=", nullptr, write_pool},
      {"adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d "
       "adaptive_max_pool2d adaptive_max_pool3d",
       "return_mask!=1", nullptr, write_adaptive_pool},
      {"interpolate", "antialias=0", nullptr, write_interpolate},
      {"pixel_shuffle", "",
       "restored(DepthToSpace(first(x), blocksize=upscale_factor, mode='CRD'))"},
      {"pixel_unshuffle", "",
       "t = first(x); r = [downscale_factor]; sizes = Shape(t, start=2) / r;"
       "t = Reshape(t, Concat([0, 0], Slice(sizes, [0], [1]), r, [-1], r, axis=0));"
       "restored(Reshape(Transpose(t, perm=[0, 1, 3, 5, 2, 4]), Concat([0, -1], sizes, axis=0)))"},
      {"channel_shuffle", "",
       "t = first(x); parts = Reshape(t, Concat([0, groups, -1], Shape(t, start=2), axis=0));"
       "restored(Reshape(Transpose(parts, perm=[0, 2, 1, 3, 4]), Shape(t)))"},
      {"grid_sample", "x=4D",
       "GridSample(x, grid, mode=mode, padding_mode=padding_mode, align_corners=align_corners)"},
  };
  return kRules;
}

}  // namespace sampan::tracing
