"""The dialect that calls carry. Each thread and each task has its own."""

from contextvars import ContextVar

from sampan._generated.enums import Dialect

#: What is added to an op's number, as `Request` in core/src/bridge/wire.h describes it. 0 stands
#: for the dialect that `set_dialect` has chosen.
dialect_bits: ContextVar[int] = ContextVar("dialect_bits", default=0)
PADDLE_3, PYTORCH = ((dialect + 1) << 16 for dialect in (Dialect.PADDLE3, Dialect.PYTORCH))

#: The version of Paddle that each argument of `set_dialect` follows.
PADDLE_VERSIONS = {2: "2.3.2", 3: "3.3.1"}
