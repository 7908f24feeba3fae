"""Each recorded call of an op is refused, or gives Paddle's result in ONNX Runtime."""

import json
import re
import unittest
from pathlib import Path

import numpy as np
from exporting import exported, runner

from sampan._generated.schemas import SCHEMAS
from sampan.static import InputSpec
from sampan.utils import flatten

ROOT = Path(__file__).parents[2]
OPS = {schema.name: schema for schema in SCHEMAS}
#: ONNX Runtime lacks many kernels for the others.
DTYPES = {"float32", "int64", "int32", "bool"}


def ops_with_rules():
    text = "".join(path.read_text() for path in ROOT.glob("core/src/export/rules/*.cpp"))
    rows = re.findall(r'^      \{((?:"[a-z][\w ]*"\s*)+),', text, re.MULTILINE)
    words = {word for row in rows for word in re.findall(r"\w+", row)}
    return {word if word in OPS else f"{word}_" for word in words}


def decoded(value, tensor):
    if isinstance(value, list):
        return [decoded(item, tensor) for item in value]
    if not isinstance(value, dict):
        return value
    if "dtype" in value:
        return tensor(value)
    if "slice" in value:
        return slice(*value["slice"])
    if "complex" in value:
        return complex(*value["complex"])
    return float(value["float"]) if "float" in value else ...


def array(value):
    return np.array(decoded(value["data"], None), value["dtype"]).reshape(value["shape"])


def is_ordinary(x):
    """ONNX leaves overflow and empty tensors to the runtime."""
    return x.size > 0 and np.abs(x[np.isfinite(x)].astype(float)).max(initial=0) < 1e9


def without_mask(case):
    """Most records of max pooling ask for its mask, which has no ONNX form."""
    if "max_pool" in case["op"] and isinstance(case["result"], list):
        named = dict(zip(OPS[case["op"]].parameters, case["args"], strict=False)) | case["kwargs"]
        return case | {
            "args": [],
            "kwargs": named | {"return_mask": False},
            "result": case["result"][0],
        }
    return case


def cases():
    ruled = ops_with_rules()
    for path in sorted(ROOT.glob("tests/ops/recorded/*.jsonl")):
        # Many ops are recorded in float64 alone.
        for line in path.read_text().replace("float64", "float32").splitlines():
            case, dtypes = json.loads(line), set(re.findall(r'"dtype":"(\w+)","shape', line))
            # ONNX orders ties otherwise, and leaves the order of NaN to the runtime.
            has_ties = case["op"] in ("topk", "argsort") and "float32" not in dtypes
            orders_nan = re.match("(arg)?(max|min)(_pool|$)", case["op"]) and '"nan"' in line
            if case["op"] in ruled and dtypes <= DTYPES and not (has_ties or orders_nan):
                yield without_mask(case)


def check(case, opens):
    """Whether it was exported. With `opens`, the first axis of the first tensor is open."""
    arguments, arrays = [case["args"], [*case["kwargs"].values()]], []
    decoded(arguments, lambda value: arrays.append(array(value)))
    wanted = flatten(decoded(case["result"], array))
    if not all(map(is_ordinary, arrays + wanted)) or (opens and not (arrays and arrays[0].ndim)):
        return False
    shapes = [list(each.shape) for each in arrays]
    if opens:
        shapes[0][0] = None

    def call(*tensors):
        unused = iter(tensors)
        args, values = decoded(arguments, lambda _: next(unused))
        return OPS[case["op"]].function(*args, **dict(zip(case["kwargs"], values, strict=True)))

    try:
        model = exported(call, [InputSpec(s, x.dtype) for s, x in zip(shapes, arrays, strict=True)])
    except (NotImplementedError, ValueError):
        return False
    for got, each in zip(runner(model)(*arrays), wanted, strict=True):
        np.testing.assert_allclose(got, each, rtol=1e-4, atol=1e-5, strict=True)
    return True


class Rules(unittest.TestCase):
    def test_each_rule_gives_the_recorded_results(self):
        checked = set()
        for case in cases():
            for opens in (False,) if case["op"] == "squeeze" else (False, True):
                with self.subTest(
                    json.dumps([case["op"], case["args"], case["kwargs"]])[:600], opens=opens
                ):
                    if check(case, opens):
                        checked.add(case["op"])
        # Their records have uneven windows, so test_export_tracing.py checks them.
        unchecked = {op for op in ops_with_rules() - checked if not op.startswith("adaptive_max")}
        self.assertEqual(unchecked, set())
