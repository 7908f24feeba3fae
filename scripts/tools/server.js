import { join } from "node:path";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";
import { once } from "../once.js";
import { createEnvironment, findConda } from "./conda.js";

const packages = [
  ...["cuda-version=13.0", "cuda-nvcc", "cuda-cudart-dev", "cuda-cccl"],
  ...["libcublas-dev", "libcusolver-dev", "libcudnn-dev=9", "nccl=2", "mpich=5"],
];

/** The prefix of nvcc, NVIDIA's libraries and MPICH, which take 3.5 GB. */
export const serverTools = once(async () => {
  const folder = await cached("server-tools", packages, async (folder) => {
    const conda = findConda();
    if (!conda) throw new Failure("The build with CUDA and MPI needs micromamba, mamba or conda.");
    await createEnvironment(conda, join(folder, "prefix"), packages);
  });
  return join(folder, "prefix");
});
