import io
import tarfile

import pytest

from tests.patches.archives import RULES


@pytest.fixture
def altered(tmp_path):
    def pack(files, base=RULES, link=None):
        with tarfile.open(path := tmp_path / "model.tar.gz", "w:gz") as archive:
            for name, data in (base | files).items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
            if link:
                archive.addfile(link)
        return path

    return pack
