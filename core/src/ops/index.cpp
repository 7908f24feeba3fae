// Indexing as in Paddle and PyTorch. Integers, slices and None make a view. Masks and index tensors
// then pick from that view, by positions in the flattened axes that they apply to. NumPy differs:
// it counts an integer among the index tensors, and so orders the axes of `x[0, :, [0, 1]]`
// otherwise.
#include "ops/index_text.h"
#include "ops/op.h"

namespace sampan {
namespace {

Tensor list_as_index(const Value& list) {
  Tensor natural = to_tensor(list);
  if (!is_inexact(natural.dtype())) return natural;
  // JavaScript's numbers are floats even when they are whole, and so is an empty list.
  Tensor whole = to_tensor(list, DType::Int64);
  require(item(all(astype(whole, natural.dtype()) == natural)).integer() != 0, "index",
          "a list in an index must hold integers or bools");
  return whole;
}

/// Paddle 2 has no 0-D tensors, so there one of shape [1] stands for its integer.
bool is_scalar_index(const Tensor& x) {
  const int64_t rank = call_dialect() == Dialect::Paddle2 ? 1 : 0;
  return is_integer(x) && x.size() == 1 && x.ndim() <= rank;
}

/// The parts of an index with text parsed, and with lists and bools made into tensors.
Values normalise(const Values& given) {
  Values parts;
  for (const Value& part : given) {
    const auto* number = part.as<Scalar>();
    const auto* x = part.as<Tensor>();
    if (const auto* text = part.as<std::string>()) {
      for (Value& parsed : parse_index(*text)) parts.push_back(std::move(parsed));
    } else if (part.as<Values>() || (number && number->kind() == Kind::Bool)) {
      parts.emplace_back(list_as_index(part));
    } else if (x && is_scalar_index(*x)) {
      parts.emplace_back(item(*x));
    } else {
      require(number ? number->is_whole()
              : x    ? !is_inexact(x->dtype())
                     : part.as<Slice>() || part.as<None>() || part.as<Ellipsis>(),
              "index",
              "an index is made of integers, slices, ..., None, masks and integer tensors, got ",
              describe(part));
      require(!x || x->dtype() != DType::UInt8, "index",
              "a uint8 tensor may mean a mask or positions; cast it to bool or to int64");
      parts.push_back(part);
    }
  }
  return parts;
}

/// The number of the tensor's axes that a part uses up.
int64_t axes_used(const Value& part) {
  if (const auto* x = part.as<Tensor>()) return x->dtype() == DType::Bool ? x->ndim() : 1;
  return part.as<Scalar>() || part.as<Slice>() ? 1 : 0;
}

struct SliceRange {
  int64_t start, length, step;
};

/// Python's rule: bounds count from the end if negative, and are then clamped.
SliceRange resolve(const Slice& slice, int64_t size) {
  const int64_t step = std::clamp(slice.step.value_or(1), -size - 1, size + 1);
  require(step != 0, "index", "the step of a slice must not be 0");
  const int64_t low = step > 0 ? 0 : -1, high = low + size;
  const auto bound = [&](std::optional<int64_t> given, int64_t otherwise) {
    return given ? std::clamp(*given < 0 ? *given + size : *given, low, high) : otherwise;
  };
  const int64_t start = bound(slice.start, step > 0 ? low : high);
  const int64_t distance = (bound(slice.stop, step > 0 ? high : low) - start) * (step > 0 ? 1 : -1);
  if (distance <= 0) return {0, 0, 1};
  return {start, (distance - 1) / std::abs(step) + 1, step};
}

/// What an index selects from a tensor.
class Selection {
 public:
  Selection(const Tensor& x, const Values& given) {
    const Values parts = normalise(given);
    int64_t unused = x.ndim();
    for (const Value& part : parts) unused -= axes_used(part);
    require<IndexError>(unused >= 0, "index", "a tensor of shape ", x.shape(), " takes at most ",
                        x.ndim(), " indices, got ", x.ndim() - unused);
    require(std::ranges::count_if(parts, &Value::as<Ellipsis>) <= 1, "index",
            "an index may have only one ellipsis");
    view = view_by("index", x, [&](const Layout& from) { return walk(from, parts, unused); });
    find_positions(parts);
  }

  /// The shape of what is picked.
  Shape shape() const {
    Shape shape = gathered().shape();
    const auto first = shape.begin() + place_;
    shape.insert(shape.erase(first, first + std::ssize(picked_)), positions.shape().begin(),
                 positions.shape().end());
    return shape;
  }

  Tensor read() const {
    return reshape_exactly(index_select(flattened(), flatten(positions), place_), shape());
  }

  void write(const Tensor& value) const {
    const Tensor target = gathered(), flat = flattened();
    Shape along(flat.ndim(), 1);
    along[place_] = positions.size();
    Shape updated = flat.shape();
    updated[place_] = positions.size();
    const Tensor updates = reshape_exactly(broadcast("index", value, shape()), updated);
    const Tensor result = scatter_along(flat, reshape_exactly(positions, along), updates, place_);
    overwrite("index", target, reshape_exactly(result, target.shape()));
  }

  Tensor view;
  /// Undefined if the view is all there is to it.
  Tensor positions;

 private:
  Layout walk(const Layout& from, const Values& parts, int64_t unused) {
    Layout to{{}, {}, from.offset};
    const auto append = [&](int64_t size, int64_t stride) {
      to.shape.push_back(size);
      to.strides.push_back(stride);
    };
    size_t axis = 0;
    const auto keep = [&](int64_t axes) {
      for (; axes > 0; --axes, ++axis) append(from.shape[axis], from.strides[axis]);
    };
    picked_.clear();
    for (const Value& part : parts) {
      if (const auto* number = part.as<Scalar>()) {
        const int64_t i = number->integer(), size = from.shape[axis];
        require<IndexError>(-size <= i && i < size, "index", "the index ", i,
                            " is out of range for axis ", axis, " of the shape ", from.shape);
        to.offset += (i < 0 ? i + size : i) * from.strides[axis++];
      } else if (const auto* slice = part.as<Slice>()) {
        const SliceRange range = resolve(*slice, from.shape[axis]);
        to.offset += range.start * from.strides[axis];
        append(range.length, range.step * from.strides[axis++]);
      } else if (part.as<Tensor>()) {
        const int64_t axes =
            axes_used(part);  // A single bool makes an axis of its own to pick from.
        for (int64_t i = 0; i < std::max<int64_t>(axes, 1); ++i)
          picked_.push_back(std::ssize(to.shape) + i);
        axes == 0 ? append(1, 0) : keep(axes);
      } else {
        part.as<None>() ? append(1, 0) : keep(unused);
      }
    }
    keep(std::ssize(from.shape) - static_cast<int64_t>(axis));
    return to;
  }

  void find_positions(const Values& parts) {
    auto axis = picked_.begin();
    for (const Value& part : parts) {
      const auto* x = part.as<Tensor>();
      if (!x) continue;
      Shape sizes;
      for (int64_t i = 0; i < std::max<int64_t>(axes_used(part), 1); ++i)
        sizes.push_back(view.shape(*axis++));
      const Tensor next = x->dtype() == DType::Bool ? mask_positions(*x, sizes)
                                                    : resolve_index("index", *x, sizes[0]);
      positions = positions.defined() ? positions * count(sizes) + next : next;
    }
    // What is picked stands where its axes stood, or in front if others came between them.
    const bool adjacent = !picked_.empty() && picked_.back() - picked_[0] < std::ssize(picked_);
    place_ = adjacent ? picked_[0] : 0;
  }

  static Tensor mask_positions(const Tensor& mask, const Shape& sizes) {
    require<IndexError>(mask.ndim() == 0 || mask.shape() == sizes, "index", "a mask of shape ",
                        mask.shape(), " does not fit axes of shape ", sizes);
    return true_positions(mask);
  }

  /// The view with the picked axes side by side, where the result will have them.
  Tensor gathered() const {
    Axes places = all_axes(std::ssize(picked_));
    for (int64_t& place : places) place += place_;
    return moveaxis(view, picked_, places);
  }

  Tensor flattened() const { return flatten(gathered(), place_, place_ + std::ssize(picked_) - 1); }

  Axes picked_;
  int64_t place_ = 0;
};

}  // namespace

/// The elements that `key` selects. Without masks and index tensors it is a view.
/// @op internal flow=move
Tensor index(const Tensor& x, const Values& key) {
  const Selection selection(x, key);
  return selection.positions.defined() ? selection.read() : selection.view;
}

/// Writes `value`, broadcast and cast, to the elements that `key` selects.
/// @op internal
Tensor assign_index_(const Tensor& x, const Values& key, const Value& value) {
  const Selection selection(x, key);
  const bool picks = selection.positions.defined();
  if (const auto* number = value.as<Scalar>(); number && number->real() != -1)
    check_fits("index", *number, x.dtype());
  Tensor source = value.as<Tensor>() ? *value.as<Tensor>() : to_tensor(value, x.dtype());
  const int64_t rank = picks ? std::ssize(selection.shape()) : selection.view.ndim();
  while (source.ndim() > rank && source.shape(0) == 1) source = squeeze(source, 0);
  picks ? selection.write(source) : overwrite("index", selection.view, source);
  return x;
}

}  // namespace sampan
