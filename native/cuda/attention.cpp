// Attention in 16 bits, through the graphs of cuDNN's front end.
#include <cudnn_frontend.h>

#include <bit>
#include <list>
#include <map>

#include "cuda/arrays.h"

namespace sampan::nv {
namespace {

namespace fe = cudnn_frontend;

/// The number by which a graph knows each of its tensors.
enum Role : int64_t {
  kQuery = 1,
  kKey,
  kValue,
  kBias,
  kSeed,
  kOffset,
  kOut,
  kStats,
  kGradient,
  kDQuery,
  kDKey,
  kDValue,
};
using Operands = std::map<Role, View>;

/// A graph takes long to build, and a few queries have few scores. So decoding, whose keys grow
/// with each step, is left to the composite.
constexpr int64_t kFewestQueries = 16;

fe::DataType_t graph_type(DType dtype) {
  if (is_half(dtype))
    return dtype == DType::Float16 ? fe::DataType_t::HALF : fe::DataType_t::BFLOAT16;
  return dtype == DType::Float32 ? fe::DataType_t::FLOAT : fe::DataType_t::INT64;
}

/// Whether each row is dense, and starts at a multiple of 16 bytes.
bool is_aligned(View x) {
  auto starts = reinterpret_cast<uintptr_t>(x.data);
  for (const int64_t stride : x.strides.first(3)) {
    if (stride <= 0) return false;
    starts |= stride * size_of(x.dtype);
  }
  return x.strides[3] == 1 && starts % 16 == 0;
}

void describe(fe::graph::Tensor_attributes& tensor, Role role, View x) {
  tensor.set_uid(role)
      .set_dim({x.shape.begin(), x.shape.end()})
      .set_stride({x.strides.begin(), x.strides.end()})
      .set_data_type(graph_type(x.dtype));
}

/// The graph of the gradients if `operands` has one, and else that of the result. Null if cuDNN
/// has no kernel for them.
std::shared_ptr<fe::graph::Graph> build(CudaBackend& gpu, const Attention& a,
                                        const Operands& operands) {
  auto graph = std::make_shared<fe::graph::Graph>();
  graph->set_io_data_type(graph_type(a.query.dtype))
      .set_intermediate_data_type(fe::DataType_t::FLOAT)
      .set_compute_data_type(fe::DataType_t::FLOAT);
  const auto input = [&](Role role) {
    fe::graph::Tensor_attributes tensor;
    describe(tensor, role, operands.at(role));
    return graph->tensor(tensor);
  };
  const auto outputs = [&](const auto& tensors, std::initializer_list<Role> roles) {
    for (size_t i = 0; const Role role : roles)
      describe(tensors[i++]->set_output(true), role, operands.at(role));
  };
  const auto with_settings = [&](auto settings) {
    settings.set_attn_scale(static_cast<float>(a.scale)).set_causal_mask(a.first_query.has_value());
    if (a.bias) settings.set_bias(input(kBias));
    if (a.dropout_p > 0)
      settings.set_dropout(static_cast<float>(a.dropout_p), input(kSeed), input(kOffset));
    return settings;
  };
  const auto query = input(kQuery), key = input(kKey), value = input(kValue);
  if (operands.contains(kGradient)) {
    const auto settings =
        with_settings(fe::graph::SDPA_backward_attributes().set_deterministic_algorithm(true));
    outputs(graph->sdpa_backward(query, key, value, input(kOut), input(kGradient), input(kStats),
                                 settings),
            {kDQuery, kDKey, kDValue});
  } else {
    const auto settings = with_settings(fe::graph::SDPA_attributes().set_generate_stats(true));
    outputs(graph->sdpa(query, key, value, settings), {kOut, kStats});
  }
  return graph->build(gpu.dnn(), {fe::HeurMode_t::A}).is_good() ? graph : nullptr;
}

/// One call, with its arrays as cuDNN takes them.
class AttentionProblem {
 public:
  AttentionProblem(CudaBackend& gpu, const Attention& a, View out) : gpu_(gpu), a_(a) {
    for (const auto& [role, x] :
         Operands{{kQuery, a.query}, {kKey, a.key}, {kValue, a.value}, {kOut, out}}) {
      gpu.expect_here({x});
      is_aligned(x) ? void(operands_[role] = x) : copy_in(role, x);
    }
    const View statistics = a.statistics.value();
    is_dense(statistics) ? void(operands_[kStats] = statistics) : copy_in(kStats, statistics);
    if (a.bias) {
      // cuDNN repeats a bias over the batch and the heads, where it has one of them.
      Layout layout = layout_of(*a.bias);
      for (const int axis : {0, 1})
        layout.shape[axis] = layout.strides[axis] == 0 ? 1 : layout.shape[axis];
      copy_in(kBias, Array(*a.bias, layout));
    }
    if (a.dropout_p > 0) {
      const uint64_t seed = gpu.draw_seed();
      fill_with(gpu, make(kSeed, {1, 1, 1, 1}, DType::Int64),
                reinterpret_cast<const std::byte*>(&seed));
      fill_with_zeros(gpu, make(kOffset, {1, 1, 1, 1}, DType::Int64));
    }
  }

  /// Whether cuDNN has the kernels of the result, and of the gradients if they may follow.
  bool is_supported() {
    if (graph_for(operands_) == nullptr) return false;
    if (!a_.has_gradient) return true;
    // A graph is built from layouts alone. Those of the gradients will be as that of the result.
    Operands all = operands_;
    all[kGradient] = all[kOut];
    std::list<Array> layouts;
    for (const auto& [role, like] :
         {std::pair(kDQuery, kQuery), {kDKey, kKey}, {kDValue, kValue}}) {
      const auto shape = all[like].shape;
      Layout layout = Layout::dense({shape[0], shape[2], shape[1], shape[3]});
      std::swap(layout.shape[1], layout.shape[2]);
      std::swap(layout.strides[1], layout.strides[2]);
      all[role] = layouts.emplace_back(all[like], layout);
    }
    return graph_for(all) != nullptr;
  }

  void differentiate(View dquery, View dkey, View dvalue, View g) {
    const View out = operands_[kOut];
    operands_.insert({{kDQuery, dquery}, {kDKey, dkey}, {kDValue, dvalue}, {kGradient, g}});
    if (g.dtype != out.dtype || !is_aligned(g))
      gpu_.copy(make(kGradient, layout_of(g).shape, out.dtype), g);
    run();
  }

  void run() {
    fe::graph::Graph* graph = graph_for(operands_);
    if (graph == nullptr) refuse(false, "cuDNN", "it has no kernel for this attention");
    std::unordered_map<int64_t, void*> addresses;
    for (const auto& [role, x] : operands_) addresses[role] = x.data;
    const Buffer room(gpu_, static_cast<size_t>(graph->get_workspace_size()));
    if (auto status = graph->execute(gpu_.dnn(), addresses, room.data()); status.is_bad())
      refuse(false, "cuDNN", status.get_message());
  }

 private:
  View make(Role role, const Shape& shape, DType dtype) {
    return operands_[role] = buffers_.emplace_back(gpu_, shape, dtype);
  }

  void copy_in(Role role, View x) { gpu_.copy(make(role, layout_of(x).shape, x.dtype), x); }

  fe::graph::Graph* graph_for(const Operands& operands) {
    Ints key{gpu_.device, static_cast<int64_t>(a_.query.dtype), a_.first_query.has_value(),
             std::bit_cast<int64_t>(a_.scale), std::bit_cast<int64_t>(a_.dropout_p)};
    for (const auto& [role, x] : operands) {
      key.push_back(role);
      for (const auto& numbers : {x.shape, x.strides})
        key.insert(key.end(), numbers.begin(), numbers.end());
    }
    thread_local std::map<Ints, std::shared_ptr<fe::graph::Graph>> known;
    if (!known.contains(key)) known[key] = build(gpu_, a_, operands);
    return known[key].get();
  }

  CudaBackend& gpu_;
  const Attention& a_;
  Operands operands_;
  std::list<Buffer> buffers_;
};

}  // namespace

bool CudaBackend::attention(const Attention& a, View out) {
  if (generation_ < 8 || a.query.shape[2] < kFewestQueries) return false;
  if (a.query.shape[3] % 8 != 0 || a.value.shape[3] % 8 != 0) return false;
  AttentionProblem problem(*this, a, out);
  if (!problem.is_supported()) return false;
  problem.run();
  return true;
}

bool CudaBackend::attention_gradient(const Attention& a, View dquery, View dkey, View dvalue,
                                     View g) {
  AttentionProblem(*this, a, a.result.value()).differentiate(dquery, dkey, dvalue, g);
  return true;
}

}  // namespace sampan::nv
