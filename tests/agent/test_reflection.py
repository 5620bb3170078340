import random
import threading
from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.agent import Blocks, Journal, Notebook, Reflection, Reflector, WorkingContext
from graphmem.language.parser import parse
from graphmem.notes.reflection.remarks import remarks_in

FRIDAY = datetime(2024, 1, 5, 19, tzinfo=UTC)
NOW = "2024-03-01"
ORDERS = [
    "I ordered pad thai tonight.",
    "I ordered pad thai.",
    "Ordered pad thai from Bangkok Garden this evening.",
    "I got pad thai again today.",
]
ERRANDS = [
    "Order pad thai from Bangkok Garden.",
    "Can you order me a pad thai?",
    "Just ordered my usual pad thai.",
]


def weekly(memory, texts, weeks=8, **options):
    for week in range(weeks):
        at = FRIDAY + timedelta(weeks=week)
        memory.add(texts[week % len(texts)], at=at, session_id=f"s{week}", **options)


@pytest.mark.parametrize("texts", [ORDERS, ORDERS[1:2], ERRANDS])
def test_eight_orders_become_one_habit_that_a_dinner_question_recalls(memory, texts):
    weekly(memory, texts)
    (observation,) = memory.reflect(now=NOW).observations
    assert "pad thai" in observation and "Fridays" in observation and "8 times" in observation
    (note,) = Notebook(memory).notes(kind="observation")
    assert len(note.evidence) == 8
    for request in ("Where should I book dinner?", "What shall I eat tonight?"):
        assert observation in memory.recall(request, now=NOW).text
    assert observation not in memory.recall("How do I fix this Python error?", now=NOW).text
    assert memory.reflect(now=NOW) == Reflection()


@pytest.mark.parametrize(
    "texts",
    [
        ["I donated blood today.", "I visited the zoo today.", "I bought a lamp today."],
        ["I bought a car today.", "I washed the car today.", "I sold the car today."],
        ["I didn't order pad thai today."],
        ["I might order pad thai tonight."],
        ["I went to the zoo today.", "I went to a funeral today.", "I went to Paris today."],
    ],
)
def test_unrelated_or_unreal_events_make_no_habit(memory, texts):
    weekly(memory, texts, weeks=3)
    assert memory.reflect(now=NOW).observations == []


def test_one_story_told_often_is_no_habit(memory):
    for day in (0, 3, 20, 22, 61):
        memory.add("I ran a marathon.", at=FRIDAY + timedelta(days=day), session_id=str(day))
    assert memory.reflect(now="2024-04-01").observations == []


def test_a_habit_graduates_to_a_skill_and_goes_with_its_evidence(memory, tmp_path, clock):
    folder = tmp_path / "skills"
    weekly(memory, ORDERS, weeks=4)
    assert memory.reflect(now=NOW, skills_dir=folder).skills == []
    weekly(memory, ORDERS, weeks=5)
    (path,) = memory.reflect(now=NOW, skills_dir=folder).skills
    assert path.name == "SKILL.md" and path.read_text().startswith(
        f"---\nname: {path.parent.name}\n"
    )

    def skills(request, **options):
        context = WorkingContext(memory, skills_dir=folder, clock=clock, **options)
        return context.prompt(request).sections.get("skills", "")

    assert "pad thai" in skills("Where should I book dinner?")
    assert skills("Explain TCP handshakes") == skills("Book dinner", user_id="other") == ""
    memory.forget(session_id="s4")
    assert Notebook(memory).notes() == [] and skills("Where should I book dinner?") == ""
    memory.reflect(now=NOW, skills_dir=folder)
    assert not path.exists()


def test_a_persons_own_and_edited_skills_are_loaded_and_kept(memory, tmp_path, clock):
    weekly(memory, ORDERS, weeks=5)
    (path,) = memory.reflect(now=NOW, skills_dir=tmp_path).skills
    path.write_text(path.read_text() + "No peanuts.\n")
    (tmp_path / "refunds").mkdir()
    (tmp_path / "refunds" / "SKILL.md").write_text(
        "---\nname: refunds\ndescription: >\n  How to refund\n  a customer\n---\nUse form R2.\n"
    )
    weekly(memory, ORDERS)
    assert memory.reflect(now=NOW, skills_dir=tmp_path).skills == []
    context = WorkingContext(memory, skills_dir=tmp_path, clock=clock)
    assert "No peanuts." in context.prompt("Sort out dinner").text
    assert "form R2" in context.prompt("A client wants their money back").text


def test_an_opinions_confidence_moves_with_the_evidence(memory):
    seen = []
    for day, text in enumerate(
        ["I love Jira.", "Jira is great.", "Jira has been a nightmare.", "I hate Jira."], start=1
    ):
        memory.add(text, at=f"2024-01-0{day}T10:00Z")
        memory.reflect(now=NOW)
        (opinion,) = Notebook(memory).notes(kind="opinion")
        seen.append(opinion.confidence * (1 if "well" in opinion.text else -1))
    assert seen[1] > seen[0] > seen[2] > 0 > seen[3]
    assert len(opinion.evidence) == 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm not a fan of Jira.", ("opinion", "", "Jira", -1, "")),
        ("I can't stand cilantro.", ("opinion", "", "cilantro", -1, "")),
        ("I don't think Jira is very good.", ("opinion", "", "Jira", -1, "")),
        (
            "We decided against Kafka due to the cost.",
            ("decision", "", "against Kafka", 0, "the cost"),
        ),
        (
            "Because rent is cheaper, we decided to stay in Leeds.",
            ("decision", "", "stay in Leeds", 0, "rent is cheaper"),
        ),
        (
            "I met with Elena today. She pushed back on the new schedule.",
            ("objected to", "Elena", "the new schedule", 0, ""),
        ),
        (
            "I promised Priya a demo by Friday.",
            ("was promised", "Priya", "a demo by Friday", 0, ""),
        ),
        ("I would like a coffee.", None),
        ("Tom says Jira is great.", None),
        ("Do I like jazz?", None),
        ("I went with Ana to the cinema.", None),
        ("I haven't decided on a venue.", None),
        ("If we choose Redis we need a new host.", None),
        ("I picked up the kids because Tom was late.", None),
        ("I promised myself a holiday.", None),
        ("I told Tom I'd send the deck.", ("was promised", "Tom", "I'd send the deck", 0, "")),
        ("I told Tom I was late.", None),
        ("Let's go with Stripe because it is cheap.", ("decision", "", "Stripe", 0, "it is cheap")),
    ],
)
def test_remarks(text, expected):
    found = [(r.form, r.holder, r.topic, r.stance, r.reason) for r in remarks_in(parse(text))]
    assert found == ([expected] if expected else [])


def test_decisions_and_contacts_are_kept_whether_said_or_recorded(memory):
    memory.add("We chose Postgres because it has JSON columns.", at=FRIDAY, session_id="s")
    memory.add("Marcus objected to the price increase.", at=FRIDAY, session_id="s")
    journal = Journal(memory)
    journal.decision("ship on Mondays", reason="support is staffed then")
    journal.contact("Marcus", cares_about="uptime", promised="a discount")
    assert "Reason: it has JSON columns" in memory.reflect().decisions[0]
    assert len(journal.contact("marcus")) == 3
    assert "support is staffed" in memory.recall("Why do we release on Monday?").text
    context = memory.recall("Prepare me for the call with Marcus").text
    assert all(part in context for part in ("uptime", "a discount", "price increase"))
    memory.forget(session_id="s")
    memory.reflect()
    assert len(journal.contact("Marcus")) == 2


def test_what_successes_share_becomes_an_observation(memory):
    journal = Journal(memory)
    for n in range(10):
        traits = {"length": "short" if n < 5 else "long", "day": "Monday" if n % 2 else "Tuesday"}
        journal.outcome(f"Sent email {n}", "replied" if n < 5 else "ignored", traits=traits)
    (lesson,) = memory.reflect().observations
    assert "length: short (5 of 5" in lesson
    assert lesson in memory.recall("Write an email to a new lead").text


def test_outcomes_that_owe_nothing_to_their_traits_teach_nothing(memory):
    chance, journal = random.Random(0), Journal(memory)
    for _ in range(40):
        traits = {"tone": chance.choice("abc"), "day": chance.choice("xyz")}
        journal.outcome("Sent an email", chance.choice(["replied", "ignored"]), traits=traits)
    assert memory.reflect().observations == []


def test_duplicates_merge_without_loss_and_lookalikes_do_not(memory, clock):
    notebook = Notebook(memory, clock=clock)
    entries = {
        "theme": "The user prefers dark mode in editors.",
        "ui": "likes dark mode in the editor",
        "day_ui": "likes light mode in the editor",
        "never": "does not like dark mode in the editor",
        "db1": "The database port is 5432",
        "db2": "The database port is 5433",
        "owes": "Ana owes Ben money",
        "owed": "Ben owes Ana money",
    }
    for key, value in entries.items():
        notebook.write(key, value)
        clock.advance(seconds=1)
    assert memory.reflect().merged == 1
    assert memory.reflect().merged == 0
    assert {key: notebook.read(key) for key in entries} == entries
    assert "theme" not in [found.key for found in notebook.search("dark mode")]
    notebook.write("ui", "compact")
    assert "theme" in [found.key for found in notebook.search("dark mode")]


def test_the_profile_follows_the_facts_and_forgets_with_them(memory):
    memory.add("I live in Leeds.", at="2022-01-01T10:00Z")
    memory.reflect()
    memory.add("I moved to York.", at="2023-01-01T10:00Z", session_id="move")
    assert memory.reflect().profile
    blocks = Blocks(memory)
    assert blocks.get("profile").value == "- lives in: York (as of 1 January 2023)"
    memory.forget(session_id="move")
    assert blocks.get("profile") is None
    assert [r.value for r in blocks.history("profile")] == [
        "- lives in: Leeds (as of 1 January 2022)"
    ]


def test_the_worker_reflects_when_the_memory_is_quiet(memory):
    weekly(memory, ORDERS, weeks=4, user_id="dana")
    done, seen = threading.Event(), {}

    def record(user_id, reflection):
        seen[user_id] = reflection
        done.set()

    with Reflector(memory, idle=0.02, on_reflection=record):
        assert done.wait(120)
    assert "pad thai" in seen["dana"].observations[0]


@pytest.mark.parametrize("target", [{"session_id": "s"}, {"entity": "Quillfeather"}])
def test_forgetting_leaves_no_word_in_anything_that_was_drawn_from_it(tmp_path, clock, target):
    with Memory(tmp_path / "m.db") as memory:
        context = WorkingContext(memory, session_id="s", budget=300, clock=clock)
        for _ in range(4):
            clock.advance(weeks=1)
            context.add("user", "I work at Quillfeather. I love Quillfeather.")
            context.add("user", "I visited Quillfeather today.")
        reflection = memory.reflect(now=clock())
        assert reflection.observations and reflection.opinions and reflection.profile
        assert "Quillfeather" in context.summary
        memory.forget(**target)
        assert not any(b"uillfeath" in path.read_bytes() for path in tmp_path.iterdir())
