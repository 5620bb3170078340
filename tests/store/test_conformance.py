"""What graphmem/store/interface.py promises, on every engine."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graphmem.model.graph import Entity
from graphmem.model.message import Message, Passage
from tests.store.samples import (
    Card,
    delete,
    entity,
    fact,
    graph_in,
    graph_of,
    ids,
    message,
    names,
    one_of_everything,
    passage,
    put,
    vector,
)

ODD = [
    "a\0b",
    "a\0c",
    "it's \"so\" `x` \\' \\",
    "line\r\nbreak\x1f\t",
    "'}) DETACH DELETE n //",
    "a OR b* NOT -c: ^(",
    "[1, 2]",
    "NULL",
    "%_",
    " ",
    "É 東京 🙂",
]
SURROGATES = ["lone \ud800", "lone \udfff"]


class TestRecords:
    def test_an_unknown_tenant_is_empty_and_reading_does_not_create_it(self, store):
        reader = store.reader("nobody")
        assert reader.user_id == "nobody"
        assert reader.get(Card, ["a"]) == reader.vectors(["a"]) == {}
        assert reader.find(Card, ["t"]) == reader.range(Card, "t") == list(reader.scan(Card)) == []
        assert reader.match(["a"], 5) == reader.nearest(vector(1), 5) == names(reader) == []
        assert reader.count(Card) == 0
        assert reader.term_statistics(["a"]) == (0, 0, {"a": 0})
        assert store.transact("nobody", lambda transaction: transaction.count(Card)) == 0
        assert "nobody" not in store.tenants()

    def test_records_come_back_equal(self, store):
        records = [*one_of_everything(), passage("p", "some words"), Card(id="me")]
        put(store, *records)
        for record in records:
            assert store.reader("dana").get(type(record), [record.id, "no"]) == {record.id: record}
        assert store.check() == []

    def test_find_gives_each_record_once_by_order_then_id(self, store):
        put(
            store,
            Card(id="a", labels=("x", "y", "x"), rank="2"),
            Card(id="c", labels=("y",), rank="1"),
            Card(id="b", labels=("x",), rank="1"),
            Card(id="d", labels=("x",), rank="1 more"),
            Card(id="e", labels=("xy",)),
        )
        assert ids(store.reader("dana").find(Card, iter(["y", "x", "x"]))) == list("bcda")
        assert store.reader("dana").find(Card, []) == []
        assert store.reader("dana").find(Message, ["x"]) == []

    @pytest.mark.parametrize(
        ("bounds", "expected"),
        [
            ({}, "abcde"),
            ({"start": "2"}, "bcde"),
            ({"stop": "2"}, "a"),
            ({"stop": ""}, ""),
            ({"start": "2", "stop": "3"}, "bcd"),
            ({"start": "3", "stop": "2"}, ""),
            ({"limit": 2}, "ab"),
            ({"limit": 0}, ""),
            ({"reverse": True}, "edcba"),
            ({"reverse": True, "stop": "2 b", "limit": 2}, "cb"),
        ],
    )
    def test_range_is_half_open(self, store, bounds, expected):
        ranks = {"e": "3", "c": "2", "a": "1", "d": "2 b", "b": "2"}
        put(store, *(Card(id=id, labels=("t",), rank=rank) for id, rank in ranks.items()))
        assert ids(store.reader("dana").range(Card, "t", **bounds)) == list(expected)

    def test_ids_that_begin_alike_break_ties_by_all_of_their_text(self, store):
        put(store, *(Card(id=f"card {end}", labels=("t",)) for end in "cadb"))
        reader = store.reader("dana")
        assert ids(reader.range(Card, "t", limit=2)) == ["card a", "card b"]
        assert ids(reader.range(Card, "t", limit=2, reverse=True)) == ["card d", "card c"]

    def test_tags_that_share_a_part_are_apart(self, store):
        labels = ["a", ":a", "a:", "a:a", "b:a", "a:a:a", ":", ""]
        put(store, *(Card(id=str(n), labels=(label,)) for n, label in enumerate(labels)))
        for n, label in enumerate(labels):
            assert ids(store.reader("dana").find(Card, [label])) == [str(n)]

    def test_replacing_and_deleting_keep_tags_and_counts_right(self, store):
        reader = store.reader("dana")
        put(store, Card(id="a", labels=("old", "kept"), rank="1"), Card(id="b", labels=("kept",)))
        put(store, Card(id="a", labels=("new", "kept"), rank="2"))
        assert reader.find(Card, ["old"]) == []
        assert ids(reader.find(Card, ["new"])) == ["a"]
        assert ids(reader.range(Card, "kept")) == ["b", "a"]
        assert reader.count(Card) == 2
        delete(store, Card, "a", "a", "missing")
        assert ids(reader.find(Card, ["new", "kept"])) == ["b"]
        assert reader.count(Card) == 1

    def test_more_records_than_one_batch(self, store):
        cards = [Card(id=f"{n:04}", labels=(f"t{n}", "all")) for n in range(1200)]
        put(store, *reversed(cards))
        reader = store.reader("dana")
        assert list(reader.scan(Card)) == cards
        assert len(reader.get(Card, ids(cards))) == reader.count(Card) == 1200
        assert reader.find(Card, ["all", *(card.labels[0] for card in cards)]) == cards
        store.transact("dana", lambda tx: tx.delete(Card, (card.id for card in tx.scan(Card))))
        assert reader.count(Card) == 0


class TestTransactions:
    def test_a_transaction_reads_its_own_writes(self, store):
        put(store, Card(id="old", labels=("t",)))
        new = Card(id="new", labels=("t",), text="second")

        def work(transaction):
            transaction.put([Card(id="new", labels=("gone",)), new])
            transaction.delete(Card, ["old"])
            assert transaction.get(Card, ["old", "new"]) == {"new": new}
            assert transaction.find(Card, ["gone"]) == []
            assert transaction.find(Card, ["t"]) == transaction.range(Card, "t") == [new]
            assert list(transaction.scan(Card)) == [new]
            assert ids(store.reader("dana").scan(Card)) == ["old"]
            return transaction.count(Card)

        assert store.transact("dana", work) == 1

    @pytest.mark.parametrize("failure", [KeyError, KeyboardInterrupt])
    def test_failed_work_leaves_nothing(self, store, failure):
        put(store, entity("kept"))
        reader = store.reader("dana")
        version = reader.version()

        def work(transaction):
            transaction.put([entity("lost"), passage("p", "lost")])
            transaction.put_vectors({"p": vector(1)})
            transaction.delete(Entity, ["kept"])
            assert transaction.count(Passage) == 1
            raise failure

        with pytest.raises(failure):
            store.transact("dana", work, erase=True)
        assert reader.version() == version
        assert names(reader) == ["kept"]
        assert reader.match(["lost"], 5) == reader.nearest(vector(1), 5) == []

    def test_threads_lose_no_update(self, store):
        def add_one(transaction):
            transaction.put([entity(f"e{transaction.count(Entity):02}")])

        def write_and_read(_):
            store.transact("dana", add_one)
            seen = names(store.reader("dana"))
            assert seen == [f"e{n:02}" for n in range(len(seen))]

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(write_and_read, range(24)))
        assert len(names(store.reader("dana"))) == 24

    def test_a_version_never_repeats_and_only_erasure_raises_the_generation(self, store):
        reader = store.reader("dana")
        seen = [reader.version()]
        for erases, step in [
            (False, lambda: put(store, Card(id="a"))),
            (False, lambda: put(store, Card(id="b"))),
            (False, lambda: delete(store, Card, "a")),
            (True, lambda: delete(store, Card, "b", erase=True)),
            (False, lambda: put(store, Card(id="a"))),
            (True, lambda: store.drop("dana")),
            (False, lambda: put(store, Card(id="a"))),
        ]:
            step()
            assert reader.version() > seen[-1]
            assert (reader.version().generation > seen[-1].generation) == erases
            seen.append(reader.version())
        put(store, Card(id="a"), user="other", erase=True)
        assert reader.version() == seen[-1]


class TestSearch:
    def test_match_ranks_by_bm25(self, store):
        texts = {"both": "cat piano", "rare": "piano tune", "short": "cat", "long": "cat a b c d"}
        put(store, *(passage(id, text) for id, text in texts.items()), passage("no", "dog"))
        reader = store.reader("dana")
        hits = reader.match(["cat", "piano", "cat", "absent"], 10)
        assert ids(hits) == ["both", "rare", "short", "long"]
        assert hits[0].score > hits[1].score > hits[2].score > hits[3].score > 0
        assert ids(reader.match(["cat", "piano"], 2)) == ["both", "rare"]
        assert reader.match([], 5) == reader.match(["cat"], 0) == reader.match(["ca"], 5) == []

    def test_terms_are_indexed_as_given(self, store):
        terms = ["running", "run", "東京", "東", "café", "cafe", "0x1f", "and", "or", "near"]
        put(store, *(passage(term, term) for term in terms))
        for term in terms:
            assert ids(store.reader("dana").match([term], 5)) == [term]

    def test_statistics_follow_changes(self, store):
        reader = store.reader("dana")
        put(store, passage("a", "cat cat dog"), passage("b", "cat"), passage("c", ""))
        assert reader.term_statistics(["cat", "dog", "x"]) == (3, 4, {"cat": 2, "dog": 1, "x": 0})
        put(store, passage("a", "dog eel"))
        delete(store, Passage, "b")
        assert reader.term_statistics(["cat", "dog"]) == (2, 2, {"cat": 0, "dog": 1})
        assert reader.match(["cat"], 5) == []
        assert ids(reader.match(["eel"], 5)) == ["a"]

    def test_nearest_gives_cosines_and_follows_changes(self, store):
        reader = store.reader("dana")
        vectors = {"a": vector(1), "b": vector(3, 4), "c": vector(-1)}
        put(store, *(passage(id, id) for id in "abcd"), vectors=vectors | {"ghost": vector(1)})
        hits = reader.nearest(vector(1), 10)
        assert ids(hits) == list("abc")
        assert [hit.score for hit in hits] == pytest.approx([1, 0.6, -1], abs=1e-3)
        delete(store, Passage, "a")
        put(store, vectors={"c": vector(1), "d": vector(4, 3)})
        assert ids(reader.nearest(vector(1), 2)) == list("cd")
        assert reader.nearest(vector(1), 0) == []
        stored = reader.vectors(["a", "b", "ghost"])
        assert list(stored) == ["b"]
        assert stored["b"].dtype == np.float32
        assert np.array_equal(stored["b"], vectors["b"])

    def test_a_vector_lasts_as_long_as_its_words(self, store):
        vectors = {"same": vector(1), "reworded": vector(1), "deleted": vector(1)}
        put(store, *(passage(id, "words") for id in vectors), vectors=vectors)
        assert len(store.reader("dana").nearest(vector(1), 5)) == 3

        def work(transaction):
            transaction.delete(Passage, ["deleted"])
            transaction.put([passage("same", "words", ["word"]), passage("reworded", "others")])
            transaction.put([passage("deleted", "words")])

        store.transact("dana", work)
        assert ids(store.reader("dana").nearest(vector(1), 5)) == ["same"]


class TestTenants:
    def test_tenants_with_the_same_ids_see_nothing_of_each_other(self, store):
        users = ["a", "A", "a ", "ab", "a:b", "a\0", "1", "1x", "%", "' OR 1=1 --", "é", "e\u0301"]
        for number, user in enumerate(users):
            records = [entity("e", user), Card(id="c", labels=("t",), text=user)]
            words = passage("p", f"shared own{number}")
            put(store, *records, words, user=user, vectors={"p": vector(1, number)})
        assert sorted(store.tenants()) == sorted(users)
        for number, user in enumerate(users):
            reader = store.reader(user)
            assert names(reader) == [user]
            assert [card.text for card in reader.find(Card, ["t"])] == [user]
            assert ids(reader.match(["shared"], 50)) == ids(reader.nearest(vector(1), 50)) == ["p"]
            assert reader.match([f"own{number + 1}"], 50) == []
            assert reader.term_statistics(["shared"]) == (1, 2, {"shared": 1})
            assert np.array_equal(reader.vectors(["p"])["p"], vector(1, number))

    def test_drop_removes_one_tenant_and_its_id_can_be_used_again(self, store):
        for user in ("dana", "eve"):
            records = [*one_of_everything(), passage("p", "cat")]
            put(store, *records, user=user, vectors={"p": vector(1)})
        reader = store.reader("dana")
        assert names(reader) and reader.nearest(vector(1), 1)
        store.drop("dana")
        store.drop("nobody")
        assert list(store.tenants()) == ["eve"]
        put(store, entity("fresh"))
        assert graph_in(reader) == graph_of([entity("fresh")])
        assert reader.match(["cat"], 1) == reader.nearest(vector(1), 1) == []
        assert reader.term_statistics(["cat"]) == (0, 0, {"cat": 0})
        assert graph_in(store.reader("eve")) == graph_of(one_of_everything(), "eve")
        assert store.check() == []


class TestOddText:
    @pytest.mark.parametrize("texts", [ODD, SURROGATES], ids=["punctuation", "surrogates"])
    def test_ids_tags_content_and_tenants_hold_any_text(self, store, texts):
        for text in texts:
            card, words = Card(id=text, labels=(text,), rank=text), passage(text, text, [text])
            records = [card, words, entity(text), message(text, text), fact(text, text, text)]
            put(store, *records, user=texts[0], vectors={text: vector(1)})
            reader = store.reader(texts[0])
            for record in records:
                assert reader.get(type(record), [text]) == {text: record}
            assert reader.find(Card, [text]) == reader.range(Card, text, start=text) == [card]
            assert ids(reader.match([text], 50)) == list(reader.vectors([text])) == [text]
            loops = "MATCH (:Entity {id: $id, user_id: $user_id})-[f:FACT]->() RETURN count(f) AS n"
            assert reader.query(loops, {"id": text}) == [{"n": 1}]
        assert list(store.tenants()) == [texts[0]]

    @pytest.mark.parametrize("loaded_first", [False, True])
    def test_the_graph_keeps_text_exactly(self, store, loaded_first):
        if loaded_first:
            put(store, Card(id="first"))
            assert names(store.reader("dana")) == []
        records = [
            *(entity(text, aliases=(text, "", text)) for text in ODD),
            *(fact(text, text, ODD[0], text, messages=[text]) for text in ODD),
            entity("blank", "", aliases=("",), number=-1e-300),
            message("long", "word \n" * 100_000),
        ]
        put(store, *records)
        assert graph_in(store.reader("dana")) == graph_of(records)
