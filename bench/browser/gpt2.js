// GPT-2 with a key/value cache, from the hub's state dict.
import { cache } from "./key-cache.js";

const HEAD_SIZE = 64;

/**
 * `store` is a format of weight-formats.js. The result takes the next token ids and the position
 * of the first, and gives the scores of the token after them.
 */
export function gpt2(sp, state, store, maxLength) {
  const { gelu, layerNorm, scaledDotProductAttention } = sp.nn.functional;
  const get = (name) => state[`transformer.${name}`];
  const [tokens, positions] = [get("wte.weight"), get("wpe.weight")];
  const width = tokens.shape[1];
  const heads = width / HEAD_SIZE;

  function linear(name) {
    const [multiply, bias] = [store(get(`${name}.weight`), sp), get(`${name}.bias`)];
    return (x) => multiply(x).add_(bias);
  }

  function norm(name) {
    const options = { weight: get(`${name}.weight`), bias: get(`${name}.bias`) };
    return (x) => layerNorm(x, [width], options);
  }

  function block(name) {
    const [norm1, norm2] = ["ln_1", "ln_2"].map((part) => norm(`${name}.${part}`));
    const parts = ["attn.c_attn", "attn.c_proj", "mlp.c_fc", "mlp.c_proj"];
    const [project, merge, expand, contract] = parts.map((part) => linear(`${name}.${part}`));
    const [keys, values] = [0, 1].map(() => cache(sp, [1, maxLength, heads, HEAD_SIZE]));
    return (x, start) => {
      const [q, k, v] = project(norm1(x)).reshape([1, -1, 3, heads, HEAD_SIZE]).unbind({ axis: 2 });
      // After the prompt there is one query, which may see every key.
      const options = { isCausal: start === 0 };
      const attended = scaledDotProductAttention(q, keys(k, start), values(v, start), options);
      const y = x.add(merge(attended.reshape([-1, width])));
      return y.add(contract(gelu(expand(norm2(y)), { approximate: true })));
    };
  }

  const blocks = [];
  while (get(`h.${blocks.length}.ln_1.weight`)) blocks.push(block(`h.${blocks.length}`));
  const [finalNorm, scores] = [norm("ln_f"), store(tokens.t().contiguous(), sp)];

  return (ids, start) => {
    const embedded = tokens.indexSelect(sp.toTensor(ids, { dtype: "int64" }));
    let x = embedded.add(positions.narrow(0, start, ids.length));
    for (const each of blocks) x = each(x, start);
    return scores(finalNorm(x.narrow(0, ids.length - 1, 1)));
  };
}
