"""Completion, signature help and the list of live tensors."""

from notebook_case import NotebookCase

PRELUDE = '''
import torch
calls = []
class Net(paddle.nn.Layer):
    """Reads digits.

    More."""
    def __init__(self, width: int = 2):
        super().__init__()
        self.first = self.again = paddle.nn.Linear(width, 3)
    def forward(self, image: paddle.Tensor, *, loud=False) -> paddle.Tensor: ...
class Spy:
    def __getattr__(self, name): calls.append(name)
    def __dir__(self): calls.append("dir")
    def __repr__(self): calls.append("repr")
    def __getitem__(self, key): calls.append("item")
    def __call__(self, a): calls.append("call")
    @property
    def secret(self): calls.append("secret")
x, t, net, spy, _hidden = paddle.ones([2, 3]), torch.arange(2), Net(), Spy(), 1
def f(a=spy): calls.append("f")
'''


class Questions(NotebookCase):
    def setUp(self):
        super().setUp()
        self.cell(PRELUDE)

    def offers(self, before):
        return {offer["label"]: offer["type"] for offer in self.ask("complete", before)}

    def test_completion(self):
        for before, label, kind in (
            ("paddle.to_", "to_tensor", "function"),
            ("y = 1 + paddle.nn.Li", "Linear", "class"),
            ("paddle.", "optimizer", "namespace"),
            ("x.", "shape", "property"),
            ("x.T.resh", "reshape", "function"),
            ("t.", "view", "function"),
            ("net.first.weight.st", "stop_gradient", "property"),
            ("net(x)[0].su", "sum", "function"),
            ("print(paddle.zeros([len(x), 2]).mean().res", "reshape", "function"),
            ("(x + 1).T.su", "sum", "function"),
            ("paddle.nn.functional.relu(x).su", "sum", "function"),
            ("paddle.nn.Linear(1, 2).par", "parameters", "function"),
            ("list(x).app", "append", "function"),
            ("ne", "net", "variable"),
            ("_h", "_hidden", "variable"),
            ("whi", "while", "keyword"),
            ("show_", "show_graph", "function"),
            ("x.sum(0,\n  ke", "keepdim=", "property"),
            ("net(", "loud=", "property"),
            ("import paddle.", "vision", "namespace"),
            ("import paddle.nn.f", "functional", "namespace"),
            ("from paddle.io import Dataset, Da", "DataLoader", "class"),
            ("import paddle.nn.functional as F\nF.re", "relu", "function"),
        ):
            self.assertEqual(self.offers(before).get(label), kind, before)

    def test_what_is_not_offered(self):
        for before in ("'x.", "# x.", '"""\nx.', "1.", "nothing.", "'a'.", "x.sum(axis=keepd"):
            self.assertEqual(self.offers(before), {}, before)
        for call in ("f(x)", "open('a')", "x.numpy()", "x.tolist()", "x.item()", "calls[0]", "(1)"):
            self.assertNotIn("stop_gradient", self.offers(f"{call}."), call)
        for before in ("", "x.", "paddle.", "import paddle."):
            self.assertEqual([label for label in self.offers(before) if label[0] == "_"], [])

    def test_signatures(self):
        for before, signature in (
            ("paddle.zeros([2, ", "zeros(shape, dtype=None)"),
            ("print(x.sum(len(')'), ", "sum(axis=None, dtype=None, keepdim=False)"),
            ("x[0].transpose((1,\n", "transpose(perm)"),
            ("Net(", "Net(width=2)"),
            ("net('a", "net(image, *, loud=False)"),
            ("f(", "f(a=...)"),
            ("spy(", "spy(a)"),
        ):
            self.assertEqual(self.ask("signature", before)["signature"], signature)
        self.assertEqual(self.ask("signature", "Net(")["doc"], "Reads digits.")
        for before in ("f()", "nothing(", "x(", "def f(", "(", "# f("):
            self.assertIsNone(self.ask("signature", before), before)

    def test_none_of_the_learners_code_runs(self):
        for start in (
            "spy",
            "spy.secret",
            "spy.other",
            "spy[0]",
            "spy()",
            "f",
            "f()",
            "Spy.secret",
        ):
            for question in ("complete", "signature"):
                self.ask(question, f"{start}.")
                self.ask(question, f"{start}(")
        self.ask("tensors")
        self.assertEqual(self.variables["calls"], [])

    def test_live_tensors(self):
        before = self.ask("tensors")
        self.assertEqual(
            before["named"],
            [
                {"name": "x", "shape": [2, 3], "dtype": "float32", "bytes": 24},
                {"name": "t", "shape": [2], "dtype": "int64", "bytes": 16},
                {"name": "net", "shape": None, "dtype": "Net", "bytes": (2 * 3 + 3) * 4},
            ],
        )
        self.cell("del x")
        after = self.ask("tensors")
        self.assertLessEqual(after["count"], before["count"] - 1)
        self.assertLessEqual(after["bytes"], before["bytes"] - 24)
