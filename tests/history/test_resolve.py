import pytest

from graphmem.model.assertion import AliasAssertion
from graphmem.model.graph import Entity
from tests.history.told import fact, graph, home, my, name, person, said, states, tell


def subjects(store, *mentions):
    """Who each mention, said a month after the last, turns out to be."""
    for month, mention in enumerate(mentions, 1):
        tell(
            store, said(f"2023-{month:02}-01", fact("visit", name(f"Town{month}"), subject=mention))
        )
    return [row[0] for row in sorted(states(store, "visit"), key=lambda row: row[1])]


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        ([my("sister"), person("Ines", "sister"), person("ines")], ["Ines"] * 3),
        ([person("Ola", "mum"), my("mother")], ["Ola"] * 2),
        ([person("Dr Ito"), person("Dr. Ito"), person("Kenji Ito")], ["Kenji Ito"] * 3),
        ([name("NYC"), name("New York City"), name("new york")], ["New York"] * 3),
        ([name("Austin, Texas"), name("Austin")], ["Austin, Texas"] * 2),
        ([name("York"), name("New York")], ["York", "New York"]),
        ([name("Room 101", "thing"), name("Room 102", "thing")], ["Room 101", "Room 102"]),
        ([name("Fern Media", "organization"), name("Fern", "organization")], ["Fern Media"] * 2),
        ([name("Bing", "organization"), name("Bing Maps", "product")], ["Bing", "Bing Maps"]),
        (
            [person("Al", "boss"), my("manager"), person("Bo", "manager"), my("boss")],
            ["Al", "Al", "Bo", "Bo"],
        ),
        ([person("Al", "boss"), my("old boss")], ["Al", "my old boss"]),
        ([person("Al", "friend"), my("friend")], ["Al", "my friend"]),
        (
            [person("Jo Park", "cousin"), person("Jo Diaz", "colleague"), person("Jo", "cousin")],
            ["Jo Park", "Jo Diaz", "Jo Park"],
        ),
    ],
)
def test_mentions(store, mentions, expected):
    assert subjects(store, *mentions) == expected


def test_two_people_with_one_name_and_two_roles_stay_apart(store):
    tell(store, said("2023-01-01", home("Leeds", subject=person("Jo", "cousin"))))
    tell(store, said("2023-02-01", home("York", subject=person("Jo", "colleague"))))
    assert [row[3] for row in states(store)] == [None, None]


def test_an_alias_told_late_joins_two_histories(store):
    tell(store, said("2023-01-01", home("Leeds", subject=person("Robert"))))
    tell(store, said("2023-02-01", home("York", "begins", subject=person("Bobby"))))
    alias = AliasAssertion(start=0, end=4, subject=person("Robert"), alias=person("Bobby"))
    tell(store, said("2023-03-01", alias))
    assert states(store) == [
        ("Robert", "Leeds", "2023-01-01", "2023-02-01"),
        ("Robert", "York", "2023-02-01", None),
    ]
    assert [e.aliases for e in graph(store)[Entity] if e.type == "person"] == [("Bobby",)]


def test_a_role_of_a_role(store):
    wife, boss = person("Mia", "wife"), name("Theo", "person", "boss", person("Mia"))
    assert subjects(store, my("boss", my("wife")), wife, boss) == ["Theo", "Mia", "Theo"]
