import { checkArguments, checkCount, checkType } from "./arguments.js";
import { $arange, $countBatches, $randperm, $takeBatch } from "./generated/ops.js";
import type { Tensor } from "./tensor.js";

export interface LoaderOptions {
  /** The default is 1. */
  batchSize?: number;
  /** Whether each pass takes a new order, which follows from `seed`. */
  shuffle?: boolean;
  /** Whether to leave out a last batch that is smaller than the others. */
  dropLast?: boolean;
}

/** Batches of rows, taken from several tensors in step. Drawing a batch frees the one before. */
export class DataLoader implements Iterable<Tensor[]> {
  /** The number of batches in a pass. */
  readonly length: number;
  private readonly batchSize: number;
  private readonly shuffle: boolean;

  constructor(
    private readonly tensors: readonly Tensor[],
    options: LoaderOptions = {},
  ) {
    checkArguments("DataLoader", arguments, 1, ["batchSize", "shuffle", "dropLast"]);
    const { batchSize = 1, shuffle = false, dropLast = false } = options;
    checkType("DataLoader", "boolean", { shuffle, dropLast });
    this.batchSize = batchSize;
    this.shuffle = shuffle;
    this.length = $countBatches(tensors, batchSize, dropLast);
  }

  [Symbol.iterator](): Iterator<Tensor[]> {
    checkCount("DataLoader", arguments, 0);
    return this.batches();
  }

  private *batches(): Iterator<Tensor[]> {
    const rows = this.tensors[0].shape[0];
    const order = this.shuffle ? $randperm(rows) : $arange(BigInt(rows));
    let batch: Tensor[] = [];
    try {
      for (let i = 0; i < this.length; i++) {
        for (const tensor of batch) tensor.dispose();
        batch = $takeBatch(this.tensors, order, i, this.batchSize);
        yield batch;
      }
    } finally {
      for (const tensor of [order, ...batch]) tensor.dispose();
    }
  }
}
