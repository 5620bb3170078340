from tests.viz.notebook import NOTEBOOK, executed, results, stored


def test_the_notebook_runs_and_tells_its_stories():
    notebook = executed()
    shown = results(notebook)
    drawings = [data for data in shown if "image/png" in data]
    assert [data["text/html"][:7] for data in drawings] == ["<iframe"] * 5
    text = "\n".join(data["text/plain"] for data in shown)
    for expected in (
        "Dana lives in:",
        "New York -> San Francisco (3 to 9 July 2023)",
        "(corrected)",
        ". Noor -lives in-> Seattle",
        "'before': 'New York'",
        "{'predicate': 'works_at', 'value': 'Acme'}",
        "[{'sister': 'Noor', 'city': 'Seattle'}]",
        "↳ Ines",
        "(['Leeds'], ['Oslo'])",
        "3. Marek -office-> Oslo",
        "('Fernhill', 'owner', 'Ines', 'Lee')",
    ):
        assert expected in text
    printed = [out.get("text", "") for cell in notebook.cells for out in cell.get("outputs", [])]
    assert "".join(printed).count(":FACT]") == 3
    assert text.index("{'event': 'adopted") < text.index("{'event': 'ran the marathon")


def test_the_stored_notebook_has_small_pictures_and_no_script():
    assert sum("image/png" in data for data in results(stored())) == 5
    assert "<iframe" not in NOTEBOOK.read_text(encoding="utf-8")
    assert NOTEBOOK.stat().st_size < 250_000
