/** Named tensors to and from a safetensors file, as bytes or as a stream. */
import { checkArguments, checkCount } from "./arguments.js";
import { bytesOf } from "./bridge.js";
import { PassedBytes } from "./collector.js";
import { upload } from "./data.js";
import { classOf, entriesOf, type Named } from "./entries.js";
import { SampanError } from "./errors.js";
import {
  $decodeStored,
  $piecesOf,
  $readable,
  $safetensorsContents,
  $safetensorsHeadSize,
  $safetensorsPieces,
} from "./generated/ops.js";
import { atDefaultPlace, readAsync } from "./places.js";
import { ByteReader, type ByteStream, chunksOf } from "./reader.js";
import { keep, scope } from "./scope.js";
import type { Tensor } from "./tensor.js";

type Bytes = Uint8Array | ArrayBuffer;
type Contents = [[name: string, type: string, shape: number[], size: number][], [string, string][]];

export interface SaveOptions {
  /** Free text under names. */
  metadata?: Named<string>;
}

/** So many bytes tell a file's format. */
const START = 64;

/** The bytes of a file with these tensors. */
export function serialize(
  tensors: Named<Tensor>,
  options: SaveOptions = {},
): Uint8Array<ArrayBuffer> {
  checkArguments("serialize", arguments, 1, ["metadata"]);
  return scope(() => elementsOf("serialize", piecesOf("serialize", tensors, options)[0]));
}

/** The elements of these tensors, one after the other. */
export function elementsOf(caller: string, pieces: Tensor[]): Uint8Array<ArrayBuffer> {
  const file = allocate(
    caller,
    pieces.reduce((sum, x) => sum + x.size * x.elementSize(), 0),
  );
  let at = 0;
  for (const piece of pieces) {
    scope(() => {
      const bytes = bytesOf($readable(piece).handle);
      file.set(bytes, at);
      at += bytes.length;
    });
  }
  return file;
}

/** The same bytes as a stream, which copies them as it is read. It fails if a tensor changes. */
export function serializeStream(
  tensors: Named<Tensor>,
  options: SaveOptions = {},
): ReadableStream<Uint8Array<ArrayBuffer>> {
  checkArguments("serializeStream", arguments, 1, ["metadata"]);
  return scope(() => streamOf("serializeStream", piecesOf("serializeStream", tensors, options)[0]));
}

/** `elementsOf` as a stream. */
export function streamOf(
  caller: string,
  tensors: Tensor[],
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const left = tensors
    .flatMap((x) => $piecesOf(x).map(keep))
    .map((piece) => ({ piece, version: piece.inplaceVersion }))
    .reverse();
  const passed = new PassedBytes();
  const cancel = () => {
    for (const { piece } of left.splice(0)) piece.dispose();
  };
  const nextChunk = async () => {
    const { piece, version } = left[left.length - 1];
    if (piece.inplaceVersion !== version) {
      throw new SampanError("Runtime", `${caller}: a tensor changed before it was read`);
    }
    const chunk = await readAsync(piece, (x) => scope(() => bytesOf($readable(x).handle).slice()));
    left.pop()?.piece.dispose();
    passed.add(chunk.length);
    return chunk;
  };
  return new ReadableStream({
    async pull(controller) {
      try {
        controller.enqueue(await nextChunk());
        if (left.length === 0) controller.close();
      } catch (error) {
        cancel();
        throw error;
      }
    },
    cancel,
  });
}

/** The tensors in a file. They are copies, which the caller or its scope frees. */
export function deserialize(bytes: Bytes): Record<string, Tensor> {
  checkCount("deserialize", arguments, 1);
  const [[tensors], elements] = parse(bytes);
  let at = 0;
  const decode = (type: string, shape: number[], size: number) => {
    at += size;
    return atDefaultPlace($decodeStored(upload(elements.subarray(at - size, at)), type, shape));
  };
  return scope(() =>
    Object.fromEntries(tensors.map(([name, ...stored]) => [name, scope(() => decode(...stored))])),
  );
}

/** The tensors in a file that is read piece by piece, and so is never in memory beside them. */
export async function deserializeStream(stream: ByteStream): Promise<Record<string, Tensor>> {
  checkCount("deserializeStream", arguments, 1);
  if (!("getReader" in Object(stream) || Symbol.asyncIterator in Object(stream))) {
    const reason = `give a ReadableStream or an async iterable, got ${classOf(stream)}`;
    throw new SampanError("Argument", `deserializeStream: ${reason}`);
  }
  return readSafetensors(new ByteReader(chunksOf(stream)));
}

/** The free text in a file. */
export function deserializeMetadata(bytes: Bytes): Record<string, string> {
  checkCount("deserializeMetadata", arguments, 1);
  return Object.fromEntries(parse(bytes)[0][1]);
}

/** Closes the reader in the end, and frees what it has read if it fails. */
export async function readSafetensors(reader: ByteReader): Promise<Record<string, Tensor>> {
  const tensors = new Map<string, Tensor>();
  let head: Tensor | null = null;
  // Once the stream has ended its size is known, and the core says what is missing.
  const truncated = (check: (fileSize: number) => unknown): never => {
    check(reader.position);
    throw new SampanError("Value", "deserialize: the file is truncated");
  };
  try {
    const start = new Uint8Array(await reader.peek(START));
    head = (await reader.read(headSize(start))) ?? truncated((size) => headSize(start, size));
    const contents = (fileSize?: number) => $safetensorsContents(head as Tensor, { fileSize });
    for (const [name, type, shape, size] of (contents() as Contents)[0]) {
      const bytes = (await reader.read(size)) ?? truncated(contents);
      try {
        tensors.set(
          name,
          scope(() => atDefaultPlace($decodeStored(bytes, type, shape))),
        );
      } finally {
        bytes.dispose();
      }
    }
    if ((await reader.peek(1)).length === 0) return Object.fromEntries(tensors);
    throw new SampanError(
      "Value",
      "deserialize: the file is damaged: bytes follow the last tensor",
    );
  } catch (error) {
    for (const tensor of tensors.values()) tensor.dispose();
    throw error;
  } finally {
    head?.dispose();
    await reader.close();
  }
}

function piecesOf(caller: string, tensors: Named<Tensor>, { metadata }: SaveOptions) {
  return $safetensorsPieces(entriesOf(caller, tensors), entriesOf(caller, metadata ?? {}));
}

function allocate(caller: string, size: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(size);
  } catch {
    throw new SampanError(
      "Memory",
      `${caller}: out of memory for ${size} bytes; use ${caller}Stream`,
    );
  }
}

function headSize(start: Uint8Array, fileSize?: number): number {
  return scope(() => $safetensorsHeadSize(upload(start), { fileSize }));
}

/** What the header of a file says, and the elements that follow it. */
function parse(bytes: Bytes): [Contents, Uint8Array] {
  if (!["Uint8Array", "ArrayBuffer"].includes(classOf(bytes))) {
    const reason = `give a Uint8Array or an ArrayBuffer, got ${classOf(bytes)}`;
    throw new SampanError("Argument", `deserialize: ${reason}`);
  }
  const file = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  const size = headSize(file.subarray(0, START), file.length);
  const contents = scope(() =>
    $safetensorsContents(upload(file.subarray(0, size)), { fileSize: file.length }),
  );
  return [contents as Contents, file.subarray(size)];
}
