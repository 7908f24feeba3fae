"""Closes the two gaps through which Pyodide would miss a KeyboardInterrupt."""

import sys
import time
from collections.abc import Callable

_NAP = 0.005


def keep_interrupts(interrupt_again: Callable[[], None]) -> None:
    deaf_sleep = time.sleep
    report_unraisable = sys.unraisablehook

    def sleep(seconds: float, /) -> None:
        # WebAssembly has no signals. Python polls for them, and only between bytecodes.
        deadline = time.monotonic() + seconds
        deaf_sleep(min(seconds, _NAP))
        while (left := deadline - time.monotonic()) > 0:
            deaf_sleep(min(left, _NAP))

    def unraisable(event: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception raised inside __del__, or inside a callback of the collector.
        if event.exc_type is KeyboardInterrupt:
            interrupt_again()
        else:
            report_unraisable(event)

    vars(time)["sleep"] = sleep
    sys.unraisablehook = unraisable
