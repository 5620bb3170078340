"""Read the conversations of chats/, which are model-written and model-labelled.

A line is "@ DATE", which starts a sitting, "NAME: words", or "? question => label". A label is a
short answer, two dates, a list in square brackets, or "-" where the conversation has no answer.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from corpora import Conversation, Question, expectation


def chats() -> Iterator[Conversation]:
    for path in sorted(Path(__file__).parent.glob("chats/*.txt")):
        messages, questions = [], []
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("@ "):
                clock = datetime.fromisoformat(line[2:]).replace(hour=15, tzinfo=UTC)
            elif line.startswith("? "):
                questions.append(_question(*line[2:].split(" => ")))
            else:
                name, content = line.split(": ", 1)
                clock += timedelta(seconds=30)
                who = {"role": name} if name.islower() else {"role": "user", "name": name}
                when = {"timestamp": clock.isoformat(), "session_id": str(clock.date())}
                messages.append({**who, "content": content.replace("\\n", "\n"), **when})
        yield Conversation(path.stem, messages, questions, clock + timedelta(days=1))


def _question(text: str, label: str) -> Question:
    if label == "-":
        return Question(text, "adversarial", unanswerable=True)
    if days := re.findall(r"\d{4}-\d\d-\d\d", label):
        period = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
        return Question(text, "temporal", label, when=period)
    if label.startswith("["):
        return Question(text, "multi_hop", label.strip("[]"))
    return Question(text, "single_hop", label, expect=expectation(text, label))
