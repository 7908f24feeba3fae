import { workloads as all } from "../workloads.js";

const images = (batch) => [[batch, 3, 224, 224]];

/** The CPU's workloads but for the LSTM, and those that keep a GPU busy. Every step is one of SGD. */
export const workloads = [
  ...all.filter(({ op }) => op !== "lstm"),
  {
    name: "matmul 4096",
    op: "matmul",
    shapes: [
      [4096, 4096],
      [4096, 4096],
    ],
    tolerance: 2e-5,
  },
  {
    name: "ResNet-18 step, 32 × 224², SGD",
    op: "resnet",
    shapes: images(32),
    trains: true,
    tolerance: 2e-3,
  },
  { name: "ResNet-18 inference, 1 × 224²", op: "classify", shapes: images(1), tolerance: 1e-4 },
  { name: "ResNet-18 inference, 32 × 224²", op: "classify", shapes: images(32), tolerance: 1e-4 },
];
