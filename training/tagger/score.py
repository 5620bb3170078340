"""How well a tagger reads labelled messages, and the fit of its confidence."""

from collections import Counter

from sklearn.linear_model import LogisticRegression

_SPEAKER = {"i", "my", "me", "im", "ive", "mine"}
CORE = ("subject", "kind", "value", "modality")
WHOLE = (*CORE, "words", "phase", "corrects", "previous", "time", "until", "reason")


def key(text, frame, parts=CORE):
    """Spans are compared by their words, since a name may stand twice in a message."""
    found = (getattr(frame, part) for part in parts)
    said = (text[slice(*one)].lower() if isinstance(one, tuple) else one for one in found)
    return tuple("speaker" if one in _SPEAKER else one for one in said)


def calibrate(tagger, messages):
    rows, right = [], []
    for text, frames in messages:
        for frame, evidence in tagger.candidates(text):
            rows.append(evidence)
            right.append(key(text, frame) in {key(text, one) for one in frames})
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


def report(tagger, messages):
    found = [tagger.read(text) for text, _ in messages]
    empty = [read for (_, frames), read in zip(messages, found, strict=True) if not frames]
    print(f"{len(messages)} held-out messages, of which {len(empty)} say nothing")
    print("floor  core P, R, F1   whole P, R, F1   false on those that say nothing")
    for floor in (0.2, 0.35, 0.5, 0.7, 0.85):
        scores = (*measure(messages, found, floor), *measure(messages, found, floor, WHOLE))
        false = sum(any(frame.confidence >= floor for frame in read) for read in empty)
        print(f"{floor:4}", *(f"{one:5.1f}" for one in (*scores, 100 * false / len(empty))))
