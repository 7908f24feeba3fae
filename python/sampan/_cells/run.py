"""Runs notebook cells, one after another, in a shared namespace."""

import ast
import builtins
import linecache
import re
import time
from collections.abc import Callable, Coroutine, Generator
from types import CodeType, ModuleType, coroutine
from typing import Any, TypeVar

from sampan._cells.lazy_ipython import Frontend, LazyIPython
from sampan._cells.libraries import adapt_to_cells
from sampan._cells.results import reset_results

Result = TypeVar("Result")
Show = Callable[[object], None]
#: Some statements, or an expression with what shows its value.
Part = tuple[CodeType, Show | None]

# A cell with no such lines is plain Python, and spares the start the modules that tidy the others.
_PASTED = re.compile(
    r"\A(?:[ \t]*(?:#.*)?\r?\n)*[ \t]|^[^\S\n]*(?:>>>|In\s?\[|Out\s?\[|[`\u2014])", re.MULTILINE
)
_COMMAND = re.compile(
    r"= *[%!]|\?\s*$|^[^\S\n]*(?:[%!$?]|pip|python|conda|get_ipython|(?:cd|ls|pwd)\b)", re.MULTILINE
)
#: `inspect.CO_COROUTINE`.
_AWAITS = 0x80


def plain_cell(source: str) -> str:
    """What a cell of the page becomes as it runs."""
    if not _PASTED.search(source):
        return source
    from sampan._cells.transcripts import plain_code

    return plain_code(source, shows_last=True).source


def begin(work: Coroutine[Any, Any, Result]) -> Result | Coroutine[Any, Any, Result]:
    """The result of `work` or, if it comes to a cell that awaits, the rest for an event loop."""
    try:
        work.send(None)
    except StopIteration as end:
        result: Result = end.value
        return result
    return work


@coroutine
def _enter_event_loop() -> Generator[None, None, None]:
    yield


def _compiled(code: str, filename: str, show_last: Show, show_others: Show | None) -> list[Part]:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    # ast.parse would put a frame of its own into the traceback of a syntax error.
    tree = compile(code, filename, "exec", flags | ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    lines = code.encode().splitlines()
    parts: list[Part] = []
    statements: list[ast.stmt] = []
    for node in tree.body:
        show = show_last if node is tree.body[-1] else show_others
        rest = lines[(node.end_lineno or 0) - 1][node.end_col_offset :]
        if show and isinstance(node, ast.Expr) and not rest.lstrip().startswith(b";"):
            parts.append((compile(ast.Module(statements, []), filename, "exec", flags), None))
            parts.append((compile(ast.Expression(node.value), filename, "eval", flags), show))
            statements = []
        else:
            statements.append(node)
    return [*parts, (compile(ast.Module(statements, []), filename, "exec", flags), None)]


class Interpreter:
    def __init__(self, main: ModuleType, frontend: Frontend) -> None:
        self._variables = vars(main)
        self._filename, self._nested = "", 0
        self.ipython = LazyIPython(main, frontend, self._run_nested)
        reset_results()
        adapt_to_cells()

    async def run(self, source: str, filename: str, show: Show) -> BaseException | None:
        """`show` gets the value of the last statement, if that is an expression with no `;`.

        An error is returned, since a coroutine would turn a StopIteration into another.
        """
        self._filename, result = filename, None
        # As a builtin, this would start IPython for every library that only looks for it.
        self._variables.setdefault("get_ipython", self.ipython.get_ipython)
        try:
            try:
                result = self.ipython.shell and self.ipython.shell.before_cell(source)
                parts, is_timed = self._prepared(source, filename, show)
                if any(code.co_flags & _AWAITS for code, _ in parts):
                    await _enter_event_loop()
                start = time.perf_counter()
                for code, show_value in parts:
                    value = eval(code, self._variables)
                    if code.co_flags & _AWAITS:
                        value = await value
                    if show_value and value is not None:
                        show_value(value)
                if is_timed:
                    print("Wall time:", _duration(time.perf_counter() - start))
            finally:
                if self.ipython.shell:
                    self.ipython.shell.after_cell(result)
        except BaseException as error:
            return error
        return None

    def _prepared(self, source: str, filename: str, show: Show) -> tuple[list[Part], bool]:
        """The cell's parts, and whether to time them."""
        # With no modification time, the entry outlives linecache.checkcache(), so that tracebacks
        # can quote this cell for as long as its functions are called.
        lines = [f"{line}\n" for line in source.split("\n")]
        linecache.cache[filename] = (len(source), None, lines, filename)
        code, is_timed = source, False
        if _COMMAND.search(source):
            from sampan._cells.magics import translated

            code, is_timed = translated(source, filename, self._variables, self.ipython.get_ipython)
        shell = self.ipython.shell
        shows_all = shell is not None and shell.ast_node_interactivity == "all"
        show_others = vars(builtins)["display"] if shows_all else None
        return _compiled(code, filename, show, show_others), is_timed

    def _run_nested(self, source: str) -> None:
        outer = self._filename
        self._nested += 1
        work = self.run(source, f"{outer}, part {self._nested}", vars(builtins)["display"])
        error = begin(work)
        self._filename = outer
        if isinstance(error, Coroutine):
            work.close()
            raise SyntaxError("code that a magic command runs cannot use `await`")
        if error is not None:
            raise error


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
