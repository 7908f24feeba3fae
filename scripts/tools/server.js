import { once } from "../once.js";
import { condaPrefix } from "./conda.js";

const packages = [
  ...["cuda-version=13.0", "cuda-nvcc", "cuda-cudart-dev", "cuda-cccl"],
  ...["libcublas-dev", "libcusolver-dev", "libcudnn-dev=9", "nccl=2", "mpich=5"],
];

/** The prefix of nvcc, NVIDIA's libraries and MPICH, which take 3.5 GB. */
export const serverTools = once(() => condaPrefix("server-tools", packages));
