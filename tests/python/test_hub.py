import io
import sys
import zipfile

from data_case import DataCase

import sampan as paddle
from sampan import hub
from sampan.utils import download

HUBCONF = '''
dependencies = ["json"]

def scaled(by=1):
    """A multiple of a number from the next file."""
    from hub_neighbour import NUMBER
    return NUMBER * by

def _hidden(): pass
'''


class Hub(DataCase):
    def serve(self, contents):
        """Gives `contents` for every download, and lists the addresses that were asked."""
        asked = []

        def fetch(url, path, md5sum):
            asked.append(url)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)

        self.patch(download, "fetch", fetch)
        return asked

    def test_a_repository_is_downloaded_once_and_offers_its_functions(self):
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
            files.writestr("models-dev/hubconf.py", HUBCONF)
            files.writestr("models-dev/hub_neighbour.py", "NUMBER = 7")
        asked, path = self.serve(archive.getvalue()), sys.path.copy()
        self.assertEqual(hub.list("me/models:dev"), ["scaled"])
        self.assertRegex(hub.help("me/models:dev", "scaled"), "^A multiple")
        self.assertEqual(hub.load("me/models:dev", "scaled", by=3), 21)
        self.assertEqual(asked, ["https://github.com/me/models/archive/dev.zip"])
        self.assertEqual(sys.path, path)
        self.assertRaisesRegex(RuntimeError, "no function 'vgg'", hub.load, "me/models:dev", "vgg")
        self.assertRaisesRegex(ValueError, "owner/name", hub.list, "../models")

    def test_a_local_folder_names_the_packages_that_it_lacks(self):
        self.write("hubconf.py", HUBCONF.replace("json", "no_such_package").encode())
        with self.assertRaisesRegex(RuntimeError, "needs the packages no_such_package"):
            hub.load(self.data, "scaled", source="local")

    def test_weights_are_downloaded_once(self):
        paddle.save({"w": paddle.to_tensor([1, 2])}, file := io.BytesIO())
        asked, url = self.serve(file.getvalue()), "https://example.com/w.pdparams"
        self.assertEqual(hub.load_state_dict_from_url(url)["w"].tolist(), [1, 2])
        self.assertEqual(hub.load_state_dict_from_url(url, map_location="np")["w"].dtype, "int64")
        self.assertEqual(asked, [url])
