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

}  // namespace sampan
