import { checkArguments, checkType } from "./arguments.js";
import { download, type FetchOptions } from "./download.js";
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";
import { readSafetensors } from "./files.js";
import { ByteReader } from "./reader.js";
import type { Tensor } from "./tensor.js";

/** Reads the safetensors file at `url` straight into tensors. A page keeps it for the next time. */
export async function fetchModel(
  url: string | URL,
  options: FetchOptions = {},
): Promise<Record<string, Tensor>> {
  checkArguments("fetchModel", arguments, 1, ["onProgress", "cache", "headers", "signal"]);
  if (!["String", "URL"].includes(classOf(url))) {
    throw new SampanError("Argument", `fetchModel: give a URL, got ${classOf(url)}`);
  }
  checkType("fetchModel", "boolean", { cache: options.cache ?? true });
  if (options.onProgress !== undefined)
    checkType("fetchModel", "function", { onProgress: options.onProgress });
  try {
    return await download(url, options, (chunks) => readModel(new ByteReader(chunks)));
  } catch (error) {
    if (!(error instanceof SampanError)) throw error;
    const message = error.message.replace(/^deserialize:/, () => `fetchModel: ${url}:`);
    throw new SampanError(error.kind, message);
  }
}

/** A file's format is told here, by `reader.peek`. safetensors names any other that it is given. */
function readModel(reader: ByteReader): Promise<Record<string, Tensor>> {
  return readSafetensors(reader);
}
