"""IPython's shell, for its magics, formatters and events. `run.py` still runs the cells."""

import atexit
import builtins
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import TYPE_CHECKING, Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.utils import process
from IPython.utils.text import SList
from traitlets.config import Config

from sampan._cells.magics import INSTALLER
from sampan._environment.tracebacks import format_error

if TYPE_CHECKING:
    from sampan._cells.lazy_ipython import Bundle, Frontend


def _has_real_shell(line: str) -> bool:
    return sys.platform != "emscripten" and not INSTALLER.fullmatch(line)


def _system(line: str) -> int:
    if _has_real_shell(line):
        return int(process.system(line))
    from sampan._cells.commands.line import run_line

    return run_line(line)


def _output_of(line: str) -> str:
    if _has_real_shell(line):
        return str(process.getoutput(line))
    with redirect_stdout(StringIO()) as output, redirect_stderr(output):
        _system(line)
    return output.getvalue()


class _Publisher(DisplayPublisher):
    def publish(
        self,
        data: "Bundle",
        metadata: "Bundle | None" = None,
        source: object = None,
        *,
        transient: "Bundle | None" = None,
        update: bool = False,
    ) -> None:
        self._validate_data(data, metadata)
        display_id = (transient or {}).get("display_id")
        self.shell.frontend.publish(data, metadata or {}, display_id and str(display_id), update)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.frontend.clear(bool(wait))


class _Formatter(DisplayFormatter):
    def format(self, obj: object, include: Any = None, exclude: Any = None) -> tuple[Any, Any]:
        bundle, metadata = super().format(obj, include, exclude)
        if bundle and not include:
            bundle = bundle | self.parent.frontend.pictures(obj)
        return bundle, metadata


class Shell(InteractiveShell):
    @classmethod
    def start(
        cls, main: ModuleType, frontend: "Frontend", run_nested: Callable[[str], None]
    ) -> "Shell":
        # IPython would otherwise put its profile among the user's files.
        profile = TemporaryDirectory()
        cls.clear_instance()
        shell: Shell = cls.instance(
            user_module=main,
            ipython_dir=profile.name,
            config=Config(HistoryManager={"enabled": False}),
            display_pub_class=_Publisher,
            display_page=True,
        )
        shell.frontend, shell._run_nested = frontend, run_nested
        atexit.unregister(shell.atexit_operations)
        atexit.register(profile.cleanup)
        vars(builtins)["get_ipython"] = shell.get_ipython
        return shell

    def _skip(self, *_arguments: object) -> None:
        pass

    init_virtualenv = save_sys_module_state = init_sys_modules = init_prompts = enable_gui = _skip

    def init_builtins(self) -> None:
        own = vars(builtins)["display"]
        super().init_builtins()
        vars(builtins)["display"] = own

    def init_user_ns(self) -> None:
        """Unlike IPython's, this overwrites none of the variables that cells have made by now."""
        own = {"_dh": self.history_manager.dir_hist, "_oh": vars(builtins)["Out"]}
        self.push(own | {"get_ipython": self.get_ipython}, interactive=False)

    def init_displayhook(self) -> None:
        names = ("_", "__", "___")
        kept = {name: self.user_ns[name] for name in names if name in self.user_ns}
        super().init_displayhook()
        for name in names:
            del self.user_ns[name]
        self.user_ns.update(kept)

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    def init_magics(self) -> None:
        super().init_magics()
        if sys.platform == "emscripten":
            for name in ("bash", "sh"):
                self.register_magic_function(self._run_script, "cell", name)

    def _run_script(self, _line: str, cell: str) -> None:
        """Runs the cell's lines as shell commands."""
        if status := _system(cell):
            raise OSError(f"the cell's last command ended with status {status}")

    def system(self, cmd: str) -> None:
        self.user_ns["_exit_code"] = _system(self.var_expand(cmd, depth=1))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        output = _output_of(self.var_expand(cmd, depth=depth + 1))
        return SList(output.splitlines()) if split else output

    def before_cell(self, source: str) -> ExecutionResult:
        result = ExecutionResult(ExecutionInfo(source, False, False, True, None))
        self.events.trigger("pre_execute")
        self.events.trigger("pre_run_cell", result.info)
        return result

    def after_cell(self, result: ExecutionResult | None) -> None:
        """Matplotlib shows its open figures now. The cell that starts IPython has no `result`."""
        self.events.trigger("post_execute")
        self.events.trigger("post_run_cell", result or ExecutionResult(None))

    def run_cell(self, raw_cell: str, *_arguments: object, **_options: object) -> ExecutionResult:
        self._run_nested(raw_cell)
        return ExecutionResult(None)

    def showtraceback(self, exc_tuple: Any = None, *_arguments: object, **_options: object) -> None:
        """An error under a magic ends the cell. One in a `_repr_html_` or its like is only told."""
        if exc_tuple is None:
            raise
        sys.stderr.write(format_error(exc_tuple[1]))
