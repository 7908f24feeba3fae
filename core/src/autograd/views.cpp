#include "autograd/views.h"

#include <mutex>

#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

const Tensor& owner_of(const Tensor& x) {
  const Tensor& base = x.impl().base;
  return base.defined() && has_same_storage(base, x) ? base : x;
}

int64_t storage_size(const Tensor& x) { return x.impl().storage->bytes / size_of(x.dtype()); }

/// The elements of the dense tensor `x` that `layout` names.
Tensor pick_from(const Tensor& x, const Layout& layout) {
  return view_by("view", x, [&](const Layout& from) {
    return Layout{layout.shape, layout.strides, from.offset + layout.offset};
  });
}

/// The transpose of `pick_from`: zeros of `shape`, with `g` added at the places that `layout`
/// names.
Tensor place_in(const Shape& shape, const Layout& layout, const Tensor& g) {
  Tensor whole = zeros(shape, g.dtype());
  if (!layout.may_overlap()) {
    overwrite("backward", pick_from(whole, layout), g);
    return whole;
  }
  const Tensor places = flatten(pick_from(arange(whole.size()), layout));
  return reshape_exactly(scatter_along(flatten(whole), places, flatten(g), 0, true), shape);
}

/// Guards every `saved_views`, since threads may read one tensor at once.
std::mutex saved_views_mutex;

void copy_saved_views(const Tensor& owner) {
  const std::lock_guard lock(saved_views_mutex);
  for (auto& views = owner.impl().saved_views; !views.empty(); views.pop_back()) {
    const Tensor saved(views.back().lock());
    if (!saved.defined() || !shares_storage(saved, owner)) continue;
    const Tensor copy = allocate("backward", saved.shape(), saved.dtype(), backend_of(saved));
    copy_elements(copy, saved);
    copy.impl().storage->version = saved.impl().storage->version;
    saved.impl().storage = copy.impl().storage;
    saved.impl().layout = copy.layout();
  }
}

void check_writable(std::string_view op, const Tensor& x) {
  const Tensor& owner = owner_of(x);
  require(!tracks(owner) || !is_leaf(owner), op,
          "a leaf whose stop_gradient is false cannot change in place, except under no_grad");
}

bool is_whole_storage(const Tensor& x) {
  return x.layout().is_dense() && x.size() * size_of(x.dtype()) == x.impl().storage->bytes;
}

/// Gives a blank storage its first elements. Loaded weights are shared, so they take memory once.
void fill_blank(const Tensor& x, Tensor value) {
  if (!is_whole_storage(x)) refuse_blank(x);
  if (!is_whole_storage(value) || !value.impl().storage->is_shareable() ||
      value.shape() != x.shape() || value.dtype() != x.dtype() ||
      &backend_of(value) != &backend_of(x)) {
    const Tensor copy = allocate("set_value", x.shape(), x.dtype(), backend_of(x));
    copy_elements(copy, value);
    value = copy;
  }
  x.impl().storage->share(*value.impl().storage);
}

/// Gives `owner` the history of a tensor in which the elements at `part` came from `value`.
void rewrite_history(std::string_view op, const Tensor& owner, const Layout& part,
                     const Tensor& value) {
  Recording rewritten = record(op, detach(owner));
  if (part == owner.layout()) {
    rewritten.wrt(owner, [](auto& g) { return zeros_like(g); }).wrt(value, unchanged);
  } else {
    // Both layouts count from the start of the storage, so the gradient is laid out like it.
    const auto laid_out = [whole = owner.layout(), size = storage_size(owner)](const Tensor& g) {
      return place_in({size}, whole, g);
    };
    const auto all_but_part = [=, whole = owner.layout()](const Tensor& g) {
      const Tensor flat = laid_out(g);
      zero_(pick_from(flat, part));
      return pick_from(flat, whole);
    };
    rewritten.wrt(owner, all_but_part).wrt(value, [=](auto& g) {
      return pick_from(laid_out(g), part);
    });
  }
  TensorImpl& impl = owner.impl();
  const bool retained = impl.history.node && !slot_of(impl.history).retained_by.expired();
  impl.history = Tensor(rewritten).impl().history;
  if (retained) slot_of(impl.history).retained_by = owner.weak_impl();
  impl.stop_gradient = false;
  ++impl.rewrites;
}

}  // namespace

Tensor share(const Tensor& x, Layout layout) {
  Tensor view = alias(x, std::move(layout));
  if (is_grad_enabled()) {
    view.impl().base = owner_of(x);
    view.impl().rewrites = owner_of(x).impl().rewrites;
  }
  return view;
}

Tensor view_by(std::string_view op, const Tensor& x,
               const std::function<Layout(const Layout&)>& pick) {
  Layout layout = pick(x.layout());
  check_shape(op, layout.shape);
  Tensor view = share(x, std::move(layout));
  if (!tracks(x)) return view;
  return record(op, view).keeping_halves().wrt(
      x, [shape = x.shape(), places = pick(Layout::dense(x.shape()))](auto& g) {
        return place_in(shape, places, g);
      });
}

void refresh_history(const Tensor& x) {
  TensorImpl& impl = x.impl();
  const Tensor& owner = owner_of(x);
  if (impl.rewrites == owner.impl().rewrites) return;
  impl.rewrites = owner.impl().rewrites;
  const GradMode recording(true);
  [[maybe_unused]] const Tensor same = record("view", x).wrt(
      owner, [part = x.layout(), whole = owner.layout(), size = storage_size(x)](auto& g) {
        return pick_from(place_in({size}, part, g), whole);
      });
}

void copy_before_write(const Tensor& x, const Tensor& saved) {
  const Tensor& owner = owner_of(x);
  // A parameter changes only between steps, when a gradient that still needs it is a mistake.
  if (&owner == &x || (tracks(owner) && is_leaf(owner))) return;
  const std::lock_guard lock(saved_views_mutex);
  auto& views = owner.impl().saved_views;
  if (views.size() == views.capacity()) {
    std::erase_if(views, [](const auto& view) { return view.expired(); });
    views.reserve(2 * views.size());
  }
  views.push_back(saved.weak_impl());
}

void overwrite(std::string_view op, const Tensor& x, const Tensor& value) {
  check_writable(op, x);
  require(!x.layout().may_overlap(), op,
          "several elements of this view share their memory; clone it before writing to it");
  require(common_shape(op, value.shape(), x.shape()) == x.shape(), op,
          "the value must broadcast to the shape ", x.shape(), ", got ", value.shape());
  const Tensor source = shares_storage(x, value) ? clone(value) : value;
  const Tensor& owner = owner_of(x);
  copy_saved_views(owner);
  begin_write(op, x);
  if (x.impl().storage->is_blank) {
    fill_blank(x, source);
  } else if (GpuBackend* gpu = as_gpu(backend_of(x)); gpu != nullptr && is_at(source, *gpu)) {
    gpu->commit(view_of(x), view_of(source));
  } else {
    copy_elements(x, source);
  }
  end_write(x);
  if (tracks(owner) || tracks(source)) rewrite_history(op, owner, x.layout(), source);
}

void add_in_place(std::string_view op, const Tensor& x, const Tensor& term) {
  const NoGrad no_grad;
  const DType dtype =
      is_on_gpu(x) && !is_half(x.dtype()) ? without_half(term.dtype()) : term.dtype();
  if (x.layout().may_overlap() || shares_storage(x, term) || x.dtype() != dtype ||
      x.shape() != term.shape()) {
    return overwrite(op, x, x + term);
  }
  begin_write(op, x);
  backend_of(x).map(fn::Add(), view_of(x), view_of(x), view_of(term));
  end_write(x);
}

void store(std::string_view op, const Tensor& x, const Tensor& result) {
  require(result.shape() == x.shape(), op, "the result of shape ", result.shape(),
          " cannot replace a tensor of shape ", x.shape());
  result.dtype() == x.dtype() ? overwrite(op, x, result) : rebind(op, x, result);
}

void rebind(std::string_view op, const Tensor& x, const Tensor& result) {
  if (&x.impl() == &result.impl()) return;
  require(!tracks(x) || !is_leaf(x), op,
          "a leaf whose stop_gradient is false cannot change in place, except under no_grad");
  TensorImpl next = result.impl();
  if (next.base.defined() && &next.base.impl() == &x.impl()) next.base = {};
  if (!is_grad_enabled() && !stop_gradient(x)) {
    // A parameter stays one, and its gradient follows it into the new shape and dtype.
    const Tensor g = get_grad(x);
    x.impl() = std::move(next);
    set_stop_gradient(x, false);
    if (g.defined() && g.size() == x.size()) set_grad(x, reshape_exactly(g, x.shape()));
    return;
  }
  x.impl() = std::move(next);
}

Tensor Preserved::operator()(const Tensor& x) {
  return recorded_ && x.defined() && shares_storage(x, target_) ? clone(x) : x;
}

Operand Preserved::operator()(const Operand& x) {
  if (!x.is_tensor() || !recorded_ || !shares_storage(x.tensor(), target_)) return x;
  return copies_.emplace_back(clone(x.tensor()));
}

}  // namespace sampan
