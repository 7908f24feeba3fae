"""Matplotlib's back end in the notebook: each figure is shown once, and then closed."""

import builtins
from collections.abc import Callable
from io import BytesIO

from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure


def take_png(figure: Figure) -> bytes:
    # Closed first, so that a figure that cannot be drawn does not fail every later cell too.
    Gcf.destroy_fig(figure)
    figure.savefig(file := BytesIO(), format="png", bbox_inches="tight")
    return file.getvalue()


def show_open(display: Callable[[Figure], None]) -> None:
    managers = sorted(Gcf.get_all_fig_managers(), key=lambda manager: manager.num)
    Gcf.destroy_all()
    for manager in managers:
        figure = manager.canvas.figure
        # Its background is a child of even a blank figure.
        if len(figure.get_children()) > 1:
            display(figure)


class _Manager(FigureManagerBase):
    def show(self) -> None:
        vars(builtins)["display"](self.canvas.figure)

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        show_open(vars(builtins)["display"])


class FigureCanvas(FigureCanvasAgg):
    manager_class = _Manager
