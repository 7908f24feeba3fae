"""Reads the code out of a Jupyter notebook."""

import json
from typing import NamedTuple


class Notebook(NamedTuple):
    #: Each code cell's source, with its position among all cells, counted from 1.
    cells: list[tuple[int, str]]
    dialect: int | None


def read_notebook(contents: bytes) -> Notebook:
    try:
        notebook = json.loads(contents)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        dialect = notebook.get("metadata", {}).get("sampan", {}).get("dialect")
        is_python = language.lower().startswith("python")
        cells = [
            (position, "".join(cell["source"]))
            for position, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"not a Jupyter notebook of format 4: {error!r}") from None
    if not is_python:
        raise ValueError(f"the notebook's language is {language}, and only Python can be run")
    if dialect not in (None, 2, 3):
        raise ValueError(f"the notebook's dialect must be 2 or 3, got {dialect!r}")
    return Notebook(cells, dialect)
