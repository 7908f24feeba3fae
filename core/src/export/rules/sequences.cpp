// Attention and recurrent layers.
#include <cmath>

#include "export/site.h"
#include "ops/op.h"

namespace sampan::tracing {
namespace {

/// Sets `weights` from `q` and `k`, which have the heads on axis 1, and from a `bias` if any.
void weigh(Site& site, const Name& bias) {
  const Tensor query = site.tensor("query");
  expect(site.builder.is_fixed(query, -1), " with an open size of the heads");
  const Value scale = site.has("scale") ? site.at("scale") : 1 / std::sqrt(query.shape(-1));
  const Name scores = site.eval("MatMul(q * $0, Transpose(k, perm=[0, 1, 3, 2])) + $1",
                                {site.value(scale, site.dtype), bias});
  // A query that sees no key gives zeros.
  site.locals["weights"] =
      site.eval(bias.empty() ? "Softmax($0)" : "Where(ReduceMax($0, [-1]) == -inf, 0, Softmax($0))",
                {scores});
}

bool has_float_mask(const Site& site) {
  return !site.has("attn_mask") || is_floating_point(site.tensor("attn_mask"));
}

Names write_multi_head_attention(Site& site) {
  site.eval("q = query; k = key; k");
  weigh(site, site.eval(has_float_mask(site) ? "attn_mask" : "Where(bool(attn_mask), 0, -1e9)"));
  return {site.eval("Reshape(Transpose(MatMul(weights, value), perm=[0, 2, 1, 3]), [0, 0, -1])"),
          site.locals["weights"]};
}

Names write_dot_product_attention(Site& site) {
  expect(site.real("dropout_p") == 0 || site.integer("training") == 0, " with dropout");
  const int64_t heads = site.tensor("query").shape(-2), shared = site.tensor("key").shape(-2);
  const bool is_batched = site.tensor("query").ndim() == 4;
  Values owners;
  for (int64_t head = 0; head < heads; ++head) owners.push_back(head * shared / heads);
  for (const std::string part : {"query", "key", "value"}) {
    Name x = site.eval(is_batched ? part : "Unsqueeze(" + part + ", [0])");
    if (part != "query" && shared != heads)
      x = site.eval("Gather($0, $1, axis=2)", {x, site.vector(owners)});
    site.locals[part.substr(0, 1)] = site.eval("Transpose($0, perm=[0, 2, 1, 3])", {x});
  }
  Name bias = site.eval(has_float_mask(site) ? "attn_mask" : "Where(bool(attn_mask), 0, -inf)");
  if (site.integer("is_causal") != 0) {
    bias = site.eval(
        "steps = Concat(Shape(q, start=2, end=3), Shape(k, start=2, end=3), axis=0);"
        "Trilu(Expand(-inf, steps), int(1)) + $0",
        {bias});
  }
  weigh(site, bias);
  const Name y = site.eval("Transpose(MatMul(weights, v), perm=[0, 2, 1, 3])");
  return {is_batched ? y : site.eval("Squeeze($0, [0])", {y})};
}

Names names_of(Site& site, const char* parameter) {
  Names names;
  for (const Tensor& x : tensors_of(site.at(parameter))) names.push_back(site.value(x, site.dtype));
  return names;
}

/// Stacked layers over `x`, which has the steps first. Gives the outputs and the last states.
Names recurrence(Site& site, Name x, const Names& starts, int64_t layers, int64_t directions) {
  const std::string mode = site.text("mode");
  const Names weights = names_of(site, "weights");
  expect(std::ssize(weights) == 4 * layers * directions, " with a projection");
  const int64_t hidden = tensors_of(site.at("weights"))[1].shape(1);
  Attributes attributes{{"hidden_size", hidden},
                        {"direction", directions == 2 ? "bidirectional" : "forward"}};
  if (mode == "GRU") attributes["linear_before_reset"] = int64_t{1};
  if (mode == "RNN_RELU") attributes["activations"] = Names(directions, "Relu");
  // The weights keep their names and their order of gates, and the graph picks ONNX's.
  Values rows;
  for (const int64_t gate : mode == "LSTM"  ? Ints{0, 3, 1, 2}
                            : mode == "GRU" ? Ints{1, 0, 2}
                                            : Ints{0}) {
    for (int64_t row = 0; row < hidden; ++row) rows.push_back(gate * hidden + row);
  }
  const Name order = site.vector(rows);
  const Name lengths = site.has("sequence_length")
                           ? site.eval("Cast(Reshape(raw(sequence_length), [-1]), to=6)")
                           : Name();

  std::vector<Names> lasts(mode == "LSTM" ? 2 : 1);
  for (int64_t cell = 0; cell < layers * directions; cell += directions) {
    Names stacked;
    for (int64_t kind = 0; kind < 4; ++kind) {
      Names ways;
      for (int64_t way = cell; way < cell + directions; ++way)
        ways.push_back(
            site.eval("Unsqueeze(Gather($0, $1), [0])", {weights[4 * way + kind], order}));
      stacked.push_back(site.node("Concat", ways, {{"axis", int64_t{0}}}));
    }
    Names inputs{x, stacked[0], stacked[1], site.eval("Concat($2, $3, axis=1)", stacked), lengths};
    for (const Name& start : starts)
      inputs.push_back(
          site.node("Slice", {start, site.vector(cell), site.vector(cell + directions)}));
    if (inputs.back().empty()) inputs.pop_back();
    const Names outputs = site.builder.add(
        {mode.starts_with("RNN") ? "RNN" : mode, inputs, {}, attributes}, 1 + lasts.size());
    x = site.eval("Reshape(Transpose($0, perm=[0, 2, 1, 3]), [0, 0, -1])", outputs);
    for (size_t i = 0; i < lasts.size(); ++i) lasts[i].push_back(outputs[i + 1]);
  }
  Names results{x};
  for (const Names& last : lasts)
    results.push_back(site.node("Concat", last, {{"axis", int64_t{0}}}));
  return results;
}

Names write_rnn(Site& site) {
  expect(site.real("dropout_p") == 0, " with dropout");
  const auto turned = [&](const Name& x) {
    return site.integer("time_major") != 0 ? x : site.eval("Transpose($0, perm=[1, 0, 2])", {x});
  };
  Names results = recurrence(site, turned(site.eval("inputs")), names_of(site, "initial_states"),
                             site.integer("num_layers"), 1 + site.integer("bidirectional"));
  results[0] = turned(results[0]);
  return results;
}

Names write_rnn_cell(Site& site) {
  Names starts = names_of(site, "states");
  for (Name& start : starts)
    start = site.eval("Expand($0, Concat([1], Shape(inputs, end=1), [1], axis=0))", {start});
  Names states = recurrence(site, site.eval("Unsqueeze(inputs, [0])"), starts, 1, 1);
  states.erase(states.begin());
  for (Name& state : states) state = site.eval("Squeeze($0, [0])", {state});
  return states;
}

}  // namespace

std::span<const Rule> sequence_rules() {
  static constexpr Rule kRules[] = {
      {"split_heads", "", "Transpose(Reshape(x, [0, 0, heads, -1]), perm=[0, 2, 1, 3])"},
      {"multi_head_attention", "dropout_p=0", nullptr, write_multi_head_attention},
      {"scaled_dot_product_attention", "", nullptr, write_dot_product_attention},
      {"rnn", "", nullptr, write_rnn},
      {"rnn_cell", "inputs=2D", nullptr, write_rnn_cell},
  };
  return kRules;
}

}  // namespace sampan::tracing
