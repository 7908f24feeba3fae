#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/segments.cuh"

namespace sampan::nv {
namespace {

/// The axis that a gather or a scatter indexes.
struct Indexed {
  Indexed(CudaBackend& gpu, View x, int64_t axis)
      : size(x.shape[axis]),
        step(x.strides[axis] * size_of(x.dtype)),
        alarm(gpu.alarm([size = size](Scalar index) { refuse_index(index.integer(), size); })) {}

  /// The element that the index at `index` picks after `head`, or null if it is out of range.
  DEVICE std::byte* pick(std::byte* head, std::byte* index) const {
    const int64_t i = element<int64_t>(index);
    if (-size <= i && i < size) return head + (i < 0 ? i + size : i) * step;
    raise(alarm, i);
    return nullptr;
  }

  int64_t size, step;
  Alarm alarm;
};

Array heads(View x, int64_t axis) { return sliced(x, axis, 0, 1); }

template <class T>
void gather_as(CudaBackend& gpu, const Walk<3>& walk, Indexed source) {
  each(gpu, walk.size, [=] DEVICE(int64_t i) {
    const auto at = walk[i];
    std::byte* picked = source.pick(at[1], at[2]);
    element<T>(at[0]) = picked != nullptr ? element<T>(picked) : T{};
  });
}

// Updates that meet are folded in their order, as on a CPU, which atomic operations would not do.

/// One thread takes all the updates of a lane, since no other lane's can meet them.
template <class T>
void scatter_by_lanes(CudaBackend& gpu, AnyFold<T> f, View out, View index, View updates,
                      int64_t axis) {
  const Walk<3> lanes(gpu, {heads(updates, axis), heads(out, axis), heads(index, axis)});
  const Indexed target(gpu, out, axis);
  const DType dtype = out.dtype;
  const int64_t length = updates.shape[axis], step = updates.strides[axis] * size_of(dtype);
  const int64_t index_step =
      index.shape[axis] == 1 ? 0 : index.strides[axis] * size_of(index.dtype);
  each(gpu, lanes.size, [=] DEVICE(int64_t i) {
    const auto at = lanes[i];
    for (int64_t j = 0; j < length; ++j) {
      if (std::byte* place = target.pick(at[1], at[2] + j * index_step))
        store(place, dtype, f(load<T>(place, dtype), load<T>(at[0] + j * step, dtype)));
    }
  });
}

/// The updates are sorted by their addresses, and a scan folds those of each address. Along axes on
/// which the index repeats, as an embedding's does, updates stay together as the columns of a row.
template <class T>
void scatter_by_sorting(CudaBackend& gpu, const std::optional<fn::Fold>& fold, View out, View index,
                        View updates, int64_t axis) {
  // Along the first row, or down the first column.
  const auto walk_of = [&](bool is_along_row) {
    const auto cut = [&](View x) {
      Layout layout = layout_of(x);
      for (int64_t a = 0; a < std::ssize(x.shape); ++a) {
        const bool repeats = a != axis && (index.shape[a] == 1 || index.strides[a] == 0);
        if (repeats != is_along_row) layout.shape[a] = 1;
      }
      return Array(x, layout);
    };
    return Walk<3>(gpu, {cut(updates), cut(heads(out, axis)), cut(index)});
  };
  const Walk<3> down = walk_of(false), across = walk_of(true);
  const Indexed target(gpu, out, axis);
  const DType dtype = out.dtype;
  const int64_t rows = down.size, columns = across.size;
  const Buffer place_room(gpu, Shape{rows}, DType::Int64),
      order_room(gpu, Shape{rows}, DType::Int64), value_room(gpu, Shape{rows, columns}, kDType<T>);
  auto* places = place_room.data<uint64_t>();
  auto* order = order_room.data<int64_t>();
  auto* values = value_room.data<T>();

  each(gpu, rows, [=] DEVICE(int64_t i) {
    const auto at = down[i];
    places[i] = std::bit_cast<uint64_t>(target.pick(at[1], at[2]));
    order[i] = i;
  });
  sort_pairs(gpu, places, order, rows);
  each(gpu, rows * columns, [=] DEVICE(int64_t i) {
    const int64_t offset = across[i % columns][0] - across.first[0];
    values[i] = load<T>(down[order[i / columns]][0] + offset, dtype);
  });
  if (fold) scan_segments(gpu, *fold, value_room, {places});
  each(gpu, rows * columns, [=, f = AnyFold<T>(fold)] DEVICE(int64_t i) {
    const int64_t row = i / columns;
    if (places[row] == 0 || (row + 1 < rows && places[row + 1] == places[row])) return;
    auto* place =
        std::bit_cast<std::byte*>(places[row]) + (across[i % columns][1] - across.first[1]);
    store(place, dtype, f(load<T>(place, dtype), values[i]));
  });
}

/// An empty axis has room for no update, and no memory bounds their number. One reports for all.
void refuse_first(CudaBackend& gpu, View out, View index, int64_t axis) {
  const Indexed target(gpu, out, axis);
  std::byte* first = index.data;
  each(gpu, 1, [=] DEVICE(int64_t) { target.pick(nullptr, first); });
}

struct IsSet {
  std::byte* mask;
  int64_t step;

  ANYWHERE bool operator()(int64_t i) const { return element<bool>(mask + i * step); }
};

}  // namespace

void CudaBackend::gather(View out, View x, View index, int64_t axis) {
  const Walk<3> walk(*this, {out, heads(x, axis), index});
  with_size_of(out.dtype, [&]<class T> { gather_as<T>(*this, walk, Indexed(*this, x, axis)); });
}

void CudaBackend::scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
                          int64_t axis) {
  if (updates.size() == 0) return;
  if (out.size() == 0) return refuse_first(*this, out, index, axis);
  const int64_t length = updates.shape[axis], lanes = updates.size() / length;
  with_compute_type(out.dtype, [&]<class Host> {
    using T = OnGpu<Host>;
    if (length > 256 && lanes < 8192)
      return scatter_by_sorting<T>(*this, f, out, index, updates, axis);
    scatter_by_lanes(*this, AnyFold<T>(f), out, index, updates, axis);
  });
}

bool CudaBackend::nonzero(View out, View mask) {
  expect_here({out, mask});
  if (out.size() == 0) return true;
  const thrust::counting_iterator<int64_t> first(0);
  thrust::copy_if(on(*this), first, first + mask.shape[0], &element<int64_t>(out.data),
                  IsSet{mask.data, mask.lane_step()});
  return true;
}

}  // namespace sampan::nv
