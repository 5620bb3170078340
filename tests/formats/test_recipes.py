import runpy
from pathlib import Path

import pytest

RECIPES = sorted((Path(__file__).parents[2] / "ingest").glob("*.py"))


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.name)
def test_a_recipe_finds_the_move(recipe, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [str(recipe)])
    runpy.run_path(str(recipe), run_name="__main__")
    assert "San Francisco" in capsys.readouterr().out.splitlines()[-1]
