import { checkArguments, checkType } from "./arguments.js";
import { download, type FetchOptions, type Progress } from "./download.js";
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";
import { readSafetensors } from "./files.js";
import { $externalFiles, $uninitialized } from "./generated/ops.js";
import { type Model, openOnnx, openPaddle } from "./nn/loaded.js";
import { ByteReader } from "./reader.js";
import type { Tensor } from "./tensor.js";

type Weights = Record<string, Tensor>;

/**
 * Reads the file at `url` straight into tensors, and a page keeps it for the next time. ONNX and the
 * .json of Paddle 3 give a model, with the files beside it that it needs. safetensors gives weights.
 */
export function fetchModel(url: `${string}.safetensors`, options?: FetchOptions): Promise<Weights>;
export function fetchModel<Result extends Model | Weights = Model>(
  url: string | URL,
  options?: FetchOptions,
): Promise<Result>;
export async function fetchModel(url: string | URL, options: FetchOptions = {}) {
  checkArguments("fetchModel", arguments, 1, ["onProgress", "cache", "headers", "signal"]);
  if (!["String", "URL"].includes(classOf(url))) {
    throw new SampanError("Argument", `fetchModel: give a URL, got ${classOf(url)}`);
  }
  checkType("fetchModel", "boolean", { cache: options.cache ?? true });
  if (options.onProgress !== undefined)
    checkType("fetchModel", "function", { onProgress: options.onProgress });
  const files = new Files(String(url), options);
  try {
    return await files.read(url, (reader) => readModel(reader, files));
  } catch (error) {
    if (!(error instanceof SampanError)) throw error;
    const caller = /^(deserialize|onnx\.load|jit\.load):/;
    throw new SampanError(
      error.kind,
      error.message.replace(caller, () => `fetchModel: ${url}:`),
    );
  } finally {
    files.dispose();
  }
}

/** The safetensors reader names any other format that it is given. */
async function readModel(reader: ByteReader, files: Files): Promise<Model | Weights> {
  const start = await reader.peek(9);
  // safetensors starts with a length of 8 bytes, and ONNX with the field of its version.
  const hasLength = start[7] === 0 && start[8] === "{".charCodeAt(0);
  const isPaddle = start[0] === "{".charCodeAt(0);
  if (hasLength || !(isPaddle || start[0] === 8)) return readSafetensors(reader);

  const main = await files.whole(reader);
  if (isPaddle) {
    // A model with no weights has no file of them.
    const hasWeights = new TextDecoder().decode(main.data()).includes('"#":"p"');
    const name = files.url.replace(/[?#].*/, "").replace(/.*\/|\.json$/g, "");
    const weights = await (hasWeights ? files.beside(`${name}.pdiparams`) : files.empty());
    return openPaddle(main, weights);
  }
  const external = new Map<string, Tensor>();
  for (const location of $externalFiles(main) as string[]) {
    const path = location.split("/").map(encodeURIComponent).join("/");
    external.set(location, await files.beside(path));
  }
  return openOnnx(main, external);
}

/** The files of one model, whose progress adds up. */
class Files {
  readonly #held: Tensor[] = [];
  #loaded = 0;

  constructor(
    readonly url: string,
    private readonly options: FetchOptions,
  ) {}

  read<T>(url: string | URL, use: (reader: ByteReader) => Promise<T>): Promise<T> {
    const before = this.#loaded;
    const onProgress = ({ loaded, total }: Progress) => {
      this.#loaded = before + loaded;
      this.options.onProgress?.({ loaded: this.#loaded, total: total && before + total });
    };
    return download(url, { ...this.options, onProgress }, (chunks, length) =>
      use(new ByteReader(chunks, length)),
    );
  }

  async whole(reader: ByteReader): Promise<Tensor> {
    return this.#hold(await reader.rest());
  }

  /** The query stays, since it may hold a version or a key. */
  beside(path: string): Promise<Tensor> {
    const url = this.url.replace(/[^/?#]*(?=[?#]|$)/, () => path);
    return this.read(url, (reader) => this.whole(reader));
  }

  empty(): Tensor {
    return this.#hold($uninitialized([0], "uint8"));
  }

  dispose(): void {
    for (const file of this.#held) file.dispose();
  }

  #hold(file: Tensor): Tensor {
    this.#held.push(file);
    return file;
  }
}
