"""The functions that run around a layer's `forward`."""

import warnings
from collections import OrderedDict
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

_numbers = count()


class Hook(NamedTuple):
    function: Callable[..., Any]
    with_kwargs: bool = False
    always_call: bool = False


class HookRemoveHelper:
    """Enters a hook in a table, from which `remove` takes it again."""

    def __init__(self, hooks: OrderedDict[int, Hook], hook: Hook, prepend: bool = False) -> None:
        # A layer that was unpickled has numbers from another process.
        self._hooks, self._hook_id = hooks, next(n for n in _numbers if n not in hooks)
        hooks[self._hook_id] = hook
        hooks.move_to_end(self._hook_id, last=not prepend)

    def remove(self) -> None:
        self._hooks.pop(self._hook_id, None)


class Hooked:
    """A layer or a module, as far as its hooks go."""

    _forward_pre_hooks: OrderedDict[int, Hook]
    _forward_post_hooks: OrderedDict[int, Hook]

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        """Calls `hook(layer, inputs)` before `forward`. What it returns replaces the inputs."""
        return HookRemoveHelper(self._forward_pre_hooks, Hook(hook, with_kwargs), prepend)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> HookRemoveHelper:
        """Calls `hook(layer, inputs, output)` after `forward`. It may return another output."""
        entry = Hook(hook, with_kwargs, always_call)
        return HookRemoveHelper(self._forward_post_hooks, entry, prepend)


def call_with_hooks(
    layer: Any, inputs: tuple[Any, ...], options: dict[str, Any], *last: Hook
) -> Any:
    """`last` run after the layer's own hooks, just before `forward`."""
    # These are copies, so that a hook may remove itself.
    before, after = [*layer._forward_pre_hooks.values()], [*layer._forward_post_hooks.values()]
    outputs = None

    def run_after(hook: Hook) -> Any:
        return hook.function(layer, inputs, *[options] * hook.with_kwargs, outputs)

    try:
        for hook in (*before, *last):
            changed = hook.function(layer, inputs, *[options] * hook.with_kwargs)
            if changed is None:
                continue
            if not hook.with_kwargs:
                inputs = changed if isinstance(changed, tuple) else (changed,)
            elif isinstance(changed, tuple) and len(changed) == 2:
                inputs, options = changed
            else:
                raise RuntimeError(f"a hook must return None or (args, kwargs), got {changed!r}")
        outputs = layer.forward(*inputs, **options)
        while after:
            if (changed := run_after(after.pop(0))) is not None:
                outputs = changed
    except Exception:
        for hook in after:
            try:
                if hook.always_call:
                    run_after(hook)
            except Exception as error:
                warnings.warn(f"a hook failed after forward had: {error!r}", stacklevel=3)
        raise
    return outputs
