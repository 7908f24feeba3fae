"""The Python half of the browser notebook's kernel. web/src/kernel declares what it sends.

Pyodide compiles each module at every start, so those that a first cell can do without are imported
where they are used.
"""
