"""Whole graphs, held against ONNX Runtime, and files that must be refused."""

import itertools
import shutil
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.testing import assert_allclose
from onnx import helper, numpy_helper

import sampan

random = np.random.default_rng(0)
onnxruntime.set_default_logger_severity(3)


def normal(*shape):
    return random.standard_normal(shape, "float32")


def model_of(graph, opset=17, **weights):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": {opset}]> main {graph}')
    model.graph.initializer.extend(numpy_helper.from_array(x, name) for name, x in weights.items())
    return model


def load(model):
    return sampan.onnx.load(model.SerializeToString())


def reference(model, *inputs):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(
        None, {port.name: x for port, x in zip(model.graph.input, inputs, strict=True)}
    )


class Results(unittest.TestCase):
    def check(self, model, *inputs):
        found = load(model)(*inputs)
        found = found if isinstance(found, list) else [found]
        for y, wanted in zip(found, reference(model, *inputs), strict=True):
            assert_allclose(y.numpy(), wanted, 1e-5, 1e-5, strict=True)

    def test_recurrent_layers_in_each_direction_with_lengths(self):
        for op, gates, more in [
            ("LSTM", 4, ""),
            ("GRU", 3, ", linear_before_reset = 1"),
            ("RNN", 1, ""),
        ]:
            for direction, n in [("forward", 1), ("reverse", 1), ("bidirectional", 2)]:
                graph = f"""(float[4, 2, 3] x, int32[2] lengths) => (y, h) {{
                    y, h = {op}<hidden_size = 5, direction = "{direction}"{more}>
                        (x, w, r, b, lengths, start)
                }}"""
                weights = {"w": normal(n, 5 * gates, 3), "r": normal(n, 5 * gates, 5)}
                model = model_of(graph, **weights, b=normal(n, 10 * gates), start=normal(n, 2, 5))
                self.check(model, normal(4, 2, 3), np.int32([4, 2]))

    def test_a_loop_with_a_branch_sees_outer_values_and_has_gradients(self):
        model = model_of("""(float[2] x, int64 n) => (y, all) {
            yes = Constant<value = bool {1}>()
            one = Constant<value_int = 1>()
            twice = Add(x, x)
            y, all = Loop(n, yes, x) <body = turn (int64 i, bool go, float[2] a)
                    => (bool on, float[2] b, float[2] c) {
                is_first = Less(i, one)
                b = If(is_first) <
                    then_branch = first () => (float[2] p) { p = Mul(a, twice) },
                    else_branch = later () => (float[2] q) { q = Add(a, twice) }>
                on = Identity(go)
                c = Neg(b)
            }>
        }""")
        for turns in (0, 3):
            self.check(model, normal(2), np.array(turns))
        x = sampan.to_tensor([1.0, 2.0], stop_gradient=False)
        load(model)(x, np.array(3))[0].sum().backward()
        self.assertEqual(x.grad.tolist(), [8, 12])  # Of 2x² + 4x.

    def test_opset_11_takes_lists_as_attributes_and_flattens_a_softmax(self):
        graph = """(float[2, 3, 4] x) => (y, z) {
            a = Softmax(x)
            b = Unsqueeze<axes = [3, 0]>(a)
            y, c = Split<axis = 2, split = [1, 2]>(b)
            z = ReduceSum<axes = [-1, 1], keepdims = 0>(c)
        }"""
        self.check(model_of(graph, 11), normal(2, 3, 4))

    def test_patterns_and_what_only_looks_like_them(self):
        for power, axis, root in [(2, -1, 2**0.5), (4, -1, 1.4), (2, 1, 2)]:
            graph = f"""(float[2, 3, 4] x) => (y, d)
            <float p = {{{power}}}, float e = {{0.1}}, float r = {{{root}}},
             float one = {{1}}, float half = {{0.5}}> {{
                m = ReduceMean<axes = [{axis}]>(x)  d = Sub(x, m)  s = Pow(d, p)
                v = ReduceMean<axes = [{axis}]>(s)  w = Add(e, v)  q = Sqrt(w)  n = Div(d, q)
                a = Div(n, r)  b = Erf(a)  c = Add(b, one)  g = Mul(c, n)  y = Mul(g, half)
            }}"""
            self.check(model_of(graph), normal(2, 3, 4))

    def test_attention_and_activations_within_products(self):
        for opset, axis in [(17, -1), (17, 2), (12, 3), (12, 1)]:
            graph = f"""(float[2, 3, 4, 4] x, float[2, 1, 1, 4] mask) => (y, z)
            <float c = {{3}}, float zero = {{0}}, float six = {{6}}> {{
                p = MatMul(x, w)  s = Add(b, p)  g = Sigmoid(s)  q = Mul(s, g)
                r = MatMul(q, x)  d = Div(r, c)  m = Add(d, mask)
                a = Softmax<axis = {axis}>(m)  y = MatMul(a, x)
                e = Add(y, x)  z = Clip(e, zero, six)
            }}"""
            model = model_of(graph, opset, w=normal(4, 4), b=normal(4))
            inputs = normal(2, 3, 4, 4), normal(2, 1, 1, 4)
            self.check(model, *inputs)
            with sampan.no_grad():
                self.check(model, *inputs)

    def test_a_folded_batch_norm_follows_its_weights_and_trains(self):
        graph = """(float[2, 2, 4, 4] x) => (y) {
            a = Conv<pads = [1, 0, 0, 1]>(x, w, b)
            y = BatchNormalization<epsilon = 0.1>(a, scale, shift, mean, variance)
        }"""
        weights = {name: normal(3) for name in ("b", "scale", "shift", "mean")}
        weights |= {"w": normal(3, 2, 2, 2), "variance": np.float32([1, 2, 3])}
        layer, x = load(model_of(graph, **weights)), normal(2, 2, 4, 4)
        self.assertEqual([name for name, _ in layer.named_buffers()], ["mean", "variance"])
        for _ in range(2):
            with sampan.no_grad():
                assert_allclose(
                    layer(x).numpy(), *reference(model_of(graph, **weights), x), 1e-5, 1e-5
                )
            weights["scale"] += 1
            layer.set_state_dict(weights)
        layer(x).sum().backward()
        expected = 32 * weights["scale"] / np.sqrt(weights["variance"] + 0.1)
        assert_allclose(layer.state_dict()["b"].grad.numpy(), expected, 1e-5)

    def test_a_write_to_an_output_leaves_the_model_as_it_was(self):
        layer = load(model_of("() => (y) { y = Constant<value = int64[2] {1, 2}>() }"))
        layer().zero_()
        self.assertEqual(layer().tolist(), [1, 2])

    def test_products_of_bytes_are_exact_at_any_size(self):
        def some(dtype, *shape):
            limits = np.iinfo(dtype)
            ends = random.choice([limits.min, limits.max], shape)
            others = random.integers(limits.min, limits.max, shape)
            return np.where(random.random(shape) < 0.5, ends, others).astype(dtype)

        for left, right, (m, k, n) in itertools.product(
            ["uint8", "int8"],
            ["uint8", "int8"],
            [(1, 64, 4), (3, 7, 2), (5, 101, 67), (64, 900, 130)],
        ):
            a, b, a_zero, b_zero = (
                some(left, 3, m, k),
                some(right, k, n),
                some(left),
                some(right, n),
            )
            graph = f"({left}[3, {m}, {k}] a) => (y) {{ y = MatMulInteger(a, b, p, q) }}"
            y = load(model_of(graph, b=b, p=a_zero, q=b_zero))(a).numpy()
            assert_allclose(y, (a.astype(int) - a_zero) @ (b.astype(int) - b_zero), 0)

    def test_quantize_takes_each_plain_product_with_a_stored_matrix(self):
        graph = """(float[3, 32] x) => (a, b, c, d) {
            a = Gemm<transB = 1>(x, w, bias)
            b = Gemm<alpha = 2.0>(x, w)
            c = MatMul(x, w)
            d = MatMul(c, w)
        }"""
        weight = random.choice([-1, 0, 1], (32, 32)).astype("float32")
        model, x = model_of(graph, w=weight, bias=normal(32)), normal(3, 32)
        layer = sampan.nn.utils.quantize(load(model))
        self.assertEqual([*layer.values.values()].count("quantized_linear"), 3)
        for y, wanted in zip(layer(x), reference(model, x), strict=True):
            assert_allclose(y.numpy(), wanted, 0, 2e-4 * abs(wanted).max())

    def test_a_quantized_model_refuses_gradients(self):
        layer = load(model_of("(float[2] x) => (y) { y, s, z = DynamicQuantizeLinear(x) }"))
        x = sampan.to_tensor([1.0, 2.0], stop_gradient=False)
        self.assertRaisesRegex(RuntimeError, "no gradients", layer, x)


class Refusals(unittest.TestCase):
    def test_all_that_is_lacking_is_named_at_once(self):
        model = model_of("""(bool c, uint32[1] x) => (y) {
            a = Relu<alpha = 1.0>(x)
            b = com.microsoft.Novel(a)
            y = If(c) <
                then_branch = one () => (p) { p = Pad<mode = "mirror">(b) },
                else_branch = other () => (q) { q = Gather<axis = 1.0>(b) }>
        }""")
        with self.assertRaises(NotImplementedError) as caught:
            load(model)
        self.assertEqual(
            str(caught.exception).split("lacks: ")[1].split("; "),
            [
                "Gather with another type of axis",
                "Gather without input 1",
                "Pad with mode=mirror",
                "Relu with alpha",
                "com.microsoft.Novel",
                "tensors of uint32",
            ],
        )

    def test_a_node_cannot_call_an_op_that_has_state(self):
        model = model_of('() => (y) { y = sampan.seed<seed = ["int:1"]>() }')
        self.assertRaisesRegex(NotImplementedError, "sampan.seed", load, model)

    def test_cycles_and_values_that_are_defined_twice(self):
        for message, nodes in [
            ("cycle", "a = Relu(y) y = Relu(a)"),
            ("twice", "y = Relu(x) y = Neg(x)"),
        ]:
            self.assertRaisesRegex(ValueError, message, load, model_of(f"(x) => (y) {{ {nodes} }}"))

    def test_a_tensor_that_claims_more_than_it_has(self):
        model = model_of("() => (w) {}", w=normal(2))
        model.graph.initializer[0].dims[0] = 2**40
        self.assertRaisesRegex(ValueError, "needs 4398046511104 bytes, and has 8", load, model)

    def test_graphs_that_are_nested_too_deeply(self):
        model = helper.make_model(helper.make_graph([], "main", [], []))
        graph = model.graph
        for _ in range(33):
            graph = graph.node.add().attribute.add(name="body", type=onnx.AttributeProto.GRAPH).g
        self.assertRaisesRegex(ValueError, "nested more than 32 deep", load, model)


class ExternalData(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.path, self.weight = self.root / "model/model.onnx", normal(3, 2)
        self.path.parent.mkdir()
        model = model_of("() => (y) { y = Add(v, w) }", v=self.weight, w=self.weight)
        onnx.save(model, self.path, save_as_external_data=True, location="data", size_threshold=0)

    def test_it_is_read_from_beside_the_model(self):
        assert_allclose(sampan.onnx.load(self.path)().numpy(), 2 * self.weight)
        self.assertRaisesRegex(ValueError, "not given", sampan.onnx.load, self.path.read_bytes())
        self.path.with_name("data").write_bytes(bytes(30))
        self.assertRaisesRegex(ValueError, "truncated", sampan.onnx.load, self.path)

    def test_it_cannot_leave_the_folder(self):
        outside = self.path.with_name("data").rename(self.root / "data")
        self.path.with_name("link").symlink_to(outside)
        model = onnx.load(self.path, load_external_data=False)
        for location in ["../data", "..\\data", "a/../../data", str(outside), "link"]:
            model.graph.initializer[0].external_data[0].value = location
            self.path.write_bytes(model.SerializeToString())
            self.assertRaisesRegex(ValueError, "model's folder", sampan.onnx.load, self.path)
