"""The words of a name, as they are compared."""

import re
import unicodedata

_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")  # people type "Jose" for José
_WORD = re.compile(r"[^\W_]+[+#]*")


def name_words(name: str) -> list[str]:
    plain = name.casefold()
    if not plain.isascii():
        plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", plain))
        plain = unicodedata.normalize("NFC", plain).replace("’", "")
    return _WORD.findall(plain.replace("'", ""))


def exact_spelling(name: str) -> str:
    """What two exact names must share to be one: all but letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())
