"""What the pictures are drawn from: a told story, and records made to order."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

from graphmem import Event, Evidence, Fact, Period, Transition
from graphmem.viz import Timeline

START = datetime(2023, 1, 1, tzinfo=UTC)
STORY = {
    "2023-01-10T21:30:00-05:00": "I live in New York. My sister Noor lives in Chicago.",
    "2023-05-08T08:00:00-04:00": "I ran a marathon yesterday. Noor moved to Seattle last month.",
    "2023-07-15T13:00:00-07:00": "I moved to San Francisco last week.",
    "2023-08-01T13:00:00-07:00": "I might move to Oakland.",
    "2023-10-02T09:00:00-07:00": "I work at Initech.",
    "2023-10-02T09:01:00-07:00": "Sorry, I meant I work at Globex.",
}
MARKUP = "</script><img src=x onerror=alert(1)><!--<script> $data ${x} & \"'"
WORDS = "repainted the old kitchen WWW with Émile in Kraków after a long illness".split()  # noqa: SIM905
_IDS = count()


def tell(memory):
    memory.add([{"name": "Dana", "content": text, "timestamp": at} for at, text in STORY.items()])


def tell_of_work(memory):
    """Late news, a hand-over, a clash and a correction, for the user "work"."""

    def say(at, subject, predicate, value, valid_from=None, cardinality="one", **more):
        own = {"subject": subject, "predicate": predicate, "object": value}
        own |= {"valid_from": valid_from, "cardinality": cardinality, **more}
        memory.add_facts(own, user_id="work", at=at, source="crm", metadata={"team": "north"})

    say("2024-01-10", "Acme", "plan", "Starter", "2024-01-10")
    say("2024-01-10", "Acme", "owner", "Tom", "2024-01")
    say("2024-01-10", "Tom", "reports_to", "Ines", "2023")
    say("2024-01-20", "Tom", "runs", "billing", "2024-01-15", "one_subject")
    say("2024-03-01T23:30-08:00", "Acme", "plan", "Max", "2024-03-01")
    say("2024-04-01", "Acme", "plan", "Pro", "2024-02")
    say("2024-04-01", "Ann", "runs", "billing", "2024-03-20", "one_subject")
    say("2024-04-10", "Acme", "add_on", "Art Pack", "2024-02-05", "many", valid_to="2024-03-05")
    say("2024-04-10", "Ines", "office", "Dartmouth", "2024-02")
    say("2024-05-02T09:00Z", "Acme Ltd", "seats", 12)
    say("2024-05-02T10:00Z", "Acme Ltd", "seats", 40)
    renewal = {"subject": "Acme", "text": "renewed its contract", "when": "2024-03-31"}
    memory.add_events(renewal, user_id="work", at="2024-04-01")
    [office] = memory.facts(user_id="work", subject="Ines")
    memory.correct(office.id, object="Oslo", user_id="work")


def day(number):
    return START + timedelta(days=number)


def _told(subject, text, at):
    evidence = Evidence(message_id="m", speaker=subject, said_at=at, quote=f"About {text}.")
    names = {"subject_id": subject, "subject": subject, "group": subject}
    return {"id": f"{next(_IDS):08d}", "said_at": at, "evidence": (evidence,), **names}


def fact(subject, predicate, value, start, end=None, **more):
    own = {"predicate": predicate, "object_id": value, "object": value, "valid_from": day(start)}
    own["valid_to"] = None if end is None else day(end)
    return Fact(**_told(subject, value, day(start)) | own | more)


def event(subject, text, start, **more):
    own = {"text": text, "verb": "do", "head": "", "period": Period.day_of(day(start))}
    return Event(**_told(subject, text, day(start)) | own | {"dated": True} | more)


def transition(old, new):
    shared = new.model_dump(include={"group", "subject_id", "subject", "predicate"})
    ends = {"from_id": old.object_id, "from_value": old.object}
    ends |= {"to_id": new.object_id, "to_value": new.object}
    return Transition(id=f"to {new.id}", at=new.valid_from, fact_id=new.id, **shared, **ends)


def crowded():
    """Two talkative people and thirty others, a budget that keeps changing, and a childhood."""
    chance = random.Random(7)

    def text():
        return " ".join(chance.sample(WORDS, chance.randint(1, 7)))

    budgets = [fact("Ana", "budget", f"${n},000", 20 * n, 20 * n + 20) for n in range(1, 9)]
    facts = [fact(who, "likes", text(), chance.randrange(200)) for who in ("Ana", "Bo") * 15]
    facts += [fact(f"Guest {n}", "plays_the_part_of", f"extra {n}", 5 * n) for n in range(30)]
    events = [event(who, text(), 10 * chance.randrange(20)) for who in ("Ana", "Bo") * 100]
    return Timeline(
        facts=budgets + facts,
        transitions=list(map(transition, budgets, budgets[1:])),
        events=[*events, event("Ana", "learned to swim", -7000)],
    )
