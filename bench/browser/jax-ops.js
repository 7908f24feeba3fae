import { nn, numpy as np } from "../node_modules/@jax-js/jax/dist/index.js";

export const OPS = {
  add: (a, b) => a.add(b),
  matmul: (a, b) => np.matmul(a, b),
  matmulTN: (a, b) => np.matmul(a.transpose(), b),
  matmulNT: (a, b) => np.matmul(a, b.transpose()),
  exp: (x) => np.exp(x),
  sum0: (x) => x.sum(0),
  sum1: (x) => x.sum(1),
  softmax: (x) => nn.softmax(x),
  sort: (x) => np.sort(x),
};
