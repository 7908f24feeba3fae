"""Runs a user's program or notebook file, alike on Pyodide and CPython."""
