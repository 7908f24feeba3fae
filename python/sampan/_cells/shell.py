"""IPython's shell, for its magics, formatters and events. `run.py` still runs the cells."""

import atexit
import builtins
import sys
from collections.abc import Callable
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import TYPE_CHECKING, Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from traitlets.config import Config

from sampan._environment.tracebacks import format_error

if TYPE_CHECKING:
    from sampan._cells.lazy_ipython import Bundle, Frontend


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
