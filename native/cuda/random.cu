// The `n`th element that a GPU draws after a seed takes Philox's stream `n`.
#include "backend/variates.h"
#include "cuda/elements.cuh"
#include "cuda/philox.h"

namespace sampan::nv {
namespace {

struct Streams {
  uint64_t seed, first;
};

/// Sets element `i` of the dense `out` to `draw(engine, i)`.
template <class Draw>
void generate(CudaBackend& gpu, Streams streams, View out, Draw draw) {
  each(gpu, out.size(),
       [=, data = out.data, dtype = out.dtype, size = size_of(out.dtype)] DEVICE(int64_t i) {
         Philox engine(streams.seed, streams.first + i);
         store(data + i * size, dtype, draw(engine, i));
       });
}

template <class T>
struct Uniform {
  T low, high;
  DEVICE T operator()(Philox& engine, int64_t /*i*/) const {
    return variate::unit<T>(engine) * (high - low) + low;
  }
};

template <class T>
struct Normal {
  T mean, std;
  DEVICE T operator()(Philox& engine, int64_t /*i*/) const {
    return variate::Normals<T, Philox>(engine).next() * std + mean;
  }
};

struct Integers {
  uint64_t low, count;
  DEVICE int64_t operator()(Philox& engine, int64_t /*i*/) const {
    return low + variate::below(engine, count);
  }
};

template <class T>
struct Poisson {
  const T* mean;
  DEVICE double operator()(Philox& engine, int64_t i) const {
    return variate::poisson(engine, mean[i]);
  }
};

template <class T>
struct Gamma {
  const T* shape;
  DEVICE T operator()(Philox& engine, int64_t i) const { return variate::gamma(engine, shape[i]); }
};

template <class T>
struct Binomial {
  const T *trials, *probability;
  DEVICE int64_t operator()(Philox& engine, int64_t i) const {
    return variate::binomial(engine, trials[i], probability[i]);
  }
};

/// A point above 0 on the running `sums` of a lane's weights, so never on a weight of 0.
struct Point {
  const double* sums;
  int64_t choices, samples;
  DEVICE double operator()(Philox& engine, int64_t i) const {
    return (1 - variate::unit<double>(engine)) * sums[(i / samples + 1) * choices - 1];
  }
};

/// The logarithm of a time that passes at the rate of a weight. The order in which such times end
/// is that of draws without replacement.
struct Clock {
  const double* weights;
  DEVICE double operator()(Philox& engine, int64_t i) const {
    return std::log(-std::log1p(-variate::unit<double>(engine))) - std::log(weights[i]);
  }
};

class Drawing {
 public:
  Drawing(CudaBackend& gpu, uint64_t seed, std::atomic<uint64_t>& drawn, View out)
      : gpu_(gpu), seed_(seed), drawn_(drawn), out_(out) {}

  void operator()(draw::Uniform range) {
    with_precision_of(out_, [&]<class T> {
      const Uniform<T> uniform{static_cast<T>(range.low), static_cast<T>(range.high)};
      range.seed == 0 ? fill(out_, uniform)
                      : generate(gpu_, {fn::bits(range.seed), 0}, out_, uniform);
    });
  }
  void operator()(draw::Normal normal) {
    with_precision_of(out_, [&]<class T> {
      fill(out_, Normal<T>{static_cast<T>(normal.mean), static_cast<T>(normal.std)});
    });
  }
  void operator()(draw::Integers range) {
    fill(out_, Integers{fn::bits(range.low), fn::bits(range.high) - fn::bits(range.low)});
  }
  void operator()(draw::Remainders range) { (*this)(draw::Integers{range.low, range.high}); }
  void operator()(draw::Poisson poisson) {
    gpu_.floats([&]<class T>(T* mean) { fill(out_, Poisson<T>{mean}); }, poisson.mean);
  }
  void operator()(draw::Gamma gamma) {
    gpu_.floats([&]<class T>(T* shape) { fill(out_, Gamma<T>{shape}); }, gamma.shape);
  }
  void operator()(draw::Binomial binomial) {
    gpu_.floats([&]<class T>(T* n, T* p) { fill(out_, Binomial<T>{n, p}); }, binomial.trials,
                binomial.probability);
  }

  void operator()(draw::Permutation /*permutation*/) {
    const Buffer keys(gpu_, out_, DType::Int64);
    fill(keys, Integers{0, UINT64_MAX});
    first_in_order(keys);
  }

  void operator()(draw::Categories categories) {
    const Buffer weights(gpu_, categories.weights, DType::Float64);
    gpu_.copy(weights, categories.weights);
    if (!categories.replacement) {
      fill(weights, Clock{weights.data<double>()});
      return first_in_order(weights);
    }
    gpu_.scan(fn::Add(), weights, weights);
    const Buffer points(gpu_, out_, DType::Float64);
    fill(points, Point{weights.data<double>(), categories.weights.shape.back(), out_.shape.back()});
    gpu_.search_sorted(out_, weights, points, false);
  }

 private:
  template <class Draw>
  void fill(View out, Draw draw) {
    generate(gpu_, {seed_, drawn_.fetch_add(out.size())}, out, draw);
  }

  /// Gives each lane of the result the positions of the lowest `keys`.
  void first_in_order(View keys) {
    const Buffer order(gpu_, keys, DType::Int64);
    gpu_.argsort(order, keys, false);
    gpu_.copy(out_, sliced(order, keys.shape.size() - 1, 0, out_.shape.back()));
  }

  CudaBackend& gpu_;
  uint64_t seed_;
  std::atomic<uint64_t>& drawn_;
  View out_;
};

}  // namespace

RandomState CudaBackend::random_state() {
  RandomState state{seed_, drawn_};
  state.back() = kGpuStateMark;
  return state;
}

uint64_t CudaBackend::draw_seed() { return Philox(seed_, drawn_++).bits(); }

void CudaBackend::random(const Distribution& distribution, View out) {
  expect_here({out});
  if (out.size() > 0) std::visit(Drawing(*this, seed_, drawn_, out), distribution);
}

}  // namespace sampan::nv
