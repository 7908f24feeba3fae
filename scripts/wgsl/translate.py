"""Turns one function of LLVM's IR into WGSL.

An instruction becomes an operator, or else a call of the function in wasm/src/webgpu/wgsl that is
named after it and its type, such as `fdiv_float` or `mul_i64`. What depends only on a functor's
fields is left to JavaScript, which has float64, and reaches the shader as a uniform.
"""

import re
import struct

from wgsl.ir import Function

TYPES = {"i1": "bool", "i64": "Long", "float": "f32", "double": "Double"} | dict.fromkeys(
    ("i8", "i16", "i32"), "u32"
)
FLOAT_OPERATORS = {"fadd": "+", "fsub": "-", "fmul": "*"}
BIT_OPERATORS = {"and": "&", "or": "|", "xor": "^"}
WORD_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "shl": "<<", "lshr": ">>"}
CASTS = ("bitcast", "fpext", "fptrunc", "sitofp", "uitofp", "trunc", "zext", "sext")
#: Each comparison in terms of `lt`, `le` and `eq`, which are false for NaN.
ORDERED = {"lt": "lt{t}({a}, {b})", "le": "le{t}({a}, {b})", "eq": "eq{t}({a}, {b})"}
ORDERED |= {"gt": "lt{t}({b}, {a})", "ge": "le{t}({b}, {a})"}
ORDERED |= {"ne": "(lt{t}({a}, {b}) || lt{t}({b}, {a}))", "rd": "(!uno{t}({a}, {b}))"}
OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq", "no": "rd"}
SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
#: How JavaScript reads a field of each type, and the kind of uniform that passes it on.
FIELDS = {"double": "getFloat64", "i32": "getUint32", "i8": "getUint8"}
UNIFORMS = {"double": "doubles", "float": "floats", "i32": "ints", "i8": "ints"}


class Untranslatable(Exception):
    """The function needs what no shader has, such as a logarithm in float64."""


def real_number(text: str) -> float:
    """LLVM writes a float32 too as a float64, in decimal or by its bits."""
    return struct.unpack(">d", int(text, 16).to_bytes(8, "big"))[0] if "x" in text else float(text)


def literal(type: str, text: str) -> str:
    if type == "i1":
        return text
    if type == "float":
        # A constant expression may not be infinite, and a call is none.
        return f"float({int.from_bytes(struct.pack('>f', real_number(text)), 'big'):#x}u)"
    bits = (
        int.from_bytes(struct.pack(">d", real_number(text)), "big")
        if type == "double"
        else int(text)
    )
    if TYPES[type] == "u32":
        return f"{bits % 2 ** int(type[1:])}u"
    return f"vec2u({bits % 2**32}u, {(bits >> 32) % 2**32}u)"


class Translation:
    def __init__(self, function: Function, name: str) -> None:
        self._function = function
        #: The JavaScript for each value that depends only on fields.
        self._on_host: dict[str, str] = {}
        #: Those that the shader reads: by kind, the JavaScript for each name.
        self.uniforms: dict[str, dict[str, str]] = {}
        #: For each pointer, "fields" or an array's name, and the index or the offset in bytes.
        self._pointers: dict[str, tuple[str, int | str]] = {}
        self._variables: list[str] = []

        parameters = []
        for position, (value, type) in enumerate(function.parameters.items()):
            if type != "ptr":
                parameters.append(f"v{value[1:]}: {TYPES[type]}")
            elif position == 0:
                self._pointers[value] = ("fields", 0)
            else:
                self._pointers[value] = ("(*state)", 0)
                parameters.append("state: ptr<function, array<f32, 3>>")
        body = self._body()
        head = f"fn {name}({', '.join(parameters)}) -> {TYPES[function.result]}"
        self.code = f"{head} {{ {' '.join(self._variables + body)} }}"

    def _body(self) -> list[str]:
        """WGSL has no jumps, so a block runs if the variable `next` holds its label."""
        blocks = self._function.blocks
        code = {
            label: " ".join(filter(None, (self._statement(line, label) for line in lines)))
            for label, lines in blocks.items()
        }
        if len(blocks) == 1:
            return list(code.values())
        guarded = " ".join(f"if (next == {label}) {{ {code[label]} }}" for label in blocks)
        jumps_back = any(
            int(target) <= int(label)
            for label, lines in blocks.items()
            for target in re.findall(r"label %(\d+)", lines[-1])
        )
        steps = f"while (next >= 0) {{ {guarded} }}" if jumps_back else guarded
        return [f"var next = {next(iter(blocks))};", steps, self._return_zero()]

    def _return_zero(self) -> str:
        return f"return {TYPES[self._function.result]}();"

    def _statement(self, line: str, block: str) -> str:
        match re.findall(r"[%@\w.+-]+", line):
            case ["ret", type, value]:
                return f"return {self._value(type, value)};"
            case ["br", "label", target]:
                return self._jump(block, target)
            case ["br", "i1", test, "label", yes, "label", no]:
                test = self._value("i1", test)
                return (
                    f"if ({test}) {{ {self._jump(block, yes)} }} else {{ {self._jump(block, no)} }}"
                )
            case ["switch", type, value, "label", otherwise, *cases]:
                code = ""
                for number, target in zip(cases[1::4], cases[3::4], strict=True):
                    test = self._compare("icmp", "eq", type, value, number)
                    code += f"if ({test}) {{ {self._jump(block, target)} }} else "
                return f"{code}{{ {self._jump(block, otherwise)} }}"
            case ["store", type, value, "ptr", pointer]:
                return f"{self._element(pointer, type)} = {self._value(type, value)};"
            case ["call", "void", callee] if "refuse_zero_divisor" in callee:
                return "raise(Long());"
            case ["call", "void", callee, *_] if callee.startswith("@llvm.lifetime"):
                return ""
            case ["unreachable"]:
                return self._return_zero()
            case [name, "alloca", length, "x", type] if type in TYPES:
                self._pointers[name] = (f"v{name[1:]}", 0)
                self._variables.append(f"var v{name[1:]}: array<{TYPES[type]}, {length}>;")
                return ""
            case [name, "getelementptr", element, *_, index] if base := self._base_in(line):
                array, start = base
                is_offset = element == "i8" and isinstance(start, int) and index[0] != "%"
                self._pointers[name] = (
                    array,
                    int(start) + int(index) if is_offset else self._value("i32", index),
                )
                return ""
            case [name, *words] if name[0] == "%":
                return (
                    ""
                    if self._hoist(name, words)
                    else self._assign(name, *self._compute(name, words))
                )
        raise Untranslatable(line)

    def _base_in(self, line: str) -> tuple[str, int | str] | None:
        found = re.search(r"ptr (%\d+)", line)
        return self._pointers.get(found[1]) if found else None

    def _hoist(self, name: str, words: list[str]) -> bool:
        """Gives an instruction to JavaScript, if that has its operands."""

        def known(*values: str) -> bool:
            return all(value in self._on_host or value[0] != "%" for value in values)

        def text(value: str) -> str:
            return self._on_host.get(value) or repr(real_number(value))

        match words:
            case ["load", type, "ptr", at] if self._pointers.get(at, "?")[0] == "fields":
                little_endian = "" if type == "i8" else ", true"
                code = f"heap.{FIELDS[type]}(at + {self._pointers[at][1]}{little_endian})"
            case ["fptrunc", "double", a, "to", "float"] if known(a):
                code = f"Math.fround({text(a)})"
            case ["fneg", "double", a] if known(a):
                code = f"(-{text(a)})"
            case [op, "double", a, b] if op in FLOAT_OPERATORS and known(a, b):
                code = f"({text(a)} {FLOAT_OPERATORS[op]} {text(b)})"
            case _:
                return False
        self._on_host[name] = code
        return True

    def _compute(self, name: str, words: list[str]) -> tuple[str, str]:
        """The type of an instruction's result, and its expression."""
        value = self._value
        match words:
            case ["phi", type, *_] if type in TYPES:
                self._variables.append(f"var p{name[1:]}: {TYPES[type]};")
                return type, f"p{name[1:]}"
            case ["select", "i1", test, type, a, _, b]:
                return type, f"select({value(type, b)}, {value(type, a)}, {value('i1', test)})"
            case [("fcmp" | "icmp") as op, how, type, a, b]:
                return "i1", self._compare(op, how, type, a, b)
            case ["load", type, "ptr", pointer]:
                return type, self._element(pointer, type)
            case ["freeze", type, a]:
                return type, value(type, a)
            case [op, source, a, "to", type] if op in CASTS:
                return type, f"{op}_{source}_{type}({value(source, a)})"
            case ["call", "float", "i32", "@llvm.frexp.f32.i32", _, a]:
                return "float", value("float", a)
            case ["extractvalue", "float", "i32", a, part]:
                return ("float", "i32")[int(part)], f"frexp_{part}({value('float', a)})"
            case ["call", type, callee, *arguments] if callee[0] == "@":
                pairs = zip(arguments[::2], arguments[1::2], strict=True)
                listed = ", ".join(value(kind, a) for kind, a in pairs if kind != "i1")
                # As in @llvm.exp.f32 and @erff.
                stem = (
                    callee.split(".")[1]
                    if "." in callee
                    else callee[1 : -1 if type == "float" else None]
                )
                return type, f"{stem}_{type}({listed})"
            case [op, "i1", a, b] if op in BIT_OPERATORS:
                return (
                    "i1",
                    f"({value('i1', a)} {BIT_OPERATORS[op].replace('^', '!=')} {value('i1', b)})",
                )
            case [op, type, a, b] if symbol := self._operator(op, type):
                return type, f"({value(type, a)} {symbol} {value(type, b)})"
            case [op, type, *operands] if type in TYPES:
                return type, f"{op}_{type}({', '.join(value(type, a) for a in operands)})"
        raise Untranslatable(" ".join(words))

    @staticmethod
    def _operator(op: str, type: str) -> str | None:
        own = {"float": FLOAT_OPERATORS, "i32": WORD_OPERATORS}.get(type, {})
        return (own | BIT_OPERATORS).get(op)

    def _compare(self, op: str, how: str, type: str, left: str, right: str) -> str:
        a, b, relation = self._value(type, left), self._value(type, right), how[-2:]
        if op == "fcmp":
            form = ORDERED[relation] if how[0] == "o" else "!" + ORDERED[OPPOSITES[relation]]
            return form.format(t=f"_{type}", a=a, b=b)
        if type == "i64":
            return f"({'s' if how[0] == 's' else 'u'}cmp_i64({a}, {b}) {SIGNS[relation]} 0)"
        if how[0] == "s":
            a, b = (f"signed_{type}({side})" for side in (a, b))
        return f"({a} {SIGNS[relation]} {b})"

    def _value(self, type: str, text: str) -> str:
        if type not in TYPES or text[0] == "@":
            raise Untranslatable(f"{type} {text}")
        if text in self._on_host:
            self.uniforms.setdefault(UNIFORMS[type], {})[f"f{text[1:]}"] = self._on_host[text]
            return f"u32(u.f{text[1:]})" if TYPES[type] == "u32" else f"u.f{text[1:]}"
        if text in ("undef", "poison"):
            return f"{TYPES[type]}()"
        return f"v{text[1:]}" if text[0] == "%" else literal(type, text)

    def _element(self, pointer: str, type: str) -> str:
        if pointer not in self._pointers:
            raise Untranslatable(f"the pointer {pointer}")
        array, at = self._pointers[pointer]
        width = 8 if type in ("i64", "double") else 4
        return f"{array}[{at if isinstance(at, str) else at // width}]"

    def _assign(self, name: str, type: str, expression: str) -> str:
        if len(self._function.blocks) == 1:
            return f"let v{name[1:]} = {expression};"
        if type not in TYPES:
            raise Untranslatable(type)
        self._variables.append(f"var v{name[1:]}: {TYPES[type]};")
        return f"v{name[1:]} = {expression};"

    def _jump(self, block: str, target: str) -> str:
        """The target's phis get their values by way of copies, since they may read each other."""
        code = ""
        for line in self._function.blocks[target[1:]]:
            if phi := re.match(rf"%(\d+) = phi (\w+) .*\[ (\S+), %{block} ]", line):
                code += f"p{phi[1]} = {self._value(phi[2], phi[3])}; "
        return f"{code}next = {target[1:]};"
