"""Reads a pickle as data. A file names functions, and gets only the harmless ones listed here."""

import codecs
import io
import pickle
import reprlib
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from types import FunctionType
from typing import IO, Any, ClassVar

from sampan._files.arrays import BLANK_CODES, Array, ElementType, Refusal
from sampan._files.budget import Budget
from sampan._files.stream import Stream
from sampan._tensor.size import Size

#: Fewer bytes of an array are read at once. Pickle may share so short an object with other data.
_LEAST_STREAMED = 256


def _blank_array(kind: object, shape: object, code: object) -> Array:
    return Array((0,), ElementType("i1"), False, Stream.of_bytes(b""), code == BLANK_CODES[True])


def _ndarray(*_: object) -> None:
    """NumPy names its class, but only as an argument."""
    raise Refusal("the file calls numpy.ndarray, which no pickle of an array does")


def _array_from_buffer(data: Any, element: ElementType, shape: Any, order: str) -> Array:
    return Array(shape, element, bool(("C", "F").index(order)), data)


def _scalar(element: ElementType, data: Any) -> Any:
    return Array((), element, False, data).to_numpy()[()]


def _paddles_eval(source: object, scope: object = None) -> Array:
    """Paddle writes a bare tensor as `eval("data", {"data": array})`, which means the array."""
    if source == "data" and type(scope) is dict and isinstance(array := scope.get("data"), Array):
        return array
    raise Refusal("the file asks to run code with eval, and load runs none")


def _encode(text: str | Stream, encoding: str) -> bytes | Stream:
    """Protocol 2 writes bytes as text. Any other encoding would import its module."""
    if encoding != "latin1":
        raise Refusal(f"the file asks for the encoding {reprlib.repr(encoding)}")
    return text if isinstance(text, Stream) else text.encode("latin1")


_BUILTINS = (int, float, complex, tuple, list, dict, set, frozenset, slice)
ALLOWED: dict[str, Callable[..., object]] = {
    **{f"builtins.{kind.__name__}": kind for kind in _BUILTINS},
    # These two would take a number, and allocate that much.
    "builtins.bytes": lambda: b"",
    "builtins.bytearray": lambda data=b"": bytearray(memoryview(data)),
    "builtins.eval": _paddles_eval,
    "_codecs.encode": _encode,
    "collections.OrderedDict": OrderedDict,
    "collections.defaultdict": defaultdict,
    "numpy.dtype": ElementType,
    "numpy.ndarray": _ndarray,
    "numpy.core.multiarray._reconstruct": _blank_array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _array_from_buffer,
    "paddle.base.libpaddle.Size": Size,
    "paddle.base.dygraph.math_op_patch.TensorSize": int,
}
#: The spellings of Python 2, which protocol 2 keeps, and of NumPy 2.
_RENAMED = {"__builtin__.long": "builtins.int", "__builtin__.": "builtins.", "numpy._": "numpy."}


class _Bounded:
    """A file that refuses to read past its end, so that a false length allocates nothing."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._at = file, file.tell()
        self._end = file.seek(0, io.SEEK_END)
        self.size = self._end - file.seek(self._at)

    def _advance(self, size: int) -> None:
        if size > self._end - self._at:
            raise EOFError
        self._at += size

    def read(self, size: int) -> bytes:
        self._advance(size)
        return self._file.read(size)

    def readline(self) -> bytes:
        if not (line := self._file.readline()).endswith(b"\n"):
            raise EOFError
        self._advance(len(line))
        return line

    def skip(self, size: int, is_text: bool) -> Stream:
        """The next bytes, to be read later. Text stands for the bytes of its characters."""
        stream = stored = Stream.of_file(self._file, self._at, size)
        self._advance(size)

        def decoded() -> Iterable[bytes]:
            texts = codecs.iterdecode(map(bytes, stored.pieces()), "utf-8")
            return (text.encode("latin1") for text in texts)

        if is_text:
            stream = Stream(sum(map(len, decoded())), decoded)
        self._file.seek(self._at)
        return stream


def _paid(code: bytes, pay: Callable[[Any], None]) -> dict[int, Callable[[Any], None]]:
    """The entry of the table of instructions that runs `pay`, and then pickle's own."""
    run = pickle._Unpickler.dispatch[code[0]]

    def instruction(unpickler: Any) -> None:
        pay(unpickler)
        run(unpickler)

    return {code[0]: instruction}


# Python's own, unlike the one in C, lets a subclass replace an instruction.
class Unpickler(pickle._Unpickler):
    """Reads the next object in a file. A subclass may allow more names."""

    stack: list[Any]
    metastack: list[list[Any]]
    memo: dict[int, Any]
    read: Callable[[int], bytes]
    readline: Callable[[], bytes]

    def __init__(self, file: IO[bytes], encoding: str = "latin1") -> None:
        self._file = _Bounded(file)
        super().__init__(self._file, encoding=encoding)
        self._budget = Budget(self._file.size)
        #: Numbers the sets and dicts that are made whole, where an `id` numbers the others.
        self._serials = count(-1, -1)

    def load(self) -> Any:
        try:
            return super().load()
        except EOFError:
            raise ValueError("the file is truncated: it ends in the middle of its data") from None
        except (Refusal, ImportError, MemoryError, OSError):
            raise
        except Exception as error:
            raise ValueError(f"the file is damaged: {type(error).__name__}: {error}") from None

    def find_class(self, module: str, name: str) -> Any:
        wanted = known = f"{module}.{name}"
        for old, new in _RENAMED.items():
            known = known.replace(old, new, 1)
        if known not in ALLOWED:
            raise Refusal(f"the file asks for {wanted}, and load reads only tensors and plain data")
        return ALLOWED[known]

    def _build(self) -> None:
        """Would set any attribute of anything, the allowed classes included."""
        state, target = self.stack.pop(), self.stack[-1]
        if type(target) in (Array, ElementType):
            self._budget.copy(state)
            target.fill(state)
        elif type(target) not in (OrderedDict, int):
            raise Refusal(f"the file asks to change a {type(target).__name__}")

    def _bytearray(self) -> None:
        """Would allocate before it reads."""
        self.stack.append(bytearray(self.read(int.from_bytes(self.read(8), "little"))))

    def _frame(self) -> None:
        """Frames only group reads. Without them, an instruction's place in the file is known."""
        self.read(8)

    def _sized(self, width: int, is_text: bool) -> None:
        """Reads bytes or text, but leaves the elements of an array in the file."""
        size = int.from_bytes(self.read(width), "little")
        # An array's state is (1, shape, dtype, is_fortran, elements). Text follows `encode`.
        before = [type(item) for item in self.stack[2:6]]
        if size >= _LEAST_STREAMED and before == [ElementType, bool, *[FunctionType] * is_text]:
            self.stack.append(self._file.skip(size, is_text))
        else:
            data = self.read(size)
            self.stack.append(data.decode("utf-8", "surrogatepass") if is_text else data)

    def _extension(self) -> None:
        """Would find a class by its number, in a cache that `find_class` does not guard."""
        raise Refusal("the file asks for a registered extension of pickle")

    def _instance(self) -> None:
        raise Refusal("the file asks for an instance in a way that no plain data is pickled")

    def _put(self) -> None:
        """Would take a number of any size, and so of any hash."""
        self.memo[range(2**31 - 1).index(int(self.readline()))] = self.stack[-1]

    # Each of these pays for an instruction before it runs.

    def _pay_for_call(self) -> None:
        function, args = self.stack[-2:]
        self._budget.copy([args])
        self._budget.copy(args)
        if function is set or function is frozenset or function is Counter:
            for items in args:
                self._budget.insert(items, next(self._serials))
        elif function is dict or function is OrderedDict or function is defaultdict:
            for items in args[function is defaultdict :]:
                keys = items if isinstance(items, dict) else (next(iter(pair)) for pair in items)
                self._budget.insert(keys, next(self._serials))

    def _pay_for_keys(self, target: object, kind: type, keys: Iterable[Any]) -> None:
        # A list would take a slice as the key, and so could double itself.
        if not isinstance(target, kind):
            raise Refusal(f"the file asks to change a {type(target).__name__}")
        self._budget.insert(keys, id(target))

    def _pay_for_item(self) -> None:
        self._pay_for_keys(self.stack[-3], dict, [self.stack[-2]])

    def _pay_for_items(self) -> None:
        self._pay_for_keys(self.metastack[-1][-1], dict, self.stack[::2])

    def _pay_for_members(self) -> None:
        self._pay_for_keys(self.metastack[-1][-1], set, self.stack)

    def _pay_for_dict(self) -> None:
        self._budget.insert(self.stack[::2], next(self._serials))

    def _pay_for_frozenset(self) -> None:
        self._budget.insert(self.stack, next(self._serials))

    dispatch: ClassVar[dict[int, Any]] = {
        **pickle._Unpickler.dispatch,
        **dict.fromkeys(pickle.EXT1 + pickle.EXT2 + pickle.EXT4, _extension),
        **dict.fromkeys(pickle.INST + pickle.OBJ + pickle.NEWOBJ_EX, _instance),
        pickle.BUILD[0]: lambda self: self._build(),
        pickle.BYTEARRAY8[0]: _bytearray,
        pickle.FRAME[0]: _frame,
        pickle.BINBYTES[0]: lambda self: self._sized(4, is_text=False),
        pickle.BINBYTES8[0]: lambda self: self._sized(8, is_text=False),
        pickle.BINUNICODE[0]: lambda self: self._sized(4, is_text=True),
        pickle.PUT[0]: _put,
        **_paid(pickle.REDUCE, _pay_for_call),
        **_paid(pickle.NEWOBJ, _pay_for_call),
        **_paid(pickle.SETITEM, _pay_for_item),
        **_paid(pickle.SETITEMS, _pay_for_items),
        **_paid(pickle.ADDITEMS, _pay_for_members),
        **_paid(pickle.DICT, _pay_for_dict),
        **_paid(pickle.FROZENSET, _pay_for_frozenset),
    }


def read_pickle(file: IO[bytes]) -> Any:
    """The next object in the file, with an `Array` for each of NumPy's arrays.

    Their elements are read when they are asked for, so the file must stay open until then.
    """
    return Unpickler(file).load()
