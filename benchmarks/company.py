"""Questions of two and three hops about a generated company, whose people move over ten years.

    python benchmarks/company.py [--accounts 60] [--questions 300] [--hub 100000] [--db URI]

Each expected answer is read off the generator's own timelines. With --hub, one office gets that
many more facts, and `paths` is timed through it beside the same call without them.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from itertools import product

from graphmem import Memory

FIRST, LAST, NOW = date(2015, 1, 1), date(2024, 12, 31), "2025-03-01"
GIVEN = [
    "Amara",
    "Bjorn",
    "Chidi",
    "Dagny",
    "Emeka",
    "Farah",
    "Goran",
    "Hana",
    "Imre",
    "Jolene",
    "Kenji",
    "Leila",
]
FAMILY = [
    "Abara",
    "Brandvold",
    "Castellan",
    "Drozd",
    "Eskildsen",
    "Fontaine",
    "Guerrero",
    "Haldane",
]
STEMS = [
    "Alder",
    "Basalt",
    "Cobalt",
    "Delta",
    "Ember",
    "Flint",
    "Garnet",
    "Heron",
    "Indigo",
    "Juniper",
    "Kestrel",
    "Lumen",
]
TRADES = ["Foods", "Freight", "Clinics", "Textiles", "Motors", "Studios", "Labs", "Marine"]
CITIES = ["Oslo", "Lisbon", "Nairobi", "Osaka", "Lima", "Tallinn"]
OFFICES = [f"{name} House" for name in ("Harbour", "Mill", "Foundry", "Canal", "Orchard")]
EVENTS = {
    "renewed its contract": "when {account} renewed its contract",
    "reported a data breach": "at the time of the {account} data breach",
}
QUESTIONS = {
    ("owner", "reports_to"): [
        "Who did the owner of {account} report to {time}?",
        "Who was the manager of {account}'s owner {time}?",
        "{time}, who was the boss of the person who owned {account}?",
    ],
    ("owner", "office"): [
        "Which office was the owner of {account} in {time}?",
        "What was the office of {account}'s owner {time}?",
    ],
    ("owner", "reports_to", "office"): [
        "Which office did the manager of {account}'s owner work in {time}?",
        "What was the office of the person that the owner of {account} reported to {time}?",
    ],
    ("owner", "office", "located_in"): [
        "In which city was the office of {account}'s owner located {time}?",
        "{time}, what city was the office of the owner of {account} in?",
    ],
}


class Company:
    def __init__(self, accounts, seed=0):
        self.random = random.Random(seed)
        people = [" ".join(name) for name in self.random.sample(list(product(GIVEN, FAMILY)), 30)]
        names = self.random.sample(list(product(STEMS, TRADES)), accounts)
        self.accounts = [" ".join(name) for name in names]
        choices = {(account, "owner"): people[8:] for account in self.accounts}
        choices |= {(account, "plan"): ["Basic", "Team", "Scale"] for account in self.accounts}
        choices |= {(person, "reports_to"): people[:8] for person in people[8:]}
        choices |= {(person, "office"): OFFICES for person in people}
        choices |= {(office, "located_in"): CITIES for office in OFFICES}
        self.timelines = {slot: self._timeline(values) for slot, values in choices.items()}
        self.events = {(account, text): self._day() for account in self.accounts for text in EVENTS}

    def store(self, memory, user_id="company"):
        facts = [
            {"subject": subject, "predicate": predicate, "object": value, "valid_from": day}
            for (subject, predicate), timeline in self.timelines.items()
            for day, value in timeline
        ]
        memory.add_facts([{**f, "cardinality": "one"} for f in facts], user_id=user_id, at=NOW)
        events = [{"subject": a, "text": t, "when": day} for (a, t), day in self.events.items()]
        memory.add_events(events, user_id=user_id, at=NOW)

    def questions(self, count):
        """Each with its path, how its time is given, and its answer."""
        for _ in range(count):
            path, account = self.random.choice(list(QUESTIONS)), self.random.choice(self.accounts)
            if text := self.random.choice([None, None, *EVENTS]):
                day, when = self.events[account, text], EVENTS[text].format(account=account)
            else:
                day = self._day()
                when = f"on {day.day} {day:%B %Y}"
            answer = account
            for predicate in path:
                answer = [v for since, v in self.timelines[answer, predicate] if since <= day][-1]
            asked = self.random.choice(QUESTIONS[path]).format(account=account, time=when)
            yield asked[0].upper() + asked[1:], path, "an event" if text else "a date", answer

    def _day(self):
        return FIRST + timedelta(days=self.random.randrange(1, (LAST - FIRST).days))

    def _timeline(self, values):
        days = sorted({FIRST, *(self._day() for _ in range(self.random.randint(1, 4)))})
        return [(day, self.random.choice(values)) for day in days]


def verdict(answer, expected):
    if not answer.known:
        return "declined"
    return "wrong" if answer.values != [expected] else f"right, in {len(answer.plan.queries)} query"


def time_paths(memory, company):
    seconds = []
    for account in company.accounts[:21]:
        start = time.perf_counter()
        memory.paths(account, "Oslo", as_of="2020-06-01", user_id="company")
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=60)
    parser.add_argument("--questions", type=int, default=300)
    parser.add_argument("--hub", type=int, default=0)
    parser.add_argument("--db", help="an empty Neo4j database, in place of a temporary file")
    args = parser.parse_args()
    company = Company(args.accounts)
    with tempfile.TemporaryDirectory() as folder, Memory(args.db or f"{folder}/m.db") as memory:
        company.store(memory)
        tally = Counter(
            (len(path), timed, verdict(memory.ask(asked, user_id="company", now=NOW), expected))
            for asked, path, timed, expected in company.questions(args.questions)
        )
        for (hops, timed, result), count in sorted(tally.items()):
            print(f"{hops} hops, at {timed}: {count} {result}")
        if args.hub:
            before = time_paths(memory, company)
            fields = {"predicate": "office", "object": OFFICES[0], "valid_from": FIRST}
            desks = ({"subject": f"Desk {n}", **fields} for n in range(args.hub))
            memory.add_facts(desks, user_id="company", at=NOW)
            print(f"paths p50, beside a hub: {time_paths(memory, company) / before:.1f} times")


if __name__ == "__main__":
    main()
