"""What `import safetensors` gives on WebAssembly.

Pyodide has no build of that package. Nor could one save a tensor there, since it reads the elements
by their address, and Python's memory is not the core's.
"""


def __getattr__(name: str) -> None:
    raise AttributeError(
        f"On WebAssembly there are only safetensors.paddle and .torch, and no {name}"
    )
