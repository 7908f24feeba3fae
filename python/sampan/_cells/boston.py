"""Replaces scikit-learn's `load_boston`, which it removed and old tutorials still import."""

import ast

REPLACEMENT = """\
def load_boston(return_X_y=False):
    import os
    import numpy as np

    table = np.loadtxt(os.path.join(os.environ["SAMPAN_DATA"], "housing.data"))
    if return_X_y:
        return table[:, :13], table[:, 13]

    class Bunch(dict):
        pass

    names = np.array("CRIM ZN INDUS CHAS NOX RM AGE DIS RAD TAX PTRATIO B LSTAT".split())
    boston = Bunch(data=table[:, :13], target=table[:, 13], feature_names=names)
    vars(boston).update(boston)
    return boston
"""
_NAME = "load_boston"


def _is_sklearn(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "sklearn"


def _import_without_boston(node: ast.Import | ast.ImportFrom, used: set[str]) -> str | None:
    """What is left of an import, or None if it stays as it is."""
    module = node.module if isinstance(node, ast.ImportFrom) else None

    def goes(alias: ast.alias) -> bool:
        if not _is_sklearn(module or alias.name):
            return False
        path = f"{module}.{alias.name}" if module else alias.name
        if path in ("sklearn", "sklearn.datasets"):
            return (alias.asname or alias.name.partition(".")[0]) not in used
        return alias.name == _NAME or path == "sklearn.datasets.*"

    gone = [alias for alias in node.names if goes(alias)]
    if not gone:
        return None
    node.names = [alias for alias in node.names if alias not in gone]
    renamed = [f"{x.asname} = {_NAME}" for x in gone if x.name == _NAME and x.asname]
    return "; ".join([ast.unparse(node)] * bool(node.names) + renamed)


def with_own_boston(lines: list[str], tree: ast.Module) -> str | None:
    """`tree` is that of `lines`. None if they have no use for the replacement."""
    nodes = list(ast.walk(tree))
    uses = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr == _NAME]
    owners = {part for use in uses for part in ast.walk(use)}
    used = {node.id for node in nodes if isinstance(node, ast.Name) and node not in owners}
    is_imported = any(isinstance(node, ast.alias) and node.name == _NAME for node in nodes)
    if not (uses or is_imported or _NAME in used):
        return None
    edits: dict[ast.stmt | ast.expr, str] = dict.fromkeys(uses, _NAME)
    for node in (x for x in nodes if isinstance(x, (ast.Import, ast.ImportFrom))):
        if (left := _import_without_boston(node, used)) is not None:
            edits[node] = left

    # The tree counts columns in bytes.
    rows = [line.encode() for line in lines]
    for edited in sorted(edits, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = edited.lineno - 1, (edited.end_lineno or edited.lineno) - 1
        head, tail = rows[first][: edited.col_offset], rows[last][edited.end_col_offset :]
        is_needed = head or tail.lstrip().startswith(b";")
        row = head + (edits[edited] or ("pass" if is_needed else "")).encode() + tail
        rows[first : last + 1] = [row.lstrip()] * bool(row.strip()) if not head else [row]
    # Only `%%time` and `from __future__` have to come first.
    heading = (b"%%time", b"from __future__")
    at = max((i + 1 for i, row in enumerate(rows) if row.startswith(heading)), default=0)
    return b"\n".join([*rows[:at], REPLACEMENT.encode(), *rows[at:]]).decode()
