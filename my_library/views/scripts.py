"""The pages' scripts: the ``.js`` files among the templates. A page may run these and no other."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup


@cache
def _sources() -> dict[str, str]:
    found = (files(__package__) / "templates").iterdir()
    return {
        each.name.removesuffix(".js"): each.read_text("utf-8")
        for each in sorted(found, key=lambda each: each.name)
        if each.name.endswith(".js")
    }


def script(name: str) -> Markup:
    """The element for ``name.js``, or nothing if there is no such file."""
    return Markup(f"<script>{_sources()[name]}</script>" if name in _sources() else "")


def allowed_scripts() -> Markup:
    """Their hashes, for a content security policy."""
    digests = (b64encode(sha256(each.encode()).digest()) for each in _sources().values())
    return Markup(" ".join(f"'sha256-{digest.decode()}'" for digest in digests))
