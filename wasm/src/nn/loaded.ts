/** A model from a file, as a layer. */
import { checkArguments, checkCount } from "../arguments.js";
import { upload } from "../data.js";
import { classOf, entriesOf, type Named } from "../entries.js";
import { SampanError } from "../errors.js";
import { elementsOf, streamOf } from "../files.js";
import type { DType } from "../generated/enums.js";
import {
  $cutModel,
  $describeModel,
  $loadModel,
  $loadPaddleModel,
  $quantizeModel,
  $runModel,
  $saveModel,
} from "../generated/ops.js";
import { isTensor } from "../handles.js";
import { atDefaultPlace } from "../places.js";
import { keep, scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { buffer, Layer, parameter } from "./layer.js";

type Bytes = Uint8Array | ArrayBuffer;
type Opened = [handle: Tensor, weights: [name: string, value: Tensor, isParameter: boolean][]];
type CorePort = [string, DType | null, number[] | null];
type Texts = [string, string][];

/** An input or an output. An open axis is -1, and what the file does not say is null. */
export interface Port {
  name: string;
  dtype: DType | null;
  shape: number[] | null;
}

/** What `load` gives. Its parameters have the names that they have in the file. */
export class Model extends Layer {
  inputs: readonly Port[] = [];
  outputs: readonly Port[] = [];
  /** The operator of each value that it computes, in order. */
  values: ReadonlyMap<string, string> = new Map();
  metadata: Readonly<Record<string, string>> = {};
  #handle!: Tensor;
  #weights = new Map<string, Tensor>();

  constructor(opened: Opened) {
    super();
    this.training = false;
    this.#open(opened);
  }

  /** For `quantize`: computes the new weights, and gives the function that puts them in. */
  static quantizing(model: Model, bits: number): (() => void) | undefined {
    const opened = $quantizeModel(model.#handle, [...model.#weights.values()], bits);
    return opened ? () => model.#open(opened as Opened) : undefined;
  }

  /** Takes on a graph. The weights that it holds already stay the same objects. */
  #open([handle, weights]: Opened): void {
    this.#handle?.dispose();
    this.#handle = keep(handle);
    const held = this.#weights;
    this.#weights = new Map();
    for (const [name, x, trains] of weights)
      this.#weights.set(name, held.get(name) ?? (trains ? parameter : buffer)(x));
    const parts = $describeModel(handle) as [CorePort[], CorePort[], Texts, Texts];
    const port = ([name, dtype, shape]: CorePort) => ({ name, dtype, shape });
    this.inputs = parts[0].map(port);
    this.outputs = parts[1].map(port);
    this.values = new Map(parts[2]);
    this.metadata = Object.fromEntries(parts[3]);
  }

  /**
   * Takes tensors by position, and last perhaps an object with the others by name. It gives its one
   * output, or an array of them in the file's order: `forward<Tensor[]>(…)` says so to TypeScript.
   */
  forward<Result extends Tensor | Tensor[] = Tensor>(
    ...inputs: (Tensor | Named<Tensor>)[]
  ): Result {
    const hasNames = inputs.length > 0 && !isTensor(inputs.at(-1));
    const named = hasNames ? entriesOf("forward", inputs.pop() as Named<Tensor>) : [];
    const outputs = $runModel(this.#handle, [...this.#weights.values()], inputs as Tensor[], {
      named,
    });
    return (outputs.length === 1 ? outputs[0] : outputs) as Result;
  }

  /** A copy whose outputs are these `values`, with only the weights that they need. */
  cut(...outputs: string[]): Model {
    return new Model($cutModel(this.#handle, [...this.#weights.values()], outputs) as Opened);
  }

  /** The bytes of an ONNX file with its present weights. */
  save(): Uint8Array<ArrayBuffer> {
    checkCount("save", arguments, 0);
    return scope(() => elementsOf("save", this.#pieces()));
  }

  /** The same bytes as a stream, which fails if a weight changes before it is read. */
  saveStream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    checkCount("saveStream", arguments, 0);
    return scope(() => streamOf("saveStream", this.#pieces()));
  }

  #pieces(): Tensor[] {
    return $saveModel(this.#handle, [...this.#weights.values()])[0];
  }

  override dispose(): void {
    checkCount("dispose", arguments, 0);
    super.dispose();
    this.#handle.dispose();
  }

  protected override members(): object {
    return this.#weights;
  }
}

/** The model in an ONNX file. `externalData` has the files that it refers to, by their names. */
export function loadOnnx(bytes: Bytes, options: { externalData?: Named<Bytes> } = {}): Model {
  checkArguments("onnx.load", arguments, 1, ["externalData"]);
  const files = entriesOf("onnx.load", options.externalData ?? {});
  return scope(() => {
    const external = new Map(files.map(([name, file]) => [name, upload(arrayOf(file))]));
    return openOnnx(upload(arrayOf(bytes)), external);
  });
}

/** The model in the .json and the .pdiparams that Paddle 3's `jit.save` writes. */
export function loadPaddle(json: string | Bytes, pdiparams: Bytes): Model {
  checkCount("jit.load", arguments, 2);
  const program = typeof json === "string" ? new TextEncoder().encode(json) : json;
  const tensorOf = (file: Bytes) => upload(arrayOf(file, "jit.load"));
  return scope(() => openPaddle(tensorOf(program), tensorOf(pdiparams)));
}

function placed([handle, weights]: Opened): Model {
  return new Model([handle, weights.map(([name, x, trains]) => [name, atDefaultPlace(x), trains])]);
}

/** The weights take over the memory of the files, here and in `openPaddle`. */
export function openOnnx(bytes: Tensor, external: Map<string, Tensor>): Model {
  const takenUpTo = new Map<string, number>();
  const readExternal = (location: string, offset: number, length: number) => {
    const file = external.get(location);
    if (!file) {
      throw new SampanError("Value", `onnx.load: give the file "${location}" in externalData`);
    }
    const part = file.slice([0], [offset], [offset + length]);
    // Two weights may name the same bytes, and must not share them.
    if (offset < (takenUpTo.get(location) ?? 0)) return part.clone();
    takenUpTo.set(location, offset + length);
    return part;
  };
  return scope(() => placed($loadModel(bytes, { readExternal }) as Opened));
}

export function openPaddle(json: Tensor, parameters: Tensor): Model {
  return scope(() => placed($loadPaddleModel(json, parameters) as Opened));
}

function arrayOf(bytes: Bytes, caller = "onnx.load"): Uint8Array {
  if (!["Uint8Array", "ArrayBuffer"].includes(classOf(bytes))) {
    const reason = `give a Uint8Array or an ArrayBuffer, got ${classOf(bytes)}`;
    throw new SampanError("Argument", `${caller}: ${reason}`);
  }
  return ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
}
