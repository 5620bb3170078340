"""Bytes become text: UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ending."""

import codecs
import io
import re
from typing import IO, TextIO

from graphmem.errors import InputError

_SAMPLE_BYTES = 65_536
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
# Western text has an accent here and there. Cyrillic, Greek or CJK has whole words of high bytes.
_FOREIGN_WORD = re.compile("[\udc80-\udcff]{4}")


class NotText(InputError):
    """The file is an image, a spreadsheet or some other binary."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Byte by byte, so that a log which two programs appended to is read too.
codecs.register_error("graphmem-windows-1252", _as_windows_1252)


def as_text(stream: IO[bytes], name: str) -> TextIO:
    encoding = _encoding(stream.read(_SAMPLE_BYTES), name)
    stream.seek(0)
    errors = "graphmem-windows-1252" if encoding.startswith("utf-8") else "replace"
    return io.TextIOWrapper(stream, encoding, errors)


def _encoding(sample: bytes, name: str) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    if len(_CONTROL.findall(sample)) > 2 + len(sample) / 50 or sample.startswith(b"%PDF"):
        raise NotText(f"{name}: not a text file; give JSON, CSV, text, or a zip of those")
    text = sample.decode("utf-8", "surrogateescape")
    if len(_FOREIGN_WORD.findall(text)) * 4 > 4 + len(_NOT_UTF8.findall(text)) / 4:
        raise InputError(f"{name}: not UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return "utf-8"
