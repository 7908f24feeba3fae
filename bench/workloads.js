// What is timed. Each library in libraries/ has one entry for each `op` that it can run.

/** `tolerance` bounds the difference between two libraries, relative to the largest element. */
export const workloads = [
  {
    name: "matmul 1024",
    op: "matmul",
    shapes: [
      [1024, 1024],
      [1024, 1024],
    ],
    tolerance: 1e-5,
  },
];
