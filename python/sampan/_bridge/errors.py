from sampan._generated.enums import ErrorKind


class ArgumentError(TypeError, ValueError):
    """An argument of the wrong type. Paddle raises either base, depending on the function."""


class SizeError(AssertionError, TypeError):
    """Several elements where one number is needed. Paddle asserts, and Matplotlib expects the
    TypeError of NumPy when it tests whether something is a number."""


EXCEPTIONS: dict[float, type[Exception]] = {
    ErrorKind.VALUE: ValueError,
    ErrorKind.TYPE: TypeError,
    ErrorKind.INDEX: IndexError,
    ErrorKind.RUNTIME: RuntimeError,
    ErrorKind.NOTIMPLEMENTED: NotImplementedError,
    ErrorKind.MEMORY: MemoryError,
    ErrorKind.ZERODIVISION: ZeroDivisionError,
    ErrorKind.ASSERTION: AssertionError,
    ErrorKind.SYSTEM: SystemError,
    ErrorKind.ARGUMENT: ArgumentError,
}
