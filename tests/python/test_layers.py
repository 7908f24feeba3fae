"""What the recorded programs cannot show: refusals, copies, and departures from Paddle."""

import copy
import pickle
import unittest
from pathlib import Path

import sampan as paddle
from sampan import nn


def network():
    net = nn.Sequential(nn.Embedding(5, 2), nn.LSTM(2, 3))
    net.register_buffer("counts", paddle.to_tensor([1, 2]))
    return net


def values(layer):
    return {key: tensor.tolist() for key, tensor in layer.state_dict().items()}


def doubling(layer, inputs, output):
    return output * 2


class Copies(unittest.TestCase):
    def test_a_pickle_that_a_release_wrote(self):
        stored = Path(__file__).parent / "checkpoints/layer.pickle"
        layer, x, *others = pickle.loads(stored.read_bytes())
        self.assertEqual(layer(x).tolist(), [[3 * 1 + 4 * 2 + 0.5]])
        wanted = [paddle.float32, [1, 2], paddle.CPUPlace(), paddle.where, paddle.softmax]
        self.assertEqual(others, wanted)

    def test_a_copy_is_equal_and_apart(self):
        net, ids = network(), paddle.to_tensor([[1, 4]])
        net[0].weight.trainable, net[0].weight.need_clip = False, False
        net[0].register_forward_post_hook(doubling)
        before = values(net)
        for twin in (copy.deepcopy(net), pickle.loads(pickle.dumps(net))):
            self.assertEqual(twin(ids)[0].tolist(), net(ids)[0].tolist())
            self.assertEqual((twin[0].weight.trainable, twin[0].weight.need_clip), (False, False))
            self.assertIs(twin[1].weight_ih_l0, twin[1][0].cell.weight_ih)
            for tensor in twin.state_dict().values():
                tensor.set_value(paddle.zeros_like(tensor))
            self.assertEqual(values(net), before)

    def test_a_copy_has_no_gradient_and_no_tie_to_the_original(self):
        layer = nn.Linear(1, 1)
        twin = copy.deepcopy(layer)
        twin(paddle.ones([1])).backward()
        self.assertIsNone(layer.weight.grad)
        self.assertEqual(twin.weight.grad.tolist(), [[1]])

    def test_assign_leaves_its_source_alone(self):
        source = paddle.ones([1, 1])
        start = nn.initializer.Assign(source)
        first, second = nn.Linear(1, 1, start), nn.Linear(1, 1, start)
        first.weight.set_value(source * 5)
        self.assertEqual((source.item(), second.weight.item()), (1, 1))


class State(unittest.TestCase):
    def test_a_refused_state_changes_nothing(self):
        net, other = network(), network().state_dict()
        before = values(net)
        with self.assertRaisesRegex(AssertionError, "1.0.cell.bias_hh is paddle.float32"):
            net.set_state_dict(other | {"1.0.cell.bias_hh": paddle.zeros([12], "float64")})
        with self.assertRaisesRegex(RuntimeError, r"unexpected \['extra'\]"):
            net.load_state_dict(other | {"extra": paddle.ones([1])})
        self.assertEqual(values(net), before)

    def test_a_skipped_key_is_named_with_both_shapes(self):
        with self.assertWarnsRegex(UserWarning, r"weight: its shape is \[2, 1\], got \[1, 2\]"):
            nn.Linear(2, 1, None, False).set_state_dict({"weight": paddle.ones([1, 2])})

    def test_astype_casts_float_buffers_only(self):
        net = network()
        net.register_buffer("mean", paddle.ones([1]))
        net.astype("float64")
        self.assertEqual((net.mean.dtype, net.counts.dtype), (paddle.float64, paddle.int64))

    def test_an_optimizer_still_trains_a_layer_that_was_cast(self):
        layer = nn.Linear(1, 1, nn.initializer.Constant(1))
        optimizer = paddle.optimizer.SGD(0.25, layer.parameters())
        layer.double()(paddle.ones([1], "float64")).backward()
        optimizer.step()
        self.assertEqual(layer.weight.item(), 0.75)


class Hooks(unittest.TestCase):
    def test_a_hook_may_remove_itself(self):
        layer = nn.Identity()
        handle = layer.register_forward_pre_hook(lambda _, inputs: handle.remove() or inputs[0] + 1)
        self.assertEqual([layer(1), layer(1)], [2, 1])

    def test_only_an_always_called_hook_runs_after_a_failure(self):
        layer, calls = nn.Layer(), []
        layer.register_forward_post_hook(lambda *_: calls.append("plain"))
        layer.register_forward_post_hook(lambda *_: calls.append("always"), always_call=True)
        self.assertRaises(NotImplementedError, layer)
        self.assertEqual(calls, ["always"])


class Sequences(unittest.TestCase):
    def test_steps_beyond_a_length_give_zeros_and_no_gradient(self):
        x = paddle.ones([2, 3, 2]).requires_grad_()
        outputs, (h, _) = nn.LSTM(2, 3, proj_size=1)(x, None, paddle.to_tensor([1, 7]))
        outputs.sum().backward()
        self.assertEqual(outputs[0, 1:].tolist(), [[0], [0]])
        self.assertEqual(x.grad[0, 1:].tolist(), [[0, 0], [0, 0]])
        self.assertEqual(h[0].tolist(), [outputs[0, 0].tolist(), outputs[1, 2].tolist()])

    def test_a_causal_attention_also_obeys_its_mask(self):
        same, value = paddle.ones([3, 1, 1]), paddle.to_tensor([1.0, 10.0, 3.0]).reshape([3, 1, 1])
        mask = paddle.to_tensor([True, False, True])
        out = nn.functional.scaled_dot_product_attention(same, same, value, mask, is_causal=True)
        self.assertEqual(out.flatten().tolist(), [1, 1, 2])

    def test_they_run_as_paddle_2(self):
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        x = nn.Embedding(4, 2, 0, True)(paddle.to_tensor([[1, 0, 2]]))
        for layer in (nn.GRU(2, 3), nn.RNN(nn.GRUCell(2, 3))):
            self.assertEqual(layer(x, None, paddle.to_tensor([2]))[0].shape, [1, 3, 3])
        self.assertEqual(nn.Transformer(2, 1, 1, 1, 4)(x, x).shape, [1, 3, 2])
        self.assertEqual(nn.utils.weight_norm(nn.Linear(2, 1), dim=None)(x).shape, [1, 3, 1])


class Refusals(unittest.TestCase):
    def test_each_names_its_cause(self):
        x, lstm, init = paddle.ones([2, 3, 4]), nn.LSTM(4, 5), nn.initializer
        for error, cause, action in [
            (ValueError, "index 3 is out of range", lambda: nn.Embedding(3, 2)(paddle.arange(4))),
            (ValueError, "index -1 is out", lambda: nn.Embedding(3, 2)(-paddle.arange(2))),
            (NotImplementedError, "integer", lambda: nn.Embedding(3, 2)(x)),
            (ValueError, "padding_idx 3", lambda: nn.Embedding(3, 2, 3)),
            (ValueError, r"\[batch, steps, input_size\]", lambda: lstm(x[0])),
            (ValueError, "at least one step", lambda: lstm(x[:, :0])),
            (ValueError, "input_size 4, got 2", lambda: lstm(x[..., :2])),
            (ValueError, "float32 like the weights", lambda: lstm(x.double())),
            (ValueError, "LSTM has 2 states", lambda: lstm(x, x)),
            (ValueError, r"shape \[1, 2, 5\]", lambda: lstm(x, (x, x))),
            (ValueError, "hold 2 lengths", lambda: lstm(x, None, paddle.arange(3))),
            (ValueError, "direction", lambda: nn.GRU(1, 1, direction="backward")),
            (ValueError, "hidden_size", lambda: nn.GRU(1, 0)),
            (ValueError, "fan must be positive", lambda: init.KaimingNormal(fan_in=0)(x)),
            (ValueError, "got softer", lambda: init.calculate_gain("softer")),
            (AssertionError, "groups must divide", lambda: init.Dirac(3)(x)),
            (AssertionError, "must be a Layer", lambda: nn.Sequential(paddle.tanh)),
            (AssertionError, "multiple of num_heads", lambda: nn.MultiHeadAttention(4, 3)),
            (ValueError, r"\[batch, steps, size\]", lambda: nn.MultiHeadAttention(4, 2)(x[0])),
            (ValueError, r"\[2, 2, 3, 3\]", lambda: nn.MultiHeadAttention(4, 2)(x, attn_mask=x)),
            (TypeError, "set_value", lambda: setattr(nn.Linear(1, 1), "weight", x)),
            (ValueError, "has no weight_norm", lambda: nn.utils.remove_weight_norm(lstm)),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(error, cause):
                action()
