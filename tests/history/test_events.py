from graphmem.model.graph import Event
from tests.history.told import days, event, graph, name, said, tell, thing


def concert(band, verb="go", **more):
    return event(f"a {band} concert", verb, "concert", name(band, "organization"), **more)


def events(store):
    found = sorted(graph(store)[Event], key=Event.order)
    return [(each.status, str(each.period.first)) for each in found]


def test_told_twice_is_one_event_with_the_finer_date(store):
    week = days("2024-03-04", "2024-03-10", "week")
    tell(store, said("2024-03-15", concert("Blue Owl", "see", period=week)))
    tell(store, said("2024-03-09", concert("Blue Owl", period=days("2024-03-08"))))
    tell(store, said("2024-06-01", concert("Blue Owl")))
    assert events(store) == [("happened", "2024-03-08")]
    assert len(graph(store)[Event][0].evidence) == 3


def test_another_band_or_another_day_is_another_event(store):
    tell(store, said("2024-03-09", concert("Blue Owl", period=days("2024-03-08"))))
    tell(store, said("2024-03-10", concert("Red Fox", period=days("2024-03-08"))))
    tell(store, said("2024-05-09", concert("Blue Owl", period=days("2024-05-08"))))
    assert len(events(store)) == 3


def test_a_plan_that_is_carried_out_is_one_event(store):
    plan = concert("Blue Owl", modality="planned", period=days("2024-04-05"))
    tell(store, said("2024-03-01", plan), said("2024-04-20", concert("Blue Owl")))
    assert events(store) == [("happened", "2024-04-05")]


def test_a_plan_can_move_and_be_called_off(store):
    tell(
        store,
        said("2024-03-01", concert("Blue Owl", modality="planned", period=days("2024-04-05"))),
    )
    moved = concert(
        "Blue Owl", "move", modality="planned", period=days("2024-04-09"), reschedules=True
    )
    tell(store, said("2024-03-02", moved))
    assert events(store) == [("planned", "2024-04-09")]
    tell(store, said("2024-04-01", concert("Blue Owl", modality="negated")))
    assert events(store) == [("cancelled", "2024-04-09")]


def test_buying_is_not_selling(store):
    tell(store, said("2024-03-01", event("bought a piano", "buy", "piano", thing("piano"))))
    tell(store, said("2024-03-02", event("purchased a piano", "purchase", "piano", thing("piano"))))
    tell(store, said("2024-03-03", event("sold the piano", "sell", "piano", thing("piano"))))
    assert [len(each.evidence) for each in sorted(graph(store)[Event], key=Event.order)] == [2, 1]


def test_a_correction_moves_the_date(store):
    def graduated(year, **more):
        period = days(f"{year}-01-01", f"{year}-12-31", "year")
        return event("graduated", "graduate", "graduate", period=period, **more)

    tell(
        store,
        said("2024-03-01", graduated(2012)),
        said("2024-05-01", graduated(2011, corrects=True)),
    )
    assert events(store) == [("happened", "2011-01-01")]
