#include "nn/spatial.h"

#include <cctype>

#include "ops/precision.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

constexpr std::string_view kFormats[][2] = {{"NCL", "NLC"}, {"NCHW", "NHWC"}, {"NCDHW", "NDHWC"}};

/// The padding before and after each spatial axis in turn.
Ints explicit_padding(std::string_view op, const Value& padding, int64_t rank, bool channels_last) {
  const auto* items = padding.as<Values>();
  Ints sides;
  if (items && std::ssize(*items) == rank + 2 && items->front().as<Values>()) {
    for (int64_t axis = 0; axis < rank + 2; ++axis) {
      const Ints pair = integers_in(op, "padding", (*items)[axis]);
      const bool is_spatial = axis != 0 && axis != (channels_last ? rank + 1 : 1);
      require(pair.size() == 2, op, "nested padding needs a pair for each axis, got ", pair);
      require(is_spatial || pair == Ints{0, 0}, op,
              "the batch and the channels take no padding, got ", pair, " for axis ", axis);
      if (is_spatial) sides.insert(sides.end(), pair.begin(), pair.end());
    }
  } else if (sides = integers_in(op, "padding", padding); std::ssize(sides) != 2 * rank) {
    for (const int64_t both : per_axis(op, "padding", std::exchange(sides, {}), rank, 0))
      sides.insert(sides.end(), 2, both);
  }
  return per_axis(op, "padding", sides, 2 * rank, 0);
}

}  // namespace

Format::Format(std::string_view op, const Tensor& x, std::string_view name, int64_t rank)
    : channels_last(name.ends_with('C')) {
  const auto& [first, last] = kFormats[rank - 1];
  require(name == first || name == last, op, "data_format must be ", first, " or ", last, ", got ",
          name);
  require(x.ndim() == rank + 2, op, "x needs the ", rank + 2, " axes ", name, ", got the shape ",
          x.shape());
}

Format::Format(std::string_view op, const Tensor& x, std::string_view name)
    : channels_last(name != "NC" && name.ends_with('C')) {
  const auto has_name = [&](const auto& pair) { return name == pair[0] || name == pair[1]; };
  require(name == "NC" || std::ranges::any_of(kFormats, has_name), op,
          "data_format must be NC, NCL, NCHW, NCDHW, NLC, NHWC or NDHWC, got ", name);
  require(x.ndim() >= 2, op, "x needs axes for the batch and the channels, got the shape ",
          x.shape());
}

std::string Format::name(int64_t rank) const {
  return std::string(kFormats[rank - 1][channels_last ? 1 : 0]);
}

std::string upper_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

Ints per_axis(std::string_view op, std::string_view name, const Ints& given, int64_t rank,
              int64_t least) {
  require(given.size() == 1 || std::ssize(given) == rank, op, name,
          " needs one number, or one for each of ", rank, " axes, got ", given);
  for (const int64_t number : given) {
    require(number >= least, op, name, " must be at least ", least, ", got ", given);
    require(std::in_range<int32_t>(number), op, name, " must fit 32 bits, got ", given);
  }
  return given.size() == 1 ? Ints(rank, given[0]) : given;
}

Ints integers_in(std::string_view op, std::string_view name, const Value& value) {
  const auto* items = value.as<Values>();
  Ints numbers;
  for (const Value& item : items ? std::span(*items) : std::span(&value, 1)) {
    if (const auto* x = item.as<Tensor>(); x && is_integer(*x)) {
      std::ranges::copy(x->to_vector<int64_t>(), std::back_inserter(numbers));
      continue;
    }
    const auto* number = item.as<Scalar>();
    require(number && number->is_whole(), op, name, " must hold integers, got ", describe(item));
    numbers.push_back(number->integer());
  }
  return numbers;
}

Shape batched(int64_t batch, int64_t channels, const Shape& sizes) {
  Shape shape{batch, channels};
  shape.insert(shape.end(), sizes.begin(), sizes.end());
  return shape;
}

Windows::Windows(std::string_view op, const Shape& lengths, const Ints& size, const Ints& stride,
                 const Ints& dilation, const Value& padding, bool channels_last, bool ceil_mode)
    : op_(op) {
  const int64_t rank = std::ssize(lengths);
  const Ints sizes = per_axis(op, "kernel_size", size, rank),
             strides = per_axis(op, "stride", stride, rank),
             dilations = per_axis(op, "dilation", dilation, rank);
  per_axis(op, "the size of x", lengths, rank, 0);

  Ints sides(2 * rank);
  std::string rule;
  if (const auto* text = padding.as<std::string>()) {
    rule = upper_case(*text);
    require(rule == "SAME" || rule == "VALID", op, "padding must be SAME, VALID or numbers, got ",
            *text);
    require(rule == "SAME" || !ceil_mode, op, "ceil_mode cannot go with VALID padding");
  } else {
    sides = explicit_padding(op, padding, rank, channels_last);
  }

  for (int64_t axis = 0; axis < rank; ++axis) {
    Slide& s = used(slides, rank)[axis];
    s = {lengths[axis], 0, sizes[axis], strides[axis], dilations[axis], sides[2 * axis]};
    after.push_back(sides[2 * axis + 1]);
    if (rule == "SAME") {
      s.dilation = 1;  // Paddle drops it here, and weights trained there count on that.
      const int64_t last_start = ((s.length + s.stride - 1) / s.stride - 1) * s.stride;
      const int64_t total = std::max<int64_t>(last_start + s.size - s.length, 0);
      s.before = total / 2;
      after.back() = total - s.before;
    }
    // Paddle rounds toward zero, so an input that is less than a stride too small gets one window.
    const int64_t room = s.before + s.length + after.back() - s.extent();
    s.count = (room + (ceil_mode ? s.stride - 1 : 0)) / s.stride + 1;
    if (ceil_mode && s.count > 1 && s.at(s.count - 1, 0) >= s.length) --s.count;
    counts_.push_back(s.count);
  }
}

std::string Windows::misfit() const {
  Shape extents, padded;
  for (const Slide& s : std::span(slides).last(after.size())) {
    padded.push_back(s.before + s.length + after[extents.size()]);
    extents.push_back(s.extent());
  }
  return sentence({"the window must fit the padded input, got ", extents, " and ", padded});
}

Tensor kernel_input(std::string_view op, const Tensor& x) {
  require<RuntimeError>(is_floating_point(x), op, "x must be of a float dtype, got ", x.dtype(),
                        "; cast it with astype");
  return contiguous(astype(x, compute_dtype(x.dtype())));
}

Tensor compact_input(std::string_view op, const Tensor& x) {
  return takes_halves(x) ? contiguous(x) : kernel_input(op, x);
}

Tensor filled(std::string_view op, const Shape& shape, const Tensor& like, const Operand& value) {
  const NoGrad no_grad;
  Tensor out = allocate(op, shape, like.dtype(), backend_of(like));
  backend_of(like).copy(view_of(out), view_of(as_dtype(value, like.dtype())));
  return out;
}

}  // namespace sampan
