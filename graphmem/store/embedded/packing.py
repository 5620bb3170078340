"""Deflating the records that are most of a file, and that questions seldom read.

Messages, passages and the graph stay plain text, so a search of the file shows what it holds.
"""

import zlib

from graphmem.errors import StoreError

_PACKED = ("claim", "extraction", "naming")
_WINDOW = -12  # 4 kB, and no header
# What such records have in common. It is part of the format: a file cannot be read with another.
_COMMON = (
    b'{"id":"","mention":,"day":null,"owner_id":"","alias_of":null,"offers":["is:","name:",'
    b'"contains:","exact:","part:"],"identity":"thing:","entity_id":""}"assertions":[{"start":0,'
    b'"antecedents":[],"model":""}"kind":"event","text":"","verb":"","head":"","arguments":[{'
    b'"role":"object","mention":{"name":"","form":"name","type":"place"}}],"until":null,"times":1,'
    b'"again":false,"reschedules":false}"period":{"start":"2024-01-01T00:00:00Z","end":"2024-",'
    b'"precision":"day","approximate":false},"exact":true}"phase":"begins"'
    b'{"id":"","assertion":{"start":0,"end":0,"subject":{"name":"me","form":"speaker",'
    b'"type":"person","noun":"","owner":null,"number":null,"unit":"","period":null,"exact":false},'
    b'"modality":"asserted","period":null,"corrects":false,"replaces":"","never":false,'
    b'"reason":"","confidence":1.0,"kind":"fact","predicate":"","object":{"name":"",'
    b'"form":"thing","type":"thing","noun":""},"phase":"holds","until":null,"previous":null,'
    b'"attribute":false,"slot":"","implied":false,"subject_is":"named","senses":[]},"evidence":{'
    b'"message_id":"","speaker":"user","said_at":"2024-","quote":""},"signature":"","namings":{'
    b'"subject":"","object":""},"entities":{"subject":"","object":""},"group":"",'
    b'"corrected_at":null,"is_typed":false,"is_repeat":false,"predicate":"","declared":null,'
    b'"apart":null,"cells":[],"link":{"predicate":"unknown","attribute":true,"subject":"",'
    b'"turned":false,"chance":0.9,"rivals":{}},"place":0}\n["attribute:","cell:","entity:",'
    b'"from:","group:","loose","naming:","relation:","slot:about:","slot:chat:","slot:named:",'
    b'"slot:typed:","slot:value:","spans:","typed:"]'
)
_PRIMED = zlib.compressobj(wbits=_WINDOW, memLevel=3, zdict=_COMMON)


def pack(kind: str, body: str) -> str | bytes:
    if kind not in _PACKED:
        return body
    deflater = _PRIMED.copy()
    return deflater.compress(body.encode()) + deflater.flush()


def unpack(stored: str | bytes) -> str:
    if isinstance(stored, str):
        return stored
    try:
        return zlib.decompressobj(_WINDOW, _COMMON).decompress(stored).decode()
    except (zlib.error, UnicodeDecodeError) as error:
        raise StoreError("A record is damaged; restore the memory from a backup.") from error
