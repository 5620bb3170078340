"""The commands for typed facts and predicates."""

from pathlib import Path

FACTS = "subject,predicate,object,valid_from\nAcme,plan,Starter,2023\nAcme,tier,Pro,2024\n"


def test_facts_are_loaded_and_their_predicates_edited(graphmem):
    assert graphmem("load", stdin=FACTS).out == "Added 2 facts; 0 already known.\n"
    assert graphmem("declare", "plan", "one").status == 0
    assert graphmem("merge", "tier", "plan", "--predicates").status == 0
    assert [fact["object"] for fact in graphmem("facts", "--json").json] == ["Pro"]
    assert graphmem("predicates").out.splitlines()[2].split() == ["plan", "one", "tier"]
    assert graphmem("split", "tier", "plan", "--predicates").status == 0
    assert len(graphmem("predicates", "--json").json) == 2
    assert graphmem("declare", "plan", "few").refused("use one of one, many")


def test_a_bad_snapshot_leaves_no_memory_behind(graphmem):
    Path("accounts.csv").write_text("account,plan\nAcme,Pro\n,Free\n")
    run = graphmem("load", "accounts.csv", "--key", "account", "--as-of", "2024-09")
    assert run.refused("accounts.csv, line 3: account is missing")
    assert not Path("memory.db").exists()
