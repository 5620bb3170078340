import json
from pathlib import Path

import pytest

from graphmem.ingest import pipeline

SAMPLES = Path(__file__).parents[2] / "ingest"
DANA = SAMPLES / "messages.json"


@pytest.fixture
def dana(graphmem):
    assert graphmem("ingest", DANA).status == 0
    return graphmem


def homes(graphmem, *options):
    facts = graphmem("facts", "--predicate", "lives_in", "--json", *options).json
    return [fact["object"] for fact in facts]


def test_ingest_counts_what_it_did(graphmem):
    first = graphmem("ingest", DANA)
    assert (first.status, first.err) == (0, "")
    assert first.out.splitlines() == [
        "Added 4 messages; 0 already known; 1 skipped.",
        "  1 skipped: tool call or result",
    ]
    again = graphmem("ingest", "-", "--json", stdin=(SAMPLES / "messages.csv").read_text()).json
    assert (again["added"], again["known"]) == (0, 4)


def test_a_dry_run_shows_facts_and_creates_nothing(graphmem, tmp_path):
    run = graphmem("ingest", DANA, "--dry-run")
    assert "San Francisco" in run.out
    assert "Would add 4 messages" in run.out
    assert not list(tmp_path.iterdir())


def test_ingest_options(graphmem):
    chat = "03/04/2023, 10:00 - Dana: I live in Leeds.\n03/04/2023, 10:01 - Sam: I live in Hull."
    assert graphmem("ingest", stdin=chat).refused("--date-order")
    options = ["--date-order", "dmy", "--timezone", "Europe/London", "--format", "whatsapp"]
    assert graphmem("ingest", "--me", "Sam", *options, stdin=chat).err == ""
    (fact,) = graphmem("facts", "--subject", "me", "--json").json
    assert (fact["object"], fact["said_at"]) == ("Hull", "2023-04-03T10:01:00+01:00")


def test_a_missing_time_is_one_warning_that_at_settles(graphmem):
    run = graphmem("ingest", "--dry-run", stdin="User: I live in Leeds.\nUser: Hello.")
    (warning,) = run.err.splitlines()
    assert warning.startswith("graphmem: warning: standard input, line 1")
    assert graphmem("ingest", "--at", "2020-02-02", stdin="User: I live in Leeds.").err == ""
    assert homes(graphmem, "--as-of", "2020-02-03") == ["Leeds"]


def test_one_bad_file_stores_none(graphmem):
    Path("bad.json").write_text('[{"content": ')
    assert graphmem("ingest", DANA, "bad.json").refused("bad.json, line 1")
    assert graphmem("ingest", DANA, "--json").json["added"] == 4


def test_ctrl_c_keeps_what_was_stored_and_a_second_run_goes_on(graphmem, monkeypatch):
    batches = pipeline.batches

    def interrupted(messages):
        yield next(batches(messages))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "BATCH_MESSAGES", 2)
        patch.setattr(pipeline, "batches", interrupted)
        run = graphmem("ingest", DANA)
    assert run.status == 130
    assert run.refused("run the same command")
    receipt = graphmem("ingest", DANA, "--json").json
    assert (receipt["added"], receipt["known"]) == (2, 2)


def test_ask(dana):
    question = "Where did I live before San Francisco?"
    answer = dana("ask", question, "--json").json
    assert answer["values"] == ["New York"]
    assert dana("ask", *question.split()).out == answer["text"] + "\n"
    explained = dana("ask", question, "--explain").out
    assert all(part in explained for part in ("Plan:", "MATCH", "I live in New York"))
    early = dana("ask", "Where do I live?", "--now", "2023-03-01", "--json").json
    assert early["values"] == ["New York"]


def test_recall_keeps_to_its_budget(dana):
    context = dana("recall", "my city", "--budget", 60, "--json").json
    assert 0 < context["tokens"] <= 60
    assert "San Francisco" in dana("recall", "my city").out


def test_lists(dana):
    assert homes(dana) == ["San Francisco"]
    for option in ("--as-of", "--known-at", "--now"):
        assert homes(dana, option, "2023-03-01") == ["New York"]
    assert homes(dana, "--everything") == ["New York", "San Francisco"]
    assert homes(dana, "--user", "sam") == []
    history = dana("history", "me", "lives_in").out
    assert "New York -> San Francisco (3 to 9 July 2023)" in history
    assert "San Francisco" in dana("events", "--since", "2023-07-01").out
    assert dana("events", "--since", "2024-01-01").out == "No events.\n"
    assert "Acme" in dana("entities").out


def test_cypher(dana):
    query = "MATCH ()-[f:FACT]->(o:Entity) WHERE f.predicate = $p RETURN o.name AS name, $n AS n"
    params = ["--param", "p=works_at", "--param", "n=2"]
    assert dana("cypher", query, *params, "--json").json == [{"name": "Acme", "n": 2}]
    assert dana("cypher", "-", *params, stdin=query).out == "name  n\n----  -\nAcme  2\n"
    assert dana("cypher", "MATCH (n) DETACH DELETE n").refused("graphmem: error:")


def test_forget_asks_first(dana):
    for reply in ("", "n\n"):
        declined = dana("forget", stdin=reply)
        assert (declined.status, declined.out) == (1, "")
        assert declined.err.startswith("This would erase")
        assert "--yes" in declined.err
    assert homes(dana) == ["San Francisco"]
    assert "Erased 2 messages" in dana("forget", "--session", "july", stdin="y\n").out
    assert homes(dana) == ["New York"]
    assert dana("forget", "--entity", "", "--yes").refused("empty")
    assert dana("forget", "--yes", "--json").json["removed"] == 2
    assert homes(dana) == []


def test_edits_and_undo(dana):
    def names():
        return {entity["name"] for entity in dana("entities", "--json").json}

    (move,) = dana("facts", "--predicate", "lives_in", "--json").json
    edit = dana("retract", move["id"], "--json").json
    assert homes(dana) == ["New York"]
    dana("undo", edit["id"])
    assert homes(dana) == ["San Francisco"]
    assert "graphmem undo" in dana("merge", "New York", "San Francisco").out
    assert len({"New York", "San Francisco"} & names()) == 1
    assert dana("split", "New York", "San Francisco").status == 0
    assert {"New York", "San Francisco"} <= names()


def test_export_and_import(dana):
    assert dana("export", "out.jsonl", "--json").json == {"messages": 4}
    piped = dana("export").out
    assert piped == Path("out.jsonl").read_text()
    assert dana("import", "out.jsonl", "--db", "a.db", "--json").json["added"] == 4
    assert dana("import", "-", "--db", "b.db", "--user", "x", stdin=piped).status == 0
    assert homes(dana, "--db", "a.db") == homes(dana, "--db", "b.db", "--user", "x") != []
    assert dana("export", "memory.db").refused("the memory itself")
    assert dana("ingest", "out.jsonl").refused("graphmem import")


def test_rebuild_and_doctor(dana):
    assert dana("rebuild").out == "Rebuilt the graph from 4 messages.\n"
    assert dana("doctor", "--json").json["problems"] == []


def test_doctor_before_there_is_a_memory(graphmem, tmp_path):
    run = graphmem("doctor")
    assert (run.status, list(tmp_path.iterdir())) == (0, [])
    assert "no memory at" in run.out


def test_the_demo_computes_its_answers_and_leaves_your_memory_alone(graphmem, tmp_path):
    temporal, multi_hop, ordering = graphmem("demo", "--json").json
    assert (temporal["values"], multi_hop["values"]) == (["New York"], ["Seattle"])
    assert "Biscuit" in ordering["values"][0]
    assert not (tmp_path / "memory.db").exists()


def test_the_demo_tells_a_story_from_work(graphmem):
    work = graphmem("demo").out.partition("At work")[2]
    for answer in "plan was Starter", "owner was Tom", "has reported to Marek", "has been Oslo":
        assert answer in work


def test_the_graph_is_queried_with_no_english(graphmem, tmp_path):
    graphmem("load", SAMPLES / "demo_facts.csv", "--at", "2024-03-01")
    assert graphmem("follow", "Fernhill", "owner", "reports_to", "--json").json["values"] == [
        "Priya"
    ]
    assert "MATCH" in graphmem("follow", "Tom", "^owner", "--explain").out
    assert not graphmem("follow", "Tom", "^owner", "--known-at", "2024-02", "--json").json["known"]
    plan = json.dumps({"select": {"start": "Fernhill", "path": ["plan"]}})
    (tmp_path / "plan.json").write_text(plan, encoding="utf-16")
    for source in plan, "plan.json", "-":
        assert "Starter" in graphmem("query", source, "--as-of", "2023-12", stdin=plan).out
    assert graphmem("query", '{"select": {}}').refused("needs a path")
    assert (
        graphmem("paths", "Ines", "Oslo").out == "Ines -reports_to-> Marek; Marek -office-> Oslo\n"
    )
    assert graphmem("paths", "Ines", "Oslo", "--as-of", "2022").out == "No path.\n"
    assert (
        "in place of Starter" in graphmem("changes", "--since", "2024", "--entity", "Fernhill").out
    )


def test_what_people_wrote_stays_text(graphmem):
    text = "I live in Leeds. [bold]Loud[/red] \x1b]0;title\x07 \x9b2J \u202eback"
    message = {"name": "Da\x1b[2Jna", "content": text, "timestamp": "2023-01-10"}
    graphmem("ingest", stdin=json.dumps(message))
    query = "MATCH (m:Message) RETURN m.content AS text"
    runs = [("cypher", query), ("recall", "Loud Leeds"), ("facts",), ("cypher", query, "--json")]
    for arguments in runs:
        out = graphmem(*arguments).out
        assert "Leeds" in out
        assert not set(out) & set("\x1b\x07\x9b\u202e")
    assert "[bold]Loud[/red] \\x1b" in graphmem("cypher", query).out
    assert graphmem("cypher", query, "--json").json == [{"text": text}]


def test_a_group_chat_asks_for_its_owner(graphmem):
    slack = SAMPLES / "slack_export.zip"
    assert "(Dana Reyes, Sam Okafor)" in graphmem("ingest", slack).out
    assert "'Lee' picks out no speaker" in graphmem("ingest", slack, "--me", "Lee").err
    assert "--me" not in graphmem("ingest", slack, "--me", "dana reyes").out
    assert homes(graphmem, "--subject", "me") == ["San Francisco"]


@pytest.mark.parametrize("command", ["ingest", "import"])
def test_a_failed_first_write_leaves_no_memory_behind(graphmem, tmp_path, command):
    (tmp_path / "broken.json").write_text('[{"role": "user", ')
    assert graphmem(command, "broken.json").refused("broken.json")
    assert [path.name for path in tmp_path.iterdir()] == ["broken.json"]
