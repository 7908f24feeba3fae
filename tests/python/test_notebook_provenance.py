"""The elements that made each element, and the graph of ops."""

import copy
import gc
import pickle
import weakref

import numpy as np
from notebook_case import NotebookCase

import sampan as paddle
from sampan._cells.results import reset_results
from sampan._generated.schemas import SCHEMAS
from sampan._notebook.rules import RULES

#: Each in Paddle and, where it differs, in NumPy. x and y are [l, m, n], b is [n], c is [m, 1],
#: w is [n, m], and p, q and r are the three axes in some order.
EXPRESSIONS = (
    "x[1:, ::-1]",
    "x[0, ..., None]",
    "x[[1, 0, 1], :, [0, 1, 1]]",
    "x[x > 0]",
    ("x[:, paddle.to_tensor([1, 0])]", "x[:, [1, 0]]"),
    "x[np.array([1, 1])]",
    "x.reshape([-1, 1]).squeeze()",
    "x.transpose([p, q, r]).flatten()",
    "x.T",
    ("c.expand(x.shape)", "np.broadcast_to(c, x.shape)"),
    ("c.tile([2, 2])", "np.tile(c, [2, 2])"),
    ("x.flip(p).roll(1, q)", "np.roll(np.flip(x, p), 1, q)"),
    ("x.repeat_interleave(2, p)", "x.repeat(2, p)"),
    ("paddle.concat([x, y, x], p)", "np.concatenate([x, y, x], p)"),
    ("paddle.stack([x, y], -1)", "np.stack([x, y], -1)"),
    ("paddle.split(x, [1, -1], p)[1]", "np.split(x, [1], p)[1]"),
    ("x.gather(paddle.to_tensor([1, 0]), p)", "x.take([1, 0], p)"),
    ("x.index_select(paddle.to_tensor([1, 1]), p)", "x.take([1, 1], p)"),
    ("x.masked_select(x < 0)", "x[x < 0]"),
    ("x.take_along_axis(x.argsort(p), p)", "np.sort(x, p)"),
    ("x.sort(p, descending=True)", "-np.sort(-x, p)"),
    ("x.topk(2)[0]", "-np.sort(-x)[..., :2]"),
    ("x.topk(1, p, largest=False)[0]", "x.min(p, keepdims=True)"),
    ("paddle.where(paddle.arange(len(b)) > 0, x, c)", "np.where(np.arange(len(b)) > 0, x, c)"),
    ("paddle.tril(w)", "np.tril(w)"),
    ("paddle.diag(b)", "np.diag(b)"),
    ("paddle.nn.functional.pad(b, [1, 2])", "np.pad(b, [1, 2])"),
    "x + b",
    "2 * c / b - 1",
    "-x * x",
    "x.sum()",
    "(x + b).sum(0)",
    "x.mean((p, q))",
    "x.prod(p - 3, keepdims=True)",
    "x - x.mean(p, keepdims=True)",
    "x.var(p)",
    "x.cumsum(p)",
    "x.cumsum()",
    ("paddle.nn.Softmin(p)(x)", "np.exp(-x) / np.exp(-x).sum(p, keepdims=True)"),
    ("paddle.nn.functional.softmax(x, p)", "np.exp(x) / np.exp(x).sum(p, keepdims=True)"),
    "x @ w",
    "x @ b",
    "b @ w",
    "b @ b",
    "w @ x",
    "x[:, None] @ y.transpose([0, 2, 1])",
    ("paddle.matmul(x, y, transpose_x=True)", "x.swapaxes(1, 2) @ y"),
    ("paddle.matmul(b, x, True, True)", "x @ b"),
    ("paddle.bmm(x, y.mT) + paddle.mm(x[0], w)", "x @ y.mT + x[0] @ w"),
    ("paddle.mv(x[0], b)", "x[0] @ b"),
    ("paddle.dot(x[0], y[1])", "(x[0] * y[1]).sum(1)"),
    ("paddle.outer(b, c)", "np.outer(b, c)"),
    ("paddle.nn.functional.linear(x, w, c[:, 0])", "x @ w + c[:, 0]"),
)


def influences(expression, arrays, scope):
    """The pairs (element of the result, element of an input) that a small nudge reveals."""
    plain, found = np.ravel(eval(expression, scope | arrays)), {}
    for name, array in arrays.items():
        for i in range(array.size):
            nudged = array.copy()
            nudged.flat[i] += 1e-6
            result = np.ravel(eval(expression, scope | arrays | {name: nudged}))
            for changed in np.flatnonzero(result != plain):
                found.setdefault(name, set()).add((int(changed), i))
    return found


class Provenance(NotebookCase):
    def setUp(self):
        super().setUp()
        self.cell("x = paddle.to_tensor([[1.0, 5.0], [7.0, 3.0]])")

    def made(self, source):
        return {input["name"]: input["made"] for input in self.picture(source)["inputs"]}

    def test_links_agree_with_nudging_each_element_in_numpy(self):
        random = np.random.default_rng(0)
        for dialect in (3, 2, 3):
            paddle.set_dialect(dialect)
            self.addCleanup(paddle.set_dialect, 3)
            for forms in EXPRESSIONS:
                ours, numpys = (forms, forms) if isinstance(forms, str) else forms
                _, m, n = shape = random.integers(2, 5, 3).tolist()
                shapes = {"x": shape, "y": shape, "b": [n], "c": [m, 1], "w": [n, m]}
                used = compile(numpys, "", "eval").co_names
                arrays = {k: random.normal(size=size) for k, size in shapes.items() if k in used}
                scope = dict(zip("pqr", random.permutation(3).tolist(), strict=True), np=np)
                self.variables.update(scope, **{k: paddle.to_tensor(a) for k, a in arrays.items()})
                found = {
                    name: {(i, source) for i, sources in enumerate(made) for source in sources}
                    for name, made in self.made(ours).items()
                    if name
                }
                with self.subTest(ours, shape=shape, dialect=dialect):
                    self.assertEqual(found, influences(numpys, arrays, scope))

    def test_ops_that_a_nudge_does_not_move(self):
        self.assertEqual(self.made("(x > 2).astype('int32')"), {"x": [[0], [1], [2], [3]]})
        self.assertEqual(self.made("x.argmax(0)"), {"x": [[0, 2], [1, 3]]})
        self.assertEqual(self.made("x.argsort()"), {"x": [[0], [1], [3], [2]]})
        found = self.made("c = paddle.to_tensor([True, False])\npaddle.where(c, x, 9.0)")
        self.assertEqual(found, {"c": [[0], [1], [0], [1]], "x": [[0], [], [2], []]})

    def test_every_declared_flow_has_its_rule(self):
        declared = {op.flow for op in SCHEMAS} - {"", "source", "backward", "custom"}
        self.assertEqual(declared, set(RULES))

    def test_a_chain_ends_at_a_variable_or_at_an_op_with_no_rule(self):
        for source, passed, names in (
            ("b = x[0]\ny = (b * x).sum(0)\ny", ["multiply", "sum"], ["b", "x"]),
            ("x.inverse().T", ["transpose"], [""]),
            ("h = (x + 1).astype('float32')\n-h", ["neg"], ["h"]),
            ("import torch\nt = torch.ones(2, 3)\n(t + t).sum(dim=0)", ["add", "sum"], ["t"]),
        ):
            picture = self.picture(source)
            found = [input["name"] for input in picture["inputs"]]
            self.assertEqual((picture["ops"], found), (passed, names))

    def test_an_input_keeps_the_values_that_it_had(self):
        self.cell("x = x * 2")
        (old,) = self.picture("x = x + 1\nx")["inputs"]
        self.assertEqual((old["name"], old["grid"]["values"]), ("", [2, 10, 14, 6]))

    def test_doubt_means_no_inputs(self):
        for source in (
            "x.inverse()",
            "y = x + 1\ny[0, 0] = 0\ny",
            "y = x + 1\ny.transpose_([1, 0])",
            "y = x + 1\ny[0].zero_()\ny",
            "y = x + 1\ny.data = y * 2\ny.data = y * 2\ny",
            "y = x + 1\nx[0, 0] = 0\ny",
            "paddle.ones([5000])[:2]",
            "paddle.ones([64, 64]) @ paddle.ones([64, 64])",
            "paddle.ones([4096]).cumsum()",
            "paddle.stack([paddle.ones([1]) for _ in range(7)])",
        ):
            picture = self.picture(source)
            self.assertEqual((picture["ops"], picture["inputs"]), ([], []), source)

    def test_the_recorder_takes_itself_away(self):
        recorder = self.session._screen.recorder
        self.variables["is_recording"] = lambda: recorder.is_watching
        self.assertEqual(self.text("is_recording()"), "True")
        self.assertEqual(self.text("for _ in range(400): x + 1\nis_recording()"), "False")
        self.error("1 / 0")
        self.assertFalse(recorder.is_watching)

    def test_recording_leaves_tensors_as_they_are(self):
        gc.collect()
        before = self.ask("tensors")["bytes"]
        self.cell("y = (paddle.ones([100, 100]) * 2).sum() + x\ny")
        self.assertEqual(self.ask("tensors")["bytes"], before + 16)
        y = self.variables.pop("y")
        self.assertEqual(vars(y).keys() - {"_handle"}, set())
        self.assertEqual(pickle.loads(pickle.dumps(y)).tolist(), copy.deepcopy(y).tolist())
        held = weakref.ref(y)
        del y
        reset_results()
        self.assertIsNone(held())

    def test_recording_and_showing_change_no_result(self):
        program = """
paddle.seed(1)
net = paddle.nn.Sequential(paddle.nn.Linear(3, 4), paddle.nn.Dropout(), paddle.nn.Linear(4, 1))
optimizer = paddle.optimizer.Adam(parameters=net.parameters())
results = []
for _ in range(3):
    h = net(paddle.rand([5, 3])).sort(0)
    loss = (h ** 2).mean()
    loss.backward()
    look(h), look(loss)
    optimizer.step(), optimizer.clear_grad()
    results += [loss.item(), h.grad, h.stop_gradient, paddle.is_grad_enabled()]
"""
        exec(program, plain := {"paddle": paddle, "look": id})
        self.cell(f"look = lambda x: (display(x), show_graph(x))\n{program}")
        self.assertEqual(self.variables["results"], plain["results"])


class Graph(NotebookCase):
    def nodes(self, source, *fields):
        return [tuple(node[field] for field in fields) for node in self.picture(source)["nodes"]]

    def test_values_and_gradients_across_cells(self):
        self.cell("w = paddle.to_tensor([2.0, -1.0], stop_gradient=False)\nh = 3 * w")
        self.cell("y = (h * h).sum()")
        self.assertEqual(self.nodes("show_graph(y)", "grad"), [(None,)] * 5)
        self.assertEqual(
            self.nodes("y.backward()\nshow_graph(y)", "op", "name", "value", "grad", "inputs"),
            [
                ("", "", "3", None, []),
                ("", "w", "[2, -1]", "[36, -18]", []),
                ("multiply", "h", "[6, -3]", "[12, -6]", [0, 1]),
                ("multiply", "", "[36, 9]", "[1, 1]", [2, 2]),
                ("sum", "y", "45", "1", [3]),
            ],
        )

    def test_a_step_of_descent_leaves_the_graph_as_it_was(self):
        source = """
w = paddle.ones([1]) * 3
w.stop_gradient = False
y = w.square()
y.backward()
with paddle.no_grad():
    w.subtract_(w.grad)
w.clear_grad()
show_graph(y)"""
        found = self.nodes(source, "op", "name", "value", "grad")
        self.assertEqual(found, [("", "w", "3", "6"), ("square", "y", "9", "1")])

    def test_data_are_leaves_and_a_cut_shows(self):
        source = """
import torch
x = torch.ones(100, 100) * 2
w = torch.ones(100, requires_grad=True)
show_graph(x @ w + w.detach())"""
        self.assertEqual(
            self.nodes(source, "op", "name", "value", "tracked"),
            [
                ("", "x", "shape [100, 100]", False),
                ("", "w", "shape [100]", True),
                ("matmul", "", "shape [100]", True),
                ("detach", "", "shape [100]", False),
                ("add", "", "shape [100]", True),
            ],
        )

    def test_a_write_in_place_is_a_node(self):
        source = "y = paddle.ones([2], requires_grad=True).exp()\ny[0] = 0\nshow_graph(y)"
        self.assertEqual(self.nodes(source, "op"), [("",), ("exp",), ("assign_index_",)])

    def test_what_cannot_be_drawn_is_said(self):
        start = "y = paddle.to_tensor(1.0, stop_gradient=False)\n"
        for source, reason in (
            (start + "for _ in range(60): y = y + 1\nshow_graph(y)", "more than 100 nodes"),
            (start + "for _ in range(400): y = y + 1\nshow_graph(y)", "not recorded"),
            ("show_graph(3)", "expected a tensor, got int"),
        ):
            self.assertIn(reason, self.error(source)["message"])
        self.assertEqual(self.nodes("show_graph(-y)", "op", "name"), [("…", "y"), ("neg", "")])
