"""Any predicate is worded in grammatical English."""

WORDINGS = {
    ("plan", "Pro"): "Acme's plan was Pro",
    ("accountManager", "Ada"): "Acme's account manager was Ada",
    ("has_lawyer", "Ada"): "Acme's lawyer was Ada",
    ("seats", 12): "Acme had 12 seats",
    ("headquarters", "Oslo"): "Acme's headquarters was Oslo",
    ("investors", "Birch"): "Birch was among Acme's investors",
    ("supplies", "Birch"): "Acme supplied Birch",
    ("depends_on", "Birch"): "Acme depended on Birch",
    ("rely_on", "Birch"): "Acme relied on Birch",
    ("owned_by", "Birch"): "Acme was owned by Birch",
    ("educated_at", "Yale"): "Acme was educated at Yale",
    ("subsidiary_of", "Birch"): "Acme was a subsidiary of Birch",
    ("member_of_sports_team", "Ajax"): "Acme was a member of the sports team Ajax",
    ("head_of_government", "Ada"): "Acme's head of government was Ada",
    ("responsible_for", "Search"): "Acme was responsible for Search",
    ("uses_database", "Postgres"): "Acme used the database Postgres",
    ("acquired", "Birch"): "Acme acquired Birch",
    ("is_active", False): "Acme was not active",
    ("has_sso", True): "Acme had sso",
}


def test_each_shape_of_predicate(memory):
    said = {"subject": "Acme", "valid_from": 2020, "valid_to": 2022}
    memory.add_facts({**said, "predicate": name, "object": value} for name, value in WORDINGS)
    given = {pair: memory.follow("Acme", pair[0], as_of=2021).text for pair in WORDINGS}
    assert given == {pair: f"{text} from 2020 until 2022." for pair, text in WORDINGS.items()}
