/** A layer as the bytes of an ONNX file, which the core gets by tracing it. */
import { checkCount, checkOptions } from "./arguments.js";
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";
import { elementsOf, streamOf } from "./files.js";
import type { DType } from "./generated/enums.js";
import { $exportOnnx } from "./generated/ops.js";
import { isTensor } from "./handles.js";
import { Layer, layersWithin } from "./nn/layer.js";
import { scope } from "./scope.js";
import type { Tensor } from "./tensor.js";

const MOST_LIKELY_SIZES = 64;

/** An input of an exported model. A size of null or -1 stays open. */
export interface InputSpec {
  shape: readonly (number | null)[];
  /** By default float32. */
  dtype?: DType;
  /** By default "input_0", "input_1" and so on. */
  name?: string;
}

/** One for each argument of `forward`: an array for an array, and null for one to leave out. */
export type InputSpecs = readonly (InputSpec | InputSpecs | null)[];

/**
 * The bytes of an ONNX file that computes what `layer` does in eval mode. It throws if the calls of
 * `forward` depend on the values of the inputs, branch on an open size, or have no form in ONNX.
 */
export function save(layer: Layer, specs: InputSpecs): Uint8Array<ArrayBuffer> {
  checkCount("onnx.save", arguments, 2);
  return scope(() => elementsOf("onnx.save", traced(layer, specs)));
}

/** The same bytes as a stream, which fails if a weight changes before it is read. */
export function saveStream(
  layer: Layer,
  specs: InputSpecs,
): ReadableStream<Uint8Array<ArrayBuffer>> {
  checkCount("onnx.saveStream", arguments, 2);
  return scope(() => streamOf("onnx.saveStream", traced(layer, specs)));
}

/** The tensors whose elements make the file. */
function traced(layer: Layer, specs: InputSpecs): Tensor[] {
  if (!(layer instanceof Layer) || !Array.isArray(specs)) {
    const reason = `give a layer and an array of specs, got ${classOf(layer)} and ${classOf(specs)}`;
    throw new SampanError("Argument", `onnx.save: ${reason}`);
  }
  const inputs: [string, string, number[]][] = [];
  mapSpecs(specs, (spec) => inputs.push(rowOf(spec)));

  let failure: unknown;
  const forward = (...tensors: Tensor[]) => {
    failure = undefined;
    let result: unknown;
    try {
      const unused = [...tensors];
      result = scope(() => layer.forward(...mapSpecs(specs, () => unused.shift())));
    } catch (error) {
      failure = error;
      return null;
    }
    const outputs = outputsIn(result);
    if (outputs.length > 0) return outputs;
    throw new SampanError("Type", "onnx.save: forward must return tensors, got none");
  };

  const modes = layersWithin(layer).map((each) => [each, each.training] as const);
  const errors = Error as { stackTraceLimit?: number };
  const { stackTraceLimit } = errors;
  try {
    // By default, an error's stack may end before it reaches the user's line.
    errors.stackTraceLimit = 100;
    layer.eval();
    const options = { likelySizes: likelySizes(modes.map(([each]) => each)) };
    return $exportOnnx(forward, inputs, Object.entries(layer.stateDict()), true, options)[0];
  } catch (error) {
    throw located(error, failure);
  } finally {
    errors.stackTraceLimit = stackTraceLimit;
    for (const [each, training] of modes) each.training = training;
  }
}

function mapSpecs(specs: InputSpecs, change: (spec: InputSpec) => unknown): unknown[] {
  return specs.map((spec) => {
    if (spec === null) return undefined;
    return Array.isArray(spec) ? mapSpecs(spec, change) : change(spec as InputSpec);
  });
}

function rowOf(spec: InputSpec): [string, string, number[]] {
  checkOptions("onnx.save", spec, ["shape", "dtype", "name"]);
  if (!Array.isArray(spec.shape)) {
    const reason = `each spec needs a shape, such as [null, 784], got ${classOf(spec.shape)}`;
    throw new SampanError("Argument", `onnx.save: ${reason}`);
  }
  return [spec.name ?? "", spec.dtype ?? "float32", spec.shape.map((size) => size ?? -1)];
}

const isPlain = (item: unknown) => ["Array", "Object"].includes(classOf(item));

function outputsIn(result: unknown): Tensor[] {
  if (result === null || result === undefined) return [];
  if (isTensor(result)) return [result];
  if (isPlain(result)) return Object.values(result).flatMap(outputsIn);
  throw new SampanError("Type", `onnx.save: forward must return tensors, got ${classOf(result)}`);
}

/** The integers that layers hold or name, as in `if (rows === this.batch)`. */
function likelySizes(layers: Layer[]): number[] {
  const found = layers.flatMap((each) => [
    ...Object.values(each).flatMap((item) => (isPlain(item) ? Object.values(item) : item)),
    ...(String(each.forward).match(/\d+/g) ?? []).map(Number),
  ]);
  const sizes = found.filter((item) => Number.isInteger(item) && item > 256 && item < 2 ** 16);
  return [...new Set(sizes)].slice(0, MOST_LIKELY_SIZES);
}

/** The core's error, with the stack of the call at which the latest run ended. */
function located(error: unknown, failure: unknown): unknown {
  if (!(error instanceof SampanError)) return error;
  let message = error.message.replace(/^export:/, "onnx.save:");
  if (failure !== undefined && message.includes("forward fails")) message += `: ${failure}`;
  const named = new SampanError(error.kind, message);
  if (!(failure instanceof Error)) return named;
  named.cause = failure;
  named.stack = failure.stack?.replace(failure.message, () => message);
  return named;
}
