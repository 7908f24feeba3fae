// Sequences are independent, so each thread runs all the steps of some of them.
#include "backend/functors/lstm.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/exp.h"
#include "backend/cpu/simd/gemm.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

/// One copy of each function serves all its uses.
template <class F, class T>
[[gnu::noinline]] Batch<T> activate(Batch<T> x) {
  return F()(x);
}

template <class T>
class Recurrence {
 public:
  /// The steps multiply by the weight, or by its transpose if they go `back`.
  Recurrence(const Lstm& lstm, bool back)
      : steps(lstm.gates.shape[0]),
        batch(lstm.gates.shape[1]),
        size(lstm.hidden.shape[2]),
        room_(back ? 4 * size * spaced<T>(size) : size * spaced<T>(4 * size)) {
    weight = {reinterpret_cast<T*>(lstm.weight.data), size, 4 * size,
              static_cast<ptrdiff_t>(lstm.weight.strides[0]),
              static_cast<ptrdiff_t>(lstm.weight.strides[1])};
    // It is read at every step, so it is first laid out in the way that products read best.
    const Matrix<T> given = back ? weight.transposed() : weight;
    weight = {room_.data(), given.rows, given.columns, spaced<T>(given.columns)};
    transfer<false>(weight, given);
  }

  /// Calls `body(begin, end)` on ranges of the batch. A thread needs a few sequences to make up for
  /// reading all of the weight, and with fewer the threads share each product instead.
  void share(const auto& body) const {
    const int threads = threads_for(steps * product_cost(batch, size, 4 * size));
    const int parts = batch >= 4U * threads ? threads : 1;
    each_part(parts,
              [&](int i) { body(part_start(batch, i, parts), part_start(batch, i + 1, parts)); });
  }

  static Matrix<T> rows(T* data, size_t first, size_t count, size_t width) {
    return {data + first * width, count, width, static_cast<ptrdiff_t>(width)};
  }

  const size_t steps, batch, size;
  Matrix<T> weight{};

 private:
  Scratch<T> room_;
};

}  // namespace

bool SimdBackend::lstm(const Lstm& lstm, View driven) {
  const auto run = [&]<class T>(T* drives, T* gates, T* hidden, T* cells) {
    const Recurrence<T> r(lstm, false);
    const size_t n = r.size;
    r.share([&](size_t begin, size_t end) {
      for (size_t first = begin; first < r.steps * r.batch; first += r.batch) {
        multiply(r.rows(gates, first, end - begin, 4 * n), r.rows(hidden, first, end - begin, n),
                 r.weight, false);
        for (size_t row = first; row < first + end - begin; ++row) {
          each_batch<T>(n, [&](auto at) {
            Batch<T> gate[4];
            for (size_t i = 0, place = 4 * n * row; i < 4; ++i, place += n) {
              const Batch<T> sum = at.load(drives + place) + at.load(gates + place);
              gate[i] = i == 2 ? activate<fn::Tanh>(sum) : activate<fn::Sigmoid>(sum);
              at.store(gates + place, gate[i]);
            }
            const Batch<T> cell = gate[1] * at.load(cells + row * n) + gate[0] * gate[2];
            at.store(cells + (row + r.batch) * n, cell);
            at.store(hidden + (row + r.batch) * n, gate[3] * activate<fn::Tanh>(cell));
          });
        }
      }
    });
  };
  return run_fused(run, driven, lstm.gates, lstm.hidden, lstm.cells);
}

bool SimdBackend::lstm_gradient(const Lstm& lstm, View ddriven, View dhidden, View dcell, View g) {
  const auto run = [&]<class T>(T* dgates, T* dh, T* dc, T* grads, T* gates, T* cells) {
    const Recurrence<T> r(lstm, true);
    const size_t n = r.size;
    r.share([&](size_t begin, size_t end) {
      for (size_t step = r.steps; step-- > 0;) {
        for (size_t i = begin, row = step * r.batch + begin; i < end; ++i, ++row) {
          each_batch<T>(n, [&](auto at) {
            Batch<T> gate[4];
            for (size_t k = 0; k < 4; ++k) gate[k] = at.load(gates + (4 * row + k) * n);
            const Batch<T> shown = activate<fn::Tanh>(at.load(cells + (row + r.batch) * n));
            const Batch<T> by_hidden = at.load(dh + i * n) + at.load(grads + row * n);
            at.store(dc + i * n, fn::lstm_step_back(gate, at.load(cells + row * n), shown,
                                                    by_hidden, at.load(dc + i * n)));
            for (size_t k = 0; k < 4; ++k) at.store(dgates + (4 * row + k) * n, gate[k]);
          });
        }
        multiply(r.rows(dh, begin, end - begin, n),
                 r.rows(dgates, step * r.batch + begin, end - begin, 4 * n), r.weight, false);
      }
    });
  };
  return run_fused(run, ddriven, dhidden, dcell, g, lstm.gates, lstm.cells);
}

}  // namespace sampan
