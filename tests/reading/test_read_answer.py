from datetime import UTC, date, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.errors import GraphmemWarning, ModelError
from graphmem.language import comprehension
from graphmem.query.answer import DEFAULT_FLOOR
from graphmem.query.passages import from_sentences
from graphmem.query.scope import Scope

NOW = datetime(2024, 9, 1, tzinfo=UTC)

FRIENDS = {
    "2024-03-14T18:00:00+00:00": [
        ("Priyanka", "Hey Tomas! Last Saturday I ran a pottery workshop at the library."),
        ("Tomas", "Wow, Pri! What did the children make?"),
        ("Priyanka", "Mostly little bowls, mugs and candle holders. How are things with you?"),
        ("Tomas", "Good! I adopted a greyhound yesterday. His name is Biscuit."),
        ("Priyanka", "Lovely! Why a greyhound?"),
        ("Tomas", "I chose a greyhound because they are calm in small flats."),
    ],
    "2024-06-02T10:00:00+00:00": [
        ("Tomas", "I'm going to Lisbon next month for a jazz festival."),
        ("Priyanka", "Nice! My necklace came from there. It stands for courage and patience."),
        ("Tomas", "I have been playing the trumpet for six years."),
        ("Priyanka", "I have knitted a scarf."),
    ],
    "2024-07-10T01:30:00+00:00": [
        ("Tomas", "I passed my driving test today!"),
        ("Priyanka", "Well done! I have knitted a cardigan."),
    ],
}
OWNER = {
    "2024-01-10T09:00:00+00:00": [
        (None, "I live in Sheffield and I've got a dog who hates the hoover. Any tips?"),
        ("assistant", "I'd suggest the book Calm Hounds by Ida Marsh. It covers noise."),
    ],
    "2024-02-01T09:00:00+00:00": [(None, "I keep my spare key in the blue teapot.")],
    "2024-03-01T09:00:00+00:00": [(None, "I started tennis lessons yesterday.")],
    "2024-03-09T09:00:00+00:00": [(None, 'Write a story opening: "I own a yacht called Zephyr."')],
    "2024-04-01T09:00:00+00:00": [(None, "If I had the money I would drive a Porsche.")],
    "2024-05-01T09:00:00+00:00": [(None, "I paid $340 for my telescope, was that too much?")],
    "2024-06-01T09:00:00+00:00": [(None, "I keep my spare key in the garden shed now.")],
    "2024-07-01T09:00:00+00:00": [
        (None, "My plumber is Gus Hartley."),
        (None, "oops, I meant Gus Hartnell"),
    ],
    "2024-08-01T09:00:00+00:00": [(None, "I joined the choir in 2017, and I left it in May 2019.")],
    "2024-08-05T09:00:00+00:00": [
        (None, "Fix this:\n```\n# my favourite colour is teal\nx = 1\n```")
    ],
    "2024-08-07T09:00:00+00:00": [(None, "My grandson lives in Winnipeg.")],
    "2024-08-09T09:00:00+00:00": [(None, "Is a Bosch or a Miele dishwasher quieter?")],
    "2024-08-11T09:00:00+00:00": [(None, "I study at Ravensberg Polytechnic.")],
    "2024-08-13T09:00:00+00:00": [(None, "My aunt is using the same recipe app as me now.")],
    "2024-08-15T09:00:00+00:00": [(None, "I used Trello in my previous job as a paralegal.")],
    "2024-08-17T09:00:00+00:00": [(None, "My neighbour has three kids and they're loud.")],
    "2024-08-19T09:00:00+00:00": [(None, "My wife's dentist appointment is at 3 pm.")],
    "2024-08-21T09:00:00+00:00": [(None, "Trivia: which console sold more, the Wii or the Xbox?")],
    "2024-08-23T09:00:00+00:00": [(None, "I live near the park and work long hours.")],
}


def messages(sittings):
    for stamp, turns in sittings.items():
        for index, (name, content) in enumerate(turns):
            who = {"role": "assistant"} if name == "assistant" else {"role": "user", "name": name}
            said_at = datetime.fromisoformat(stamp) + timedelta(minutes=index)
            yield {**who, "content": content, "timestamp": said_at.isoformat()}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    with Memory(str(tmp_path_factory.mktemp("reading") / "memory.db")) as memory:
        memory.add(list(messages(FRIENDS)), user_id="friends")
        memory.add(list(messages(OWNER)), user_id="owner")

        def answer(question, user_id):
            reader = memory.store.reader(user_id)
            found = from_sentences(question, Scope(reader, memory.ontology, memory.embedder, NOW))
            return found if found and found.confidence >= DEFAULT_FLOOR else None

        yield answer


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the name of Tomas's greyhound?", "Biscuit"),
        ("What does Priyanka's necklace symbolise?", "courage and patience"),
        ("Where did Pri run a pottery workshop?", "the library"),
        ("Why did Tomas choose a greyhound?", "calm in small flats"),
        ("What did Tomas adopt on 13 March 2024?", "a greyhound"),
    ],
)
def test_a_phrase_of_the_passage_answers(read, question, value):
    answer = read(question, "friends")
    (given,) = answer.values
    assert value in given
    assert len(given.split()) <= 12
    assert value in answer.evidence[0].quote


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("When did Priyanka run the pottery workshop?", date(2024, 3, 9), date(2024, 3, 9)),
        ("When did Tomas get his dog?", date(2024, 3, 13), date(2024, 3, 13)),
        ("When is Tomas going to the jazz festival?", date(2024, 7, 1), date(2024, 7, 31)),
        ("When did Tomas pass his driving test?", date(2024, 7, 9), date(2024, 7, 10)),
    ],
)
def test_when_is_the_date_of_the_sentence(read, question, first, last):
    assert read(question, "friends").when == (first, last)


def test_a_list_has_what_several_passages_give(read):
    answer = read("What has Priyanka knitted?", "friends")
    assert sorted(answer.values) == ["a cardigan", "a scarf"]
    assert "may be more" in answer.text


def test_days_are_counted_between_the_events_of_named_speakers(read):
    question = "How many days after Tomas adopted a greyhound did he pass his driving test?"
    assert read(question, "friends").days in (118, 119)


def test_a_length_of_time_is_given_in_days(read):
    assert read("How long has Tomas played the trumpet?", "friends").days == round(6 * 365.25)


@pytest.mark.parametrize(
    "question",
    [
        "What is the name of Priyanka's greyhound?",
        "What does Tomas's necklace symbolise?",
        "When did Tomas run the pottery workshop?",
        "When did Priyanka go skydiving?",
    ],
)
def test_one_persons_story_is_not_given_to_another(read, question):
    assert read(question, "friends") is None


def test_the_latest_statement_answers(read):
    (place,) = read("Where do I keep my spare key?", "owner").values
    assert "garden shed" in place


def test_a_statement_inside_a_question_answers(read):
    assert read("How much did I pay for the telescope?", "owner").values == ["$340"]


def test_what_the_assistant_said_answers(read):
    (book,) = read("Can you remind me which book you suggested?", "owner").values
    assert "Calm Hounds" in book


def test_a_sentence_that_says_it_all_confirms(read):
    assert read("Is my aunt using the same recipe app as me?", "owner").yes is True
    assert read("Do I have a dog?", "owner").yes is True


def test_a_former_value_answers_where_the_sentence_says_so(read):
    (job,) = read("What was my previous job?", "owner").values
    assert "paralegal" in job


def test_each_clause_keeps_its_own_date(read):
    answer = read("When did I leave the choir?", "owner")
    assert answer.when == (date(2019, 5, 1), date(2019, 5, 31))


@pytest.mark.parametrize(
    "question",
    [
        "What's my dog called?",
        "When did I move to Sheffield?",
        "When did I start swimming lessons?",
        "What is my yacht called?",
        "What car do I drive?",
        "Who is my plumber?",
        "How much did I pay for my laptop?",
        "Where did I live before Sheffield?",
        "What is my favourite colour?",
        "Where do I work?",
        "How many kids do I have?",
        "What time is my dentist appointment?",
        "What console do I have?",
        "What's the dog's name?",
        "Where does my granddaughter live?",
        "What make is my dishwasher?",
        "What subject am I studying?",
        "Is my uncle using the same recipe app as me?",
        "What should I cook tonight?",
    ],
)
def test_what_was_not_said_is_declined(read, question):
    assert read(question, "owner") is None


@pytest.mark.parametrize("question", ["", "?", "what", "how many", "\x00 who \ud800", "why " * 900])
@pytest.mark.parametrize("user_id", ["friends", "nobody"])
def test_nonsense_is_declined(read, question, user_id):
    assert read(question, user_id) is None


def test_a_missing_model_warns_and_declines(memory, monkeypatch):
    def unavailable():
        raise ModelError("cannot fetch the model")

    monkeypatch.setattr(comprehension, "_model", unavailable)
    memory.add("Greyhounds are calm, since they sleep for most of the day.")
    with pytest.warns(GraphmemWarning, match="cannot fetch"):
        assert not memory.ask("Why are greyhounds calm?").known
