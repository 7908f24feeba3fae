"""Settings for the libraries that expect threads, sockets, widgets or Jupyter's own kernel."""

import sys
from typing import Any

from sampan._environment.import_hooks import after_import

INLINE_BACKEND = "module://matplotlib_inline.backend_inline"


def _without_monitor_thread(tqdm: Any) -> None:
    tqdm.tqdm.monitor_interval = 0


def _with_text_bars(notebook: Any) -> None:
    plain = sys.modules["tqdm.std"]
    notebook.tqdm = notebook.tqdm_notebook = plain.tqdm
    notebook.trange = notebook.tnrange = plain.trange


def _with_notebook_width(pandas: Any) -> None:
    # Its default under Jupyter. Elsewhere it fits a table to the terminal.
    pandas.set_option("display.max_columns", 20)


def _through_host(module: Any) -> None:
    from sampan._environment.http import adapt_urllib, adapt_urllib3

    (adapt_urllib if module.__name__ == "urllib.request" else adapt_urllib3)(module)


def adapt_to_platform() -> None:
    if sys.platform == "emscripten":
        after_import("tqdm", _without_monitor_thread)
        for name in ("urllib.request", "urllib3.contrib.emscripten.connection"):
            after_import(name, _through_host)


def adapt_to_cells() -> None:
    after_import("tqdm.notebook", _with_text_bars)
    after_import("pandas", _with_notebook_width)
