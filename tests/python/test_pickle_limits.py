"""A small pickle cannot make `load` take much time or memory."""

import pickle
import unittest
from collections import OrderedDict, defaultdict

import numpy as np
from test_files import NAMES, Call, loaded, saved

import sampan as paddle

#: Instructions that leave a tuple of 2^60 leaves, each level naming the one below it twice.
TREE = b"K\x00" + (pickle.DUP + pickle.TUPLE2) * 60
SPLITS = "UnpackBigParamInfor@@"


def program(*instructions):
    return b"\x80\x04" + b"".join(instructions) + pickle.STOP


def tree():
    node = 0
    for _ in range(60):
        node = node, node
    return node


class Expanding(unittest.TestCase):
    def refuse(self, words, data):
        self.assertRaisesRegex(ValueError, words, loaded, data)

    def test_a_key_of_shared_tuples(self):
        for instructions in [
            (b"}", TREE, b"N", pickle.SETITEM),
            (b"}(", TREE, b"N", pickle.SETITEMS),
            (b"(", TREE, b"N", pickle.DICT),
            (pickle.EMPTY_SET, b"(", TREE, pickle.ADDITEMS),
            (b"(", TREE, pickle.FROZENSET),
            (b"cbuiltins\nfrozenset\n", TREE, pickle.TUPLE1 * 2, pickle.NEWOBJ),
        ]:
            self.refuse("far more time", program(*instructions))
        for call in [
            Call(set, [tree()]),
            Call(dict, [[tree(), 1]]),
            Call(OrderedDict, [[tree(), 1]]),
            Call(defaultdict, None, [[tree(), 1]]),
        ]:
            self.refuse("far more time", pickle.dumps(call))

    def test_a_key_that_would_overflow_the_stack(self):
        self.refuse("nests", program(b"}N", pickle.TUPLE1 * 1000, b"N", pickle.SETITEM))

    def test_keys_that_all_collide(self):
        keys = [i * (2**61 - 1) * (2**31 - 1) for i in range(5000)]
        self.refuse("far more time", pickle.dumps(Call(set, keys)))

    def test_shared_tuples_where_text_or_a_shape_belongs(self):
        reconstruct = np.ones(1).__reduce__()[:2]

        class Misshapen:
            def __reduce__(self):
                return *reconstruct, (1, tree(), np.dtype("u1"), False, b"")

        for content in [
            Misshapen(),
            {"w": np.ones(1), NAMES: {"w": tree()}},
            {SPLITS: {"w": {"slices": [tree()]}}},
        ]:
            self.refuse("damaged", pickle.dumps(content))

    def test_many_copies_of_one_object(self):
        items, data = list(range(20_000)), bytes(100_000)
        for function, args in [
            (list, [items]),
            (bytearray, [data]),
            (np.uint8(0).__reduce__()[0], [np.dtype("S100000"), data]),
        ]:
            self.refuse("far more time", pickle.dumps([Call(function, *args) for _ in range(999)]))

    def test_a_list_that_doubles_itself(self):
        whole = b"cbuiltins\nslice\nK\x00K\x00\x86R"
        self.refuse("change a list", program(b"]Na\x94", whole, b"h\x00", pickle.SETITEM))

    def test_one_slice_in_many_places(self):
        state = dict.fromkeys("ab", np.ones(2))
        state[SPLITS] = {"w": {"OriginShape": (4,), "slices": ["a", "b"]}}
        self.refuse("used twice", pickle.dumps(state))

    def test_an_array_under_many_names_is_held_once(self):
        array, names = np.zeros(1000, "float32"), [f"w{i}" for i in range(50)]
        for content in [
            dict.fromkeys(names, array) | {NAMES: {name: name for name in names}},
            {name: (name, array) for name in names},
        ]:
            state = loaded(pickle.dumps(content))
            state["w0"][0] = 5
            self.assertEqual((state["w49"][0], state["w49"].name), (5, "w49"))
            arrays = loaded(pickle.dumps(content), return_numpy=True)
            self.assertIs(arrays["w0"], arrays["w49"])

    def test_a_tensor_in_many_places_is_written_once(self):
        self.assertLess(len(saved([paddle.zeros([1000])] * 50)), 2 * 4000)

    def test_large_plain_data_still_loads(self):
        pairs = [(i, -i / 2) for i in range(20_000)]
        content = [dict.fromkeys(pairs), set(pairs), OrderedDict(pairs), bytes(5_000_000)]
        for protocol in (2, 4):
            self.assertEqual(loaded(pickle.dumps(content, protocol)), content)
