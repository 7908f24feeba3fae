import { once } from "../once.js";
import { venv } from "./python.js";

const numpy = "numpy==2.2.5";

export const buildTools = once(() =>
  venv("build-tools", [
    "cmake==4.4.5",
    "ninja==1.13.2",
    "nanobind==2.15.0",
    "scikit-build-core==1.2.1",
  ]),
);

/** NumPy is here for its type annotations. */
export const lintTools = once(() =>
  venv("lint-tools", [
    "clang-format==22.1.8",
    "clang-tidy==22.1.8",
    "mypy==2.5.0",
    "ruff==0.17.8",
    numpy,
  ]),
);

/** Where the CPython bridge is tested. */
export const testVenv = once(() => venv("python-tests", ["pytest==9.2.0", numpy]));

/** Real PaddlePaddle, which settles every question of behaviour. It imports setuptools. */
export const paddleVenv = once(() =>
  venv("paddle", ["paddlepaddle==3.3.1", "setuptools==80.9.0", numpy]),
);
