"""A long task across restarts: how many of the facts that a request needs are in its prompt.

    python benchmarks/long_task.py [--steps 500] [--seed 0] [--budget 2000]

An assistant helps to run twelve events whose names look alike. Each step is a user's turn and a
reply. The turns give facts, change them, mention look-alike values that never applied, chat about
the same events, and make requests in other words than the facts. No language model is used: a fact
counts where the prompt holds its present value, which occurs nowhere else in the task.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from graphmem import Memory
from graphmem.agent import WorkingContext
from graphmem.agent.working import TURN_TOKENS
from graphmem.language.tokens import count_tokens

RESTART_EVERY = 100
START = datetime(2025, 3, 3, 9, tzinfo=UTC)
EVENTS = [
    f"{city} {kind}"
    for city in ("Lisbon", "Lyon", "Leeds", "Linz")
    for kind in ("summit", "workshop", "retreat")
]
FIRST = [
    "Ada",
    "Bo",
    "Cyrus",
    "Dara",
    "Emil",
    "Farah",
    "Goran",
    "Hana",
    "Ivo",
    "Jun",
    "Kira",
    "Lev",
    "Mina",
    "Nils",
    "Oona",
    "Pavel",
]
LAST = [
    "Abara",
    "Brandt",
    "Castell",
    "Dunmore",
    "Eklund",
    "Farrow",
    "Greaves",
    "Holt",
    "Imrie",
    "Jansky",
    "Kovac",
    "Lund",
]
PREFIX = [
    "Alder",
    "Birch",
    "Cedar",
    "Elm",
    "Fern",
    "Hazel",
    "Ivy",
    "Larch",
    "Maple",
    "Oak",
    "Pine",
    "Rowan",
    "Sage",
    "Willow",
]
SUFFIX = ["brook", "field", "gate", "haven", "mere", "ridge", "stone", "vale", "wick", "wood"]


class Topic(NamedTuple):
    value: str  # a template over {person}, {place} and {number}
    told: tuple[str, ...]
    changed: tuple[str, ...]
    lookalike: str
    asked: tuple[str, ...]


TOPICS = [
    Topic(
        "${number}",
        ("The budget for the {event} is {value}.", "Finance approved {value} for the {event}."),
        ("The {event} budget has been revised to {value}.", "Make that {value} for the {event}."),
        "Someone guessed that the {event} budget would be {value}, but ignore that.",
        ("How much can we spend on the {event}?", "Can the {event} afford a live band?"),
    ),
    Topic(
        "{place} Hall",
        ("The venue for the {event} is {value}.", "We booked {value} for the {event}."),
        ("The {event} has moved to {value}.", "New venue for the {event}: {value}."),
        "We toured {value} for the {event} and did not take it.",
        ("Where do I send the banners for the {event}?", "Give {event} guests directions."),
    ),
    Topic(
        "{person}",
        ("{value} is giving the keynote at the {event}.", "The {event} keynote is by {value}."),
        ("{value} is taking over the keynote at the {event}.",),
        "{value} turned down the keynote at the {event}.",
        ("Draft an introduction for our main speaker at the {event}.", "Who opens the {event}?"),
    ),
    Topic(
        "{place} Kitchen",
        ("{value} is catering the {event}.", "The caterer for the {event} is {value}."),
        ("We switched the {event} catering to {value}.",),
        "{value} sent a catering quote for the {event}, far too high.",
        ("Who do I tell about vegan meals at the {event}?", "Chase the {event} lunch menu."),
    ),
    Topic(
        "KX-{number}",
        ("The wifi password at the {event} is {value}.",),
        ("They reset the {event} wifi password to {value}.",),
        "Last year the wifi password at the {event} was {value}.",
        ("How do people get online at the {event}?", "Print internet details for the {event}."),
    ),
    Topic(
        "{number} attendees",
        ("We expect {value} at the {event}.", "Registration for the {event} stands at {value}."),
        ("The {event} is now at {value}.",),
        "A rival of the {event} claims {value}.",
        ("How many badges should I print for the {event}?", "Order chairs for the {event}."),
    ),
    Topic(
        "{place} Inn",
        ("Staff for the {event} are staying at the {value}.",),
        ("We rebooked the {event} staff into the {value}.",),
        "The {value} had no rooms for the {event}.",
        ("Which hotel does the {event} crew use?", "Where will our team sleep at the {event}?"),
    ),
    Topic(
        "{place} Bank",
        ("{value} is sponsoring the {event}.", "The {event} sponsor is {value}."),
        ("{value} has replaced the old sponsor of the {event}.",),
        "{value} declined to sponsor the {event}.",
        ("Whose logo goes on the {event} lanyards?", "Thank the company that funds the {event}."),
    ),
]
CHATTER = (
    "I spent the morning on the {event} and the {chore} is still not finished.",
    "Quick note on the {event}: the {chore} came up again in the team call, with no conclusion.",
    "Remind me at some point to look over the {chore} for the {event}.",
    "The {chore} for the {event} is taking longer than it did for the {other}.",
)
CHORES = [
    "budget spreadsheet",
    "venue floor plan",
    "speaker briefing",
    "catering checklist",
    "sponsor brochure",
    "attendee survey",
    "hotel shuttle rota",
    "wifi signage",
    "press release",
    "volunteer schedule",
]
REPLIES = (
    "Understood. I have made a note of that and will keep it in mind as the planning goes on.",
    "Thanks for the update on the {event}. Shall I review the {chore} next, or leave it for now?",
    "All right. For the {event} it is usually worth settling the {chore} early, since several "
    "other jobs depend on it and late changes tend to be expensive.",
)


@dataclass
class Step:
    said: str
    reply: str
    needs: tuple[str, ...] = ()


def task(steps: int, seed: int) -> Iterator[Step]:
    chance = random.Random(seed)
    fillers = {
        "person": [f"{first} {last}" for first in FIRST for last in LAST],
        "place": [prefix + suffix for prefix in PREFIX for suffix in SUFFIX],
        "number": [str(number) for number in range(1000, 10_000)],
    }
    used: set[str] = set()
    current: dict[tuple[str, Topic], str] = {}

    def fresh(topic: Topic) -> str:
        while True:
            value = topic.value.format(**{k: chance.choice(v) for k, v in fillers.items()})
            if value not in used:
                used.add(value)
                return value

    for number in range(steps):
        event, topic, roll = chance.choice(EVENTS), chance.choice(TOPICS), chance.random()
        words = {"chore": chance.choice(CHORES), "other": chance.choice(EVENTS), "value": ""}
        needs: tuple[str, ...] = ()
        if roll < 0.35 or not current:
            said = chance.choice(topic.changed if (event, topic) in current else topic.told)
            words["value"] = current[event, topic] = fresh(topic)
        elif roll < 0.5:
            said, words["value"] = topic.lookalike, fresh(topic)
        elif roll < 0.75 or number < steps // 10:
            said = chance.choice(CHATTER)
        else:
            event, topic = chance.choice(list(current))
            wanted = [topic]
            others = [t for e, t in current if e == event and t != topic]
            if others and chance.random() < 0.3:
                wanted.append(chance.choice(others))
            said = " ".join(chance.choice(each.asked) for each in wanted)
            needs = tuple(current[event, each] for each in wanted)
        reply = chance.choice(REPLIES).format(event=event, **words)
        yield Step(said.format(event=event, **words), reply, needs)


def window(turns: list[str], budget: int) -> list[str]:
    kept: list[str] = []
    for turn in reversed(turns):
        budget -= size([turn])
        if budget < 0:
            break
        kept.append(turn)
    return kept


def size(turns: list[str]) -> int:
    return sum(count_tokens(turn) + TURN_TOKENS for turn in turns)


def run(path: Path, *, steps: int, seed: int, budget: int) -> dict[str, object]:
    script = list(task(steps, seed))
    found: Counter[str] = Counter()
    spent: Counter[str] = Counter()
    missed, turns, now = [], [], START

    def clock() -> datetime:
        return now

    for first in range(0, steps, RESTART_EVERY):
        with Memory(path) as memory:
            context = WorkingContext(memory, session_id="task", budget=budget, clock=clock)
            for step in script[first : first + RESTART_EVERY]:
                now += timedelta(minutes=20)
                turns.append(step.said)
                if step.needs:
                    prompts = {
                        "graphmem": [m["content"] for m in context.prompt(step.said).messages],
                        "sliding window": window(turns, budget),
                        "everything": turns,
                    }
                    for name, prompt in prompts.items():
                        held = [any(value in turn for turn in prompt) for value in step.needs]
                        found[name] += sum(held)
                        spent[name] += size(prompt)
                        if name == "graphmem" and not all(held):
                            missed.append(step.said)
                context.add("user", step.said)
                context.add("assistant", step.reply)
                turns.append(step.reply)
    requests = sum(bool(step.needs) for step in script)
    needed = sum(len(step.needs) for step in script)
    systems = {
        name: {
            "facts_in_prompt": round(found[name] / needed, 3),
            "tokens_per_request": round(spent[name] / requests),
            "share_of_tokens": round(spent[name] / spent["everything"], 3),
        }
        for name in spent
    }
    return {"requests": requests, "needed": needed, "systems": systems, "missed": missed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=int, default=2000)
    options = parser.parse_args()
    if options.steps < 50:
        parser.error("--steps must be at least 50")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(run(Path(folder) / "task.db", **vars(options)), indent=2))


if __name__ == "__main__":
    main()
