import * as sp from "sampan";
import { type LoadOptions, load } from "sampan/load";
import { enable } from "sampan/webgpu";

class Doubler extends sp.nn.Layer {
  readonly scale = sp.nn.parameter(sp.toTensor([2]));

  override forward(x: sp.Tensor): sp.Tensor {
    return x.multiply(this.scale);
  }
}

const options: LoadOptions = {};
const again = await load(options);
const before = again.memory().tensors;
{
  using x = sp.toTensor([[1, 2]] as const);
  using net = new Doubler();
  const rows: number[][] = sp.scope(() => net.forward(x).toArray<number[][]>());
  const flat: Float32Array = x.data<Float32Array>();
  const [values, places] = sp.scope(() => x.topk(1).map((part) => part.toNumber()));
  const width: number = sp.toImageData(x).width;
  const sums: number[] = sp.scope(() => [...x].map((row) => row.sum({ axis: 0 }).toNumber()));
  console.log(JSON.stringify([rows, [...flat], values, places, width, sums]));
}
console.log(sp.memory().tensors - before);

export async function onGpu(x: sp.Tensor): Promise<[string, number[][]]> {
  return [(await enable()).name, await x.to("gpu").toArrayAsync<number[][]>()];
}

export function mistakes(x: sp.Tensor): void {
  // @ts-expect-error There is no such option.
  x.sum({ axes: 0 });
  // @ts-expect-error There is no such dtype.
  x.astype("float31");
  // @ts-expect-error An argument is missing.
  sp.matmul(x);
  // @ts-expect-error It gives two tensors.
  x.topk(1).sum();
  // @ts-expect-error It may have none.
  x.grad.sum();
  // @ts-expect-error The shape is not to be written.
  x.shape = [1];
  // @ts-expect-error An optimizer needs its parameters.
  new sp.optimizer.Adam({ learningRate: 0.1 });
}
