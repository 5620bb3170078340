"""The recipes in query/, and the page that describes the graph they read."""

import json
import re
import runpy
from pathlib import Path

import pytest

from graphmem.store.embedded.graph_schema import graph_tables

ROOT = Path(__file__).parents[2]
STORY = {
    "2021-02-01": "I live in Leeds.",
    "2021-03-01": "My girlfriend Ines works at Norvale Labs.",
    "2022-04-03": "I moved to Glasgow yesterday.",
    "2022-09-10": "I broke up with Ines yesterday.",
    "2023-02-02": "Ines started working at Tessel Bank yesterday.",
    "2023-06-10": "I donated blood yesterday.",
    "2023-08-01": "I ran a marathon on 2 April.",
    "2024-02-20": "I moved to Utrecht yesterday.",
}
# For each recipe, the columns to compare and the rows that STORY must give.
ROWS = {
    "as_of": (("predicate", "value"), [("has_partner", "Ines"), ("lives_in", "Glasgow")]),
    "transitions": (
        ("before", "after", "at"),
        [
            ("Leeds", "Glasgow", "2022-04-02T00:00:00+00:00"),
            ("Glasgow", "Utrecht", "2024-02-19T00:00:00+00:00"),
        ],
    ),
    "time_respecting_path": (
        ("through", "value", "until"),
        [("Ines", "Norvale Labs", "2022-09-09T00:00:00+00:00")],
    ),
    "event_order": (("event",), [("ran a marathon",), ("donated blood",)]),
    "evidence": (
        ("value", "words"),
        [
            ("Leeds", STORY["2021-02-01"]),
            ("Glasgow", STORY["2022-04-03"]),
            ("Utrecht", STORY["2024-02-20"]),
        ],
    ),
}
PRINTED = {
    "ask_and_explain": r"Answer: \['New York'\].*Step: .*Evidence: .*Rows: [1-9]",
    "two_clocks": r"2023-06-01: \['Leeds'\].*2023-12-01: \['Porto'\]",
    "context_for_a_prompt": r"New York.*tokens",
    "path_between": r"Leeds - .* - Noor - Porto",
}


def recipes(suffix):
    return pytest.mark.parametrize(
        "path", sorted((ROOT / "query").glob(f"*{suffix}")), ids=lambda path: path.stem
    )


@recipes(".cypher")
def test_a_cypher_recipe_gives_one_tenants_rows(memory, path):
    story = [
        {"role": "user", "content": text, "timestamp": f"{day}T12:00:00+00:00"}
        for day, text in STORY.items()
    ]
    memory.add(story, user_id="dana")
    memory.add(story, user_id="a stranger with the same story")
    text = path.read_text()
    params = json.loads(re.search(r"// Parameters: (.*)", text)[1])
    columns, expected = ROWS[path.stem]
    rows = memory.cypher(text, params, user_id="dana")
    assert [tuple(row[column] for column in columns) for row in rows] == expected


@recipes(".py")
def test_a_python_recipe_runs(path, capsys):
    runpy.run_path(str(path), run_name="__main__")
    assert re.search(PRINTED[path.stem], capsys.readouterr().out, re.DOTALL)


@pytest.mark.parametrize("label", graph_tables())
def test_the_graph_page_names_every_property(label):
    page = (ROOT / "docs" / "graph.md").read_text()
    section = re.search(rf"^### [^\n]*\b{label}\b.*?(?=^##)", page, re.DOTALL | re.MULTILINE)[0]
    columns = graph_tables()[label].columns.keys() - {"id", "user_id"}
    assert {column for column in columns if f"`{column}`" not in section} == set()
