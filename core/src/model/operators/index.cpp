// Operators that pick elements by position, put them, or find positions.
#include "model/operator.h"

namespace sampan::model {
namespace {

Tensor gathered(Step& s) {
  const int64_t axis = s.axis();
  Shape shape = s[0].shape();
  const Tensor positions = resolve_index(s.node.op, flatten(s[1]), shape[axis]);
  shape.insert(shape.erase(shape.begin() + axis), s[1].shape().begin(), s[1].shape().end());
  return reshape_exactly(index_select(s[0], positions, axis), shape);
}

Tensor gathered_elements(Step& s) {
  const int64_t axis = indexed_axis(s.node.op, s[0], s[1], s.axis(), false);
  const Tensor positions = resolve_index(s.node.op, s[1], s[0].shape(axis));
  return gather_along(corner(s[0], positions.shape(), axis), positions, axis);
}

/// `x` as a matrix, with a row for each position along its first `axes`.
Tensor as_rows(const Tensor& x, int64_t axes) {
  const auto cut = x.shape().begin() + axes;
  return reshape_exactly(x, {count({x.shape().begin(), cut}), count({cut, x.shape().end()})});
}

Tensor gathered_slices(Step& s) {
  const int64_t batch = s.integer("batch_dims");
  const Shape &data = s[0].shape(), &index = s[1].shape();
  s.expect(0 <= batch && batch < std::min(s[0].ndim(), s[1].ndim()) &&
               std::equal(data.begin(), data.begin() + batch, index.begin()),
           "data and indices that share their batch axes");
  const Shape sample(data.begin() + batch, data.end());
  const Tensor within = flat_positions(s.node.op, s[1], sample);
  const Tensor rows = as_rows(s[0], batch + index.back());
  const int64_t samples = std::max<int64_t>(count({data.begin(), data.begin() + batch}), 1);
  const Tensor starts = unsqueeze(arange(samples) * (rows.shape(0) / samples), 1);
  const Tensor positions = reshape_exactly(within, {samples, within.size() / samples}) + starts;
  return reshape_exactly(index_select(rows, flatten(positions)), nd_shape(s[1], sample));
}

Tensor put(Step& s, const Tensor& x, const Tensor& positions, const Tensor& updates, int64_t axis) {
  const std::string& how = s.text("reduction");
  if (updates.size() == 0) return x;
  const std::string reduce = how == "none"                  ? "assign"
                             : how == "max" || how == "min" ? "a" + how
                                                            : how;
  return put_along_axis(x, positions, updates, axis, reduce, true, false);
}

Tensor scattered_elements(Step& s) {
  const int64_t axis = s.axis();
  return put(s, s[0], resolve_index(s.node.op, s[1], s[0].shape(axis)), s[2], axis);
}

Tensor scattered_slices(Step& s) {
  const Tensor positions = flat_positions(s.node.op, s[1], s[0].shape());
  s.expect(s[2].shape() == nd_shape(s[1], s[0].shape()), "an update for each indexed element");
  const Tensor rows = as_rows(s[0], s[1].shape(-1));
  const Shape shape{positions.size(), rows.shape(1)};
  const Tensor each = broadcast(s.node.op, unsqueeze(positions, 1), shape);
  return reshape_exactly(put(s, rows, each, reshape_exactly(s[2], shape), 0), s[0].shape());
}

Tensor sliced_part(Step& s) {
  Ints starts = s.ints("starts", 1), axes = s.ints("axes", 3);
  if (!s.find("axes") && !s.has(3)) axes = all_axes(std::ssize(starts));
  const Ints steps = s.has(4) ? s.ints_in(4) : Ints(starts.size(), 1);
  // Going backward from before the first element gives that element, where Python gives none.
  for (size_t i = 0; i < std::min(starts.size(), axes.size()); ++i)
    starts[i] = std::max(starts[i], -s[0].shape(axes[i]));
  return strided_slice(s[0], axes, starts, s.ints("ends", 2), steps);
}

Tensor compressed(Step& s) {
  const Tensor positions = true_positions(s[1]);
  return s.find("axis") ? index_select(s[0], positions, s.axis())
                        : index_select(flatten(s[0]), positions);
}

Tensor top(Step& s) {
  const int64_t axis = s.axis(), k = item(s[1]).integer();
  s.more = {narrow(argsort(s[0], axis, s.flag("largest"), true), axis, 0, k)};
  return gather_along(s[0], s.more[0], axis);
}

Tensor surviving_boxes(Step& s) {
  const Tensor &given = s[0], &scores = s[1];
  s.expect(given.ndim() == 3 && scores.ndim() == 3 &&
               given.shape() == Shape{scores.shape(0), scores.shape(2), 4},
           "boxes [batch, boxes, 4] and scores [batch, classes, boxes]");
  const Tensor a = narrow(given, 2, 0, 2), b = narrow(given, 2, 2, 2);
  const Tensor boxes = s.flag("center_point_box") ? concat({a - b / 2, a + b / 2}, 2)
                                                  : concat({minimum(a, b), maximum(a, b)}, 2);
  const int64_t most = s.has(2) ? item(s[2]).integer() : 0;
  const double overlap = s.has(3) ? item(s[3]).real() : 0;
  Ints rows;
  for (int64_t image = 0; image < scores.shape(0); ++image) {
    for (int64_t label = 0; label < scores.shape(1); ++label) {
      const Tensor own = index(scores, {image, label});
      const Tensor likely = s.has(4) ? true_positions(own > s[4]) : arange(own.size());
      if (likely.size() == 0) continue;
      const Tensor kept = nms(index(boxes, {image, likely}), overlap, index_select(own, likely));
      const Ints best = index_select(likely, kept).to_vector<int64_t>();
      for (int64_t i = 0; i < std::min<int64_t>(most, std::ssize(best)); ++i)
        rows.insert(rows.end(), {image, label, best[i]});
    }
  }
  return Tensor::from(rows, {std::ssize(rows) / 3, 3});
}

constexpr Operator kIndex[] = {
    {"Compress", "xk", "axis:i?", compressed},
    {"Gather", "xk", "axis:i=0", gathered},
    {"GatherElements", "xk", "axis:i=0", gathered_elements},
    {"GatherND", "xk", "batch_dims:i=0", gathered_slices},
    {"NonMaxSuppression", "kk|kkk", "center_point_box:i=0|1", surviving_boxes},
    {"NonZero", "k", "", [](Step& s) { return matrix_transpose(nonzero(s[0])); }},
    {"ScatterElements", "xkx", "axis:i=0 reduction:s=none|add|mul|max|min", scattered_elements},
    {"ScatterND", "xkx", "reduction:s=none|add|mul|max|min", scattered_slices},
    {"Slice", "x|kkkk", "starts:I? ends:I? axes:I?", sliced_part},
    // Unless `sorted`, any order is right.
    {"TopK", "xk", "axis:i=-1 largest:i=1 sorted:i~", top, 2},
};

}  // namespace

Operators index_operators() { return kIndex; }

}  // namespace sampan::model
