"""The examples in the README and the docs give what they show, and their links lead somewhere."""

import doctest
import os
import re
import subprocess

import pytest

from tests.support import BIN, ROOT, needs_data

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    ROOT / "my_library/pretrained/README.md",
]
# These models download their encoder, so they run with the tests on real corpora.
DOWNLOADS = re.compile(r"allennlp subevents|allennlp parse(?!.*de-parser-fast)")


def blocks(language):
    for page in PAGES:
        for at, block in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)):
            marks = [needs_data] if DOWNLOADS.search(block) else []
            yield pytest.param(block, id=f"{page.stem}-{at}", marks=marks)


@pytest.mark.parametrize("block", list(blocks("console")))
def test_commands(block, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        warnings = re.sub(r"allennlp: Downloading .*\n", "", done.stderr)
        assert (done.returncode, (warnings + done.stdout).split()) == (0, expected.split())


@pytest.mark.parametrize("block", list(blocks("pycon")))
def test_python(block):
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(block, {}, "docs", None, 0)
    )
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        assert (path := page.parent / (target or page.name)).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
