"""The real packages beside Sampan. Each test also runs natively, which vouches for its values."""

import io
import pickle
import sys
import unittest
from importlib import import_module
from unittest import mock

import numpy as np
import pandas as pd
from PIL import Image

import sampan as paddle
from sampan._environment import wheels

CSV = "rooms,alley,price\n,Pave,127500\n2,,106000\n4,,178100\n,,140000\n"


class Pandas(unittest.TestCase):
    def test_a_table_becomes_tensors(self):
        table = pd.read_csv(io.StringIO(CSV))
        inputs = table.iloc[:, :2].fillna(table.mean(numeric_only=True))
        inputs = pd.get_dummies(inputs, dummy_na=True, dtype=float)
        self.assertEqual(
            paddle.to_tensor(inputs.values).tolist(), [[3, 1, 0], [2, 0, 1], [4, 0, 1], [3, 0, 1]]
        )
        self.assertEqual(paddle.to_tensor(table["price"].values).dtype, paddle.int64)

    def test_each_spelling_of_an_integer_array_works_throughout(self):
        for dtype in (None, int, np.int32, "int32", "i4", np.intp, np.int64):
            with self.subTest(dtype):
                keys = np.array([2, 1, 2, 3], dtype)
                table = pd.DataFrame({"key": keys, "value": keys * 10, "other": np.arange(4)})
                column = table["key"]
                self.assertEqual(
                    table.groupby("key")["value"].sum().to_dict(), {1: 10, 2: 40, 3: 30}
                )
                self.assertEqual(column.value_counts().to_dict(), {2: 2, 1: 1, 3: 1})
                self.assertEqual(len(table.merge(table, on="key")), 6)
                self.assertEqual(table.set_index("key").loc[3, "value"], 30)
                self.assertEqual(column.unique().tolist(), [2, 1, 3])
                self.assertEqual(column.isin(np.arange(3)).tolist(), [True, True, True, False])
                self.assertEqual(column.rank().tolist(), [2.5, 1, 2.5, 4])
                self.assertEqual(column.diff().tolist()[1:], [-1, 1, 1])
                self.assertEqual(column.shift(1, fill_value=0).tolist(), [0, 2, 1, 2])
                self.assertEqual(column.astype("category").cat.codes.tolist(), [1, 0, 1, 2])
                self.assertEqual(column.convert_dtypes().sum(), 8)
                self.assertEqual(table.iloc[keys]["other"].tolist(), [2, 1, 2, 3])
                self.assertEqual(table.sort_values(["key", "other"]).index.tolist(), [1, 0, 2, 3])
                self.assertEqual(table.drop_duplicates("key").index.tolist(), [0, 1, 3])
                self.assertEqual(pd.crosstab(column, table["value"]).to_numpy().trace(), 4)
                self.assertEqual(pd.concat([column, table["other"]]).sum(), 14)
                for kind in ("number", "integer"):
                    self.assertEqual(table.select_dtypes(kind).shape, (4, 3))
                self.assertIn("key", table.select_dtypes(column.dtype))
                self.assertEqual(table.describe().loc["mean", "value"], 20)
                pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(table)), table)

    def test_columns_are_selected_by_the_name_of_their_dtype(self):
        table = pd.DataFrame({"default": np.arange(2), "read": [1, 2], "real": [1.0, 2.0]})
        table["small"] = table["read"].astype("int32")
        self.assertEqual(list(table.select_dtypes(int)), ["default", "read", "small"])
        self.assertEqual(list(table.select_dtypes(["int64", float])), ["default", "read", "real"])
        self.assertEqual(list(table.select_dtypes(np.int32)), ["small"])
        self.assertEqual(list(table.select_dtypes(exclude="int")), ["real"])

    def test_dates_and_seeded_samples(self):
        days = pd.Series(range(4), pd.date_range("2024-02-27", periods=4))
        self.assertEqual(days.resample("MS").sum().tolist(), [3, 3])
        self.assertEqual(days.index.day.tolist(), [27, 28, 29, 1])
        self.assertEqual(days.sample(frac=1, random_state=0).tolist(), [2, 3, 1, 0])

    def test_tensors_become_a_table(self):
        labels = paddle.to_tensor([3, 1, 3])
        table = pd.DataFrame({"label": labels.numpy(), "small": labels.astype("int32").numpy()})
        self.assertEqual(table.to_csv(index=False), "label,small\n3,3\n1,1\n3,3\n")
        self.assertEqual(paddle.to_tensor(table["small"].to_numpy()).dtype, paddle.int32)


def new_figure(*size, **options):
    # Imported late, since the notebook's tests have to choose Matplotlib's back end first.
    return import_module("matplotlib.figure").Figure(*size, **options)


class Matplotlib(unittest.TestCase):
    def test_tensors_text_contours_and_triangles_are_drawn(self):
        figure = new_figure((4, 2), dpi=50, layout="constrained")
        left, right = figure.subplots(1, 2)
        x = paddle.linspace(0, 1, 5)
        left.plot(x, x * x, label=r"$x^2$")
        left.legend()
        left.contourf(np.eye(3))
        left.triplot([0, 1, 0, 1], [0, 0, 1, 1])
        right.imshow(paddle.zeros([2, 2]), cmap="Reds_r", vmin=0, vmax=1)
        for kind in ("png", "jpeg"):
            figure.savefig(file := io.BytesIO(), format=kind)
            # ColorBrewer's darkest red.
            np.testing.assert_allclose(
                Image.open(file).getpixel((160, 45))[:3], (103, 0, 13), atol=3
            )

    def test_an_error_in_cpp_is_a_python_one(self):
        with self.assertRaisesRegex(RuntimeError, "qhull"):
            new_figure().subplots().triplot([0, 1, 2], [0, 1, 2])


@unittest.skipUnless(sys.platform == "emscripten", "only Pyodide installs packages on import")
class OptionalModules(unittest.TestCase):
    def test_those_that_libraries_look_for_are_not_downloaded(self):
        with mock.patch.object(wheels, "install", wraps=wheels.install) as install:
            import_module("requests")
            pd.read_csv(io.StringIO(CSV)).plot()
        self.assertEqual({call.args[0] for call in install.call_args_list} - {"requests"}, set())
        self.assertFalse({"pyarrow", "zstandard", "hashlib", "ssl"} & set(wheels.installed))

    def test_those_that_pandas_needs_are(self):
        refusal = mock.patch.object(wheels, "install", side_effect=wheels.UnavailableError("no"))
        with refusal as install, self.assertRaises(ImportError):
            pd.DataFrame().to_xarray()
        install.assert_called_once_with("xarray")
