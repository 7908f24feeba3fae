// Non-maximum suppression. Each box depends on the better ones, so it loops over a copy of them,
// in memory that grows with their number and not with its square.
#include <cmath>

#include "vision/boxes.h"

namespace sampan {
namespace {

/// Intersection over union of the boxes at positions `i` and `j`.
double box_iou(const std::vector<double>& corners, int64_t i, int64_t j, double pixel) {
  const double *a = &corners[4 * i], *b = &corners[4 * j];
  if (a[0] > b[2] || b[0] > a[2] || a[1] > b[3] || b[1] > a[3]) return 0;
  const double common[] = {std::max(a[0], b[0]), std::max(a[1], b[1]), std::min(a[2], b[2]),
                           std::min(a[3], b[3])};
  const double area = box_area(common, pixel);
  return area > 0 ? area / (box_area(a, pixel) + box_area(b, pixel) - area) : 0;
}

/// What Matrix NMS multiplies the score of each of `candidates` by.
std::vector<double> score_decays(const std::vector<double>& corners, const Ints& candidates,
                                 double pixel, bool is_gaussian, double sigma) {
  std::vector<double> decays(candidates.size(), 1), largest(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double iou = box_iou(corners, candidates[i], candidates[j], pixel), own = largest[j];
      largest[i] = std::max(largest[i], iou);
      decays[i] = std::min(decays[i], is_gaussian ? std::exp((own * own - iou * iou) * sigma)
                                                  : (1 - iou) / (1 - own));
    }
  }
  return decays;
}

}  // namespace

Ints best_first(const Tensor& scores) {
  return argsort(scores, -1, true, true).to_vector<int64_t>();
}

Ints greedy_nms(const std::vector<double>& corners, const Ints& candidates, double threshold,
                int64_t limit, double pixel, double eta) {
  Ints kept;
  for (const int64_t box : candidates) {
    if (std::ssize(kept) == limit) break;
    const auto hides = [&](int64_t other) {
      return box_iou(corners, box, other, pixel) > threshold;
    };
    if (std::ranges::any_of(kept, hides)) continue;
    kept.push_back(box);
    if (eta < 1 && threshold > 0.5) threshold *= eta;
  }
  return kept;
}

/// The positions of the boxes that overlap no better kept box of their category by more than
/// `iou_threshold`, best first. Without `scores`, earlier boxes are better.
/// @op in=vision.ops
Tensor nms(const Tensor& boxes, double iou_threshold /* = 0.3 */, const Tensor& scores /* = {} */,
           const Tensor& category_idxs /* = {} */, const std::optional<Ints>& categories /* = {} */,
           std::optional<int64_t> top_k /* = {} */) {
  constexpr std::string_view op = "nms";
  check_floats(op, "boxes", boxes, {-1, 4});
  const int64_t n = boxes.shape(0), limit = std::min(top_k.value_or(n), n);
  require(limit >= 0, op, "top_k must not be negative, got ", limit);
  require(!std::isnan(iou_threshold), op, "iou_threshold must not be NaN");
  require(category_idxs.defined() == categories.has_value(), op,
          "category_idxs and categories must be given together");
  if (scores.defined()) check_axes(op, "scores", scores, {n});
  if (categories) check_axes(op, "category_idxs", category_idxs, {n});

  const auto corners = boxes.to_vector<double>();
  const Ints order = (scores.defined() ? argsort(scores, 0, true) : arange(n)).to_vector<int64_t>();
  const Ints labels = categories ? integers_in(op, "category_idxs", category_idxs) : Ints(n);
  Ints is_kept(n), kept;
  for (const int64_t category : categories.value_or(Ints{0})) {
    Ints members = order;
    std::erase_if(members, [&](int64_t box) { return labels[box] != category; });
    for (const int64_t box : greedy_nms(corners, members, iou_threshold, limit)) is_kept[box] = 1;
  }
  for (const int64_t box : order) {
    if (is_kept[box] != 0 && std::ssize(kept) < limit) kept.push_back(box);
  }
  return Tensor::from(kept);
}

/// Lowers each score by the box's overlap with better ones of its class. Gives rows of (class,
/// score, x1, y1, x2, y2), their number for each image, and the positions of their boxes.
/// @op in=vision.ops
std::tuple<Tensor, OptionalTensor, OptionalTensor> matrix_nms(
    const Tensor& bboxes, const Tensor& scores, double score_threshold, double post_threshold,
    int64_t nms_top_k, int64_t keep_top_k, bool use_gaussian /* = false */,
    double gaussian_sigma /* = 2.0 */, int64_t background_label /* = 0 */,
    bool normalized /* = true */, bool return_index /* = false */,
    bool return_rois_num /* = true */) {
  constexpr std::string_view op = "matrix_nms";
  check_floats(op, "bboxes", bboxes, {-1, -1, 4});
  const int64_t batch = bboxes.shape(0), n = bboxes.shape(1);
  check_floats(op, "scores", scores, {batch, -1, n});
  const int64_t classes = per_axis(op, "the shape of scores", scores.shape(), 3, 0)[1];
  // A score that was rounded from the same number as a threshold must not pass it.
  if (scores.dtype() != DType::Float64) {
    score_threshold = static_cast<float>(score_threshold);
    post_threshold = static_cast<float>(post_threshold);
  }
  const auto corners = bboxes.to_vector<double>(), values = scores.to_vector<double>();
  const Ints order = best_first(scores);

  std::vector<double> rows, counts, positions;
  for (int64_t image = 0; image < batch; ++image) {
    std::vector<double> found;
    Ints found_classes, found_boxes;
    for (int64_t label = 0; label < classes && n > 0; ++label) {
      if (label == background_label) continue;
      const int64_t lane = (image * classes + label) * n;
      Ints candidates;
      for (int64_t i = lane; i < lane + n && std::ssize(candidates) != nms_top_k; ++i) {
        if (values[lane + order[i]] > score_threshold) candidates.push_back(image * n + order[i]);
      }
      const auto decays =
          score_decays(corners, candidates, normalized ? 0 : 1, use_gaussian, gaussian_sigma);
      for (size_t i = 0; i < candidates.size(); ++i) {
        const double score = values[lane + candidates[i] % n] * decays[i];
        if (score <= post_threshold) continue;
        found.push_back(score);
        found_classes.push_back(label);
        found_boxes.push_back(candidates[i]);
      }
    }
    Ints best = best_first(Tensor::from(found));
    if (0 <= keep_top_k && keep_top_k < std::ssize(best)) best.resize(keep_top_k);
    counts.push_back(best.size());
    for (const int64_t i : best) {
      positions.push_back(found_boxes[i]);
      rows.push_back(found_classes[i]);
      rows.push_back(found[i]);
      for (int k = 0; k < 4; ++k) rows.push_back(corners[4 * found_boxes[i] + k]);
    }
  }
  const int64_t total = std::ssize(positions);
  return {tensor_of(rows, {total, 6}, bboxes.dtype()),
          return_rois_num ? tensor_of(counts, {batch}, DType::Int32) : Tensor(),
          return_index ? tensor_of(positions, {total, 1}, DType::Int32) : Tensor()};
}

}  // namespace sampan
