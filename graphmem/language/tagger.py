"""The statement tagger: a text's frames, from the network that training/tagger/ makes.

The network proposes anchors, each the first token of a value, and reads the text once more for
each. It then points at the frame's spans and picks its kind, phase and modality.
"""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem.language.frames import Frame, Span, Unsaid
from graphmem.language.runtime import load_session, load_tokenizer
from graphmem.language.sentences import sentence_spans
from graphmem.model.assertion import Modality, Phase

BASE = "intfloat/e5-small-v2"
WEIGHTS = Path(__file__).parents[1] / "data" / "tagger.onnx"
LOWEST_CONFIDENCE = 0.1

# A token can anchor one frame in each layer: a value may be shared, or begin an event.
LAYERS = ("state", "second state", "event", "no value")
POINTERS = ("value", "subject", "words", "previous", "time", "until", "reason")
PHASES: tuple[Phase, ...] = ("holds", "begins", "ends", "held")
MODALITIES: tuple[Modality, ...] = ("asserted", "negated", "planned", "hypothetical")

_WINDOW = 360  # characters; few training messages are longer
_LONGEST_INPUT = 256  # tokens
_LONGEST_SPANS = np.array([24, 12, 8, 12, 12, 10, 24])[:, None, None]  # for each pointer
_IS_NAME = np.array([each in ("subject", "words", "previous") for each in POINTERS])[:, None, None]
_MOST_SENSES, _LEAST_SENSE = 4, np.log(0.03)
_WORD = re.compile(r"\w")
_SURROGATE = re.compile("[\ud800-\udfff]")
_loading = threading.Lock()

Scores = NDArray[np.float32]


def read_frames(texts: Sequence[str]) -> list[list[Frame]]:
    """The frames of each text, in the order of their values."""
    with _loading:
        tagger = _shipped()
    # One text at a time: the quantised network scales by the batch.
    return [tagger.read(text) for text in texts]


@cache
def _shipped() -> "Tagger":
    return Tagger(WEIGHTS, BASE)


@dataclass(frozen=True)
class Tokens:
    """The first and last token stand for no text. Pointed at, they mean a part left unsaid."""

    ids: list[int]
    shapes: list[int]  # the case and spacing that the base's vocabulary drops
    offsets: list[Span]
    opens: list[bool]  # whether a span may start here
    closes: list[bool]


def tokenize(tokenizer: Any, text: str) -> Tokens:
    encoding = tokenizer.encode(_SURROGATE.sub("?", text))
    shapes, opens, closes = [], [], []
    for start, end in encoding.offsets:
        piece, before = text[start:end], text[start - 1 : start]
        case = 2 if len(piece) > 1 and piece.isupper() else int(piece[:1].isupper())
        shapes.append(case + 3 * bool(before.strip()))
        opens.append(start < end and not _WORD.match(before))
        closes.append(start < end and not _WORD.match(text, end))
    return Tokens(encoding.ids, shapes, encoding.offsets, opens, closes)


class Tagger:
    def __init__(self, weights: Path, base: str) -> None:
        self._tokenizer = load_tokenizer(base, longest=_LONGEST_INPUT)
        self._session = load_session(weights, base=base)
        fitted = self._session.get_modelmeta().custom_metadata_map
        self._kinds: list[str] = json.loads(fitted["kinds"])
        self._senses: list[str] = json.loads(fitted["senses"])
        self.calibration: list[float] = json.loads(fitted["calibration"])

    def read(self, text: str, floor: float = LOWEST_CONFIDENCE) -> list[Frame]:
        found = []
        for frame, evidence in self.candidates(text):
            odds = np.dot(self.calibration, [*evidence, 1])
            found.append(replace(frame, confidence=round(float(1 / (1 + np.exp(-odds))), 3)))
        return [frame for frame in found if frame.confidence >= floor]

    def candidates(self, text: str) -> Iterator[tuple[Frame, list[float]]]:
        """Each frame, with the scores from which its confidence is fitted."""
        for start, end in _windows(text):
            tokens = tokenize(self._tokenizer, text[start:end])
            tokens = replace(tokens, offsets=[(a + start, b + start) for a, b in tokens.offsets])
            feed = {"ids": tokens.ids, "shapes": tokens.shapes, "opens": tokens.opens}
            rows = self._session.run(None, {k: np.array([v], np.int64) for k, v in feed.items()})
            found = [self._decode(tokens, *row) for row in zip(*rows, strict=True)]
            kept: list[tuple[Frame, list[float]]] = []
            for frame, evidence in sorted(filter(None, found), key=lambda pair: -sum(pair[1])):
                if not any(_is_rival(frame, other) for other, _ in kept):
                    kept.append((frame, evidence))
            yield from sorted(kept, key=lambda pair: pair[0].value or (end, end))

    def _decode(
        self, tokens: Tokens, anchor: NDArray[np.int64], proposed: float, *scores: Scores
    ) -> tuple[Frame, list[float]] | None:
        pointers, real, kind, phase, modality, corrects, senses = scores
        position, layer = anchor
        spans = _span_scores(tokens, pointers)
        # A value starts at its anchor, and only a subject can be left to earlier talk.
        value_start = 0 if LAYERS[layer] == "no value" else position
        spans[0, np.arange(len(tokens.ids)) != value_start] = -np.inf
        spans[2:, -1, -1] = -np.inf
        best = [np.unravel_index(table.argmax(), table.shape) for table in spans]
        chances = [float(table.max()) for table in spans]
        value, said, words, previous, time, until, reason = (
            (tokens.offsets[first][0], tokens.offsets[last][1]) if tokens.opens[first] else None
            for first, last in best
        )
        if np.isinf(chances[0]) or (value is None) != (LAYERS[layer] == "no value"):
            return None
        likeliest = np.argsort(-senses)[: _MOST_SENSES * (LAYERS[layer] != "event")]
        unsaid: Unsaid = "earlier" if best[1][0] else "speaker"
        frame = Frame(
            subject=said or unsaid,
            kind=self._kinds[kind.argmax()],
            value=value,
            words=words,
            phase=PHASES[phase.argmax()],
            modality=MODALITIES[modality.argmax()],
            corrects=bool(corrects.argmax()),
            previous=previous,
            time=time,
            until=until,
            reason=reason,
            senses=tuple(self._senses[n] for n in likeliest if senses[n] > _LEAST_SENSE),
        )
        evidence = (proposed, real[1], *chances[:3], kind.max(), phase.max(), modality.max())
        # Log probabilities crowd together near certainty, so the log of the doubt is given too.
        certainty = -np.log(0.01 - sum(evidence))
        return frame, [float(part) for part in (*evidence, certainty)]


def _span_scores(tokens: Tokens, pointers: Scores) -> Scores:
    """For each pointer, the log probability of each pair of a first and a last token."""
    index = np.arange(len(tokens.ids))
    length = index[None, :] - index[:, None]
    allowed = np.outer(tokens.opens, tokens.closes) & (length >= 0) & (length < _LONGEST_SPANS)
    allowed[:, 0, 0] = allowed[:, -1, -1] = True
    # A name that stands twice splits both pointers, which could pair one start with the other end.
    lengthy = 0.25 * np.maximum(length - 4, 0) * _IS_NAME
    return np.where(allowed, pointers[:, 0, :, None] + pointers[:, 1, None, :] - lengthy, -np.inf)


def _is_rival(one: Frame, other: Frame) -> bool:
    """Whether two frames are readings of the same words, of which only one can be right."""
    if (one.kind == "event") != (other.kind == "event") or not _overlap(one.value, other.value):
        return False
    same_slot = one.kind == other.kind and _overlap(one.words, other.words)
    return _overlap(one.subject, other.subject) and (same_slot or one.value != other.value)


def _overlap(one: Span | str | None, other: Span | str | None) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return one[0] < other[1] and other[0] < one[1]
    return one == other


def _windows(text: str) -> Iterator[Span]:
    """Runs of whole sentences."""
    window = None
    for start, end in sentence_spans(text):
        if window and end - window[0] > _WINDOW:
            yield window
            window = None
        window = (window[0] if window else start, end)
    if window:
        yield window
