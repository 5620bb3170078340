import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.neo4j
PAGE = Path(__file__).parents[2] / "docs" / "neo4j.md"


@pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
def test_the_examples_of_the_neo4j_page_run(served, uri, auth, tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    monkeypatch.chdir(tmp_path / "examples")
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    exec(code.replace("neo4j://localhost", uri), {"password": auth[1]})
    assert {fact.object for fact in served.history("me", "lives_in", user_id="dana").intervals} == {
        "Leeds",
        "Porto",
    }
