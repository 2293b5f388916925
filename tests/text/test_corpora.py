import functools
import http.server
import threading
import zipfile

import pytest

from my_library import InputError
from my_library.text import corpora
from tests.support import ARTICLES, DATA, TREEBANK, needs_data


def test_local_folder_and_parts(monkeypatch):
    monkeypatch.setenv("MY_LIBRARY_DATA", str(ARTICLES.parent))
    source = corpora.resolve("corpus:corpus#dev", [".xml"])
    assert [file.name for file in source.files] == ["fire.xml", "flood.xml", "strike.xml"]
    assert source.select(range(10)) == [6, 7]
    with pytest.raises(InputError, match="FROM:TO"):
        corpora.resolve("corpus:corpus#70:20", [".xml"])


def test_download_without_a_local_folder(monkeypatch, tmp_path):
    (tmp_path / "tiny").write_bytes(TREEBANK.read_bytes())
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(ARTICLES / "fire.xml", "top/xml/fire.xml")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        urls = {"ud/tiny.conllu": f"{address}/tiny", "news/xml": f"{address}/all.zip!top/xml"}
        monkeypatch.delenv("MY_LIBRARY_DATA", raising=False)
        monkeypatch.setattr(corpora, "URLS", urls)
        monkeypatch.setattr("allennlp.common.file_utils.CACHE_DIRECTORY", str(tmp_path / "cache"))
        (treebank,) = corpora.resolve("corpus:ud", [".conllu"]).files
        (article,) = corpora.resolve("corpus:news/xml", [".xml"]).files
        server.shutdown()
    assert (treebank.name, treebank.read_bytes()) == ("tiny.conllu", TREEBANK.read_bytes())
    assert article.name == "fire.xml"
    with pytest.raises(InputError, match="no public address"):
        corpora.resolve("corpus:ic", [".xml"])


@needs_data
def test_addresses_name_the_commits_of_the_local_copies():
    for name, url in corpora.URLS.items():
        commit = next(
            part[:40] for part in url.split("/") if len(part) >= 40 and part[:40].isalnum()
        )
        assert commit in (DATA / name.split("/")[0] / "SOURCE.md").read_text(), name
