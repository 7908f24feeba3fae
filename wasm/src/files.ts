/** Named tensors to and from the bytes of a safetensors file. */
import { checkArguments, checkCount } from "./arguments.js";
import { toTensor } from "./data.js";
import { classOf, entriesOf, type Named } from "./entries.js";
import { SampanError } from "./errors.js";
import { $deserialize, $serialize } from "./generated/ops.js";
import { scope } from "./scope.js";
import type { Tensor } from "./tensor.js";

type Bytes = Uint8Array | ArrayBuffer;

/** The bytes of a file with these tensors, and any free text in `metadata`. */
export function serialize(
  tensors: Named<Tensor>,
  options: { metadata?: Named<string> } = {},
): Uint8Array<ArrayBuffer> {
  checkArguments("serialize", arguments, 1, ["metadata"]);
  const named = entriesOf("serialize", tensors);
  const texts = entriesOf("serialize", options.metadata ?? {});
  return scope(() => $serialize(named, texts).data<Uint8Array<ArrayBuffer>>());
}

/** The tensors in a file. They are copies, which the caller or its scope frees. */
export function deserialize(bytes: Bytes): Record<string, Tensor> {
  checkCount("deserialize", arguments, 1);
  return scope(() => Object.fromEntries(parse(bytes)[0]));
}

/** The free text in a file. */
export function deserializeMetadata(bytes: Bytes): Record<string, string> {
  checkCount("deserializeMetadata", arguments, 1);
  return scope(() => Object.fromEntries(parse(bytes)[1]));
}

function parse(bytes: Bytes): [[string, Tensor][], [string, string][]] {
  if (!["Uint8Array", "ArrayBuffer"].includes(classOf(bytes))) {
    const reason = `give a Uint8Array or an ArrayBuffer, got ${classOf(bytes)}`;
    throw new SampanError("Argument", `deserialize: ${reason}`);
  }
  const array = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  return $deserialize(toTensor(array)) as ReturnType<typeof parse>;
}
