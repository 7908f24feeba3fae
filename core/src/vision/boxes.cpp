#include "vision/boxes.h"

namespace sampan {

void check_axes(std::string_view op, std::string_view name, const Tensor& x, const Shape& shape) {
  const auto fits = [](int64_t size, int64_t wanted) { return wanted == -1 || size == wanted; };
  require(std::ranges::equal(x.shape(), shape, fits), op, name, " needs the shape ", shape,
          ", got ", x.shape());
}

void check_floats(std::string_view op, std::string_view name, const Tensor& x, const Shape& shape) {
  check_axes(op, name, x, shape);
  require<TypeError>(is_floating_point(x), op, name, " must be of a float dtype, got ", x.dtype());
}

Ints image_size(std::string_view op, std::string_view name, const Tensor& x) {
  check_axes(op, name, x, {-1, -1, -1, -1});
  return per_axis(op, sentence({"the size of ", name}), spatial_shape(x), 2);
}

Ints image_of_each(std::string_view op, std::string_view name, const Tensor& counts,
                   int64_t total) {
  check_axes(op, name, counts, {-1});
  const Ints numbers = integers_in(op, name, counts);
  Ints images;
  bool fits = true;
  for (int64_t image = 0; fits && image < std::ssize(numbers); ++image) {
    fits = 0 <= numbers[image] && numbers[image] <= total - std::ssize(images);
    if (fits) images.insert(images.end(), numbers[image], image);
  }
  require(fits && std::ssize(images) == total, op, name, " must hold counts that add up to the ",
          total, " boxes, got ", numbers);
  return images;
}

Tensor tensor_of(const std::vector<double>& numbers, const Shape& shape, DType dtype) {
  return astype(Tensor::from(numbers, shape), dtype);
}

Tensor cell_positions(int64_t height, int64_t width, DType dtype) {
  const Tensor zero = zeros({height, width}, dtype);
  return stack(
      {zero + arange(width, {}, 1, dtype), zero + unsqueeze(arange(height, {}, 1, dtype), 1)}, -1);
}

Tensor pair_at(const Tensor& x, int64_t which) { return narrow(x, -1, 2 * which, 2); }

Tensor box_corners(const Tensor& centre, const Tensor& size) {
  const Tensor half = size / 2;
  return concat({centre - half, centre + half}, -1);
}

Tensor moved_boxes(const Tensor& priors, const Tensor& shift, const Tensor& growth, double pixel) {
  const Tensor size = pair_at(priors, 1) - pair_at(priors, 0) + pixel;
  return box_corners(pair_at(priors, 0) + (shift + 0.5) * size, exp(growth) * size) -
         tensor_of({0, 0, pixel, pixel}, {4}, priors.dtype());
}

double box_area(const double* box, double pixel) {
  const double width = box[2] - box[0], height = box[3] - box[1];
  return width < 0 || height < 0 ? 0 : (width + pixel) * (height + pixel);
}

/// "encode_center_size" gives the offsets of each target box from each prior box, divided by the
/// variances. "decode_center_size" gives boxes from offsets, with the priors repeated along `axis`.
/// @op in=vision.ops widens
Tensor box_coder(const Tensor& prior_box, const Value& prior_box_var, const Tensor& target_box,
                 const std::string& code_type /* = "encode_center_size" */,
                 bool box_normalized /* = true */, int64_t axis /* = 0 */) {
  constexpr std::string_view op = "box_coder";
  const bool encodes = code_type == "encode_center_size";
  require(encodes || code_type == "decode_center_size", op,
          "code_type must be encode_center_size or decode_center_size, got ", code_type);
  require(axis == 0 || axis == 1, op, "axis must be 0 or 1, got ", axis);
  check_floats(op, "prior_box", prior_box, {-1, 4});
  const int64_t n = prior_box.shape(0);
  check_floats(op, "target_box", target_box,
               encodes     ? Shape{-1, 4}
               : axis == 0 ? Shape{-1, n, 4}
                           : Shape{n, -1, 4});
  const auto* given = prior_box_var.as<Tensor>();
  require<TypeError>(given || prior_box_var.as<Values>(), op,
                     "prior_box_var must be a tensor or a list, got ", describe(prior_box_var));
  const Tensor variance =
      given ? astype(*given, prior_box.dtype()) : to_tensor(prior_box_var, prior_box.dtype());
  check_axes(op, "prior_box_var", variance, given ? Shape{n, 4} : Shape{4});

  const double pixel = box_normalized ? 0 : 1;
  if (!encodes) {
    const Tensor deltas = target_box * (given ? unsqueeze(variance, axis) : variance);
    return moved_boxes(unsqueeze(prior_box, axis), pair_at(deltas, 0), pair_at(deltas, 1), pixel);
  }
  const Tensor target = unsqueeze(target_box, 1);
  const Tensor low = pair_at(target, 0), high = pair_at(target, 1), start = pair_at(prior_box, 0);
  const Tensor size = pair_at(prior_box, 1) - start + pixel;
  // As in Paddle, `pixel` moves the centre of the prior but not that of the target.
  const Tensor shift = ((low + high) / 2 - (start + size / 2)) / size;
  return concat({shift, log(abs((high - low + pixel) / size))}, -1) / variance;
}

}  // namespace sampan
