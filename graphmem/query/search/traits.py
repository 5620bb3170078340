"""What a text shows of itself, whatever its subject: a date, a number, a name, news."""

import re
from collections.abc import Sequence

import numpy as np

from graphmem.language.cues import cue, plain
from graphmem.query.search.keyword import Column
from graphmem.query.search.query import Query

_NUMBER = re.compile(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|once)\b")
# A capital inside a sentence, but not "I" and not someone being addressed ("Thanks, Mel!").
_NAME = re.compile(r"(?<=[a-z] )(?<![Hh]ey )(?<![Hh]i )(?<!hanks )[A-Z]\w|[\"“]\w")


def traits(texts: Sequence[str], dated: Sequence[bool], query: Query) -> dict[str, Column]:
    """Signals that serve for passages and for sentences alike."""
    lowered = [plain(text) for text in texts]

    def showing(pattern: re.Pattern[str], among: Sequence[str] = lowered) -> Column:
        return np.array([pattern.search(text) is not None for text in among], dtype=np.float64)

    has_date = np.array(dated, dtype=np.float64)
    has_number = showing(_NUMBER)
    has_name = showing(_NAME, texts)
    denies = showing(cue("denial")) if "asks_whether" in query.intents else np.zeros(len(texts))
    return {
        "length": np.log([len(text) + 10 for text in texts]) - 5,
        "first_person": showing(cue("first_person")),
        "second_person": showing(cue("second_person")),
        "news": showing(cue("news")),
        "follow_up": np.array([bool(cue("follow_up").match(t)) for t in lowered], dtype=np.float64),
        "asks": np.array([text.endswith("?") for text in texts], dtype=np.float64),
        "date": has_date,
        "date_wanted": has_date * ("asks_when" in query.intents),
        "number": has_number,
        "number_wanted": has_number * ("asks_amount" in query.intents),
        "name": has_name,
        "name_wanted": has_name * ("asks_name" in query.intents),
        "denial_wanted": denies,
    }
