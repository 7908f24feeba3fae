"""A test with a notebook session of its own."""

import builtins
import json
import os
import sys
import unittest
from unittest.mock import patch

from sampan._notebook.bundles import PICTURE
from sampan._notebook.session import Session


def strictly(text):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


class NotebookCase(unittest.TestCase):
    def setUp(self):
        self.shown, self.points, self.count = [], [], 0
        main, streams, names = sys.modules["__main__"], (sys.stdout, sys.stderr), set(dir(builtins))
        environment = patch.dict(os.environ)
        environment.start()
        self.addCleanup(environment.stop)
        self.addCleanup(vars(builtins).update, exit=builtins.exit, quit=builtins.quit)
        self.session = Session(
            lambda *point: self.points.append(point),
            lambda display, is_update: self.show(strictly(display)),
            lambda wait: self.shown.clear(),
        )
        self.variables = vars(sys.modules["__main__"])
        sys.modules["__main__"], (sys.stdout, sys.stderr) = main, streams
        for name in set(dir(builtins)) - names:
            self.addCleanup(delattr, builtins, name)
        self.addCleanup(self.variables.clear)
        self.cell("import paddle")

    def show(self, display):
        self.shown.append((display["bundle"], display.get("key")))

    def outcome(self, source, *exercise):
        self.shown.clear()
        self.count += 1
        return strictly(self.session.run(self.ask("plain", source), self.count, *exercise))

    def cell(self, source):
        """The bundle of a cell that succeeds."""
        outcome = self.outcome(source)
        self.assertNotIn("error", outcome, source)
        return outcome.get("value")

    def text(self, source):
        return self.cell(source)["text/plain"]

    def picture(self, source):
        """That of the last expression, or else of the last display."""
        return (self.cell(source) or self.shown[-1][0])[PICTURE]

    def error(self, source):
        outcome = self.outcome(source)
        self.assertIn("error", outcome, source)
        return outcome["error"]

    def ask(self, question, *args):
        return strictly(self.session.ask(question, json.dumps(args)))
