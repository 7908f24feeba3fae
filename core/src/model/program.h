// A graph made ready to run: checked, with its values numbered, and each one's last use known.
#pragma once

#include "calls/registry.h"
#include "model/operator.h"

namespace sampan::model {

class Program {
 public:
  /// An initializer with no value is a weight, which `start` is given. Throws NotImplementedError,
  /// which names all that Sampan lacks, or ValueError if the graph is not valid.
  explicit Program(Model model);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// A place for each value, which is undefined before it is computed and after its last use.
  using Frame = Tensors;

  /// Computes all that does not depend on the inputs. That holds until a weight changes.
  Frame start(const Tensors& weights) const;
  Tensors run(Frame frame, const Tensors& inputs) const;

 private:
  struct Instruction {
    const Node* node;
    /// One of these two is set.
    const Operator* op;
    const Op* call;
    Settings settings;
    /// Places in the frame, with 0 for what is left out. `reads` adds the outer values that its
    /// subgraphs use.
    Ints inputs, outputs, reads, last_uses;
  };

  struct Block {
    const Graph* graph;
    Ints inputs, outputs;
    std::vector<Instruction> instructions;
  };

  class Builder;

  void execute(std::span<const Instruction> instructions, Frame& frame) const;
  Tensors compute(const Instruction& instruction, Frame& frame) const;
  Tensors run_block(const Block& block, size_t first, Frame& frame, const Tensors& inputs) const;

  Model model_;
  Frame constants_;
  Ints weights_;
  /// The main graph's is last.
  std::vector<Block> blocks_;
  /// How many of the main graph's instructions `start` runs.
  size_t starters_ = 0;
};

}  // namespace sampan::model
