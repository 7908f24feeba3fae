/** Layers that hold other layers. */
import { checkCount } from "../arguments.js";
import { classOf, entriesOf, type Named } from "../entries.js";
import { SampanError } from "../errors.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { Layer } from "./layer.js";

function checkLayers(holder: object, layers: readonly Layer[]): void {
  for (const layer of layers) {
    if (typeof layer?.forward === "function") continue;
    const reason = `each argument must be a layer, got ${classOf(layer)}`;
    throw new SampanError("Argument", `${holder.constructor.name}: ${reason}`);
  }
}

function refuseForward(holder: object): never {
  const reason = "it only holds layers; call their forward";
  throw new SampanError("NotImplemented", `${holder.constructor.name}: ${reason}`);
}

/** Layers under their positions. */
export class LayerList<L extends Layer = Layer> extends Layer {
  readonly layers: L[];

  constructor(...layers: L[]) {
    super();
    checkLayers(this, layers);
    this.layers = layers;
  }

  forward(..._inputs: never[]): unknown {
    return refuseForward(this);
  }

  [Symbol.iterator](): Iterator<L> {
    checkCount("LayerList", arguments, 0);
    return this.layers.values();
  }

  protected override members(): object {
    return { ...this, ...this.layers, layers: null };
  }
}

/** Layers that run one after another. */
export class Sequential extends LayerList {
  override forward(x: Tensor): Tensor {
    checkCount("Sequential", arguments, 1);
    return scope(() => this.layers.reduce((input, layer) => layer.forward(input), x));
  }
}

/** Layers under their names. */
export class LayerDict<L extends Layer = Layer> extends Layer {
  readonly layers: Map<string, L>;

  constructor(layers: Named<L> = {}) {
    super();
    checkCount("LayerDict", arguments, 1);
    this.layers = new Map(entriesOf("LayerDict", layers));
    checkLayers(this, [...this.layers.values()]);
  }

  forward(): unknown {
    return refuseForward(this);
  }

  /** Throws unless there is such a layer. */
  get(name: string): L {
    checkCount("get", arguments, 1);
    const layer = this.layers.get(name);
    if (!layer) throw new SampanError("Index", `LayerDict: there is no layer "${name}"`);
    return layer;
  }

  protected override members(): object {
    return { ...this, layers: null, ...Object.fromEntries(this.layers) };
  }
}
