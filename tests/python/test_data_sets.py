"""Where data sets come from, and what is said of bad files. programs/data_sets.py has the items."""

import gzip
import os
import pickle

import numpy as np
from data_case import DataCase, idx, tar_of

import sampan
from sampan.text import Imdb, UCIHousing
from sampan.utils._datasets import shipped
from sampan.vision import image
from sampan.vision.datasets import MNIST, Cifar10, Cifar100, DatasetFolder, FashionMNIST

IMAGES, LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
FIRST_DIGITS, FIRST_CLOTHES = [5, 0, 4, 1, 9, 2, 1, 3, 1, 4], [9, 0, 0, 3, 0, 2, 7, 2, 5, 5]


class Digits(DataCase):
    def put(self, labels, folder=".", part="train"):
        count = len(labels)
        self.write(f"{folder}/{part}-images-idx3-ubyte", idx([count, 1, 3], [0, 51, 255] * count))
        self.write(f"{folder}/{part}-labels-idx1-ubyte.gz", gzip.compress(idx([count], labels)))

    def test_the_sample_stands_in_with_a_notice_and_two_separate_parts(self):
        train, test = MNIST(), MNIST(mode="TEST", download=False)
        self.assertEqual(self.said().count("sample of 5,000 digits"), 2)
        self.assertEqual((len(train), len(test), train.images.dtype), (4000, 1000, np.uint8))
        self.assertFalse(set(map(bytes, train.images)) & set(map(bytes, test.images)))
        for run in np.concatenate([train.labels, test.labels]).reshape(-1, 100):
            self.assertEqual(set(run), set(range(10)))

    def test_a_copy_of_the_sample_is_split_unless_it_has_a_test_set(self):
        for name in (f"{IMAGES}.gz", f"{LABELS}.gz"):
            self.write(name, shipped(name))
        self.assertEqual((len(MNIST()), len(MNIST(mode="test"))), (4000, 1000))
        self.put([1, 2], part="t10k")
        self.assertEqual((len(MNIST()), len(MNIST(mode="test"))), (5000, 2))

    def test_the_sample_never_tests_what_other_digits_trained(self):
        self.put(FIRST_DIGITS)
        with self.assertRaisesRegex(RuntimeError, "same digits. Put t10k-images"):
            MNIST(mode="test")

    def test_files_in_sampan_data_are_read_without_a_word(self):
        self.put([7, 8])
        pixels, label = next(sampan.dataset.mnist.train()())
        np.testing.assert_allclose(pixels, [-1, -0.6, 1], 1e-6)
        self.assertEqual((pixels.dtype, type(label), label), (np.float32, int, 7))
        self.assertEqual(self.said(), "")

    def test_digits_do_not_pass_for_clothes(self):
        for labels, folder in (([1, 2], "."), (FIRST_DIGITS, "fashion-mnist")):
            self.put(labels, folder)
            with self.assertRaisesRegex(RuntimeError, "Put train-images.* in .*fashion-mnist"):
                FashionMNIST()
        self.put([1, 2, 3], "fashion-mnist")
        self.assertEqual((len(MNIST()), len(FashionMNIST())), (2, 3))

    def test_a_word_in_the_name_of_sampan_data_means_nothing(self):
        self.put([1, 2], "old-fashioned")
        os.environ["SAMPAN_DATA"] = str(self.data / "old-fashioned")
        self.assertEqual(len(MNIST()), 2)
        self.assertRaisesRegex(RuntimeError, "Put train-images", FashionMNIST)

    def test_a_loose_file_of_the_same_name_is_not_another_sets_download(self):
        self.put([1, 2])
        url, md5 = f"{FashionMNIST.URL_PREFIX}{LABELS}.gz", FashionMNIST.TRAIN_LABEL_MD5
        with self.assertRaisesRegex(RuntimeError, "SAMPAN_OFFLINE"):
            sampan.dataset.common.download(url, "fashion-mnist", md5)

    def test_weights_in_sampan_data_count_in_their_own_folder_only(self):
        name = "shufflenet_v2_x0_25.pdparams"
        build = sampan.vision.models.shufflenet_v2_x0_25
        sampan.save({"_conv1.1.bias": sampan.full([24], 7.0)}, str(self.data / name))
        with self.assertRaisesRegex(RuntimeError, f"Put {name} in .*weights"):
            build(pretrained=True, num_classes=0)
        self.write(f"weights/{name}", (self.data / name).read_bytes())
        with self.assertWarns(UserWarning):
            network = build(pretrained=True, num_classes=0)
        self.assertEqual(network.state_dict()["_conv1.1.bias"].tolist(), [7] * 24)

    def test_clothes_do_not_pass_for_digits(self):
        self.put(FIRST_CLOTHES)
        self.assertEqual((len(MNIST()), len(FashionMNIST())), (4000, 10))
        self.assertIn("are those of fashion-mnist", self.said())

    def test_a_bad_file_is_named_with_its_fault(self):
        labels, whole = self.write("labels", idx([2], [0, 1])), idx([2, 2, 2], range(8))
        for contents, fault in (
            (whole[:-1], "images: the file is truncated"),
            (b"", "images: the file is truncated"),
            (gzip.compress(whole)[:-9], "images is truncated or damaged"),
            (b"<html>", "not an IDX file"),
            (labels.read_bytes(), "must hold images"),
            (idx([1, 1, 1], [0]), "has 1 images, and .* has 2 labels"),
        ):
            with self.assertRaisesRegex(ValueError, fault):
                MNIST(self.write("images", contents), labels)


class Archives(DataCase):
    def put_cifar(self, batch):
        return self.write("cifar/cifar-10-python.tar.gz", tar_of({"c/test_batch": batch}))

    def test_cifar_as_python_2_pickled_it(self):
        self.put_cifar(
            b"\x80\x02}(U\x04datacnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85"
            b"U\x01b\x87R(K\x01K\x01M\x00\x0c\x86cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R(K\x03U\x01|"
            b"NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89T\x00\x0c\x00\x00"
            + bytes([255] * 1024 + [51] * 2048)
            + b"tbU\x06labels]K\x07au."
        )
        self.assertEqual(np.array(Cifar10(mode="test")[0][0])[5, 5].tolist(), [255, 51, 51])
        reader = sampan.dataset.cifar.test10(cycle=True)()
        for pixels, label in (next(reader), next(reader)):
            self.assertEqual((pixels.shape, pixels[-1], label), ((3072,), np.float32(0.2), 7))

    def test_a_pickle_runs_no_code(self):
        class Maker:
            def __reduce__(_):
                return os.mkdir, (str(self.cache),)

        self.put_cifar(pickle.dumps({b"data": Maker()}))
        with self.assertRaisesRegex(ValueError, "asks for .*mkdir"):
            Cifar10(mode="test")
        self.assertFalse(self.cache.exists())

    def test_a_bad_archive_is_named_with_its_fault(self):
        path = self.put_cifar(pickle.dumps({b"data": np.ones((8, 384)), b"labels": [0] * 8}))
        cut = self.write("cut", tar_of({"test_batch": bytes(range(256)) * 99})[:-99])
        for make, fault in (
            (lambda: Cifar10(path, "test"), "must be uint8"),
            (lambda: Cifar100(path), "must be cifar-100-python.tar.gz"),
            (lambda: Imdb(path), "has no reviews"),
            (lambda: Cifar10(cut, "test"), "not a whole tar archive"),
            (lambda: Imdb(self.write("page", b"<html>")), "not a whole tar archive"),
        ):
            with self.assertRaisesRegex(ValueError, fault):
                make()

    def test_a_missing_archive_is_asked_for(self):
        with self.assertRaisesRegex(RuntimeError, "Put aclImdb_v1.tar.gz in .*data.imdb"):
            Imdb()


class Housing(DataCase):
    def test_the_shipped_table_needs_no_download(self):
        train, test = (list(UCIHousing(mode=mode)) for mode in ("train", "test"))
        self.assertEqual((len(train), len(test), train[0][1].tolist()), (404, 102, [24]))
        features, price = next(sampan.dataset.uci_housing.train()())
        self.assertAlmostEqual(features[0], (0.00632 - 3.61352356) / (88.9762 - 0.00632))
        self.assertEqual((features.dtype, price.shape), (np.float64, (1,)))

    def test_rows_may_be_saved_by_windows_or_wrapped(self):
        text = "\ufeff" + "1\t" * 13 + "5\r\n\r\n" + "3 " * 11 + "\r\n3 1 6"
        self.write("housing.data", text.encode())
        self.assertEqual(UCIHousing(mode="test").data.tolist(), [[0.5] * 12 + [0, 6]])

    def test_a_bad_row_is_named(self):
        row = "1 " * 14 + "\n"
        for text, fault in (
            ("CRIM ZN\n" + row, "line 1: .* got 'CRIM'"),
            (row + row.replace(" ", ","), "line 2: .* got '1,1,"),
            (row + row[2:] + row, "line 2: a row must have 14 numbers, got 13"),
            (row + "2 " + row + row, "line 2: a row must have 14 numbers, got 15"),
            (row.replace("1", "nan", 1), "got 'nan'"),
            ("\n", "is empty"),
        ):
            with self.assertRaisesRegex(ValueError, fault):
                UCIHousing(self.write("table", text.encode()))


class ImageFiles(DataCase):
    def test_each_backend_reads_its_form(self):
        path = self.write("red/a.ppm", b"P6 2 1 255 " + bytes([200, 1, 2] * 2))
        with sampan.vision.image_load(path) as opened:
            self.assertEqual(opened.size, (2, 1))
        self.assertEqual(image.image_load(path, "cv2").tolist(), [[[2, 1, 200]] * 2])
        self.assertEqual(image.image_load(path, "tensor")[:, 0, 0].tolist(), [200, 1, 2])
        self.addCleanup(image.set_image_backend, "pil")
        image.set_image_backend("cv2")
        self.assertEqual(DatasetFolder(self.data)[0][0].tolist(), [[[200, 1, 2]] * 2])

    def test_is_valid_file_chooses(self):
        self.write("a/kept.npy", b"")
        self.write("a/other.png", b"")
        chosen = DatasetFolder(self.data, os.path.basename, is_valid_file=lambda p: "kept" in p)
        self.assertEqual(list(chosen), [("kept.npy", 0)])
