"""Each name in tutorial_names.txt is there or says that it is out of scope; star imports."""

import inspect
import pkgutil
import subprocess
import sys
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


class StarImports(unittest.TestCase):
    def test_every_public_module_gives_its_list(self):
        found = [module.name for module in pkgutil.walk_packages(sampan.__path__, "sampan.")]
        for path in ["sampan", *(path for path in found if "._" not in path)]:
            with self.subTest(path):
                scope = {}
                exec(f"from {path} import *", scope)
                self.assertEqual(scope.keys() - {"__builtins__"}, {*import_module(path).__all__})
                self.assertFalse(scope.keys() & {"Any", "annotations", "make_namespace", "sys"})

    def test_a_module_offers_what_it_defines_or_else_what_it_gathers(self):
        self.assertEqual(import_module("sampan.hapi.model").__all__, ["Model"])
        self.assertIn("seed", sampan.framework.__all__)
        self.assertLessEqual({"matmul", "svd"}, {*sampan.tensor.__all__})

    @unittest.skipIf(sys.platform == "emscripten", "there are no subprocesses")
    def test_a_list_has_the_lazy_names_and_loads_none(self):
        program = (
            "import sys, sampan; before = {*sys.modules}; "
            "print('Model' in sampan.__all__, {*sys.modules} - before, 'sampan.nn' in before)"
        )
        printed = subprocess.check_output([sys.executable, "-c", program], text=True)
        self.assertEqual(printed, "True set() False\n")
