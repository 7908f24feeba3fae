"""Runs users' programs and notebook cells, alike on Pyodide and CPython."""
