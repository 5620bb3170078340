"""Distinct things and occasions, each told in passing."""

WEDDINGS = (
    "03-01 I'm planning my own wedding. By the way, I just got back from Priya's wedding.",
    "04-01 Which flowers last? My cousin Hannah's wedding in February had gorgeous peonies.",
    "04-02 I loved the quartet at Hannah's wedding too. How much do they charge?",
    "05-01 I need ideas for favours. I went to my friend Jonas's wedding last weekend.",
    "06-01 I'm going to Ravi's wedding in September, and I missed Lea's wedding in May.",
)


def test_an_occasion_counts_once_and_only_if_attended(told):
    assert told("How many weddings have I attended this year?", *WEDDINGS).count == 3


def test_things_are_counted_by_their_kind(told):
    answer = told(
        "How many musical instruments do I own?",
        "03-01 I've had my electric guitar for six years. Which mic should I get?",
        "03-02 I'm thinking of buying a ukulele. My niece just got a violin.",
        "04-01 Can you recommend a tuner? My upright piano hasn't been serviced in ages.",
        "05-01 I've been playing my cello every evening, and my guitar less.",
        min_confidence=0.4,  # tallies are often wrong, and so are rated low
    )
    assert answer.count == 3
    assert len(answer.evidence) == 3


def test_a_running_total_is_not_added_to_itself(told):
    turns = "03-01 I've bought three mugs from Oda.", "04-01 I've got five mugs from Oda so far."
    assert told("How many mugs have I bought from Oda?", *turns).count == 5
