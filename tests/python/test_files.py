"""`paddle.save` and `paddle.load`."""

import codecs
import enum
import io
import os
import pickle
import pickletools
import subprocess
import sys
import unittest
import zipfile
from collections import OrderedDict, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import checkpoint_samples
import numpy as np
from checkpoint_samples import CHECKPOINTS, outline

import sampan as paddle
from sampan._files import atomic, checkpoint

NAMES = "StructuredToParameterName@@"


class Call:
    """Pickles as a call of `function`."""

    def __init__(self, function, *args):
        self.reduced = function, args

    def __reduce__(self):
        return self.reduced


def saved(content, **options):
    paddle.save(content, file := io.BytesIO(), **options)
    return file.getvalue()


def loaded(data, **options):
    return paddle.load(io.BytesIO(data), **options)


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "model.pdparams"
        self.state = {"w": paddle.to_tensor([[1.0, 2.0], [3.0, 4.0]])}


class Exchange(InFolder):
    def test_every_kept_file_opens(self):
        for writer in ("paddle", "paddle-numpy1", "sampan"):
            checkpoint_samples.check(paddle, CHECKPOINTS / writer)

    def test_a_kept_run_predicts_and_resumes_as_its_writer_did(self):
        for writer in ("paddle", "paddle-numpy1", "sampan"):
            checkpoint_samples.check_run(paddle, CHECKPOINTS / writer)

    def test_a_resumed_run_equals_one_that_never_stopped(self):
        checkpoint_samples.write_run(paddle, self.folder)
        checkpoint_samples.check_run(paddle, self.folder, tolerance=0)

    def test_new_files_open(self):
        checkpoint_samples.write(paddle, self.folder)
        checkpoint_samples.check(paddle, self.folder)

    def test_pythons_pickle_finds_what_it_finds_in_paddles_files(self):
        checkpoint_samples.write(paddle, self.folder)
        for theirs in (CHECKPOINTS / "paddle").glob("*.pd*"):
            if (ours := self.folder / theirs.name).exists():
                got, want = (outline(pickle.loads(p.read_bytes())) for p in (ours, theirs))
                self.assertEqual(got, want)

    def test_files_use_the_names_that_numpy_1_knows(self):
        self.assertNotIn(b"numpy._core", saved([self.state, np.ones(2), np.int8(1)]))

    def test_each_protocol_in_each_direction(self):
        arrays = [np.arange(6.0).reshape(2, 3), np.arange(6).reshape(2, 3).T, np.ones(0, ">f4")]
        want = [array.tolist() for array in arrays]
        for protocol in (2, 3, 4, 5):
            self.assertEqual([x.tolist() for x in loaded(pickle.dumps(arrays, protocol))], want)
            data = saved([paddle.to_tensor(a) for a in arrays], protocol=protocol)
            self.assertEqual(next(pickletools.genops(data))[1], protocol)
            self.assertEqual([array.tolist() for _, array in pickle.loads(data)], want)

    def test_tensors_need_no_numpy(self):
        with mock.patch.dict(sys.modules, numpy=None):
            for options in ({}, {"protocol": 2}, {"safetensors": True}):
                self.assertEqual(loaded(saved(self.state, **options))["w"][1].tolist(), [3, 4])

    def test_paddles_eval_record_is_its_array(self):
        record = Call(eval, "data", {"data": np.array([1.5], "float32")})
        for protocol in (2, 4):
            self.assertEqual(loaded(pickle.dumps({"w": record}, protocol))["w"].tolist(), [1.5])

    def test_a_huge_parameter_goes_in_slices(self):
        with mock.patch.object(checkpoint, "MAX_BYTES", 13):
            data = saved(self.state, protocol=2)
        raw = pickle.loads(data)
        self.assertEqual([raw["w@@.0"].tolist(), raw["w@@.1"].tolist()], [[1, 2, 3], [4]])
        split = {"w": {"OriginShape": (2, 2), "slices": ["w@@.0", "w@@.1"]}}
        self.assertEqual(raw["UnpackBigParamInfor@@"], split)
        self.assertEqual(outline(loaded(data)), outline(self.state))

    def test_options_of_load(self):
        for content in (self.state, {"w": self.state["w"], "epoch": 1}):
            array = loaded(saved(content), return_numpy=True)["w"]
            self.assertTrue(type(array) is np.ndarray and array.flags.writeable)
        names = loaded(saved(self.state), keep_name_table=True)[NAMES]
        self.assertEqual(names, {"w": self.state["w"].name})
        self.assertRaisesRegex(ValueError, "no option strict", loaded, b"", strict=True)

    def test_objects_follow_one_another_in_a_buffer(self):
        file = io.BytesIO(saved(self.state) + saved(7))
        self.assertEqual((list(paddle.load(file)), paddle.load(file)), (["w"], 7))

    def test_subclasses_of_plain_data_are_saved_plain(self):
        x = self.state["w"]
        got = loaded(saved([x.shape, x.size, defaultdict(list, a=[1]), x.topk(1), np.str_("")]))
        self.assertEqual(list(map(type, got)), [list, int, dict, tuple, str])

    def test_cycles_and_sharing_survive(self):
        shared = [self.state["w"]]
        for _ in range(60):
            shared = [shared, shared]
        shared.append(shared)
        got = loaded(saved(shared))
        self.assertTrue(got[0] is got[1] and got[2] is got)

    def test_the_suffix_chooses_safetensors_and_the_content_decides(self):
        paddle.save(self.state, path := self.folder / "w.safetensors")
        self.assertEqual(path.read_bytes()[-16:], np.arange(1, 5, dtype="<f4").tobytes())
        self.assertEqual(paddle.load(path.rename(self.path), return_numpy=True)["w"].sum(), 10)
        paddle.save(self.state, path, safetensors=False)
        self.assertEqual(outline(paddle.load(path)), outline(self.state))
        self.assertRaisesRegex(TypeError, "int under 'epoch'", paddle.save, {"epoch": 1}, path)

    def test_metadata_is_written_read_and_kept(self):
        data = saved(self.state, safetensors=True, metadata={"epoch": "三"})
        self.assertIn('"__metadata__":{"epoch":"三"}'.encode(), data)
        state = loaded(data)
        self.assertEqual((list(state), state.metadata), (["w"], {"epoch": "三"}))
        self.assertEqual(saved(state.copy(), safetensors=True), data)
        self.assertEqual(loaded(saved(state, safetensors=True, metadata={})).metadata, {})
        self.assertRaisesRegex(TypeError, "text", saved, state, safetensors=True, metadata={"a": 1})
        self.assertRaisesRegex(ValueError, "only safetensors", saved, state, metadata={"a": "1"})

    def test_what_looks_like_something_else_comes_back_as_it_was(self):
        mode = enum.Enum("Mode", {"FAST": "fast"}, type=str).FAST
        pair, text = loaded(saved([("cat", np.arange(2)), mode]), return_numpy=True)
        self.assertEqual((pair[0], pair[1].tolist(), text), ("cat", [0, 1], "fast"))
        self.assertEqual(pickle.loads(saved(("cat", np.arange(2))))[1].tolist(), [0, 1])
        (key,) = loaded(saved({self.state["w"]: 1}))
        self.assertEqual(key.tolist(), [[1, 2], [3, 4]])

    def test_the_older_dialect_gives_scalars_an_axis(self):
        files = [saved({"x": paddle.to_tensor(2.0)}, safetensors=flag) for flag in (False, True)]
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        self.assertEqual([loaded(data)["x"].tolist() for data in files], [[2], [2]])


class Saving(InFolder):
    def test_it_makes_folders(self):
        paddle.save(self.state, path := self.folder / "a" / "b" / "c.pdparams")
        self.assertEqual(os.listdir(path.parent), ["c.pdparams"])

    def test_a_failure_leaves_the_old_file_alone(self):
        self.path.write_bytes(b"old")
        with self.assertRaisesRegex(ValueError, "plain data, got object"):
            paddle.save([paddle.ones([100_000]), object()], self.path)
        for error in (OSError("disk full"), KeyboardInterrupt()):
            with mock.patch("os.fsync", side_effect=error), self.assertRaises(type(error)):
                paddle.save(self.state, self.path)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [b"old"])

    @unittest.skipUnless(sys.platform == "linux", "needs processes")
    def test_a_killed_save_leaves_nothing(self):
        self.path.write_bytes(b"old")
        program = (
            "import os, sys, sampan\n"
            "os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
            "sampan.save(1, sys.argv[1])"
        )
        self.assertEqual(subprocess.run([sys.executable, "-c", program, self.path]).returncode, -9)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [b"old"])

    def test_an_abandoned_draft_is_removed_and_a_live_one_arrives(self):
        for name in (".12ab.saving", ".notes.saving"):
            (self.folder / name).write_bytes(b"half")
        named = mock.patch.object(atomic, "_open_unnamed", lambda folder: None)
        with named, atomic.replacing(self.folder / "slow") as file:
            file.write(b"first")
            paddle.save(1, self.path)
            file.write(b" and last")
        self.assertEqual(set(os.listdir(self.folder)), {".notes.saving", "slow", self.path.name})
        self.assertEqual((self.folder / "slow").read_bytes(), b"first and last")

    def test_a_link_and_the_permissions_stay(self):
        self.path.write_bytes(b"old")
        self.path.chmod(0o600)
        (link := self.folder / "latest").symlink_to(self.path)
        paddle.save(5, link)
        self.assertEqual((paddle.load(self.path), self.path.stat().st_mode & 0o777), (5, 0o600))

    def test_refusals(self):
        for cause, content, path, options in [
            ("state_dict", {"net": paddle.nn.Linear(1, 1)}, self.path, {}),
            ("numbers or text", np.array([None]), self.path, {}),
            ("its mask", np.ma.array([1, 2], mask=[0, 1]), self.path, {}),
            ("protocol", 1, self.path, {"protocol": 1}),
            ("file's name", 1, f"{self.folder}/", {}),
            ("got int", 1, 3, {}),
        ]:
            self.assertRaisesRegex(ValueError, cause, paddle.save, content, path, **options)
        self.assertEqual(os.listdir(self.folder), [])


class BadFiles(InFolder):
    def test_no_code_runs(self):
        mark = str(self.folder / "ran")
        for content in [
            Call(os.mkdir, mark),
            Call(eval, f"open({mark!r}, 'w')"),
            Call(eval, f"open({mark!r}, 'w')", {"data": np.ones(1)}),
            Call(exec, "data", {"data": np.ones(1)}),
            Call(getattr, OrderedDict, "fromkeys"),
            Call(np.load, mark),
            Call(np.ndarray, (1,), "O", b"12345678"),
            Call(codecs.encode, "text", "idna"),
        ]:
            for protocol in (2, 4):
                data = pickle.dumps({"w": content}, protocol)
                self.assertRaisesRegex(ValueError, "the file (asks|calls)", loaded, data)
        self.assertFalse(os.path.exists(mark))

    def test_an_allowed_class_cannot_be_changed(self):
        data = b"\x80\x02cnumpy\ndtype\nN}X\x04\x00\x00\x00sizeK\x00s\x86b."
        self.assertRaisesRegex(ValueError, "asks to change", loaded, data)

    def test_an_array_must_match_its_bytes(self):
        data = pickle.dumps(np.zeros(7, "uint8"), 4)
        self.assertRaisesRegex(ValueError, "has 7 bytes", loaded, data.replace(b"K\x07", b"K\x09"))
        self.assertRaisesRegex(ValueError, "dtype 'O", loaded, pickle.dumps(np.array([None])))

    def test_every_cut_is_called_truncated(self):
        for options in ({"protocol": 2}, {}, {"safetensors": True}):
            data = saved(self.state, **options)
            for size in range(1, len(data)):
                with self.assertRaisesRegex(ValueError, "truncated"):
                    loaded(data[:size], safetensors="safetensors" in options)

    def test_a_changed_byte_gives_a_result_or_a_value_error(self):
        for options in ({"protocol": 2}, {"safetensors": True}):
            data, refused = saved(self.state, **options), 0
            for at in range(len(data)):
                try:
                    loaded(data[:at] + bytes([data[at] ^ (at * 37 % 255 + 1)]) + data[at + 1 :])
                except ValueError:
                    refused += 1
            self.assertGreater(refused, len(data) / 2)

    def test_a_foreign_file_is_named(self):
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as entries:
            entries.writestr("archive/data.pkl", b"")
        for cause, data in {
            "empty": b"",
            "torch.save": archive.getvalue(),
            "PyTorch's old": pickle.dumps(0x1950A86A20F9469CFC6C, 2),
            "HTML": b"<!DOCTYPE html><title>404</title>",
            "starts with b'hello": b"hello, world",
        }.items():
            self.path.write_bytes(data)
            self.assertRaisesRegex(ValueError, f"model.pdparams: .*{cause}", paddle.load, self.path)

    def test_a_missing_file_is_explained(self):
        self.assertRaisesRegex(ValueError, "no file", paddle.load, self.path)
        self.assertRaisesRegex(ValueError, "folder", paddle.load, self.folder)
        paddle.save(1, self.path)
        self.assertRaisesRegex(ValueError, "whole name", paddle.load, self.folder / "model")
