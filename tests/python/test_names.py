"""Each name in tutorial_names.txt is there, or says that it is out of scope."""

import inspect
import unittest
from functools import reduce
from importlib import import_module
from pathlib import Path

import sampan
from sampan._environment.aliases import install_aliases


def names():
    _, text = Path(__file__).with_name("tutorial_names.txt").read_text().split("\n", 1)
    for word in text.split():
        if word.endswith(":"):
            module = word[:-1]
        else:
            yield module, word.lstrip("!"), word.startswith("!")


def call_with_anything(function):
    parameters = inspect.signature(function).parameters.values()
    function(*(None for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL))


class Names(unittest.TestCase):
    def test_each_is_reached_through_attributes(self):
        for module, name, is_out_of_scope in names():
            with self.subTest(f"{module}.{name}"):
                found = reduce(getattr, [*module.split(".")[1:], name], sampan)
                self.assertTrue(callable(found))
                if is_out_of_scope:
                    self.assertRaisesRegex(NotImplementedError, "scope", call_with_anything, found)

    def test_each_is_reached_through_an_import(self):
        install_aliases()
        for module, name, is_out_of_scope in names():
            # In Paddle too, nn.loss is only an attribute.
            if not is_out_of_scope and module != "paddle.nn.loss":
                with self.subTest(f"{module}.{name}"):
                    self.assertTrue(hasattr(import_module(module), name))
