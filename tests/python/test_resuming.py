"""An optimizer's state follows its parameters. A resumed run must equal one that never stopped."""

import copy
import io
import itertools
import pickle
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from checkpoint_samples import CHECKPOINTS
from training_case import RULES, descend, namesakes, pull_apart, variable

import sampan as paddle
from sampan import nn, optimizer
from sampan.utils import unique_name

X = paddle.to_tensor([[1.0, -2.0], [0.5, 3.0]])


def through_a_file(state, **options):
    paddle.save(state, file := io.BytesIO(), **options)
    file.seek(0)
    return paddle.load(file)


def nameless(state):
    """Only the keys and the values, which is all that Paddle's optimizers and safetensors keep."""
    return {key: x.clone().detach() for key, x in state.items()}


class Net(nn.Layer):
    """Three layers of one shape, made in the given order. `unused` never gets a gradient."""

    def __init__(self, order="abc", frozen="", unused="", make=lambda: nn.Linear(2, 2)):
        super().__init__()
        self.used = [name for name in "abc" if name not in unused]
        for name in order:
            setattr(self, name, make().requires_grad_(name not in frozen))

    def forward(self, x):
        for name in self.used:
            x = getattr(self, name)(x).tanh()
        return x


def named_from(first, **options):
    """A network whose layers are numbered from `first`."""
    with unique_name.guard():
        for _ in range(first):
            nn.Linear(1, 1)
        return Net(**options)


def guarded_layer():
    with unique_name.guard():
        return nn.Linear(2, 2)


def adam(net):
    return optimizer.Adam(0.1, parameters=net.parameters())


def grouped(net):
    groups = [{"params": net.c.parameters(), "beta1": 0.5}, {"params": net.a.parameters()}]
    return optimizer.Adam(0.1, parameters=groups)


def lbfgs(net):
    return optimizer.LBFGS(0.1, max_iter=2, parameters=net.parameters())


def train(net, trainer, steps=3):
    def loss():
        net.clear_gradients(False)
        (value := (net(X.astype(net.a.weight.dtype)) - 0.5).square().sum()).backward()
        return value

    for _ in range(steps):
        if isinstance(trainer, optimizer.LBFGS):
            trainer.step(loss)
        else:
            loss()
            trainer.step()
    return {key: x.tolist() for key, x in net.state_dict().items()}


class Resuming(unittest.TestCase):
    def setUp(self):
        paddle.seed(0)

    def check(self, old, new, make=adam, weights=through_a_file, state=through_a_file):
        train(old, first := make(old))
        # The optimizer goes first, when the weights cannot help it yet.
        (second := make(new)).set_state_dict(state(first.state_dict()))
        new.set_state_dict(weights(old.state_dict()))
        self.assertEqual(train(new, second), train(old, first))

    def test_each_rule_in_each_dtype(self):
        for rule, dtype in itertools.product(RULES, ("float32", "float16", "bfloat16")):
            with self.subTest(rule, dtype=dtype):
                steady, resumed, state = variable(dtype=dtype), variable(dtype=dtype), {}
                trainer = getattr(optimizer, rule)(0.01, parameters=[steady])
                for _ in range(7):
                    descend(trainer, steady)
                    fresh = getattr(optimizer, rule)(0.01, parameters=[resumed])
                    fresh.set_state_dict(state)
                    descend(fresh, resumed)
                    state = through_a_file(fresh.state_dict())
                self.assertEqual(resumed.tolist(), steady.tolist())

    def test_new_names_even_where_they_overlap_the_old(self):
        kinds = [{}, {"frozen": "a"}, {"unused": "a"}, {"frozen": "c", "unused": "b"}]
        for first, options in itertools.product((0, 1, 2, 9), kinds):
            for weights, state in [
                (through_a_file, through_a_file),
                (nameless, through_a_file),
                (through_a_file, nameless),
            ]:
                with self.subTest(first=first, weights=weights, state=state, **options):
                    old, new = named_from(1, **options), named_from(first, **options)
                    self.check(old, new, adam, weights, state)

    def test_the_order_alone_is_enough_when_nothing_is_left_out(self):
        for options in ({}, {"frozen": "b"}):
            self.check(
                named_from(8, **options), named_from(20, **options), adam, nameless, nameless
            )

    def test_layers_that_are_built_in_another_order(self):
        for weights, state in ((nameless, through_a_file), (through_a_file, nameless)):
            self.check(named_from(0), named_from(0, order="cab"), adam, weights, state)

    def test_parameters_that_share_a_name(self):
        original = nn.Linear(2, 2)
        for make in (guarded_layer, lambda: pickle.loads(pickle.dumps(original))):
            for options in ({}, {"frozen": "a"}, {"unused": "b"}):
                with self.subTest(make, **options):
                    self.check(Net(make=make, **options), Net(make=make, **options))
                    old, new = (Net(make=make, **options).bfloat16() for _ in range(2))
                    self.check(old, new)

    def test_states_that_releases_saved_of_parameters_that_share_a_name(self):
        # The first file tells them apart only by its keys' counts. The second has master weights.
        for name, dtype in (("namesakes", "float32"), ("master-weights", "bfloat16")):
            pair, first = namesakes(dtype, steps=3)
            twins = [variable(dtype=dtype) for _ in pair]
            for twin, w in zip(twins, pair, strict=True):
                twin.set_value(w)
            second = optimizer.Momentum(2**-10, 0.5, twins)
            second.set_state_dict(paddle.load(CHECKPOINTS / "sampan" / f"{name}.pdopt"))
            for _ in range(9):
                pull_apart(pair, first)
                pull_apart(twins, second)
            self.assertEqual([w.tolist() for w in twins], [w.tolist() for w in pair])

    def test_groups(self):
        self.check(Net(), Net(order="bca"), grouped)

    def test_a_parameter_that_joins_late(self):
        old, new = Net(frozen="a"), Net()
        train(old, first := adam(old))
        state, weights = through_a_file(first.state_dict()), through_a_file(old.state_dict())
        new.set_state_dict(weights)
        (second := adam(new)).set_state_dict(state)
        self.assertEqual(train(new, second), train(old.requires_grad_(), first))

    def test_going_back_to_an_earlier_state(self):
        train(net := Net(), trainer := adam(net))
        weights, state = copy.deepcopy((net.state_dict(), trainer.state_dict()))
        wanted = train(net, trainer)
        trainer.set_state_dict(state)
        net.set_state_dict(weights)
        self.assertEqual(train(net, trainer), wanted)

    def test_a_state_that_is_saved_again_before_any_step(self):
        old, between, new = named_from(0), named_from(0, order="bca"), named_from(0, order="cba")
        train(old, first := adam(old))
        trainer = first
        for source, target in ((old, between), (between, new)):
            state, trainer = nameless(trainer.state_dict()), adam(target)
            target.set_state_dict(through_a_file(source.state_dict()))
            trainer.set_state_dict(state)
        self.assertEqual(train(new, trainer), train(old, first))

    def test_copies_of_a_network_with_its_optimizer(self):
        for duplicate in (copy.deepcopy, lambda pair: pickle.loads(pickle.dumps(pair))):
            train(net := Net().bfloat16(), trainer := adam(net))
            twin, its_trainer = duplicate((net, trainer))
            its_trainer.set_state_dict(through_a_file(its_trainer.state_dict()))
            self.assertEqual(train(twin, its_trainer), train(net, trainer))

    def test_lbfgs(self):
        self.check(Net(), Net(), lbfgs)
        self.check(Net().bfloat16(), Net().bfloat16(), lbfgs)

    def test_lbfgs_lays_its_history_out_anew(self):
        old, new = Net().double(), Net(order="cab").double()
        train(old, first := lbfgs(old))
        new.set_state_dict(old.state_dict())
        (second := lbfgs(new)).set_state_dict(through_a_file(first.state_dict()))
        train(old, first)
        train(new, second)
        # Its dot products now add up in another order.
        self.assertTrue(paddle.allclose(new.a.weight, old.a.weight, rtol=1e-9, atol=0))

    def test_model_save_and_load(self):
        old, new = models = [paddle.Model(Net(order, frozen="b")) for order in ("abc", "cba")]
        for model in models:
            model.prepare(adam(model.network), nn.MSELoss())
            model.train_batch(X, X)
        with TemporaryDirectory() as folder:
            old.save(Path(folder, "net"))
            new.load(Path(folder, "net"))
        self.assertEqual(*(train(model.network, model._optimizer) for model in models))


class Refusals(unittest.TestCase):
    def test_the_state_of_another_network(self):
        w, other = variable(), variable("other")
        first, second = optimizer.Adam(parameters=[w]), optimizer.Adam(parameters=[other])
        descend(first, w)
        second.set_state_dict(first.state_dict())
        for _ in range(2):
            with self.assertRaisesRegex(AssertionError, "has no 'other_moment1_0'"):
                descend(second, other)
        self.assertEqual(other.tolist(), [3, -1])

    def test_a_state_that_might_be_of_either_parameter(self):
        for first, options in ((2, {"frozen": "a"}), (2, {"unused": "a"}), (7, {"unused": "b"})):
            with self.subTest(first=first, **options):
                old, new = named_from(1, **options), named_from(first, **options)
                train(old, trainer := adam(old))
                (second := adam(new)).set_state_dict(nameless(trainer.state_dict()))
                self.assertRaisesRegex(AssertionError, "for certain", train, new, second)

    def test_a_refusal_leaves_the_state_as_it_was(self):
        train(net := Net(), trainer := adam(net))
        twin, steady = copy.deepcopy((net, trainer))
        good = nameless(trainer.state_dict())
        last = list(good)[-1]
        train(wide := Net(unused="bc", make=lambda: nn.Linear(2, 3)), other := adam(wide))
        train(idle := Net(unused="a"), partial := adam(idle))
        for words, state in [
            ("other parameters", other.state_dict()),
            ("for certain", nameless(partial.state_dict())),
            ("another kind", {"linear_0.w_0_velocity_0": X}),
            ("only one has beta2_pow_acc", {key: good[key] for key in good if key != last}),
            (r"the shape \[1\]", good | {last: X}),
        ]:
            self.assertRaisesRegex(AssertionError, words, trainer.set_state_dict, state)
        self.assertEqual(train(net, trainer), train(twin, steady))

    def test_weights_are_not_loaded_by_a_name_that_two_have(self):
        net = Net(make=guarded_layer)
        state = {p.name: p for p in net.parameters()}
        self.assertRaisesRegex(ValueError, "two tensors", net.set_state_dict, state, False)
