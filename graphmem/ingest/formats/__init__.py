"""The file formats. A new one is a module with a FORMAT, listed here."""

from graphmem.errors import InputError
from graphmem.ingest.decoding import NotText
from graphmem.ingest.document import Document
from graphmem.ingest.formats import (
    agent_logs,
    captions,
    chatgpt,
    claude,
    mail,
    mem0,
    messages,
    sharegpt,
    slack,
    social,
    table,
    telegram,
    transcript,
    whatsapp,
)
from graphmem.ingest.formats.base import Format
from graphmem.ingest.turns import WHOSE_KEYS, keys

__all__ = ["FORMATS", "Format", "detect", "format_named"]

# The most particular first.
FORMATS = (
    *(agent_logs.CLAUDE_CODE, agent_logs.CODEX, chatgpt.FORMAT, claude.FORMAT, telegram.FORMAT),
    *(slack.FORMAT, social.MESSENGER, social.DISCORD, mem0.FORMAT, sharegpt.FORMAT),
    *(messages.FORMAT, mail.FORMAT, captions.FORMAT, table.FORMAT, whatsapp.FORMAT),
    transcript.FORMAT,
)
_NAMES: dict[str, Format] = {name: format for format in FORMATS for name in format.names}


def format_named(name: str | None) -> Format | None:
    if name is None or name == "auto":
        return None
    if str(name).lower() not in _NAMES:
        raise InputError(f"unknown format {name!r}; use one of {', '.join(sorted(_NAMES))}")
    return _NAMES[name.lower()]


def detect(document: Document, chosen: Format | None) -> Format | None:
    """The format to read with; None for a file in a folder or zip that is no conversation."""
    if not document.named:
        try:
            candidates = [chosen] if chosen else FORMATS
            found = next((format for format in candidates if format.recognises(document)), None)
            return found if chosen or not _other_records(document, found) else None
        except NotText:
            return None
    if not document.head.strip():
        raise InputError(f"{document.name}: the file is empty")
    if found := chosen or next((format for format in FORMATS if format.recognises(document)), None):
        if not chosen and (kind := _other_records(document, found)):
            raise InputError(
                f"{document.name}: its records look like {kind}, not messages; store records with "
                f"`graphmem load`, or if these are messages give --format {found.names[0]}"
            )
        return found
    # These readers can say what is wrong with it.
    suffixes = {suffix.lower() for suffix in document.path.suffixes}
    if document.is_json or suffixes & {".json", ".jsonl", ".ndjson"}:
        return messages.FORMAT
    if suffixes & {".csv", ".tsv"}:
        return table.FORMAT
    if whatsapp.resembles(document):
        return whatsapp.FORMAT
    if labels := transcript.field_labels(document):
        raise InputError(
            f"{document.name}: its labels ({', '.join(labels[:3])}) look like headings or fields, "
            "not people; if they do speak, give --format transcript"
        )
    raise InputError(
        f"{document.name}: not a known format; give JSON messages, an app's export, CSV with a "
        'header or "Name: text" lines, or name the format with --format'
    )


def _other_records(document: Document, format: Format | None) -> str | None:
    """Where nothing but a "name" could be a speaker, "level" or "value" gives a record away."""
    if format is table.FORMAT:
        names = table.columns_of(document)
    elif format is messages.FORMAT:
        names = [key for each in document.samples for key in each]
    else:
        return None
    said = {*keys("role"), *keys("kind"), *keys("speaker"), *keys("session"), *WHOSE_KEYS}
    if not (said - {"name"}).isdisjoint(names):
        return None
    texts = {*keys("content")}.intersection(names)
    if texts and {"level", "levelname", "loglevel", "severity"}.intersection(names):
        return "a program's log"
    return "settings or a table of values" if texts == {"value"} and "name" in names else None
