"""What stands at the head of a context is sure, dated, relevant and not silently cut short."""

from graphmem import Memory
from graphmem.agent import WorkingContext
from graphmem.model.graph import Fact


def lines(memory, request):
    items = memory.recall(request, now="2024-09-01").items
    return [item.text for item in items if item.kind in ("fact", "transition")]


def test_any_predicate_is_worded_and_a_list_says_that_it_is_cut_short(memory):
    given = [("owned_by", "Ravi"), ("seats", "40"), *(("site", f"Depot {n}") for n in range(7))]
    facts = [{"subject": "Fernhill", "predicate": p, "object": value} for p, value in given]
    memory.add_facts(facts, at="2024-01-10")
    assert lines(memory, "Fernhill seats") == ["Fernhill's seats: 40 (as of 10 January 2024)."]
    assert lines(memory, "Fernhill is owned by") == [
        "Fernhill is owned by: Ravi (as of 10 January 2024)."
    ]
    assert lines(memory, "each Fernhill site")[0].endswith("; and 2 more, not shown.")


def test_the_owners_history_does_not_head_a_request_about_someone_else(memory):
    memory.add("I live in Leeds.", at="2023-01-10")
    assert lines(memory, "Museums in my city")
    for request in ("Where does my sister live?", "Which city is the Louvre in?"):
        assert lines(memory, request) == []


def test_a_doubtful_fact_is_left_to_its_quote(memory):
    memory.add("I live in Leeds.", at="2023-01-10")
    (fact,) = memory.store.reader("default").scan(Fact)
    doubtful = fact.model_copy(update={"confidence": 0.4})
    memory.store.transact("default", lambda writing: writing.put([doubtful]))
    assert lines(memory, "Museums in my city") == []
    prompt = WorkingContext(memory, session_id="new").prompt("Museums in my city")
    assert "known" not in prompt.sections
    assert "I live in Leeds." in prompt.sections["recalled"]


def test_a_typed_fact_is_not_quoted_as_the_owners_words(memory):
    memory.add_facts(
        [{"subject": "Fernhill", "predicate": "plan", "object": "Basic"}], at="2024-01-10"
    )
    assert memory.recall("Fernhill").text.splitlines()[-1].startswith("record: Fernhill")


def test_a_question_about_a_speaker_is_planned_only_where_the_graph_has_its_words(location):
    class Counting:
        asked = ()

        def plan(self, question, view):
            self.asked += (question,)
            return []

    turns = [("Ana", "I adopted a beagle yesterday."), ("Bo", "The fog was so thick, haha")]
    planner = Counting()
    with Memory(**location, planner=planner) as memory:
        memory.add([{"name": name, "content": text} for name, text in turns], at="2024-03-04")
        memory.recall("When did Bo notice the thick fog?")
        memory.recall("When did Ana adopt a beagle?")
    assert planner.asked == ("When did Ana adopt a beagle?",)
