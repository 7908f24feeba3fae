// How text generation keeps its matrices. A format takes a float32 weight of [inputs, outputs] and
// the library, and gives the function that multiplies float32 rows by that weight.

const castTo = (dtype) => (weight) => {
  const stored = weight.astype(dtype);
  return (x) => x.matmul(stored);
};

const quantizeTo = (bits) => (weight, sp) => {
  const { quantizedLinear, quantizeWeight } = sp.nn.functional;
  const stored = quantizeWeight(weight, { bits });
  return (x) => quantizedLinear(x, ...stored);
};

/** The others are held against the first. */
export const FORMATS = {
  float32: (weight) => (x) => x.matmul(weight),
  float16: castTo("float16"),
  bfloat16: castTo("bfloat16"),
  int8: quantizeTo(8),
  "4 bits": quantizeTo(4),
};
