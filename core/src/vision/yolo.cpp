// The head of YOLOv3. For each anchor and cell it has the logits of x, y, width, height,
// objectness, and each class.
#include "vision/boxes.h"

namespace sampan {
namespace {

/// The (width, height) of each anchor, as a fraction of the image.
Tensor yolo_anchors(std::string_view op, const Tensor& x, const Ints& anchors,
                    int64_t downsample_ratio) {
  check_floats(op, "x", x, {-1, -1, -1, -1});
  const Ints cells = image_size(op, "x", x);
  require(!anchors.empty() && anchors.size() % 2 == 0, op,
          "anchors needs pairs of a width and a height, got ", anchors);
  per_axis(op, "anchors", anchors, std::ssize(anchors));
  per_axis(op, "downsample_ratio", {downsample_ratio}, 1);
  std::vector<double> sizes;
  for (const int64_t side : anchors)
    sizes.push_back(static_cast<double>(side) / (downsample_ratio * cells[1 - sizes.size() % 2]));
  return tensor_of(sizes, {std::ssize(sizes) / 2, 2}, x.dtype());
}

struct YoloHead {
  /// `x` may have `skipped` channels for each anchor before all the others.
  YoloHead(std::string_view op, const Tensor& x, const Tensor& anchors, int64_t classes,
           double scale_x_y, int64_t skipped = 0) {
    per_axis(op, "class_num", {classes}, 1);
    const int64_t n = anchors.shape(0), height = x.shape(2), width = x.shape(3);
    require(x.shape(1) == n * (skipped + 5 + classes), op, "x needs ", skipped + 5 + classes,
            " channels for each of ", n, " anchors, got ", x.shape(1));
    const Tensor cells = moveaxis(
        unflatten(narrow(x, 1, n * skipped, n * (5 + classes)), 1, {n, 5 + classes}), 2, 4);
    const Tensor within = (sigmoid(pair_at(cells, 0)) - 0.5) * scale_x_y + 0.5;
    const Tensor grid = astype(Tensor::from(Ints{width, height}), x.dtype());
    logits = flatten(cells, 1, 3);
    centre = flatten((cell_positions(height, width, x.dtype()) + within) / grid, 1, 3);
    size = flatten(exp(pair_at(cells, 1)) * unsqueeze(anchors, {1, 2}), 1, 3);
  }

  /// Each has the shape [batch, anchors * height * width, numbers]. Boxes are in fractions.
  Tensor logits, centre, size;
};

/// Intersection over union of boxes that broadcast together.
Tensor broadcast_iou(const Tensor& a, const Tensor& b) {
  const auto area = [](const Tensor& low, const Tensor& high) {
    return prod(relu(high - low), -1);
  };
  const Tensor a0 = pair_at(a, 0), a1 = pair_at(a, 1), b0 = pair_at(b, 0), b1 = pair_at(b, 1);
  const Tensor common = area(maximum(a0, b0), minimum(a1, b1));
  return common / (area(a0, a1) + area(b0, b1) - common);
}

Tensor logit_loss(const Tensor& logit, const Tensor& label) {
  return binary_cross_entropy_with_logits(logit, label, {}, "none");
}

}  // namespace

/// The boxes in pixels, and the scores of their classes, that a YOLOv3 head predicts. Both are 0
/// where the confidence is below `conf_thresh`.
/// @op in=vision.ops widens
std::tuple<Tensor, Tensor> yolo_box(const Tensor& x, const Tensor& img_size, const Ints& anchors,
                                    int64_t class_num, double conf_thresh, int64_t downsample_ratio,
                                    bool clip_bbox /* = true */, double scale_x_y /* = 1.0 */,
                                    bool iou_aware /* = false */,
                                    double iou_aware_factor /* = 0.5 */) {
  constexpr std::string_view op = "yolo_box";
  const Tensor sizes = yolo_anchors(op, x, anchors, downsample_ratio);
  const YoloHead head(op, x, sizes, class_num, scale_x_y, iou_aware ? 1 : 0);
  check_axes(op, "img_size", img_size, {x.shape(0), 2});
  Tensor log_confidence = log_sigmoid(narrow(head.logits, 2, 4, 1));
  if (iou_aware) {
    require(0 <= iou_aware_factor && iou_aware_factor <= 1, op,
            "iou_aware_factor must be from 0 to 1, got ", iou_aware_factor);
    const Tensor iou = unsqueeze(flatten(narrow(x, 1, 0, sizes.shape(0)), 1), 2);
    log_confidence = log_confidence * (1 - iou_aware_factor) + log_sigmoid(iou) * iou_aware_factor;
  }
  const Tensor confidence = exp(log_confidence), is_faint = confidence < conf_thresh;
  const Tensor extent = unsqueeze(flip(astype(img_size, x.dtype()), 1), 1);
  Tensor boxes = box_corners(head.centre * extent, head.size * extent);
  if (clip_bbox)
    boxes = concat({maximum(pair_at(boxes, 0), 0), minimum(pair_at(boxes, 1), extent - 1)}, 2);
  return {where(is_faint, 0, boxes),
          where(is_faint, 0, confidence * sigmoid(narrow(head.logits, 2, 5, class_num)))};
}

/// The loss of a YOLOv3 head for each image. `gt_box` has centres and sizes, as fractions of the
/// image, and a box of size 0 is padding.
/// @op in=vision.ops widens
Tensor yolo_loss(const Tensor& x, const Tensor& gt_box, const Tensor& gt_label, const Ints& anchors,
                 const Ints& anchor_mask, int64_t class_num, double ignore_thresh,
                 int64_t downsample_ratio, const Tensor& gt_score /* = {} */,
                 bool use_label_smooth /* = true */, double scale_x_y /* = 1.0 */) {
  constexpr std::string_view op = "yolo_loss";
  const Tensor sizes = yolo_anchors(op, x, anchors, downsample_ratio);
  require(!anchor_mask.empty(), op, "anchor_mask must name an anchor");
  const Tensor own = index_within(op, Tensor::from(anchor_mask), 0, sizes.shape(0));
  const YoloHead head(op, x, index_select(sizes, own), class_num, scale_x_y);
  const int64_t batch = x.shape(0), height = x.shape(2), width = x.shape(3),
                cells = head.logits.shape(1);
  check_floats(op, "gt_box", gt_box, {batch, -1, 4});
  const Shape each_box{batch, gt_box.shape(1)};
  check_axes(op, "gt_label", gt_label, each_box);
  if (gt_score.defined()) check_floats(op, "gt_score", gt_score, each_box);
  const DType dtype = x.dtype();
  // From here on, what belongs to a true box has the shape [batch, boxes, numbers].
  const Tensor truth = astype(detach(gt_box), dtype), centre = pair_at(truth, 0),
               size = pair_at(truth, 1);
  const Tensor score =
      unsqueeze(gt_score.defined() ? astype(detach(gt_score), dtype) : ones(each_box, dtype), 2);
  const Tensor is_real = !any(size < 1e-6, 2, true);

  // A box is this head's to predict if the anchor that is most like it in shape is one of its own.
  const Tensor origin = zeros({}, dtype);
  const Tensor likeness =
      broadcast_iou(unsqueeze(box_corners(origin, size), 2), box_corners(origin, sizes));
  const Tensor best = argmax(likeness, 2, true), hits = best == own;
  const Tensor is_matched = is_real & any(hits, 2, true);
  const Tensor at = where(is_matched, centre, 0) * astype(Tensor::from(Ints{width, height}), dtype);
  expect_within(where(is_matched, centre, 0), 0, 1, [op](Scalar found) {
    fail(op, "the centres in gt_box must be from 0 to 1, got ", found.real());
  });
  // A centre of 1 is in the last cell. A GPU reports a bad one only later, so it is clipped too.
  const Tensor cell =
      fmax(fmin(floor(at), astype(Tensor::from(Ints{width - 1, height - 1}), dtype)), 0);
  const Tensor place = argmax(cast(hits, DType::Int64), 2, true) * (height * width) +
                       sum(cast(cell, DType::Int64) * Tensor::from(Ints{1, width}), 2, {}, true);

  const Tensor logits = where(is_matched, gather_along(head.logits, place, 1), 0);
  const Tensor growth =
      log(where(is_matched, size / gather_along(unsqueeze(sizes, 0), best, 1), 1));
  const Tensor box_loss =
      logit_loss(pair_at(logits, 0), at - cell) + abs(pair_at(logits, 1) - growth);
  const double smoothing = use_label_smooth ? 1.0 / std::max<int64_t>(class_num, 40) : 0;
  const Tensor labels =
      index_within(op, where(is_matched, unsqueeze(as_index(op, gt_label), 2), 0), 0, class_num);
  const Tensor wanted = cast(labels == arange(class_num), dtype) * (1 - 2 * smoothing) + smoothing;
  const Tensor losses = concat(
      {box_loss * (2 - prod(size, 2, true)), logit_loss(narrow(logits, 2, 5, class_num), wanted)},
      2);

  // A cell's target is the score of its box, else -1 if it overlaps a box well, and else 0.
  const Tensor iou = broadcast_iou(unsqueeze(detach(box_corners(head.centre, head.size)), 1),
                                   unsqueeze(box_corners(centre, size), 2));
  const Tensor is_ignored = unsqueeze(any((iou > ignore_thresh) & is_real, 1), 2);
  const Tensor with_spare = concat({-cast(is_ignored, dtype), zeros({batch, 1, 1}, dtype)}, 1);
  const Tensor target =
      narrow(scatter_along(with_spare, where(is_matched, place, cells), score, 1), 1, 0, cells);
  const Tensor is_object = target > 1e-5;
  const Tensor object_loss = logit_loss(narrow(head.logits, 2, 4, 1), cast(is_object, dtype)) *
                             where(is_object, target, 1);
  return sum(where(is_matched, losses * score, 0), {1, 2}) +
         sum(where(target > -0.5, object_loss, 0), {1, 2});
}

}  // namespace sampan
