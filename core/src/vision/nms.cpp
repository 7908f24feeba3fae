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

}  // namespace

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

}  // namespace sampan
