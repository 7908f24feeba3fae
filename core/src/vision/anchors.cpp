// The boxes that a detector starts from.
#include <cmath>

#include "vision/boxes.h"

namespace sampan {
namespace {

/// 1, and then each new one of `given`, followed by its reciprocal if `flip` is set.
std::vector<double> distinct_ratios(const std::vector<double>& given, bool flip) {
  std::vector<double> ratios{1};
  for (const double ratio : given) {
    if (std::ranges::any_of(ratios, [&](double r) { return std::abs(r - ratio) < 1e-6; })) continue;
    ratios.push_back(ratio);
    if (flip) ratios.push_back(1 / ratio);
  }
  return ratios;
}

}  // namespace

/// SSD's anchors for each cell of `input`, as fractions of `image`, and their variances. Both have
/// the shape [height, width, anchors, 4].
/// @op in=vision.ops
std::tuple<Tensor, Tensor> prior_box(
    const Tensor& input, const Tensor& image, const std::vector<double>& min_sizes,
    const std::vector<double>& max_sizes /* = {} */,
    const std::vector<double>& aspect_ratios /* = {1.0} */,
    const std::vector<double>& variance /* = {0.1, 0.1, 0.2, 0.2} */, bool flip /* = false */,
    bool clip /* = false */, const std::vector<double>& steps /* = {0.0, 0.0} */,
    double offset /* = 0.5 */, bool min_max_aspect_ratios_order /* = false */) {
  constexpr std::string_view op = "prior_box";
  check_floats(op, "input", input, {-1, -1, -1, -1});
  const Ints cells = image_size(op, "input", input), pixels = image_size(op, "image", image);
  require(!min_sizes.empty() && (max_sizes.empty() || max_sizes.size() == min_sizes.size()), op,
          "min_sizes needs a size, and max_sizes as many or none, got ", min_sizes.size(), " and ",
          max_sizes.size());
  for (const auto* list : {&min_sizes, &max_sizes, &aspect_ratios}) {
    for (const double number : *list)
      require(number > 0, op, "sizes and aspect ratios must be positive, got ", number);
  }
  require(variance.size() == 4, op, "variance needs 4 numbers, got ", variance.size());
  require(steps.size() == 2 && steps[0] >= 0 && steps[1] >= 0, op,
          "steps needs a width and a height that are not negative");

  const std::vector<double> ratios = distinct_ratios(aspect_ratios, flip);
  std::vector<double> sizes;
  const auto add_anchor = [&](double side, double ratio) {
    sizes.push_back(side * std::sqrt(ratio));
    sizes.push_back(side / std::sqrt(ratio));
  };
  for (size_t i = 0; i < min_sizes.size(); ++i) {
    for (size_t j = 0; j < ratios.size(); ++j) {
      add_anchor(min_sizes[i], ratios[j]);
      if (!max_sizes.empty() && j == (min_max_aspect_ratios_order ? 0 : ratios.size() - 1))
        add_anchor(std::sqrt(min_sizes[i] * max_sizes[i]), 1);
    }
  }

  const DType dtype = compute_dtype(input.dtype());
  const double width = pixels[1], height = pixels[0];
  const bool has_steps = steps[0] > 0 && steps[1] > 0;
  const Tensor step =
      tensor_of(has_steps ? steps : std::vector{width / cells[1], height / cells[0]}, {2}, dtype);
  const Tensor centres = (cell_positions(cells[0], cells[1], dtype) + offset) * step;
  const Tensor boxes =
      box_corners(unsqueeze(centres, 2), tensor_of(sizes, {std::ssize(sizes) / 2, 2}, dtype)) /
      tensor_of({width, height, width, height}, {4}, dtype);
  return {astype(clip ? sampan::clip(boxes, 0, 1) : boxes, input.dtype()),
          expand_as(tensor_of(variance, {4}, input.dtype()), boxes)};
}

}  // namespace sampan
