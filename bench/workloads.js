// What is timed. A library runs the workloads whose `op` it has.

/** A training step gives its loss, which rounding moves more than it moves a single op. */
const step = (name, op, ...shapes) => ({ name, op, shapes, trains: true, tolerance: 2e-3 });
const single = (name, op, ...shapes) => ({ name, op, shapes, trains: false, tolerance: 2e-5 });
const square = (n) => [n, n];

/** The twelve that are summed up by a geometric mean. */
const headline = [
  single("add [2,2] + [2]", "add", [2, 2], [2]),
  single("matmul 64", "matmul", square(64), square(64)),
  single("matmul 256", "matmul", square(256), square(256)),
  single("matmul 1024", "matmul", square(1024), square(1024)),
  single("add [2048,2048] + [2048]", "add", square(2048), [2048]),
  single("exp [2048,2048]", "exp", square(2048)),
  single("sum [2048,2048], axis 0", "sum0", square(2048)),
  single("softmax [2048,2048]", "softmax", square(2048)),
  single("sort 1,000,000", "sort", [1_000_000]),
  step("housing step, batch 10", "housing", [10, 13], [10, 1]),
  step("digits step, batch 4", "digits", [4, 1, 28, 28]),
  step("digits step, batch 64", "digits", [64, 1, 28, 28]),
];

/** These keep the kernels from being tuned to round sizes and two small networks. */
const others = [
  single("matmul [333,777] [777,129]", "matmul", [333, 777], [777, 129]),
  single("matmul [1,2000] [2000,1500]", "matmul", [1, 2000], [2000, 1500]),
  single("matmul [3000,1001] [1001,3]", "matmul", [3000, 1001], [1001, 3]),
  single("matmul [700,500]ᵀ [700,300]", "matmulTN", [700, 500], [700, 300]),
  single("matmul [500,700] [300,700]ᵀ", "matmulNT", [500, 700], [300, 700]),
  single("matmul 48 × [100,40] [40,100]", "matmul", [48, 100, 40], [48, 40, 100]),
  single("add [1001,333] + [1001,1]", "add", [1001, 333], [1001, 1]),
  single("sum [1999,1001], axis 1", "sum1", [1999, 1001]),
  single("softmax [20001,37]", "softmax", [20_001, 37]),
  step("ResNet-18 step, 32 × 32², SGD", "resnet", [32, 3, 32, 32]),
  step("ResNet-18 step, 4 × 224², SGD", "resnet", [4, 3, 224, 224]),
  step("LSTM step, 32 × 50 × 128", "lstm", [32, 50, 128]),
];

export const workloads = [...headline.map((each) => ({ ...each, headline: true })), ...others];
