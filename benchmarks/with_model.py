"""Score stories that a language model reads and answers, on recorded replies or at an endpoint.

python benchmarks/with_model.py                 replay the recorded replies
python benchmarks/with_model.py --tools         the same, for an agent that has only the tools
python benchmarks/with_model.py --llm MODEL     call a model; add --replies FOLDER to record it
python benchmarks/with_model.py --sheets FOLDER take in replies, and write the requests with none
"""

import argparse
import json
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from graphmem import LLM, Memory
from graphmem.agent import Tools
from graphmem.agent.server import INSTRUCTIONS
from graphmem.errors import GraphmemWarning, ModelError
from graphmem.llm.answering import FROM_TEXT, Finding
from graphmem.llm.client import Form, read_form, with_schema
from graphmem.model.results import Answer
from metrics import meets
from replay import Recording, Replayer, Unanswered, read_inbox, write_sheets

HERE = Path(__file__).parent
Story = dict[str, Any]
# Each set's file, the stories that are taken from it, and its recorded replies.
SETS = {
    "work": ("model/work.jsonl", slice(None), "model/work.replies.jsonl"),
    "idiomatic": (
        "unseen/idiomatic/scenarios.jsonl",
        slice(0, None, 3),
        "unseen/idiomatic/replies.jsonl",
    ),
    "languages": ("model/languages.jsonl", slice(None), "model/languages.replies.jsonl"),
    "tools": ("model/work.jsonl", slice(0, 30, 3), "model/tools.replies.jsonl"),
}
HOST = f"You are an assistant. Your tools come from a server that says:\n{INSTRUCTIONS}"
ASKING = "Answer each of these from your memory of our earlier conversations, in order."
TOOL_STEPS = 5
_WRITES = ("mem_add_facts", "mem_remember")


class Findings(Form):
    answers: list[Finding]


class NoPlans:
    def plan(self, question: str, view: object) -> Sequence[Any]:
        return []


@dataclass
class Tally:
    verdicts: Counter[str] = field(default_factory=Counter)
    sources: Counter[tuple[str, bool]] = field(default_factory=Counter)  # with whether it is right
    spent: dict[str, Counter[str]] = field(default_factory=dict)  # for messages, and for questions
    misses: list[str] = field(default_factory=list)

    def score(self, story: Story, question: Story, answer: Answer | None, source: str) -> None:
        is_right = answer is not None and meets(answer, question["expect"])
        verdict = "right" if is_right else "unanswered"
        if answer and not is_right:
            verdict = "wrong" if answer.known else "declined"
            self.misses.append(f"{verdict} {story['id']}: {question} {source}: {answer.text}")
        self.verdicts[verdict] += 1
        if answer and answer.known:
            self.sources[source, is_right] += 1

    def charge(self, what: str, client: Replayer, items: int = 1) -> None:
        self.spent.setdefault(what, Counter()).update(client.spent, items=items)
        client.spent.clear()

    def add(self, other: "Tally") -> None:
        self.verdicts += other.verdicts
        self.sources += other.sources
        for what, spent in other.spent.items():
            self.spent.setdefault(what, Counter()).update(spent)

    def __str__(self) -> str:
        total, given = self.verdicts.total(), self.sources.total()
        shares = (f"{n / total:.1%} {verdict}" for verdict, n in sorted(self.verdicts.items()))
        lines = [f"{total} questions: {', '.join(shares)}"]
        for source in sorted({source for source, _ in self.sources}):
            right, wrong = self.sources[source, True], self.sources[source, False]
            share = (right + wrong) / given
            lines.append(f"{source}: {share:.1%} of the answers, {right} of {right + wrong} right")
        for what, spent in self.spent.items():
            calls, sent, got = (spent[n] / spent["items"] for n in ("calls", "sent", "got"))
            lines.append(f"each {what}: {calls:.2f} calls, {sent:,.0f} tokens in, {got:,.0f} out")
        return "\n    ".join(lines)


def stories_of(name: str) -> list[Story]:
    """Sessions are numbered, since their names would tell the model what a story tests."""
    path, taken, _ = SETS[name]
    stories = [*map(json.loads, (HERE / path).read_text(encoding="utf-8").splitlines())][taken]
    for story in stories:
        numbers: dict[str, int] = {}
        for message in story["messages"]:
            number = numbers.setdefault(message.get("session_id", ""), len(numbers) + 1)
            message["session_id"] = f"s{number}"
    return stories


def through_the_model(
    story: Story, memory: Memory, client: Replayer, shipped: Tally, planned: Tally
) -> None:
    """Each question is asked with no local planner, and then as the memory is shipped."""
    local, user = memory.planner, story["id"]
    is_told = False
    with suppress(Unanswered):
        for number, message in enumerate(story["messages"], 1):
            client.step = f"message {number}"
            memory.add(message, user_id=user)
            shipped.charge("message", client)
        is_told = True
    for number, question in enumerate(story["questions"], 1):
        client.step, is_answered = f"question {number}", is_told
        for memory.planner, tally in (NoPlans(), planned), (local, shipped):
            answer = None
            with suppress(Unanswered):
                if is_answered:
                    answer = memory.ask(question["q"], user_id=user, now=story["now"])
                    tally.charge("question", client)
            client.spent.clear()
            is_answered = answer is not None
            tally.score(story, question, answer, _source(answer) if answer else "")


def _source(answer: Answer) -> str:
    steps = " ".join(answer.plan.steps)
    if answer.plan.kind in FROM_TEXT or '"said":' in steps:
        return "text, read by the model" if answer.plan.kind == "llm" else "text, read locally"
    return "graph, by the model's plan" if "planned by" in steps else "graph, by a local plan"


def through_the_tools(story: Story, memory: Memory, client: Replayer, tally: Tally) -> None:
    """Each session is a new conversation, and the questions come together in one more."""
    answers: list[Answer | None] = []
    with suppress(Unanswered):
        for number, message in enumerate(story["messages"], 1):
            if message["role"] == "user":
                client.step, session = f"message {number}", message["session_id"]
                turns = [
                    {key: turn[key] for key in ("role", "name", "content") if key in turn}
                    for turn in story["messages"][:number]
                    if turn["session_id"] == session
                ]
                _converse(client, memory, message["timestamp"], HOST, turns)
                tally.charge("message", client)
        client.step = "questions"
        asked = "\n".join([ASKING, *(question["q"] for question in story["questions"])])
        host = with_schema(
            f"{HOST}\nUse the tools first. What follows is for your answer.", Findings
        )
        text = _converse(client, memory, story["now"], host, [{"role": "user", "content": asked}])
        tally.charge("question", client, len(story["questions"]))
        answers = [Answer(known=False, text=text) for _ in story["questions"]]
        with suppress(ModelError):
            for place, found in enumerate(read_form(Findings, text).answers[: len(answers)]):
                when = found.period(datetime.fromisoformat(story["now"]))
                answers[place] = Answer(**found.model_dump(exclude={"when", "until"}), when=when)
    client.spent.clear()
    for place, question in enumerate(story["questions"]):
        tally.score(story, question, answers[place] if answers else None, "the agent")


def _converse(client: Replayer, memory: Memory, time: str, host: str, turns: list[Story]) -> str:
    """A turn ends once something is stored with no error: the words that follow are not scored."""
    now = datetime.fromisoformat(time)
    tools = Tools(memory, user_id=client.story, clock=lambda: now)
    dated = {"role": "system", "content": f"It is now {now:%A %Y-%m-%d %H:%M}."}
    messages = [{"role": "system", "content": host}, dated, *turns]
    for _ in range(TOOL_STEPS):
        reply = client.reply(messages, tools=Tools.schemas())
        results = [tools.dispatch(call) for call in reply.calls]
        has_stored = any(call["function"]["name"] in _WRITES for call in reply.calls)
        has_failed = any("error" in json.loads(result["content"]) for result in results)
        if not results or (has_stored and not has_failed):
            return reply.text
        messages += [reply.message, *results]
    return ""


def run(name: str, recording: Recording, live: LLM | None) -> dict[str, Tally]:
    llm, client = LLM(live.model if live else "replayed"), Replayer(recording, live)
    llm.client = client
    shipped, planned = Tally(), Tally()
    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(f"{folder}/memory.db", llm=None if name == "tools" else llm) as memory,
    ):
        try:
            for story in stories_of(name):
                client.story = story["id"]
                if name == "tools":
                    through_the_tools(story, memory, client, shipped)
                else:
                    through_the_model(story, memory, client, shipped, planned)
        finally:
            recording.save()
    return {"": shipped} | ({} if name == "tools" else {", with no local planner": planned})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tools", action="store_true")
    parser.add_argument("--llm", metavar="MODEL")
    parser.add_argument("--replies", type=Path, metavar="FOLDER", help="in place of the recorded")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER")
    parser.add_argument("--misses", action="store_true", help="list them, but for unseen stories")
    args = parser.parse_args()
    inbox = read_inbox(args.sheets) if args.sheets else {}
    pending, together = {}, Tally()
    for name in ["tools"] if args.tools else ["work", "idiomatic", "languages"]:
        path = None if args.llm else HERE / SETS[name][2]
        recording = Recording(args.replies / f"{name}.jsonl" if args.replies else path, inbox)
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", GraphmemWarning)
            tallies = run(name, recording, LLM(args.llm) if args.llm else None)
        pending |= recording.pending
        for label, tally in tallies.items():
            print(f"{name}{label}: {tally}")
        print(
            f"{name}: {len(recording.records)} replies, {len(recording.changed)} of them to a "
            f"request that reads otherwise now; {len(warned)} warnings",
            flush=True,
        )
        if args.misses and not SETS[name][0].startswith("unseen"):
            print(*tallies[""].misses, *(w.message for w in warned), sep="\n", file=sys.stderr)
        if name in ("work", "idiomatic"):
            together.add(tallies[""])
    if together.verdicts:
        print(f"work and idiomatic: {together}")
    print(f"{len(pending)} requests have no reply")
    for path, count in write_sheets(pending, args.sheets) if args.sheets else ():
        print(f"{path}: {count} requests")


if __name__ == "__main__":
    main()
