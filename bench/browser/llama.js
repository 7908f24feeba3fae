// A Llama with tied embeddings and a key/value cache, from the hub's state dict.
import { cache } from "./key-cache.js";

const HEAD_SIZE = 64;
const ROPE_THETA = 100_000;

/** It takes and gives what `gpt2` does. */
export function llama(sp, state, store, maxLength) {
  const { rmsNorm, scaledDotProductAttention, silu } = sp.nn.functional;
  const get = (name) => state[`model.${name}.weight`];
  const tokens = get("embed_tokens");
  const width = tokens.shape[1];

  /** One product gives the outputs of all these layers. */
  function linear(...names) {
    const weight = sp.scope(() => sp.concat(names.map(get)).t().astype("float32").contiguous());
    return store(weight, sp);
  }

  function norm(name) {
    const weight = get(name).astype("float32");
    return (x) => rmsNorm(x, [width], { weight });
  }

  const angles = Array.from({ length: maxLength }, (_, position) =>
    Array.from(
      { length: HEAD_SIZE },
      (_, i) => position / ROPE_THETA ** (((2 * i) / HEAD_SIZE) % 1),
    ),
  );
  const table = (f) => sp.toTensor(angles.map((row) => [row.map(f)]));
  const cosines = table((angle) => Math.cos(angle));
  const sines = table((angle, i) => Math.sin(i < HEAD_SIZE / 2 ? -angle : angle));

  function block(name) {
    const [norm1, norm2] = ["input", "post_attention"].map((x) => norm(`${name}.${x}_layernorm`));
    const project = linear(...["q", "k", "v"].map((part) => `${name}.self_attn.${part}_proj`));
    const merge = linear(`${name}.self_attn.o_proj`);
    const expand = linear(`${name}.mlp.gate_proj`, `${name}.mlp.up_proj`);
    const contract = linear(`${name}.mlp.down_proj`);
    const heads = width / HEAD_SIZE;
    const keyHeads = get(`${name}.self_attn.k_proj`).shape[0] / HEAD_SIZE;
    const [keys, values] = [0, 1].map(() => cache(sp, [1, maxLength, keyHeads, HEAD_SIZE]));
    return (x, start, rotate) => {
      const all = project(norm1(x)).reshape([1, -1, heads + 2 * keyHeads, HEAD_SIZE]);
      const turned = rotate(all.narrow(2, 0, heads + keyHeads));
      const attended = scaledDotProductAttention(
        turned.narrow(2, 0, heads),
        keys(turned.narrow(2, heads, keyHeads), start),
        values(all.narrow(2, heads + keyHeads, keyHeads), start),
        { isCausal: start === 0 },
      );
      const y = x.add(merge(attended.reshape([-1, width])));
      const [gate, up] = expand(norm2(y)).chunk(2, { axis: 1 });
      return y.add(contract(silu(gate).multiply(up)));
    };
  }

  const blocks = [];
  while (get(`layers.${blocks.length}.input_layernorm`))
    blocks.push(block(`layers.${blocks.length}`));
  const [finalNorm, scores] = [norm("norm"), linear("embed_tokens")];

  return (ids, start) => {
    const [cos, sin] = [cosines, sines].map((all) => all.narrow(0, start, ids.length));
    const rotate = (x) => x.multiply(cos).add(x.roll(HEAD_SIZE / 2, { axis: -1 }).multiply(sin));
    let x = tokens.indexSelect(sp.toTensor(ids, { dtype: "int64" })).astype("float32");
    for (const each of blocks) x = each(x, start, rotate);
    return scores(finalNorm(x.narrow(0, ids.length - 1, 1)));
  };
}
