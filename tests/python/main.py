"""Runs the tests in this folder, natively or in Pyodide. It takes the arguments of unittest."""

import sys
import unittest
from pathlib import Path

arguments = sys.argv[1:]
if not any(word.startswith("test_") for word in arguments):
    arguments = ["discover", "--start-directory", str(Path(__file__).parent), *arguments]
unittest.main(None, argv=[sys.argv[0], *arguments])
