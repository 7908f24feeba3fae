// Operators that rearrange elements, or tell how many there are.
#include "model/operator.h"

namespace sampan::model {
namespace {

Tensor reshaped(Step& s) {
  Shape shape = s.ints_in(1);
  const bool allows_zero = s.flag("allowzero");
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0 && !allows_zero) shape[axis] = s[0].shape(static_cast<int64_t>(axis));
  }
  if (const auto free = std::ranges::find(shape, -1); free != shape.end()) {
    *free = 1;
    check_shape(s.node.op, shape);
    *free = s[0].size() / std::max<int64_t>(count(shape), 1);
  }
  return reshape_exactly(s[0], shape);
}

/// A position between axes, which may count from the end.
int64_t boundary(int64_t position, int64_t rank) {
  return std::clamp<int64_t>(position < 0 ? position + rank : position, 0, rank);
}

Tensor flattened(Step& s) {
  const Shape& shape = s[0].shape();
  const int64_t axis = s.integer("axis"), rank = s[0].ndim();
  s.expect(-rank <= axis && axis <= rank, "an axis within its input");
  const auto cut = shape.begin() + boundary(axis, rank);
  return reshape_exactly(s[0], {count({shape.begin(), cut}), count({cut, shape.end()})});
}

Tensor sizes(Step& s) {
  const Shape& shape = s[0].shape();
  const int64_t rank = s[0].ndim(), start = boundary(s.integer("start"), rank);
  const int64_t end = std::max(boundary(s.integer("end", rank), rank), start);
  return Tensor::from(Ints(shape.begin() + start, shape.begin() + end));
}

Tensor squeezed(Step& s) {
  const Ints axes = s.ints("axes", 1);
  for (const int64_t axis : axes) s.expect(s[0].shape(axis) == 1, "axes of size 1");
  return squeeze(s[0], axes);
}

Tensor unsqueezed(Step& s) {
  const Ints given = s.ints("axes", 1);
  Axes axes = resolve_axes(s.node.op, given, s[0].ndim() + std::ssize(given));
  std::ranges::sort(axes);
  return unsqueeze(s[0], axes);
}

Tensor transposed(Step& s) {
  Ints order = all_axes(s[0].ndim());
  std::ranges::reverse(order);
  return transpose(s[0], s.find("perm") ? s.ints("perm") : order);
}

Tensor expanded(Step& s) {
  const Shape shape = s.ints_in(1);
  check_shape(s.node.op, shape);
  return broadcast(s.node.op, s[0], common_shape(s.node.op, s[0].shape(), shape));
}

Tensor tiled(Step& s) {
  Shape shape = s.ints_in(1), spaced, stretched;
  s.expect(std::ssize(shape) == s[0].ndim(), "a count for each axis");
  for (int64_t axis = 0; axis < s[0].ndim(); ++axis) {
    spaced.insert(spaced.end(), {1, s[0].shape(axis)});
    stretched.insert(stretched.end(), {shape[axis], s[0].shape(axis)});
  }
  const Tensor copies = broadcast(s.node.op, reshape_exactly(s[0], spaced), stretched);
  for (int64_t axis = 0; axis < s[0].ndim(); ++axis) shape[axis] *= s[0].shape(axis);
  return reshape_exactly(copies, shape);
}

Tensor parts(Step& s) {
  const int64_t axis = s.axis(), length = s[0].shape(axis), n = std::ssize(s.node.outputs);
  Ints lengths = s.ints("split", 1);
  s.expect(n > 0 && s.integer("num_outputs", n) == n, "as many outputs as parts");
  for (int64_t left = length; std::ssize(lengths) < n; left -= lengths.back())
    lengths.push_back(std::min(left, (length + n - 1) / n));
  int64_t start = 0;
  for (const int64_t size : lengths) {
    s.more.push_back(narrow(s[0], axis, start, size));
    start += size;
  }
  s.expect(start == length && std::ssize(lengths) == n, "parts that add up to the axis");
  return s.take_first();
}

/// For each position of an axis that is padded with copies, where it comes from.
Tensor sources(int64_t length, int64_t before, int64_t after, const std::string& mode) {
  const Tensor at = arange(-before, length + after);
  if (mode == "edge" || length == 1) return clip(at, 0, length - 1);
  return mode == "wrap" ? at % length : (length - 1) - abs(at % (2 * length - 2) - (length - 1));
}

Tensor padded(Step& s) {
  const std::string& mode = s.text("mode");
  const Ints pads = s.ints("pads", 1);
  const int64_t rank = s[0].ndim();
  const Axes axes = s.has(3) ? resolve_axes(s.node.op, s.ints_in(3), rank) : all_axes(rank);
  s.expect(pads.size() == 2 * axes.size(), "two amounts for each axis");
  const Scalar value = s.find("value")               ? s.real("value")
                       : s.has(2) && s[2].size() > 0 ? item(s[2])
                                                     : 0;
  Ints amounts(2 * rank);
  for (size_t i = 0; i < pads.size(); ++i)
    amounts[2 * axes[i % axes.size()] + i / axes.size()] = pads[i];
  if (mode == "constant") return pad(s[0], amounts, mode, value);

  Ints cuts = amounts;
  for (size_t i = 0; i < cuts.size(); ++i) {
    s.expect(amounts[i] <= INT32_MAX, "amounts that fit 32 bits");
    cuts[i] = std::min<int64_t>(cuts[i], 0);
    amounts[i] -= cuts[i];
  }
  Tensor y = pad(s[0], cuts);
  for (const int64_t axis : axes) {
    const int64_t before = amounts[2 * axis], after = amounts[2 * axis + 1];
    if (before + after == 0) continue;
    s.expect(y.shape(axis) > 0, "elements to copy");
    y = index_select(y, sources(y.shape(axis), before, after, mode), axis);
  }
  return y;
}

/// Exchanges the two orders in which a block's cells and the channels may share axis 1.
Tensor regrouped(const Tensor& x, int64_t outer, int64_t inner) {
  return flatten(swapaxes(unflatten(x, 1, {outer, inner}), 1, 2), 1, 2);
}

int64_t block_size(Step& s) {
  const int64_t size = s.integer("blocksize");
  s.expect(0 < size && size <= INT16_MAX, "a blocksize from 1 to 32767");
  return size;
}

Tensor depth_to_space(Step& s) {
  const int64_t size = block_size(s);
  return pixel_shuffle(s.text("mode") == "DCR" ? regrouped(s[0], size * size, -1) : s[0], size);
}

Tensor space_to_depth(Step& s) {
  const int64_t size = block_size(s);
  const Tensor y = pixel_unshuffle(s[0], size);
  return s.text("mode") == "DCR" ? regrouped(y, -1, size * size) : y;
}

Tensor triangle(Step& s) {
  const int64_t diagonal = s.has(1) ? item(s[1]).integer() : 0;
  return s.flag("upper") ? triu(s[0], diagonal) : tril(s[0], diagonal);
}

constexpr Operator kShape[] = {
    {"Concat", "x*", "axis:i!", [](Step& s) { return concat(s.inputs, s.integer("axis")); }},
    {"DepthToSpace", "x", "blocksize:i! mode:s=DCR|CRD", depth_to_space},
    {"Expand", "xk", "", expanded},
    {"Flatten", "x", "axis:i=1", flattened},
    {"Pad", "x|kkk", "mode:s=constant|reflect|edge|wrap pads:I? value:f?", padded},
    {"Reshape", "xk", "allowzero:i=0", reshaped},
    {"Shape", "x", "start:i=0 end:i?", sizes},
    {"Size", "x", "", [](Step& s) { return full({}, s[0].size(), DType::Int64); }},
    {"SpaceToDepth", "x", "blocksize:i! mode:s=DCR|CRD", space_to_depth},
    {"Split", "x|k", "axis:i=0 split:I? num_outputs:i?", parts, Operator::kAnyNumber},
    {"Squeeze", "x|k", "axes:I?", squeezed},
    {"Tile", "xk", "", tiled, 1, 6},
    {"Transpose", "x", "perm:I?", transposed},
    {"Trilu", "x|k", "upper:i=1", triangle},
    {"Unsqueeze", "x|k", "axes:I?", unsqueezed},
};

}  // namespace

Operators shape_operators() { return kShape; }

}  // namespace sampan::model
