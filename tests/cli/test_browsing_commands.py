from graphmem import Memory


def test_listing_filtering_and_correcting(graphmem):
    with Memory() as memory:
        for n, plan in enumerate(["Starter", "Pro"]):
            fact = {"subject": "Acme", "predicate": "plan", "object": plan, "cardinality": "one"}
            memory.add_facts(fact, at=f"202{n}", metadata={"team": n, "code": str(n)})
    assert graphmem("users", "--json").json == ["default"]
    assert "facts    2" in graphmem("sessions").out
    assert "Pro" not in graphmem("messages", "--limit", 1).out
    for condition in ("team=0", "code=0", "until=2020"):
        [starter] = graphmem("facts", "--filter", condition, "--json").json
        assert starter["object"] == "Starter"
    assert len(graphmem("messages", "--filter", "team=0", "--filter", "team=1", "--json").json) == 2
    assert graphmem("entities", "--filter", "team").refused("NAME=VALUE")
    assert graphmem("get", starter["id"]).json["object"] == "Starter"
    assert graphmem("get", "x").refused("nothing with the id")
    assert "Basic" in graphmem("correct", starter["id"], "--object", "Basic").out
