"""`torch.save` and `torch.load`: PyTorch's own files, and those that must be refused."""

import io
import os
import pickle
import unittest
import zipfile

import numpy as np
from data_case import DataCase, tar_of
from torch_checkpoint_samples import FOLDER, FORMATS, check, check_loaded, sample

import sampan as paddle
from sampan import torch


def saved(obj, **options):
    torch.save(obj, file := io.BytesIO(), **options)
    return file.getvalue()


def loaded(data, **options):
    return torch.load(io.BytesIO(data), **options)


def repacked(data, compression=zipfile.ZIP_STORED, **changes):
    """`changes` has a function of the contents for the last word of a record's name."""
    old = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as new:
        for name in old.namelist():
            change = changes.get(name.replace(".", "/").rpartition("/")[2], bytes)
            if (contents := change(old.read(name))) is not None:
                new.writestr(name, contents)
    return file.getvalue()


class Reading(unittest.TestCase):
    def test_what_pytorch_wrote(self):
        check(torch, FOLDER)

    def test_what_sampan_wrote(self):
        for options in FORMATS.values():
            for protocol in (2, 4):
                data = saved(sample(torch), pickle_protocol=protocol, **options)
                check_loaded(torch, loaded(data))

    def test_dtypes_that_sampan_lacks_are_widened(self):
        state = torch.load(FOLDER / "wide.pt")
        self.assertEqual([x.tolist() for x in state.values()], [[3, 192]] * 5)
        self.assertEqual(state["uint16"].dtype, torch.int32)

    def test_a_compressed_copy(self):
        check_loaded(
            torch, loaded(repacked((FOLDER / "zip.pt").read_bytes(), zipfile.ZIP_DEFLATED))
        )

    def test_weights_from_a_device_that_is_not_here(self):
        data = repacked(saved(torch.ones(1)), pkl=lambda old: old.replace(b"cpu", b"mps"))
        self.assertEqual(loaded(data).device, "cpu")

    def test_paddles_tensors_and_safetensors(self):
        reversed_view = paddle.arange(3)[::-1]
        self.assertEqual(repr(loaded(saved(reversed_view))), "tensor([2, 1, 0])")
        paddle.save({"w": reversed_view}, file := io.BytesIO(), safetensors=True)
        self.assertEqual(repr(loaded(file.getvalue())), "{'w': tensor([2, 1, 0])}")


class Refusals(DataCase):
    def test_no_code_runs(self):
        class Folder:
            def __reduce__(_):
                return os.mkdir, (str(self.data / "made"),)

        data = repacked(saved(0), pkl=lambda _: pickle.dumps(Folder()))
        for weights_only in (None, True, False):
            with self.assertRaisesRegex(pickle.UnpicklingError, "asks for .*mkdir"):
                loaded(data, weights_only=weights_only)
        self.assertEqual([*self.data.iterdir()], [])

    def test_a_whole_module(self):
        with self.assertRaisesRegex(pickle.UnpicklingError, r"whole module.*state_dict\(\)"):
            torch.load(FOLDER / "module.pt", weights_only=False)
        self.assertRaisesRegex(
            ValueError, r"whole ReLU; save its state_dict", saved, torch.nn.ReLU()
        )

    def test_a_failed_save_keeps_the_old_file(self):
        torch.save(torch.ones(1), path := self.data / "w.pt")
        for options in FORMATS.values():
            self.assertRaises(ValueError, torch.save, [torch.zeros(1), object()], path, **options)
        self.assertEqual((torch.load(path).item(), [*self.data.iterdir()]), (1, [path]))

    def test_truncated_files(self):
        for options in FORMATS.values():
            data = saved({"w": torch.ones(3)}, **options)
            for size in range(24, len(data), 7):
                self.assertRaisesRegex(RuntimeError, "truncated", loaded, data[:size])

    def test_a_changed_element_fails_the_checksum(self):
        data = saved(torch.tensor([*b"weights"], dtype=torch.uint8))
        self.assertRaisesRegex(
            RuntimeError, "damaged", loaded, data.replace(b"weights", b"heights")
        )

    def test_any_changed_byte_of_the_pickle_gives_a_result_or_a_plain_error(self):
        data = saved(torch.ones(2, 3).t(), **FORMATS["legacy.pt"])
        for at in range(len(data)):
            for byte in (0, 255, data[at] ^ 1):
                try:
                    loaded(data[:at] + bytes([byte]) + data[at + 1 :])
                except (RuntimeError, pickle.UnpicklingError) as error:
                    self.assertRegex(str(error), "^load: ")

    def test_a_tensor_stays_within_its_storage(self):
        data = saved(torch.ones(7))
        for changes, message in [
            ({"0": lambda old: old[:-4]}, "has 24 bytes, and should have 28"),
            ({"0": lambda old: None}, "lacks the record data/0"),
            ({"pkl": lambda old: old.replace(b"QK\0", b"QK\1")}, "outside a storage"),
        ]:
            self.assertRaisesRegex(RuntimeError, message, loaded, repacked(data, **changes))

    def test_a_small_file_cannot_unpack_to_a_large_one(self):
        data = repacked(saved(torch.zeros(2_000_000)), zipfile.ZIP_DEFLATED)
        self.assertRaisesRegex(pickle.UnpicklingError, "far more time or memory", loaded, data)

    def test_foreign_files_are_named(self):
        np.savez(arrays := io.BytesIO(), x=np.ones(1))
        for data, message in [
            (arrays.getvalue(), "a zip archive, but not"),
            (pickle.dumps({}), "use paddle.load"),
            (b"<html>", "an HTML or XML page"),
            (tar_of({}), "a gzip archive"),
        ]:
            self.assertRaisesRegex(RuntimeError, message, loaded, data)

    def test_arguments(self):
        self.assertRaisesRegex(TypeError, "binary file", torch.save, "w.pt", torch.ones(1))
        self.assertRaisesRegex(TypeError, "binary file", torch.load, io.StringIO())
        self.assertRaises(NotImplementedError, loaded, saved(0), pickle_module=io)
        with self.assertRaisesRegex(RuntimeError, "no device 'tpu'"):
            loaded(saved(torch.ones(1)), map_location="tpu")

    def test_torchscript_runs_eagerly_and_has_no_file(self):
        net = torch.nn.ReLU()
        self.assertIs(torch.jit.trace(torch.jit.script(net), torch.ones(1)), net)
        self.assertRaisesRegex(NotImplementedError, "state_dict", torch.jit.save, net, "net.pt")
