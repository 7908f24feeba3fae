// This is only compiled.
import * as sp from "sampan";

declare const x: sp.Tensor;
declare function expect<T>(value: NoInfer<T>): void;

// An element's type covers all that it may be.
// @ts-expect-error It is a BigInt.
expect<boolean>(x.argmax().item() === 1);
// @ts-expect-error So is this.
expect<boolean>(sp.topk(x, 1)[1].item() === 1);
// @ts-expect-error It may be a BigInt.
expect<number>(x.sum().item());
// @ts-expect-error Their elements are BigInts.
expect<number>(x.argsort().data()[0]);
// @ts-expect-error An int32 is not one.
expect<bigint>(x.argmax({ dtype: "int32" }).item());
expect<bigint>(x.argmax({ axis: 0 }).item());
expect<number>(x.argmax().toNumber());
expect<number>(x.sum().item<number>());
expect<bigint[]>(x.argsort().toArray<bigint[]>());

let places = x.argsort();
places = places.reshape([-1]);

// An option decides how many tensors come back.
expect<sp.Tensor>(x.unique());
expect<sp.Tensor[]>(x.unique({ returnCounts: true }));
expect<sp.Tensor>(x.median({ axis: 0 }));
// @ts-expect-error It gives positions too.
expect<sp.Tensor>(x.median({ axis: 0, mode: "min" }));
// @ts-expect-error It may give either.
expect<sp.Tensor>(sp.nn.functional.maxPool2d(x, 2, { returnMask: Math.random() < 0.5 }));
expect<sp.Tensor[]>(x.median<sp.Tensor[]>({ axis: 0, mode: "min" }));

// A layer takes and gives what it likes.
class Stepper extends sp.nn.Layer {
  blocks: sp.nn.Layer[] = [];

  forward(input: sp.Tensor, step: number, mask?: sp.Tensor | null): [sp.Tensor, number] {
    return [this.blocks[0].forward(input, mask), step + 1];
  }
}
expect<number>(new Stepper().forward(x, 1)[1]);
// @ts-expect-error The step is a number.
new Stepper().forward(x, x);
// @ts-expect-error The stride is an option.
new sp.nn.Conv2D(1, 1, 3, 2);
// @ts-expect-error It has no options.
new sp.nn.ReLU({ inplace: true });

// Bytes go wherever the platform takes them.
const bytes = sp.serialize({ x });
new Blob([bytes, bytes.buffer, x.data(), x.data<Float32Array>()]);
new Response(bytes);
postMessage(null, { transfer: [x.data().buffer] });
expect<ArrayBuffer>(x.data<Float32Array>().buffer);

// What one call gives, another takes.
sp.toTensor([[Uint16Array.of(1)], [Uint32Array.of(1)]]);
sp.toTensor(x.data());
x.index(x.argmax().item(), Int32Array.of(0)).item(x.argmax().item());
x.reshape([x.numel().item(), 1]);
expect<sp.Tensor[]>([x].map(sp.exp).map(sp.keep));
