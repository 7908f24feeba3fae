import * as sp from "../../dist/wasm/src/index.js";

export const name = "Sampan";
export const tensor = (values, shape) => sp.toTensor(values, { dtype: "float32", shape });
export const read = (x) => x.data();
export const dispose = (x) => x.dispose();

export const ops = {
  matmul: (a, b) => a.matmul(b),
};
