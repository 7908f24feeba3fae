"""Data sets as readers, which is how Paddle offered them before `paddle.io`."""

import typing as _typing

if _typing.TYPE_CHECKING:
    from sampan.dataset import cifar as cifar
    from sampan.dataset import common as common
    from sampan.dataset import mnist as mnist
    from sampan.dataset import uci_housing as uci_housing

_lazy = ("cifar", "common", "mnist", "uci_housing")
