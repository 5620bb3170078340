"""The guard alone: none of these queries reaches an engine."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.errors import QueryError
from graphmem.resources import shipped
from graphmem.store.guard import check_read_only


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (n) RETURN n;",
        "optional match (n)-[*1..3]->(m) return count(*) ; // done",
        "EXPLAIN MATCH (n) RETURN n UNION MATCH (n) RETURN n",
        "MATCH (n) WHERE n.name = 'CREATE; LOAD FROM \\' SET' RETURN \"DELETE // \\\" x\"",
        "// CREATE it's\nMATCH (n) /* DELETE n; \" */ RETURN n",
        "MATCH (n:Set {delete: 1, call : 2}) RETURN n.set, n . load AS created, n.use + 1",
        "MATCH (call:Event) RETURN call.text AS copy, call",
        "RETURN 1 AS `DELETE ``n``; `, $set, $`a b`, $0",
        "WITH 1.5e-3 AS a, 0x1F AS b, .5 AS c RETURN date.truncate('day', $d), 'caf\\u00e9'",
        "RETURN '\\\\u0027'",
    ],
)
def test_reading_is_allowed(cypher):
    assert check_read_only(cypher).text.strip()


@pytest.mark.parametrize(
    ("cypher", "cause"),
    [
        ("CREATE (n:Entity)", "CREATE changes"),
        ("MATCH (n) sEt n.name = 'x'", "SET changes"),
        ("MATCH (n)/**/DETACH/**/DELETE/**/n", "DETACH changes"),
        ("MATCH (n) // note\rDELETE n", "DELETE changes"),
        ("MATCH (n) WHERE n.name = '\\\\' REMOVE n.name //'", "REMOVE changes"),
        ("MATCH (`a\\`) DELETE a //`", "DELETE changes"),
        ("MATCH (n) WITH n.as AS as MERGE (m)", "MERGE changes"),
        ("MATCH (n) WHERE n.number = 1. SET n.number = 2", "SET changes"),
        ("MATCH (n) WITH n LIMIT 1DELETE n", "not Cypher"),
        ("MATCH (n) WITH n LIMIT $1DELETE n", "not Cypher"),
        ("MATCH (n)\u00a0FOREACH(x IN [1] | CREATE ())", "FOREACH changes"),
        ("PROFILE INSERT (n)", "INSERT changes"),
        ("RETURN 1; RETURN 2", "one statement"),
        ("RETURN 1;;", "one statement"),
        ("LOAD FROM 'notes.csv' RETURN *", "reads files"),
        ("WITH 1 AS a LOAD CSV FROM 'notes.csv' AS line RETURN line", "reads files"),
        ("LOAD EXTENSION json", "extensions"),
        ("CALL threads = 4", "settings"),
        ("MATCH (n) CALL show_tables() RETURN *", "procedures"),
        ("RETURN 1 AS a UNION USE system RETURN 1 AS a", "outside"),
        ("RETURN apoc.text.join([], '')", "function"),
        ("RETURN `apoc` . `version` /**/ ()", "function"),
        ("RETURN `apoc.version`()", "function"),
        ("RETURN nextval('s')", "function"),
        ("COPY (MATCH (n) RETURN n) TO 'out.csv'", "starts with"),
        ("EXPLAIN COPY Entity FROM 'in.csv'", "starts with"),
        ("EXPORT DATABASE 'out'", "starts with"),
        ("INSTALL json", "starts with"),
        ("ATTACH 'other' AS o (dbtype lbug)", "starts with"),
        ("DROP TABLE Entity", "starts with"),
        ("COMMIT", "starts with"),
        ("MATCH (n) \\u0044ELETE n", "not Cypher"),
        ("MATCH (n) WHERE n.id = '\\u0027 DELETE n //'", "as a parameter"),
        ("RETURN '\ud800'", "as a parameter"),
        ("RETURN 1\0", "not Cypher"),
        ("RETURN 'open", "never closed"),
        ("RETURN 1 /* open", "never closed"),
        (" // nothing\n;", "empty"),
        pytest.param("RETURN " + "[" * 100, "nested", id="deep"),
        pytest.param("RETURN " + "1 + " * 30_000, "characters", id="long"),
        pytest.param("RETURN " + "1+" * 3000 + "1", "tokens", id="many"),
        (None, "must be text"),
    ],
)
def test_anything_else_is_refused(cypher, cause):
    with pytest.raises(QueryError, match=cause):
        check_read_only(cypher)


def test_a_refusal_names_the_place():
    with pytest.raises(QueryError, match="line 2, column 3"):
        check_read_only("MATCH (n)\n  DELETE n")


def test_the_statement_has_its_parameters_and_no_comments():
    statement = check_read_only("RETURN $a /* $b **/, '$c /* */', $`d e`; // $f")
    assert statement.parameters == {"a", "d e"}
    assert statement.text == "RETURN $a          , '$c /* */', $`d e`"


def test_every_named_query_passes():
    paths = list((shipped("cypher") / "queries").rglob("*.cypher"))
    assert paths
    for path in paths:
        assert check_read_only(path.read_text(encoding="utf-8")).text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("'\"`\\/*$;.:()1eu \n\0SET"))
def test_any_text_is_judged_in_one_line_and_a_write_after_it_is_seen(text):
    try:
        check_read_only(f"RETURN {text}")
    except QueryError as error:
        assert "\n" not in str(error)
    else:
        with pytest.raises(QueryError):
            check_read_only(f"RETURN {text}\n(n) DELETE n")
