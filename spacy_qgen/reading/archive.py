"""The zip files that Word, PowerPoint and EPUB are, read within a limit."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lxml import etree

from ..errors import QGenError
from ..limits import MAX_TAGS, MAX_UNZIPPED

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Office wraps an encrypted file in, and what its old formats are


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = self._zip.namelist()
        self._bytes = self._tags = 0

    def read(self, name: str) -> bytes:
        part = self._zip.getinfo(name)
        self._bytes += part.file_size
        if self._bytes > MAX_UNZIPPED:
            raise QGenError(f"its text unzips to over {MAX_UNZIPPED // 10**6} MB, the limit. Split it.")
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile  # these formats allow no other method, and Python bounds no other
        with self._zip.open(part) as file:
            content = file.read(part.file_size + 1)  # a part may be larger than it says
        self._tags += content.count(b"<")
        if self._tags > MAX_TAGS:
            raise QGenError(f"its text unzips to over {MAX_TAGS:,} tags, the limit. Split it.")
        return content

    def rewritten(self, mend: Callable[[str, etree._Element], None]) -> io.BytesIO:
        """A copy in which `mend` has changed each XML part, and pictures and videos are empty."""
        parts = {name: self.read(name) for name in self.names if name.lower().endswith((".xml", ".rels"))}
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as out:
            for name in dict.fromkeys(self.names):
                part = parts.pop(name, b"")
                if part and name.startswith(("word/", "ppt/")):
                    mend(name, root := parse(part))
                    part = etree.tostring(root)
                out.writestr(name, part)
        return copy


def parse(xml: bytes) -> etree._Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


@contextmanager
def opened(data: bytes, source: str, kind: str, ending: str) -> Iterator[Archive]:
    """What goes wrong in the block is said in one line."""
    if data.startswith(_COMPOUND_FILE):
        raise QGenError(
            f"{source}: this has a password, or is in an old format. Save it as {ending}, with no password."
        )
    try:
        yield Archive(data)
    except QGenError as error:
        raise QGenError(f"{source}: {str(error)[0].lower()}{str(error)[1:]}") from None
    except MemoryError:
        raise
    except Exception as error:  # the libraries pass on whatever their zip and XML readers raise
        raise QGenError(f"{source}: this is not {kind}, or it is damaged.") from error
