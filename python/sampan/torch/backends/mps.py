"""Apple's GPUs, for which Sampan has no back end."""


def is_available() -> bool:
    return False


is_built = is_available
