"""Bytes become text: UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ending."""

import codecs
import io
import re
from typing import IO

import chardet

from graphmem.errors import InputError

_SAMPLE_BYTES = 65_536
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_NARROW = ("utf-8", "utf-8-sig", "ascii", "cp1252")
# Too easily taken for one another to be read on a guess.
_REFUSED = ("cp1251", "cp1253", "cp1255", "cp1256", "gb18030", "cp932", "cp949", "big5hkscs")
_LIKELY = 0.05  # a stray accent in English text scores less
_MAIL = re.compile(rb"(?is).{0,8000}\ncontent-type:[^\n]*\s*charset=")  # states its own encodings


class NotText(InputError):
    """The file is an image, a spreadsheet or some other binary."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Byte by byte, since the first accent may come after the sample, or from a second program.
codecs.register_error("graphmem-windows-1252", _as_windows_1252)


def as_text(stream: IO[bytes], name: str) -> io.TextIOWrapper:
    sample = stream.read(_SAMPLE_BYTES).replace(b"\x1b", b" ")  # a terminal's colours are text
    stream.seek(0)
    guess = chardet.detect(sample, include_encodings=_WIDE + _NARROW + _REFUSED, compat_names=False)
    if guess["encoding"] is None:
        raise NotText(f"{name}: not a text file; give JSON, CSV, text, or a zip of those")
    encoding = codecs.lookup(guess["encoding"]).name
    if encoding in _REFUSED and guess["confidence"] > _LIKELY and not _MAIL.match(sample):
        raise InputError(f"{name}: the encoding seems to be {encoding}; save it as UTF-8")
    if encoding in _WIDE:
        return io.TextIOWrapper(stream, encoding, "replace")
    return io.TextIOWrapper(stream, "utf-8-sig", "graphmem-windows-1252")
