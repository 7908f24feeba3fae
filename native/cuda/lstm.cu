// Each step is one product, and one kernel in which a thread takes one cell.
#include "backend/functors/lstm.h"
#include "cuda/launch.cuh"

namespace sampan::nv {
namespace {

/// The matrix of one step, in a dense [steps, batch, width].
Array at_step(View x, int64_t step) {
  return reshaped(x, {x.shape[1], x.shape[2]}, step * x.shape[1] * x.shape[2]);
}

template <class T>
void step_forward(CudaBackend& gpu, int64_t cells, int64_t size, const T* driven, T* gates,
                  T* hidden, T* cell) {
  each(gpu, cells, [=] DEVICE(int64_t i) {
    T gate[4];
    for (int64_t k = 0, at = i + 3 * (i - i % size); k < 4; ++k, at += size) {
      const T sum = driven[at] + gates[at];
      gates[at] = gate[k] = k == 2 ? fn::Tanh()(sum) : fn::Sigmoid()(sum);
    }
    cell[cells + i] = gate[1] * cell[i] + gate[0] * gate[2];
    hidden[cells + i] = gate[3] * fn::Tanh()(cell[cells + i]);
  });
}

template <class T>
void step_back(CudaBackend& gpu, int64_t cells, int64_t size, T* dgates, const T* dhidden, T* dcell,
               const T* g, const T* gates, const T* cell) {
  each(gpu, cells, [=] DEVICE(int64_t i) {
    const int64_t first = i + 3 * (i - i % size);
    T gate[4];
    for (int k = 0; k < 4; ++k) gate[k] = gates[first + k * size];
    dcell[i] =
        fn::lstm_step_back(gate, cell[i], fn::Tanh()(cell[cells + i]), dhidden[i] + g[i], dcell[i]);
    for (int k = 0; k < 4; ++k) dgates[first + k * size] = gate[k];
  });
}

}  // namespace

bool CudaBackend::lstm(const Lstm& lstm, View driven) {
  const int64_t size = lstm.hidden.shape[2], cells = lstm.hidden.shape[1] * size;
  for (int64_t step = 0; step < driven.shape[0]; ++step) {
    const Array gates = at_step(lstm.gates, step), hidden = at_step(lstm.hidden, step);
    gemm(gates, hidden, lstm.weight);
    floats([&](auto*... arrays) { step_forward(*this, cells, size, arrays...); },
           at_step(driven, step), gates, hidden, at_step(lstm.cells, step));
  }
  return true;
}

bool CudaBackend::lstm_gradient(const Lstm& lstm, View ddriven, View dhidden, View dcell, View g) {
  const int64_t size = lstm.hidden.shape[2], cells = lstm.hidden.shape[1] * size;
  for (int64_t step = g.shape[0]; step-- > 0;) {
    const Array dgates = at_step(ddriven, step);
    floats([&](auto*... arrays) { step_back(*this, cells, size, arrays...); }, dgates, dhidden,
           dcell, at_step(g, step), at_step(lstm.gates, step), at_step(lstm.cells, step));
    gemm(dhidden, dgates, transposed(lstm.weight));
  }
  return true;
}

}  // namespace sampan::nv
