"""Tenants share the full-text and vector indexes, and each must still get its own best matches."""

import numpy as np
import pytest

from graphmem.store.neo4j import search
from tests.neo4j.samples import passage, unit

pytestmark = pytest.mark.neo4j
LUCENE = ['a"b', "c:d", "(", "*", "e~2", "\\", "AND", "OR x", "[1 TO", "/.*/", "^", "{", "-", "?"]


def fill(store, user_id, passages, vectors=()):
    def work(tx):
        tx.put(passages)
        tx.put_vectors({p.id: vector for p, vector in zip(passages, vectors, strict=False)})

    store.transact(user_id, work)


def ids(hits):
    return [hit.passage_id for hit in hits]


def test_lucenes_characters_in_a_term_or_a_tenant_stay_text(neo4j_store):
    for user_id in ("*", 'ann" OR user_id:*', "ann"):
        fill(neo4j_store, user_id, [passage(n, term) for n, term in enumerate(LUCENE)])
    fill(neo4j_store, "bo", [passage(99, *LUCENE)])
    for user_id in ("*", 'ann" OR user_id:*'):
        reader = neo4j_store.reader(user_id)
        for number, term in enumerate(LUCENE):
            assert ids(reader.match([term], 10)) == [f"p{number}"]
    assert neo4j_store.reader("b*").match(LUCENE, 10) == []


def test_more_terms_than_lucene_takes(neo4j_store):
    words = [f"w{n}" for n in range(1500)]
    fill(neo4j_store, "ann", [passage(1, *words), passage(2, "other")])
    assert ids(neo4j_store.reader("ann").match(words, 10)) == ["p1"]


def test_a_small_tenant_among_a_thousand_gets_its_own_best_matches(neo4j_store):
    target = unit([1, 0, 0])
    for number in range(1000):
        fill(neo4j_store, f"other{number}", [passage(9, "kayak", "lake", "boat")], [target])
    terms = [("kayak", "a"), ("lake", "boat"), ("lake", "boat"), ("lake", "boat"), ("lake", "boat")]
    vectors = [unit([x, 1, 0]) for x in (0.1, 0.3, 0.2, -0.5, 0)]
    fill(neo4j_store, "small", [passage(n, *t) for n, t in enumerate(terms)], vectors)
    reader = neo4j_store.reader("small")
    # Weighed among everyone's passages, two common terms would beat the one rare term.
    assert ids(reader.match(["kayak", "lake", "boat"], 1)) == ["p0"]
    assert len(reader.match(["kayak", "lake"], 10)) == 5
    assert ids(reader.nearest(target, 3)) == ["p1", "p2", "p0"]
    assert reader.term_statistics(["lake"]) == (5, 10, {"lake": 4})


def test_large_tenants_use_the_index_and_are_not_crowded_out(neo4j_store, driver, monkeypatch):
    monkeypatch.setattr(search, "EXACT_UP_TO", 100)
    random = np.random.default_rng(0)
    target = unit(np.ones(8))
    spread = [unit(v) for v in random.normal(size=(1000, 8))]
    crowd = [unit(target + v) for v in random.normal(scale=0.1, size=(400, 8))]
    passages = [passage(n) for n in range(1000)]
    fill(neo4j_store, "spread", passages[:60], spread[:60])  # crosses the line in the next write
    fill(neo4j_store, "spread", passages[60:], spread[60:])
    fill(neo4j_store, "crowd", passages[:400], crowd)
    fill(neo4j_store, "other embedder", passages[:101], [unit(v[:4]) for v in spread[:101]])
    assert driver.execute_query("MATCH (p:GraphmemIndexed) RETURN count(p)").records[0][0] == 1501
    for question in (target, -target):
        cosines = np.array(spread) @ question
        hits = neo4j_store.reader("spread").nearest(question, 5)
        assert ids(hits) == [f"p{n}" for n in np.argsort(-cosines)[:5]]
        assert hits[0].score == pytest.approx(cosines.max(), abs=1e-5)
    assert ids(neo4j_store.reader("other embedder").nearest(unit(spread[7][:4]), 1)) == ["p7"]
