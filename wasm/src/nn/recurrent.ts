/** Recurrent cells and layers. Their state is h, or for an LSTM [h, c]. */
import { checkArguments, checkCount } from "../arguments.js";
import { SampanError } from "../errors.js";
import { $cellWeights, $rnn, $rnnCell, $rnnWeightNames } from "../generated/ops.js";
import type { Tensor } from "../tensor.js";
import { LayerDict } from "./containers.js";
import { Layer, parameter } from "./layer.js";

type Pair = [h: Tensor, c: Tensor];

const WEIGHT_NAMES = ["weight_ih", "weight_hh", "bias_ih", "bias_hh", "weight_ho"];

const asState = (states: Tensor[]) => (states.length > 1 ? states : states[0]);

function simpleMode(activation = "tanh"): string {
  if (activation === "tanh" || activation === "relu") return `RNN_${activation.toUpperCase()}`;
  throw new SampanError("Value", `SimpleRNN: activation must be tanh or relu, got ${activation}`);
}

/** Takes one step at a time. */
class Cell<State> extends Layer {
  readonly weights: Tensor[];

  constructor(
    private readonly mode: string,
    inputSize: number,
    hiddenSize: number,
    projSize = 0,
  ) {
    super();
    this.weights = $cellWeights(mode, inputSize, hiddenSize, { projSize }).map(parameter);
  }

  /** Gives the output and the next state. With no `state`, it starts from zeros. */
  forward(inputs: Tensor, state?: State | null): [output: Tensor, state: State] {
    checkCount(this.constructor.name, arguments, 2);
    const next = $rnnCell(inputs, (state ?? []) as Tensor[], this.weights, this.mode);
    return [next[0], asState(next) as State];
  }

  protected override members(): object {
    const named = this.weights.map((weight, i) => [WEIGHT_NAMES[i], weight]);
    return { ...this, weights: null, ...Object.fromEntries(named) };
  }
}

/** Elman's cell: tanh or relu of a linear map of the input and the state. */
export class SimpleRNNCell extends Cell<Tensor> {
  constructor(
    inputSize: number,
    hiddenSize: number,
    options: { activation?: "tanh" | "relu" } = {},
  ) {
    checkArguments("SimpleRNNCell", arguments, 2, ["activation"]);
    super(simpleMode(options.activation), inputSize, hiddenSize);
  }
}

export class GRUCell extends Cell<Tensor> {
  constructor(inputSize: number, hiddenSize: number) {
    checkCount("GRUCell", arguments, 2);
    super("GRU", inputSize, hiddenSize);
  }
}

export class LSTMCell extends Cell<Pair> {
  constructor(inputSize: number, hiddenSize: number, options: { projSize?: number } = {}) {
    checkArguments("LSTMCell", arguments, 2, ["projSize"]);
    super("LSTM", inputSize, hiddenSize, options.projSize);
  }
}

export interface RNNOptions {
  numLayers?: number;
  direction?: "forward" | "bidirect" | "bidirectional";
  /** Whether inputs and outputs are [steps, batch, size], and not [batch, steps, size]. */
  timeMajor?: boolean;
  /** Applies between layers. */
  dropout?: number;
}

const RNN_OPTIONS = ["numLayers", "direction", "timeMajor", "dropout"];

/** Layers of cells that run along each sequence of a batch. */
class Recurrent<State> extends Layer {
  readonly layers: LayerDict<Cell<State>>[] = [];
  private readonly aliases: string[];

  constructor(
    private readonly mode: string,
    inputSize: number,
    hiddenSize: number,
    private readonly options: RNNOptions & { projSize?: number },
  ) {
    super();
    const { numLayers = 1, direction = "forward", projSize } = options;
    this.aliases = $rnnWeightNames(new.target.name, numLayers, direction) as string[];
    const ways = direction === "forward" ? ["cell"] : ["cell_fw", "cell_bw"];
    while (this.layers.length < numLayers) {
      const size = this.layers.length > 0 ? (projSize || hiddenSize) * ways.length : inputSize;
      const cells = ways.map(
        (way) => [way, new Cell<State>(mode, size, hiddenSize, projSize)] as const,
      );
      this.layers.push(new LayerDict(new Map(cells)));
    }
  }

  private get weights(): Tensor[] {
    return this.layers.flatMap(({ layers }) =>
      [...layers.values()].flatMap((cell) => cell.weights),
    );
  }

  /** Gives the outputs, and the last state of each cell. */
  forward(
    inputs: Tensor,
    initialState?: State | null,
    sequenceLength?: Tensor | null,
  ): [outputs: Tensor, state: State] {
    checkCount(this.constructor.name, arguments, 3);
    const { numLayers, direction = "forward", timeMajor, dropout } = this.options;
    const [outputs, ...states] = $rnn(
      inputs,
      (initialState ?? []) as Tensor[],
      this.weights,
      this.mode,
      {
        numLayers,
        bidirectional: direction !== "forward",
        timeMajor,
        sequenceLength,
        dropoutP: this.training ? dropout : 0,
      },
    );
    return [outputs, asState(states) as State];
  }

  protected override members(): object {
    const { weights, aliases } = this;
    const named = aliases.map((alias, i) => [alias, weights[i]]);
    return { ...this, ...this.layers, layers: null, ...Object.fromEntries(named) };
  }
}

export class SimpleRNN extends Recurrent<Tensor> {
  constructor(
    inputSize: number,
    hiddenSize: number,
    options: RNNOptions & { activation?: "tanh" | "relu" } = {},
  ) {
    checkArguments("SimpleRNN", arguments, 2, [...RNN_OPTIONS, "activation"]);
    super(simpleMode(options.activation), inputSize, hiddenSize, options);
  }
}

export class GRU extends Recurrent<Tensor> {
  constructor(inputSize: number, hiddenSize: number, options: RNNOptions = {}) {
    checkArguments("GRU", arguments, 2, RNN_OPTIONS);
    super("GRU", inputSize, hiddenSize, options);
  }
}

export class LSTM extends Recurrent<Pair> {
  constructor(
    inputSize: number,
    hiddenSize: number,
    options: RNNOptions & { projSize?: number } = {},
  ) {
    checkArguments("LSTM", arguments, 2, [...RNN_OPTIONS, "projSize"]);
    super("LSTM", inputSize, hiddenSize, options);
  }
}
