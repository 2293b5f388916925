"""Read the members of a ZIP file within a limit."""

import posixpath
import zipfile
import zlib
from io import BytesIO
from urllib.parse import unquote

from my_library.errors import InputError
from my_library.text.readers.base import File

MAX_UNPACKED = 100_000_000


def holds(file: File, member: str) -> bool:
    """Whether a file is a whole ZIP file with this member."""
    try:
        return file.data.startswith(b"PK") and member in Package(file, "ZIP")
    except InputError:
        return False


def resolve(base: str, link: str) -> str:
    """The member that a link in the member ``base`` points to.

    >>> resolve("book/toc.ncx", "../text/One%20more.html#top")
    'text/One more.html'
    """
    path = unquote(link.partition("#")[0]) or posixpath.basename(base)
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path)).lstrip("/")


class Package:
    """Only the members that are read count towards the limit, so pictures do not."""

    def __init__(self, file: File, format_name: str) -> None:
        self._name = file.name
        self._damaged = f"{file.name}: not a whole {format_name} file"
        self._unpacked = 0
        try:
            self._zip = zipfile.ZipFile(BytesIO(file.data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(f"{self._damaged} ({error})") from None
        self._members = {each.filename.lower(): each for each in self._zip.infolist()}

    def __contains__(self, member: str) -> bool:
        return member.lower() in self._members

    def open(self, member: str) -> File:
        if member not in self:
            raise InputError(f"{self._damaged} ({member} is missing)")
        info = self._members[member.lower()]
        self._unpacked += info.file_size
        if self._unpacked > MAX_UNPACKED:
            raise InputError(f"{self._name}: its text unpacks to over {MAX_UNPACKED:,} bytes")
        # Python cannot limit what the other methods unpack, and neither format allows them.
        if info.flag_bits & 1 or info.compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):
            raise InputError(f"{self._name}: {member} is encrypted or packed in an unusual way")
        try:
            with self._zip.open(info) as stream:
                return File(f"{self._name}/{member}", stream.read(info.file_size))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise InputError(f"{self._damaged} ({error})") from None
