"""graphmem timeline, and the page that the demo writes."""

from tests.cli.conftest import graphmem  # noqa: F401

# ruff: noqa: F811


def test_it_prints_or_writes(graphmem, dana_db, tmp_path):
    printed = graphmem("timeline", "--db", dana_db, "--entity", "Noor").out
    assert "↳ Seattle" in printed
    assert "New York" not in printed
    page = tmp_path.resolve() / "t.html"
    assert graphmem("timeline", "--db", dana_db, "-o", "t.html").out == f"Wrote {page}\n"
    assert "I moved to San Francisco last week." in page.read_text(encoding="utf-8")
    rows = graphmem("timeline", "--db", dana_db, "--until", "2023-02-01", "--json").json["rows"]
    assert {row["value"] for row in rows} == {"New York", "Noor", "Chicago"}


def test_mistakes_get_one_line(graphmem, dana_db):
    assert graphmem("timeline").refused("no memory at")
    assert graphmem("timeline", "--db", dana_db, "-o", dana_db).refused("is a memory")
    assert graphmem("timeline", "--db", dana_db, "-o", "page.txt").refused("must end in .html")
    assert graphmem("timeline", "--db", dana_db, "--since", "soon").refused("ISO date")


def test_the_demo_says_where_its_page_is(graphmem, tmp_path, monkeypatch):
    monkeypatch.setattr("graphmem.viz.vega.is_installed", lambda: False)  # a page needs no extra
    page = tmp_path.resolve() / "graphmem-demo.html"
    assert page.as_uri() in graphmem("demo").out
    assert "San Francisco" in page.read_text(encoding="utf-8")
