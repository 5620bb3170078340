"""Labelled messages as frames, varied anew for each epoch, and put in batches."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch

from graphmem.language.frames import Frame
from graphmem.language.tagger import LAYERS, MODALITIES, PHASES, POINTERS, tokenize
from training import corpus
from training.tagger.network import SHUT

BATCH_TOKENS = 600
MOST_SENSES = 500
UNNAMED = -100  # the class that torch leaves out of a loss
_FLAGS = {"not": "negated", "maybe": "hypothetical", "planned": "planned"}
_NAME = re.compile(r"(?!(?:I|My|We|Our|He|She|It|They|His|Her|Their|You|Your)\b)([A-Z][\w-]+ ?)+")


class Message(NamedTuple):
    text: str
    frames: list[Frame]


def read_messages(files):
    faults = []
    examples = [one for file in files for one in corpus.read_statements(file, faults)]
    for fault in faults:
        print(fault)
    return [Message(one.text, [*map(_frame, one.labels)]) for one in examples]


def _frame(label):
    return Frame(
        {"_": "speaker", "^": "earlier"}.get(label.subject, label.subject),
        label.kind,
        label.value,
        label.words,
        PHASES[corpus.PHASES.index(label.phase)],
        next((modality for flag, modality in _FLAGS.items() if flag in label.flags), "asserted"),
        "fix" in label.flags,
        *map(label.extras.get, corpus.EXTRAS),
        senses=(label.slot.rpartition("/")[2],) if label.slot else (),
    )


def senses_in(messages):
    """The names that the threads give most often to their slots."""
    names = Counter(name for _, frames in messages for frame in frames for name in frame.senses)
    return [name for name, _ in names.most_common() if name.isalpha()][:MOST_SENSES]


def varied(messages, random):
    """The messages with other names, other case and less punctuation, and some of them joined."""
    names = defaultdict(list)
    for message in messages:
        for slot, name in _names(message):
            names[slot].append(name)
    result = []
    for message in random.sample(messages, len(messages)):
        for slot, name in _names(message):
            if random.random() < 0.35:
                message = _rewrite(message, rf"\b{re.escape(name)}\b", random.choice(names[slot]))
        if random.random() < 0.12:
            message = _rewrite(message, r"[.,!?]+(?= |$)", "")
        if random.random() < 0.15 and len(message.text.lower()) == len(message.text):
            message = message._replace(text=message.text.lower())
        if result and random.random() < 0.1 and _can_follow(result[-1], message):
            message = _join(result.pop(), message)
        result.append(message)
    return result


def _names(message):
    found = {}
    for frame in message.frames:
        for part in ("subject", "value", "previous"):
            span = getattr(frame, part)
            if isinstance(span, tuple) and frame.kind != "event":
                name = message.text[slice(*span)]
                # A capital at the start of a sentence does not show a name.
                if _NAME.fullmatch(name) and re.search(r"[\w,] $", message.text[: span[0]]):
                    found[name] = (frame.kind, part == "subject")
    return [(slot, name) for name, slot in found.items()]


def _rewrite(message, pattern, new):
    """Replace each match that no span starts or ends inside."""
    for match in reversed([*re.finditer(pattern, message.text)]):
        start, end = match.span()
        spans = (getattr(frame, part) for frame in message.frames for part in POINTERS)
        edges = [edge for span in spans if isinstance(span, tuple) for edge in span]
        if not any(start < edge < end + (not new) for edge in edges):
            frames = [_shift(frame, end, len(new) - (end - start)) for frame in message.frames]
            message = Message(message.text[:start] + new + message.text[end:], frames)
    return message


def _shift(frame, start, by):
    spans = {part: getattr(frame, part) for part in POINTERS}
    moved = {
        part: tuple(edge + by * (edge >= start) for edge in span)
        for part, span in spans.items()
        if isinstance(span, tuple)
    }
    return replace(frame, **moved)


def _can_follow(first, second):
    """What follows "pretend that..." is not meant, and an unsaid subject would gain a meaning."""
    is_plain = first.frames or not re.search(_MAKE_BELIEVE, first.text, re.IGNORECASE)
    is_whole = all(isinstance(frame.subject, tuple) for frame in second.frames)
    return is_plain and is_whole and len(first.text) + len(second.text) < 300


_MAKE_BELIEVE = r"pretend|imagine|suppose|play|story|write|translat|example|say|character|:"


def _join(first, second):
    text = first.text + (". " if first.text[-1].isalnum() else " ")
    moved = [_shift(frame, 0, len(text)) for frame in second.frames]
    return Message(text + second.text, first.frames + moved)


@dataclass
class Batch:
    ids: torch.Tensor
    shapes: torch.Tensor
    opens: torch.Tensor
    padding: torch.Tensor
    anchors: torch.Tensor  # for each frame: its row, token and layer
    pointers: torch.Tensor
    classes: torch.Tensor


def batches(messages, tokenizer, senses, random):
    """Messages of like length go together, so that little is padding."""
    rows = [(tokenize(tokenizer, message.text), message.frames) for message in messages]
    groups = [[]]
    for row in sorted(rows, key=lambda row: len(row[0].ids)):
        if (len(groups[-1]) + 1) * _rounded(len(row[0].ids)) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(row)
    random.shuffle(groups)
    return [_batch(group, senses) for group in groups]


def _rounded(length):
    """Torch compiles a kernel for each shape, so batches keep to a few."""
    step = 3 if length <= 24 else 4 if length <= 48 else 8
    return -(-length // step) * step


def _batch(rows, senses):
    anchors, pointers, classes = [], [], []
    for row, (tokens, frames) in enumerate(rows):
        for frame in sorted(frames, key=lambda frame: _token_span(tokens, frame.subject)):
            spans = [_token_span(tokens, getattr(frame, part)) for part in POINTERS]
            position, layer = spans[0][0], LAYERS.index("event") * (frame.kind == "event")
            if frame.value is None:
                position = spans[2][0] or spans[1][0] % (len(tokens.ids) - 1)
                layer = LAYERS.index("no value")
            if (row, position, layer) in anchors:
                layer = LAYERS.index("second state")
            if (row, position, layer) in anchors or not (tokens.opens[position] or position == 0):
                continue
            anchors.append((row, position, layer))
            pointers.append(spans)
            kind, phase = corpus.KINDS.index(frame.kind), PHASES.index(frame.phase)
            sense = next((senses.index(name) for name in frame.senses if name in senses), UNNAMED)
            classes.append((kind, phase, MODALITIES.index(frame.modality), frame.corrects, sense))
    longest = _rounded(max(len(tokens.ids) for tokens, _ in rows))

    def padded(part, filler=0):
        lists = [part(tokens) for tokens, _ in rows]
        return torch.tensor([one + [filler] * (longest - len(one)) for one in lists])

    return Batch(
        padded(lambda tokens: tokens.ids),
        padded(lambda tokens: tokens.shapes),
        padded(lambda tokens: [1, *tokens.opens[1:]]),
        padded(lambda tokens: [0.0] * len(tokens.ids), SHUT),
        torch.tensor(anchors, dtype=torch.long).view(-1, 3),
        torch.tensor(pointers, dtype=torch.long).view(-1, len(POINTERS), 2),
        torch.tensor(classes, dtype=torch.long).view(-1, 5),
    )


def _token_span(tokens, span):
    if not isinstance(span, tuple):
        return (len(tokens.ids) - 1,) * 2 if span == "earlier" else (0, 0)
    inside = [at for at, (a, b) in enumerate(tokens.offsets) if a < span[1] and span[0] < b]
    return inside[0], inside[-1]
