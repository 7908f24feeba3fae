"""Reads the code out of a Jupyter notebook."""

import json


def code_cells(contents: bytes) -> list[tuple[int, str]]:
    """Each code cell's source, with its position among all cells, counted from 1."""
    try:
        notebook = json.loads(contents)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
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
    return cells
