export const OPS = {
  add: (a, b) => a.add(b),
  matmul: (a, b) => a.matmul(b),
  matmulTN: (a, b) => a.matmul(b, { transposeX: true }),
  matmulNT: (a, b) => a.matmul(b, { transposeY: true }),
  exp: (x) => x.exp(),
  sum0: (x) => x.sum({ axis: 0 }),
  sum1: (x) => x.sum({ axis: 1 }),
  softmax: (x) => x.softmax(),
  sort: (x) => x.sort(),
};
