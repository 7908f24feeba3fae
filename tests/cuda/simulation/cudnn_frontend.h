// Takes the place of cuDNN's front end, with only what its attention needs.
#pragma once

#include <cudnn.h>

#include <array>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace cudnn_frontend {

enum class DataType_t : uint8_t { FLOAT, HALF, BFLOAT16, INT64 };
enum class HeurMode_t : uint8_t { A };

struct Status {
  std::string message;

  bool is_good() const { return message.empty(); }
  bool is_bad() const { return !is_good(); }
  const std::string& get_message() const { return message; }
};

namespace graph {

struct Tensor_attributes {
  auto& set_uid(int64_t to) { return uid = to, *this; }
  auto& set_dim(const std::vector<int64_t>& to) { return dim = to, *this; }
  auto& set_stride(const std::vector<int64_t>& to) { return stride = to, *this; }
  auto& set_data_type(DataType_t to) { return type = to, *this; }
  auto& set_output(bool /*is_output*/) { return *this; }

  int64_t uid = 0;
  std::vector<int64_t> dim, stride;
  DataType_t type{};
};
using Operand = std::shared_ptr<Tensor_attributes>;

struct SDPA_attributes {
  auto& set_attn_scale(float to) { return scale = to, *this; }
  auto& set_causal_mask(bool to) { return is_causal = to, *this; }
  auto& set_bias(const Operand& to) { return bias = to, *this; }
  auto& set_dropout(float p, const Operand& from, const Operand& /*offset*/) {
    return dropout_p = p, seed = from, *this;
  }
  auto& set_generate_stats(bool /*generates*/) { return *this; }
  auto& set_deterministic_algorithm(bool to) { return is_deterministic = to, *this; }

  float scale = 1, dropout_p = 0;
  bool is_causal = false, is_deterministic = false;
  Operand bias, seed;
};
using SDPA_backward_attributes = SDPA_attributes;

class Graph {
 public:
  Graph& set_io_data_type(DataType_t /*type*/) { return *this; }
  Graph& set_intermediate_data_type(DataType_t /*type*/) { return *this; }
  Graph& set_compute_data_type(DataType_t /*type*/) { return *this; }

  Operand tensor(const Tensor_attributes& described = {}) {
    return tensors_.emplace_back(std::make_shared<Tensor_attributes>(described));
  }
  std::array<Operand, 2> sdpa(const Operand& q, const Operand& k, const Operand& v,
                              const SDPA_attributes& settings) {
    settings_ = settings, inputs_ = {q, k, v}, outputs_ = {tensor(), tensor()};
    return {outputs_[0], outputs_[1]};
  }
  std::array<Operand, 3> sdpa_backward(const Operand& q, const Operand& k, const Operand& v,
                                       const Operand& out, const Operand& g, const Operand& stats,
                                       const SDPA_attributes& settings) {
    settings_ = settings, inputs_ = {q, k, v, g, out, stats},
    outputs_ = {tensor(), tensor(), tensor()};
    return {outputs_[0], outputs_[1], outputs_[2]};
  }

  Status build(cudnnHandle_t handle, const std::vector<HeurMode_t>& modes) const;
  static int64_t get_workspace_size() { return 100; }
  Status execute(cudnnHandle_t handle, std::unordered_map<int64_t, void*>& addresses,
                 void* room) const;

 private:
  SDPA_attributes settings_;
  std::vector<Operand> tensors_, inputs_, outputs_;
};

}  // namespace graph
}  // namespace cudnn_frontend
