// Cutting a tensor into parts along an axis. As in Paddle, some ops give views and others copies.
#include "ops/op.h"

namespace sampan {
namespace {

enum class PartKind : uint8_t { Views, Copies };

int64_t axis_to_cut(std::string_view op, const Tensor& x, int64_t axis) {
  require(x.ndim() > 0, op, "a 0-D tensor has no axis to cut");
  return resolve_axis(op, axis, x.ndim());
}

int64_t whole_number(std::string_view op, const Value& value) {
  if (const auto* x = value.as<Tensor>(); x && x->size() == 1 && is_integer(*x))
    return item(*x).integer();
  const auto* number = value.as<Scalar>();
  require<ArgumentError>(number && number->is_whole(), op,
                         "the parts are given by an integer or a list of them, got ",
                         describe(value));
  return number->integer();
}

Ints whole_numbers(std::string_view op, const Values& values) {
  Ints numbers;
  for (const Value& value : values) numbers.push_back(whole_number(op, value));
  return numbers;
}

Ints same_sizes(std::string_view op, int64_t parts, int64_t size) {
  // Empty parts take no elements, so the size of the tensor does not bound their number.
  constexpr int64_t kMaxParts = 1 << 24;
  require<MemoryError>(parts <= kMaxParts, op, "there may be at most ", kMaxParts, " parts, got ",
                       parts);
  return Ints(static_cast<size_t>(parts), size);
}

/// The sizes of `parts` parts, of which the first ones are longer by 1 where that is needed.
Ints near_equal_sizes(std::string_view op, int64_t length, int64_t parts) {
  require(parts > 0, op, "the number of parts must be positive, got ", parts);
  Ints sizes = same_sizes(op, parts, length / parts);
  std::fill_n(sizes.begin(), length % parts, length / parts + 1);
  return sizes;
}

/// All parts share one gradient rule, which keeps the backward pass linear in the size of `x`.
Tensors cut(std::string_view op, const Tensor& x, int64_t axis, const Ints& sizes, PartKind kind) {
  const Tensor plain = detach(x);
  const int64_t length = x.shape(axis);
  const auto refuse = [&] {
    fail(op, "the sizes ", sizes, " do not add up to an axis of size ", length);
  };
  Tensors parts;
  int64_t start = 0;
  for (const int64_t size : sizes) {
    if (size < 0 || size > length - start) refuse();
    const Tensor part = narrow(plain, axis, start, size);
    parts.push_back(kind == PartKind::Copies ? clone(part) : share(x, part.layout()));
    start += size;
  }
  if (start != length) refuse();
  if (!parts.empty()) {
    record_joint(op, parts, {x}, {}, [axis](const Tensors& grads, const Tensors& /*saved*/) {
      return Tensors{concat(grads, axis)};
    });
  }
  return parts;
}

Tensors slices(std::string_view op, const Tensor& x, int64_t axis, PartKind kind) {
  axis = axis_to_cut(op, x, axis);
  Tensors parts = cut(op, x, axis, same_sizes(op, x.shape(axis), 1), kind);
  for (Tensor& part : parts) part = squeeze(part, axis);
  return parts;
}

Tensors split_evenly_or_by_sizes(std::string_view op, const Tensor& x, const Value& how,
                                 int64_t axis) {
  axis = axis_to_cut(op, x, axis);
  const int64_t length = x.shape(axis);
  Ints sizes;
  if (const auto* sections = how.as<Values>()) {
    sizes = whole_numbers(op, *sections);
    int64_t rest = length;
    for (const int64_t size : sizes) rest -= std::clamp<int64_t>(size, 0, rest);
    require(std::ranges::count(sizes, -1) <= 1, op, "only one size may be -1, got ", sizes);
    std::ranges::replace(sizes, int64_t{-1}, rest);
  } else {
    sizes = near_equal_sizes(op, length, whole_number(op, how));
    require(sizes.front() == sizes.back(), op, "an axis of size ", length, " does not divide into ",
            sizes.size(), " equal parts");
  }
  return cut(op, x, axis, sizes, PartKind::Copies);
}

Tensors split_at(std::string_view op, const Tensor& x, const Value& how, int64_t axis) {
  axis = axis_to_cut(op, x, axis);
  const int64_t length = x.shape(axis);
  if (!how.as<Values>()) {
    return cut(op, x, axis, near_equal_sizes(op, length, whole_number(op, how)), PartKind::Copies);
  }
  // These parts overlap if the positions are out of order.
  Tensors parts;
  int64_t start = 0;
  for (const int64_t end : whole_numbers(op, *how.as<Values>())) {
    parts.push_back(slice(x, {axis}, {std::exchange(start, end)}, {end}));
  }
  parts.push_back(slice(x, {axis}, {start}, {length}));
  return parts;
}

}  // namespace

/// Copies of the parts of `x` along `axis`: a number of equal ones, or those of the sizes in a
/// list, in which -1 takes the rest.
/// @op method flow=move
Tensors split(const Tensor& x, const Value& num_or_sections, int64_t axis /* = 0 */) {
  return split_evenly_or_by_sizes("split", x, num_or_sections, axis);
}

/// Copies of `chunks` equal parts of `x` along `axis`. Paddle 2 also takes a list of sizes.
/// @op method flow=move
Tensors chunk(const Tensor& x, const Value& chunks, int64_t axis /* = 0 */) {
  require<TypeError>(!chunks.as<Values>() || call_dialect() == Dialect::Paddle2, "chunk",
                     "chunks must be an integer; use split for a list of sizes, or run Paddle 2 "
                     "code with --paddle 2");
  return split_evenly_or_by_sizes("chunk", x, chunks, axis);
}

/// Views of the parts of `x` along `dim` that have the given sizes.
/// @op method internal flow=move
Tensors split_with_sizes(const Tensor& x, const Ints& split_sizes, int64_t dim /* = 0 */) {
  return cut("split_with_sizes", x, axis_to_cut("split_with_sizes", x, dim), split_sizes,
             PartKind::Views);
}

/// Copies of a number of nearly equal parts of `x` along `axis`, or views of the parts between the
/// positions in a list.
/// @op method flow=move
Tensors tensor_split(const Tensor& x, const Value& num_or_indices, int64_t axis /* = 0 */) {
  return split_at("tensor_split", x, num_or_indices, axis);
}

/// `tensor_split` along the columns, or along a vector.
/// @op method flow=move
Tensors hsplit(const Tensor& x, const Value& num_or_indices) {
  return split_at("hsplit", x, num_or_indices, x.ndim() > 1 ? 1 : 0);
}

/// `tensor_split` along the rows.
/// @op method flow=move
Tensors vsplit(const Tensor& x, const Value& num_or_indices) {
  require(x.ndim() >= 2, "vsplit", "x needs at least 2 axes, got the shape ", x.shape());
  return split_at("vsplit", x, num_or_indices, 0);
}

/// `tensor_split` along axis 2.
/// @op method flow=move
Tensors dsplit(const Tensor& x, const Value& num_or_indices) {
  require(x.ndim() >= 3, "dsplit", "x needs at least 3 axes, got the shape ", x.shape());
  return split_at("dsplit", x, num_or_indices, 2);
}

/// A view of each slice of `input` along `axis`.
/// @op method flow=move
Tensors unbind(const Tensor& input, int64_t axis /* = 0 */) {
  return slices("unbind", input, axis, PartKind::Views);
}

/// A copy of each slice of `x` along `axis`. `num`, if given, must be their number.
/// @op method flow=move
Tensors unstack(const Tensor& x, int64_t axis /* = 0 */, std::optional<int64_t> num /* = {} */) {
  Tensors parts = slices("unstack", x, axis, PartKind::Copies);
  require(!num || *num == std::ssize(parts), "unstack", "num is ", num.value_or(0),
          ", but the axis has size ", parts.size());
  return parts;
}

}  // namespace sampan
