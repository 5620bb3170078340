"""graphmem demo."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from graphmem.cli.options import Shared
from graphmem.cli.output import complain, counted, say, say_json
from graphmem.cli.views import show_evidence, show_history
from graphmem.errors import GraphmemError
from graphmem.resources import shipped

ASKED_ON = "2024-06-01"
QUESTIONS = {
    "Temporal": "Where did I live before San Francisco?",
    "Multi-hop": "Where did my sister live when I joined Globex?",
    "Ordering": "Which came first, adopting Biscuit or running the marathon?",
}


HAND_OVER = {"name": "Dana", "content": "Ines is the owner of Fernhill now."}
HANDED_OVER_ON = "2024-04-15T10:00:00-07:00"
WORK_QUESTIONS = {
    "A typed fact": "What plan was Fernhill on in December 2023?",
    "A hand-over": "Who owned Fernhill before Ines?",
    "Two hops": "Who does the owner of Fernhill report to?",
    "A path": "How is Fernhill connected to Oslo?",
}


def demo(
    shared: Shared,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Where to write the timeline.")
    ] = Path("graphmem-demo.html"),
) -> None:
    """Tell a story from life and one from work, answer questions, and draw a timeline."""
    sample, records = _sample("demo.json"), _sample("demo_facts.csv")
    with tempfile.TemporaryDirectory() as folder:
        # Only a --db that is spelled out keeps it: the sample must not join someone's own memory.
        shared = replace(shared, db=shared.db or str(Path(folder, "demo.db")))
        user_id, now = shared.user if shared.user is not None else "demo", shared.now or ASKED_ON
        with shared.open(create=True) as memory:
            receipt = memory.ingest(sample, user_id=user_id)
            answers = {q: memory.ask(q, user_id=user_id, now=now) for q in QUESTIONS.values()}
            homes = memory.history("me", "lives_in", user_id=user_id)
            loaded = memory.load(records, user_id=user_id, source="crm", at="2024-03-01")
            memory.add(HAND_OVER, user_id=user_id, at=HANDED_OVER_ON, session_id="work")
            work = {q: memory.ask(q, user_id=user_id, now=now) for q in WORK_QUESTIONS.values()}
            timeline = memory.timeline(user_id=user_id)
    try:
        page = timeline.save(output)
    except GraphmemError as error:  # the answers are still worth showing
        page = None
        complain("warning", f"the timeline was not written: {error}")
    if shared.json:
        say_json([{"question": question, **dict(answer)} for question, answer in answers.items()])
        return
    say(f"Read {counted(receipt.added + receipt.known, 'message')} from {sample}.\n")
    show_history(homes)
    for kind, question in QUESTIONS.items():
        say(f"\n{kind}: {question}\n{answers[question].text}")
        show_evidence(answers[question])
    say(f"\nAt work: loaded {counted(loaded.added + loaded.known, 'typed fact')} from {records}.")
    say(f'Then Dana said: "{HAND_OVER["content"]}"')
    for kind, question in WORK_QUESTIONS.items():
        say(f"\n{kind}: {question}\n{work[question].text}")
    if page:
        say(f"\nOpen the timeline in a browser: {page.as_uri()}")
    say('\nNow your own: graphmem ingest FILE, then graphmem ask "QUESTION"')


def _sample(name: str) -> Path:
    return shipped(name) if shipped(name).exists() else shipped(f"ingest/{name}")


COMMANDS = [demo]
