// Turns texts into vectors whose products tell how alike their meanings are.
import { Tokenizer } from "@huggingface/tokenizers";
import * as sp from "sampan";

/** MiniLM was trained on no longer texts. */
const MOST_TOKENS = 256;

/**
 * @param {URL} folder of the model, on the hub or on your own host
 * @param {sp.FetchOptions["onProgress"]} onProgress
 * @returns {Promise<(text: string) => sp.Tensor>} gives a vector of length 1
 */
export async function loadEncoder(folder, onProgress) {
  const json = async (/** @type {string} */ name) => {
    const response = await fetch(new URL(name, folder));
    if (!response.ok)
      throw new Error(`${response.url} answered with the status ${response.status}`);
    return response.json();
  };
  const tokenizer = new Tokenizer(
    await json("tokenizer.json"),
    await json("tokenizer_config.json"),
  );
  const model = await sp.fetchModel(new URL("onnx/model.onnx", folder), { onProgress });

  return (text) =>
    sp.scope(() => {
      const { ids } = tokenizer.encode(text);
      // The last token marks the end, and stays.
      const kept = [...ids.slice(0, -1).slice(0, MOST_TOKENS - 1), ...ids.slice(-1)];
      const tokens = sp.toTensor([kept], { dtype: "int64" });
      const named = { attention_mask: sp.onesLike(tokens), token_type_ids: sp.zerosLike(tokens) };
      const states = sp.noGrad(() => model.forward(tokens, named));
      return sp.nn.functional.normalize(states.mean({ axis: 1 })).flatten();
    });
}
