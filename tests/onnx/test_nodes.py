"""ONNX's own tests of its operators. Each must pass, or be refused when its model is loaded."""

import re
import unittest
import warnings
from collections import Counter

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases
from onnx.reference import ReferenceEvaluator

import sampan

#: Those that NumPy has, but for complex numbers.
PLAIN = {onnx.helper.np_dtype_to_tensor_dtype(np.dtype(code)) for code in "?bhilBHILefd"}


#: These expect the values of the operator that they spell out, which their own nodes round away.
#: ONNX's reference runs those nodes instead.
ROUNDED = re.compile(r"test_logsoftmax_small_log_probability_.*_expanded")


def is_plain(model):
    ports = [*model.graph.input, *model.graph.output]
    return all(port.type.tensor_type.elem_type in PLAIN for port in ports)


def is_random(model):
    """Its expected values are NumPy's draws, which no runtime repeats."""
    return any(node.op_type.startswith("Random") for node in model.graph.node)


def as_array(x):
    return onnx.numpy_helper.to_array(x) if isinstance(x, onnx.TensorProto) else np.asarray(x)


def causal_attention(query, key, value):
    """In float64. ONNX's own values for float16 round within the softmax, and are 2 steps off."""
    scores = query.astype(float) @ key.swapaxes(2, 3) / np.sqrt(query.shape[3])
    weights = np.tril(np.exp(scores))
    return (weights / weights.sum(3, keepdims=True) @ value).astype(query.dtype)


def check(layer, case):
    for inputs, expected in case.data_sets:
        if ROUNDED.match(case.name):
            names = [port.name for port in case.model.graph.input]
            expected = ReferenceEvaluator(case.model).run(
                None, dict(zip(names, inputs, strict=True))
            )
        if case.name == "test_attention_4d_causal_fp16_expanded":
            expected = [causal_attention(*inputs)]
        found = layer(*(sampan.to_tensor(as_array(x)) for x in inputs))
        found = found if isinstance(found, list) else [found]
        for got, wanted in zip(found, map(as_array, expected), strict=True):
            np.testing.assert_allclose(got.numpy(), wanted, case.rtol, case.atol, strict=True)


class NodeTest(unittest.TestCase):
    def test_each_passes_or_is_refused(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            cases = [case for case in collect_testcases(None) if is_plain(case.model)]
        counts = Counter()
        for case in cases:
            with self.subTest(case.name):
                try:
                    layer = sampan.onnx.load(case.model.SerializeToString())
                except NotImplementedError:
                    counts["refused"] += 1
                    continue
                if is_random(case.model):
                    counts["random"] += 1
                    continue
                check(layer, case)
                counts["passed"] += 1
        print(f"Of {len(cases)} node tests on plain dtypes: {dict(counts)}")
        self.assertGreater(counts["passed"], 0.7 * len(cases))
