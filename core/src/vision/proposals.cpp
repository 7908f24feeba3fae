// The boxes that the first stage of a two-stage detector hands to the second.
#include <cmath>

#include "sampan/grad_mode.h"
#include "vision/boxes.h"

namespace sampan {

/// Faster R-CNN's proposals: the best anchors, moved by `bbox_deltas`, clipped to the image and
/// thinned by NMS. Gives the boxes, their scores, and their number for each image.
/// @op in=vision.ops
std::tuple<Tensor, Tensor, OptionalTensor> generate_proposals(
    const Tensor& scores, const Tensor& bbox_deltas, const Tensor& img_size, const Tensor& anchors,
    const Tensor& variances, int64_t pre_nms_top_n /* = 6000 */,
    int64_t post_nms_top_n /* = 1000 */, double nms_thresh /* = 0.5 */, double min_size /* = 0.1 */,
    double eta /* = 1.0 */, bool pixel_offset /* = false */, bool return_rois_num /* = false */) {
  constexpr std::string_view op = "generate_proposals";
  const Ints cells = image_size(op, "scores", scores);
  check_floats(op, "scores", scores, {-1, -1, -1, -1});
  const int64_t batch = scores.shape(0);
  const int64_t per_cell = per_axis(op, "the number of anchors", {scores.shape(1)}, 1)[0];
  check_floats(op, "bbox_deltas", bbox_deltas, batched(batch, 4 * per_cell, cells));
  check_axes(op, "img_size", img_size, {batch, 2});
  const int64_t n = per_cell * count(cells);
  require(anchors.size() == 4 * n && variances.size() == 4 * n, op,
          "anchors and variances need 4 numbers for each of ", n, " anchors, got the shapes ",
          anchors.shape(), " and ", variances.shape());

  const NoGrad no_grad;
  const DType dtype = compute_dtype(scores.dtype());
  const double pixel = pixel_offset ? 1 : 0;
  const auto in_rows = [&](const Tensor& x, const Shape& shape) {
    return reshape_exactly(astype(x, dtype), shape);
  };
  const Tensor ranked = in_rows(moveaxis(scores, 1, 3), {batch, n});
  const Tensor deltas =
      in_rows(moveaxis(bbox_deltas, 1, 3), {batch, n, 4}) * in_rows(variances, {n, 4});
  // Faster R-CNN's limit, by which an anchor of 16 pixels grows to 1000.
  const Tensor growth = minimum(pair_at(deltas, 1), std::log(1000.0 / 16));
  const Tensor moved = moved_boxes(in_rows(anchors, {n, 4}), pair_at(deltas, 0), growth, pixel);
  const Tensor extent = flip(in_rows(img_size, {batch, 1, 2}), 2);
  const Tensor boxes = maximum(minimum(moved, tile(extent, {2}) - pixel), 0);
  const Tensor size = pair_at(boxes, 1) - pair_at(boxes, 0) + pixel;
  const Ints is_large = all(size >= std::max(min_size, 1.0), 2).to_vector<int64_t>();
  const auto corners = boxes.to_vector<double>(), values = ranked.to_vector<double>();
  const Ints order = best_first(ranked);

  std::vector<double> rois, probabilities, counts;
  for (int64_t image = 0; image < batch; ++image) {
    Ints kept;
    for (int64_t i = 0; i < (pre_nms_top_n > 0 ? std::min(pre_nms_top_n, n) : n); ++i) {
      if (const int64_t box = image * n + order[image * n + i]; is_large[box] != 0)
        kept.push_back(box);
    }
    if (nms_thresh > 0)
      kept = greedy_nms(corners, kept, nms_thresh, post_nms_top_n > 0 ? post_nms_top_n : n, pixel,
                        eta);
    // As in Paddle, an image with no proposal gets one of zeros.
    if (kept.empty()) kept.push_back(-1);
    counts.push_back(kept.size());
    for (const int64_t box : kept) {
      probabilities.push_back(box < 0 ? 0 : values[box]);
      for (int k = 0; k < 4; ++k) rois.push_back(box < 0 ? 0 : corners[4 * box + k]);
    }
  }
  const int64_t total = std::ssize(probabilities);
  return {tensor_of(rois, {total, 4}, scores.dtype()),
          tensor_of(probabilities, {total, 1}, scores.dtype()),
          return_rois_num ? tensor_of(counts, {batch}, DType::Int32) : Tensor()};
}

/// Assigns boxes to the levels of a feature pyramid by size. Gives each level's boxes, the index
/// that restores their order after `concat`, and each level's number of boxes for each image.
/// @op in=vision.ops
std::tuple<Tensors, Tensor, Tensors> distribute_fpn_proposals(
    const Tensor& fpn_rois, int64_t min_level, int64_t max_level, int64_t refer_level,
    int64_t refer_scale, bool pixel_offset /* = false */, const Tensor& rois_num /* = {} */) {
  constexpr std::string_view op = "distribute_fpn_proposals";
  check_floats(op, "fpn_rois", fpn_rois, {-1, 4});
  require(0 < min_level && min_level < max_level && max_level - min_level < 99, op,
          "there must be 2 to 99 levels above 0, got ", min_level, " to ", max_level);
  require(refer_scale > 0, op, "refer_scale must be positive, got ", refer_scale);
  const int64_t n = fpn_rois.shape(0), batch = rois_num.defined() ? rois_num.size() : 1;
  const Ints images = rois_num.defined() ? image_of_each(op, "rois_num", rois_num, n) : Ints(n);
  const auto corners = fpn_rois.to_vector<double>();
  Ints levels;
  for (int64_t box = 0; box < n; ++box) {
    const double side = std::sqrt(box_area(&corners[4 * box], pixel_offset ? 1 : 0));
    const double level = std::log2(side / refer_scale + 1e-6) + refer_level - min_level;
    levels.push_back(
        level > 0 ? static_cast<int64_t>(std::min<double>(level, max_level - min_level)) : 0);
  }

  Tensors rois, counts;
  std::vector<double> restore(n);
  for (int64_t level = 0, placed = 0; level <= max_level - min_level; ++level) {
    Ints members;
    std::vector<double> per_image(batch);
    for (int64_t box = 0; box < n; ++box) {
      if (levels[box] != level) continue;
      members.push_back(box);
      restore[box] = placed++;
      ++per_image[images[box]];
    }
    rois.push_back(index_select(detach(fpn_rois), Tensor::from(members)));
    counts.push_back(tensor_of(per_image, {batch}, DType::Int32));
  }
  return {rois, tensor_of(restore, {n, 1}, DType::Int32), counts};
}

}  // namespace sampan
