export const opsOf = (tf) => ({
  add: tf.add,
  matmul: tf.matMul,
  matmulTN: (a, b) => tf.matMul(a, b, true, false),
  matmulNT: (a, b) => tf.matMul(a, b, false, true),
  exp: tf.exp,
  sum0: (x) => tf.sum(x, 0),
  sum1: (x) => tf.sum(x, 1),
  softmax: tf.softmax,
  sort: (x) => tf.tidy(() => tf.reverse(tf.topk(x, x.size).values)),
});
