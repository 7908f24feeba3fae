from sampan._functions.flags import get_flags, set_flags


def switch(flag: str) -> property:
    """An `allow_tf32` that is another name for one of Paddle's flags."""
    return property(lambda _: get_flags(flag)[flag], lambda _, value: set_flags({flag: value}))
