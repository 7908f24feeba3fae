/**
 * The transformer of Vaswani and others, and its parts. Sequences are [batch, steps, size]. A float
 * mask is added to the scores, and any other is 0 where a key is hidden.
 */
import { checkArguments, checkCount, checkType } from "../arguments.js";
import { SampanError } from "../errors.js";
import { LayerNorm, Linear } from "../generated/layers.js";
import * as functional from "../generated/nn-functional.js";
import {
  $checkHeads,
  $multiHeadAttention,
  $splitHeads,
  $subsequentMask,
} from "../generated/ops.js";
import { checkTensor } from "../handles.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { Layer } from "./layer.js";

type Optional = Tensor | null;

export interface AttentionOptions {
  dropout?: number;
  /** The sizes of keys and values, if they are not `embedDim`. */
  kdim?: number;
  vdim?: number;
}

/** Attention of each query to the keys, in several heads. */
export class MultiHeadAttention extends Layer {
  readonly q_proj: Linear;
  readonly k_proj: Linear;
  readonly v_proj: Linear;
  readonly out_proj: Linear;

  constructor(
    embedDim: number,
    readonly numHeads: number,
    private readonly options: AttentionOptions = {},
  ) {
    super();
    checkArguments("MultiHeadAttention", arguments, 2, ["dropout", "kdim", "vdim"]);
    $checkHeads(embedDim, numHeads);
    const sizes = [embedDim, options.kdim ?? embedDim, options.vdim ?? embedDim, embedDim];
    [this.q_proj, this.k_proj, this.v_proj, this.out_proj] = sizes.map(
      (size) => new Linear(size, embedDim),
    );
  }

  /** `query` stands in for a `key` or a `value` that is left out. */
  forward(query: Tensor, key?: Optional, value?: Optional, attnMask?: Optional): Tensor {
    checkCount("MultiHeadAttention", arguments, 4);
    const heads = (projection: Linear, x?: Optional) =>
      $splitHeads(projection.forward(x ?? query), this.numHeads);
    const options = {
      attnMask,
      dropoutP: this.training ? this.options.dropout : 0,
      needsWeights: false,
    };
    return scope(() => {
      const [q, k, v] = [heads(this.q_proj), heads(this.k_proj, key), heads(this.v_proj, value)];
      return this.out_proj.forward($multiHeadAttention(q, k, v, options)[0]);
    });
  }
}

export interface TransformerLayerOptions {
  /** The default is 0.1. */
  dropout?: number;
  /** The name of a function in `nn.functional`. The default is "relu". */
  activation?: keyof typeof functional;
  /** By default these two are `dropout`. */
  attnDropout?: number;
  actDropout?: number;
  normalizeBefore?: boolean;
  layerNormEps?: number;
}

const LAYER_OPTIONS = [
  "dropout",
  "activation",
  "attnDropout",
  "actDropout",
  "normalizeBefore",
  "layerNormEps",
];

type Config = [
  dModel: number,
  nhead: number,
  dimFeedforward: number,
  options: TransformerLayerOptions,
];

/** Attentions and then a two-layer perceptron. Each such part has a shortcut and a norm. */
abstract class Block extends Layer {
  readonly self_attn: MultiHeadAttention;
  readonly cross_attn?: MultiHeadAttention;
  readonly linear1: Linear;
  readonly linear2: Linear;
  readonly norm1: LayerNorm;
  readonly norm2: LayerNorm;
  readonly norm3?: LayerNorm;
  private readonly activation: (x: Tensor) => Tensor;

  /** `config` is what a stack makes more of this layer from. */
  constructor(
    readonly config: Config,
    hasMemory: boolean,
  ) {
    super();
    const [dModel, nhead, dimFeedforward, options] = config;
    const {
      dropout = 0.1,
      attnDropout = dropout,
      activation = "relu",
      normalizeBefore = false,
    } = options;
    checkType(new.target.name, "boolean", { normalizeBefore });
    this.activation = new Map(Object.entries(functional)).get(activation) as (x: Tensor) => Tensor;
    if (!this.activation) {
      throw new SampanError("Value", `${new.target.name}: there is no activation "${activation}"`);
    }
    const attention = () => new MultiHeadAttention(dModel, nhead, { dropout: attnDropout });
    const norm = () => new LayerNorm(dModel, { epsilon: options.layerNormEps });
    this.self_attn = attention();
    if (hasMemory) this.cross_attn = attention();
    this.linear1 = new Linear(dModel, dimFeedforward);
    this.linear2 = new Linear(dimFeedforward, dModel);
    [this.norm1, this.norm2] = [norm(), norm()];
    if (hasMemory) this.norm3 = norm();
  }

  protected run(input: Tensor, mask?: Optional, memory?: Tensor, memoryMask?: Optional): Tensor {
    const { dropout = 0.1, actDropout = dropout, normalizeBefore } = this.config[3];
    const { training, self_attn, cross_attn, linear1, linear2 } = this;
    const drop = (x: Tensor, p: number) => functional.dropout(x, { p, training });
    const part = (x: Tensor, norm: LayerNorm, change: (x: Tensor) => Tensor) => {
      const y = x.add(drop(change(normalizeBefore ? norm.forward(x) : x), dropout));
      return normalizeBefore ? y : norm.forward(y);
    };
    return scope(() => {
      let y = part(input, this.norm1, (x) => self_attn.forward(x, x, x, mask));
      if (cross_attn)
        y = part(y, this.norm2, (x) => cross_attn.forward(x, memory, memory, memoryMask));
      const hidden = (x: Tensor) => drop(this.activation(linear1.forward(x)), actDropout);
      return part(y, this.norm3 ?? this.norm2, (x) => linear2.forward(hidden(x)));
    });
  }
}

/** Self-attention, and then a perceptron on each step. */
export class TransformerEncoderLayer extends Block {
  constructor(
    dModel: number,
    nhead: number,
    dimFeedforward: number,
    options: TransformerLayerOptions = {},
  ) {
    checkArguments("TransformerEncoderLayer", arguments, 3, LAYER_OPTIONS);
    super([dModel, nhead, dimFeedforward, options], false);
  }

  forward(src: Tensor, srcMask?: Optional): Tensor {
    checkCount("TransformerEncoderLayer", arguments, 2);
    return this.run(src, srcMask);
  }
}

/** Self-attention, attention to the encoder's `memory`, and then a perceptron on each step. */
export class TransformerDecoderLayer extends Block {
  constructor(
    dModel: number,
    nhead: number,
    dimFeedforward: number,
    options: TransformerLayerOptions = {},
  ) {
    checkArguments("TransformerDecoderLayer", arguments, 3, LAYER_OPTIONS);
    super([dModel, nhead, dimFeedforward, options], true);
  }

  forward(tgt: Tensor, memory: Tensor, tgtMask?: Optional, memoryMask?: Optional): Tensor {
    checkCount("TransformerDecoderLayer", arguments, 4);
    checkTensor("TransformerDecoderLayer", memory);
    return this.run(tgt, tgtMask, memory, memoryMask);
  }
}

/** `first` and more like it, each with weights of its own, and then `norm`. */
class Stack<B extends Block> extends Layer {
  readonly layers: B[];
  readonly norm?: Layer;

  constructor(first: B, numLayers: number, options: { norm?: Layer } = {}) {
    super();
    const { name } = new.target;
    checkArguments(name, arguments, 2, ["norm"]);
    if (!(first instanceof Block) || !Number.isInteger(numLayers) || numLayers < 1) {
      throw new SampanError(
        "Argument",
        `${name}: give one of its layers, and how many there are to be`,
      );
    }
    const Like = first.constructor as new (...config: Config) => B;
    this.layers = Array.from({ length: numLayers }, (_, i) =>
      i > 0 ? new Like(...first.config) : first,
    );
    this.norm = options.norm;
  }

  /** Takes what one of its layers takes. */
  forward(...[input, ...others]: Parameters<B["forward"]>): Tensor {
    return scope(() => {
      const output = this.layers.reduce((x, layer) => layer.forward(x, ...others), input);
      return this.norm ? this.norm.forward(output) : output;
    });
  }
}

export class TransformerEncoder extends Stack<TransformerEncoderLayer> {}

export class TransformerDecoder extends Stack<TransformerDecoderLayer> {}

export interface TransformerOptions extends TransformerLayerOptions {
  dModel?: number;
  nhead?: number;
  numEncoderLayers?: number;
  numDecoderLayers?: number;
  dimFeedforward?: number;
}

/** An encoder of the source, and a decoder of the target that attends to it. */
export class Transformer extends Layer {
  readonly encoder: TransformerEncoder;
  readonly decoder: TransformerDecoder;

  constructor(options: TransformerOptions = {}) {
    super();
    const sizes = ["dModel", "nhead", "numEncoderLayers", "numDecoderLayers", "dimFeedforward"];
    checkArguments("Transformer", arguments, 0, [...sizes, ...LAYER_OPTIONS]);
    const {
      dModel = 512,
      nhead = 8,
      numEncoderLayers = 6,
      numDecoderLayers = 6,
      dimFeedforward = 2048,
      ...rest
    } = options;
    const config: Config = [dModel, nhead, dimFeedforward, rest];
    const last = () => ({ norm: new LayerNorm(dModel, { epsilon: rest.layerNormEps }) });
    this.encoder = new TransformerEncoder(
      new TransformerEncoderLayer(...config),
      numEncoderLayers,
      last(),
    );
    this.decoder = new TransformerDecoder(
      new TransformerDecoderLayer(...config),
      numDecoderLayers,
      last(),
    );
  }

  forward(
    src: Tensor,
    tgt: Tensor,
    srcMask?: Optional,
    tgtMask?: Optional,
    memoryMask?: Optional,
  ): Tensor {
    checkCount("Transformer", arguments, 5);
    return scope(() =>
      this.decoder.forward(tgt, this.encoder.forward(src, srcMask), tgtMask, memoryMask),
    );
  }

  /** The mask that hides from each step the later ones. */
  static generateSquareSubsequentMask(length: number): Tensor {
    checkCount("generateSquareSubsequentMask", arguments, 1);
    return $subsequentMask(length);
  }
}
