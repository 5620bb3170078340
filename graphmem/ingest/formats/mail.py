"""Mail in an mbox or an .eml file. Only what each sender wrote is kept, not what they quote."""

import email
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from itertools import chain, pairwise

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.decoding import as_text
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import UNREADABLE, Conversation, Format, PlainText
from graphmem.ingest.turns import Turn, clean, spoken
from graphmem.model.record import content_id

AUTOMATIC = "automatic or bulk mail"
DISCARDED = "draft, spam or deleted mail"

_ENVELOPE = re.compile(
    rb"(?:\xef\xbb\xbf)?From (?:\S+(?: at \S+)? +(\w{3},? .*\d:\d\d.*)|(?:\S+@\S+|-)? *$)"
)
_HEADER = re.compile(rb"[!-9;-~]+:")
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]", re.I)  # Thunderbird keeps them until it compacts
_HEADERS = re.compile(r"\s*(?:From .*\n)?((?:[!-9;-~]+:.*\n(?:[ \t]+\S.*\n)*)+)")
_ESCAPED = re.compile(rb"^>(?=>*From )")
_UNSENT = re.compile(r"(?:^|,)(?:Spam|Trash|Drafts?)(?:,|$)")
# What follows these is another person's mail, or a signature.
_END = re.compile(
    r"^(?:-- ?$|-{2,} ?(?:Original|Forwarded|Ursprüngliche|Weitergeleitete|Message|Mensa)[^\n]*--$"
    r"|Begin forwarded message:|Sent from my \w+( \w+)?$|Get Outlook for "
    r"|(?:_{10,}\n+)?\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От) ?:"
    r"(?=(?:.+\n){0,4}.*(?:@|\d[:.h]\d\d|^\*?(?:Subject|Sent):)).+\n"  # or it may be a journey
    r"(?:\*?\w[\w ]{0,15}:.*(?:\n|$)){2})",
    re.M,
)
# "On 25 March, Ana <ana@example.org> wrote:", which may be wrapped, in any language.
_ATTRIBUTION = (
    r"(?:(?:On|Am|Le|El|Em|Il|Op) .*\d:\d\d.*\n.{0,80}|(?=.*(?:\d[:/.]\d|\d{4}|@|wrote)).*)"
)
_QUOTE = re.compile(rf"^(?:{_ATTRIBUTION}[:：]\n+)?(?:>.*(?:\n|$))+", re.M)
_UNMARKED_QUOTE = re.compile(r"^On .{0,200}\d.{0,200}\n?.{0,80}wrote:$", re.M)


def _recognises(document: Document) -> bool:
    headers = _HEADERS.match(document.head)
    names = re.findall(r"^([\w-]+):", headers[1].lower(), re.M) if headers else []
    is_mail = {"to", "subject", "message-id", "received", "date"} & set(names)
    has_address = headers and re.search(r"^from:.*\n?.*@", headers[1], re.M | re.I)
    return bool(
        is_mail and (has_address or ("from" in names and document.head.startswith("From ")))
    )


def _read(document: Document) -> Iterator[Conversation]:
    yield Conversation(_turn(*mail) for mail in _mails(document))


def _mails(document: Document) -> Iterator[tuple[Message, str, str]]:
    """Each mail, with the time on its envelope and its place."""
    content, delivered, start = bytearray(), "", 1
    for number, (line, following) in enumerate(pairwise(chain(document.byte_lines(), [b""])), 1):
        if (envelope := _ENVELOPE.match(line)) and (_HEADER.match(following) or not content):
            if content.strip():
                yield _parsed(content, document.at_line(start)), delivered, document.at_line(start)
            content, delivered, start = bytearray(), (envelope[1] or b" ").decode("latin-1"), number
        elif len(content) > limits.OBJECT_CHARACTERS:
            size = f"{limits.OBJECT_CHARACTERS:,} characters"
            raise InputError(f"{document.at_line(start)}: the mail is over the limit of {size}")
        elif content or line.strip():
            content += _ESCAPED.sub(b"", line) if delivered else line
    if content.strip():
        yield _parsed(content, document.at_line(start)), delivered, document.at_line(start)


def _parsed(content: bytearray, place: str) -> Message:
    try:
        return email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise InputError(f"{place}: the mail's parts are nested too deep") from None


def _turn(mail: Message, delivered: str, place: str) -> Turn:
    header = {
        key.lower(): _text(v.encode("ascii", "surrogateescape"), None)
        for key, v in mail.raw_items()
    }
    if _UNSENT.search(header.get("x-gmail-labels", "")) or _EXPUNGED.match(
        header.get("x-mozilla-status", "")
    ):
        return Turn(place, skip=DISCARDED)
    is_bulk = "list-unsubscribe" in header or header.get("precedence", "").lower() in (
        "bulk",
        "junk",
    )
    if (
        header.get("auto-submitted", "no").lower() != "no"
        or mail.get_content_type() == "multipart/report"
        or "x-imap" in header  # a mail program's record of the folder
        or (is_bulk and "list-post" not in header)  # people write to a discussion list
    ):
        return Turn(place, skip=AUTOMATIC)
    sender = " ".join(header.get("from", "").split())
    if not sender and delivered:  # nobody can mend one mail of a mailbox
        return Turn(place, skip=UNREADABLE)
    if not sender:
        raise InputError(f'{place}: the mail has no "From" header')
    shown, bracket, _ = sender.rpartition("<")  # parseaddr gives up on a comma with no quotes
    name, address = parseaddr(sender)
    name = _words(shown.strip(' "').replace('\\"', '"') if bracket else name) or address or sender
    text = _END.split(_body(mail), maxsplit=1)[0]
    text = _UNMARKED_QUOTE.split(_QUOTE.sub("", text), maxsplit=1)[0]
    thread = " ".join(header.get(key, "") for key in ("references", "in-reply-to", "message-id"))
    subject = clean(" ".join(_words(header.get("subject", "")).split()))[: limits.LABEL_CHARACTERS]
    root = header.get("x-gm-thrid") or next(iter(re.findall(r"<[^<>]+>", thread)), subject)
    stamp = _time(header.get("date", "")) or _time(delivered) or header.get("date")
    turn = spoken(place, text, name=name, stamp=stamp, session=f"mail-{content_id(root)}")
    turn.metadata = {"subject": subject} if subject else {}
    return turn


def _time(text: str) -> object:
    if re.search(r"\d\s?[AP]M\b", text, re.I):  # which the parser below would ignore
        return text
    with suppress(ValueError, OverflowError, IndexError):
        return parsedate_to_datetime(text)
    return None


def _words(header: str) -> str:
    with suppress(MessageError, LookupError, ValueError):
        return str(make_header(decode_header(header))) if "=?" in header else header
    return header


def _body(part: Message) -> str:
    kind, inner = part.get_content_type(), part.get_payload()
    if part.get_content_disposition() == "attachment" or kind.startswith("message/"):
        return ""
    if isinstance(inner, list):
        parts = [each for each in inner if isinstance(each, Message)]
        if kind != "multipart/alternative":
            return "\n".join(filter(None, map(_body, parts)))
        parts.sort(key=lambda each: each.get_content_type() != "text/plain")
        return next(filter(str.strip, map(_body, parts)), "")
    content = part.get_payload(decode=True)
    if (
        kind not in ("text/plain", "text/html")
        or part.get_filename()
        or not isinstance(content, bytes)
    ):
        return ""
    text = _text(content, part.get_content_charset()).replace("\r\n", "\n")
    if kind == "text/html":
        text = PlainText.of(
            " ".join(text.split()), without=("blockquote", "head", "style", "script")
        )
        text = re.sub(r"^ +|^On .*wrote: ?$|^.*\d:\d\d.*@.*: ?$", "", text, flags=re.M)
    elif str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!^--) \n(?=[^>\n])", joint, text, flags=re.M)
    return re.sub(r"(?<![ \t])[ \t]+$", "", text.replace("\xa0", " "), flags=re.M)


def _text(content: bytes, charset: str | None) -> str:
    """Mail that claims Latin-1 is Windows-1252, and mail that claims wrongly is guessed."""
    with suppress(LookupError, ValueError):
        return content.decode("cp1252" if charset == "iso-8859-1" else charset or "utf-8")
    with suppress(InputError):
        return as_text(io.BytesIO(content), "").read()
    return content.decode(errors="replace")


FORMAT = Format(("mbox", "eml"), _recognises, _read)
