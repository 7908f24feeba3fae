import { once } from "../once.js";
import { venv } from "./python.js";

const numpy = "numpy==2.2.5";
const pillow = "pillow==13.0.0";
const matplotlib = "matplotlib==3.10.8";
const scientific = [numpy, pillow, matplotlib, "pandas==2.3.3", "ipython==8.37.0", "tqdm==4.67.1"];

export const buildTools = once(() =>
  venv("build-tools", [
    "cmake==4.4.5",
    "ninja==1.13.2",
    "nanobind==2.15.0",
    "scikit-build-core==1.2.1",
  ]),
);

/** NumPy, Pillow and Matplotlib are here for their type annotations. */
export const lintTools = once(() =>
  venv("lint-tools", [
    "clang-format==22.1.8",
    "clang-tidy==22.1.8",
    "import-linter==2.18",
    "mypy==2.5.0",
    "ruff==0.17.8",
    numpy,
    pillow,
    matplotlib,
  ]),
);

/** Where the CPython bridge is tested, and with it the notebook's displays. */
export const testVenv = once(() => venv("python-tests", [...scientific, "safetensors==0.8.0"]));

/** ONNX's own tests of its operators, and the runtime that loaded models are held against. */
export const onnxVenv = once(() => venv("onnx", [numpy, "onnx==1.24.0", "onnxruntime==1.32.0"]));

/** Jupyter's own judge of the notebooks that the page writes. */
export const jupyterVenv = once(() => venv("jupyter", ["nbformat==5.11.1"]));

/** Real PaddlePaddle, which settles every question of behaviour. It imports setuptools. */
const paddle = ["paddlepaddle==3.3.1", "setuptools==80.9.0", numpy, pillow];
export const paddleVenv = once(() => venv("paddle", paddle));

/** The same with PyTorch, which is several gigabytes. */
export const torchVenv = once(() =>
  venv("torch", [...paddle, "torch==2.16.0", "torchvision==0.29.2"]),
);
