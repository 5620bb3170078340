"""How well a tagger reads labelled messages, and the fit of its confidence."""

import re
from collections import Counter

from matplotlib import pyplot
from sklearn.linear_model import LogisticRegression

from training.corpus import PERSONAL_KINDS

_SPEAKER = {"i", "my", "me", "im", "ive", "mine"}
_LEAD = re.compile(r"^(the|an?|my|our|was|were) ")
BALANCED_FLOOR = 0.35  # precision and recall are about equal here
CORE = ("subject", "kind", "value", "modality")
WHOLE = (*CORE, "words", "phase", "corrects", "previous", "time", "until", "reason")


def key(text, frame, parts=CORE):
    """Spans are compared by their words, since a name may stand twice, less a leading "the"."""
    found = (getattr(frame, part) for part in parts)
    said = (
        _LEAD.sub("", text[slice(*one)].lower()) if isinstance(one, tuple) else one for one in found
    )
    return tuple("speaker" if one in _SPEAKER else one for one in said)


def agrees(frame, label):
    """Whether it has the label's value and modality. Slot linking can mend the rest."""
    if (frame.kind == "event") != (label.kind == "event") or frame.modality != label.modality:
        return False
    if frame.value is None or label.value is None:
        return frame.value == label.value and frame.kind == label.kind
    shared = min(frame.value[1], label.value[1]) - max(frame.value[0], label.value[0])
    is_personal = frame.kind in PERSONAL_KINDS.split() and label.kind in PERSONAL_KINDS.split()
    longer = max(end - start for start, end in (frame.value, label.value))
    return 2 * shared >= longer and not (is_personal and frame.kind != label.kind)


def calibrate(tagger, messages):
    rows, right = [], []
    for text, frames in messages:
        for frame, evidence in tagger.candidates(text):
            rows.append(evidence)
            right.append(any(agrees(frame, one) for one in frames))
    fitted = LogisticRegression(max_iter=1000).fit(rows, right)
    return [round(float(weight), 4) for weight in (*fitted.coef_[0], *fitted.intercept_)]


def measure(messages, found, floor, parts=CORE):
    """Precision, recall and F1, in percent."""
    right = given = wanted = 0
    for (text, frames), read in zip(messages, found, strict=True):
        truth = Counter(key(text, frame, parts) for frame in frames)
        guess = Counter(key(text, frame, parts) for frame in read if frame.confidence >= floor)
        right += (truth & guess).total()
        given += guess.total()
        wanted += truth.total()
    return 100 * right / max(given, 1), 100 * right / wanted, 200 * right / (given + wanted)


def report(messages, found):
    empty = [read for (_, frames), read in zip(messages, found, strict=True) if not frames]
    print(f"{len(messages)} held-out messages, of which {len(empty)} say nothing")
    print("floor  core P, R, F1   whole P, R, F1   false on those that say nothing")
    for floor in (0.2, BALANCED_FLOOR, 0.5, 0.7, 0.85):
        scores = (*measure(messages, found, floor), *measure(messages, found, floor, WHOLE))
        false = sum(any(frame.confidence >= floor for frame in read) for read in empty)
        print(f"{floor:4}", *(f"{one:5.1f}" for one in (*scores, 100 * false / len(empty))))
    judged = [
        (frame.confidence, any(agrees(frame, one) for one in frames))
        for (_, frames), read in zip(messages, found, strict=True)
        for frame in read
    ]
    for low in (0.2, 0.4, 0.6, 0.8):
        if band := [right for confidence, right in judged if low <= confidence < low + 0.2]:
            print(f"confidence from {low}: {100 * sum(band) / len(band):.0f}% of {len(band)} right")


def plot(curve, epochs, path):
    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    names = ("Subject, kind, value and modality right", "Every part right")
    for name, scores in zip(names, zip(*curve.values(), strict=True), strict=True):
        axes.plot(list(curve), scores, marker="o", label=name)
    axes.set(xscale="log", ylim=(0, 100), title="The statement tagger on held-out files")
    axes.set(xlabel=f"Training messages ({epochs} epochs each)", ylabel="F1 of frames (%)")
    axes.set_xticks(list(curve), [f"{size:,}" for size in curve])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    figure.savefig(path, metadata={"Date": None})
