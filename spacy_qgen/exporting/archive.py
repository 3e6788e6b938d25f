"""Zip files, for QTI and Word."""

import io
from collections.abc import Mapping
from typing import TextIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def write_archive(files: Mapping[str, str | bytes], out: TextIO) -> None:
    with io.BytesIO() as data:
        with ZipFile(data, "w") as package:
            for name, content in files.items():
                info = ZipInfo(name)  # undated, so that the same questions give the same bytes
                info.external_attr = 0o644 << 16
                package.writestr(info, content, ZIP_DEFLATED)
        out.buffer.write(data.getvalue())
