import { checkOptions } from "./dispatch.js";
import { SampanError } from "./errors.js";
import { $arange, $randperm } from "./generated/ops.js";
import { scope } from "./scope.js";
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
  private readonly rows: number;
  private readonly batchSize: number;
  private readonly shuffle: boolean;

  constructor(
    private readonly tensors: readonly Tensor[],
    options: LoaderOptions = {},
  ) {
    checkOptions("DataLoader", options, ["batchSize", "shuffle", "dropLast"]);
    const { batchSize = 1, shuffle = false, dropLast = false } = options;
    if (!Number.isInteger(batchSize) || batchSize < 1) {
      throw new SampanError(
        "Value",
        `DataLoader: batchSize must be a positive integer, got ${batchSize}`,
      );
    }
    const sizes = Array.isArray(tensors) ? tensors.map((tensor) => tensor.shape?.[0]) : [];
    if (sizes[0] === undefined || sizes.some((size) => size !== sizes[0])) {
      throw new SampanError(
        "Value",
        `DataLoader: give an array of tensors with equally many rows, got [${sizes.join(", ")}] rows`,
      );
    }
    this.rows = sizes[0];
    this.batchSize = batchSize;
    this.shuffle = shuffle;
    this.length = (dropLast ? Math.floor : Math.ceil)(this.rows / batchSize);
  }

  *[Symbol.iterator](): Iterator<Tensor[]> {
    const order = this.shuffle ? $randperm(this.rows) : $arange(BigInt(this.rows));
    let batch: Tensor[] = [];
    try {
      for (let first = 0; first < this.length * this.batchSize; first += this.batchSize) {
        for (const tensor of batch) tensor.dispose();
        batch = scope(() => {
          const rows = order.narrow(0, first, Math.min(this.batchSize, this.rows - first));
          return this.tensors.map((tensor) => tensor.indexSelect(rows));
        });
        yield batch;
      }
    } finally {
      for (const tensor of [order, ...batch]) tensor.dispose();
    }
  }
}
