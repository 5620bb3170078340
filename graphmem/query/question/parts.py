"""A question taken apart: what it asks, about what, and for which time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from graphmem.query.description import Description, Reference, Timing
from graphmem.query.question.clause import Clause, listed
from graphmem.query.question.describe import describe
from graphmem.query.question.gap import Gap
from graphmem.query.question.options import described, find_pair, with_antecedent
from graphmem.query.question.timing import Anchored, Dates, split_anchor
from graphmem.resources import words

_CUES = ("present", "still", "ever", "previous", "next", "earliest", "latest", "ranks")
_ORDER_CUES = ("ordering", "reverse_ordering")
COPULAS = ("", "be", "call", "name")


@dataclass(frozen=True)
class Parts:
    whole: Clause
    gap: Gap
    dates: Dates

    @cached_property
    def either_side(self) -> bool:
        """ "Was it before or after the wedding?"."""
        return any(self.whole.spans(("before or after", "after or before")))

    @cached_property
    def _anchored(self) -> Anchored | None:
        rest = self.gap.rest
        for start, end in rest.spans(("before or after", "after or before")):
            return Anchored(rest[:start], "before", rest[end:])
        anchored = split_anchor(rest)
        if anchored and not anchored.main.without("fillers", "auxiliaries"):
            return _anchor_first(anchored)
        return anchored

    @property
    def anchor_comes_first(self) -> bool:
        """As in "how long after the move did I ...", where it is no verb's complement."""
        anchored = self._anchored
        return bool(
            anchored and anchored.main and anchored.main.tokens[-1].i > anchored.anchor.tokens[0].i
        )

    @property
    def main(self) -> Clause:
        return self._anchored.main if self._anchored else self.gap.rest

    @cached_property
    def timing(self) -> Timing | None:
        if self._anchored is None:
            return next(iter(self.dates.by_position.values()), None)
        own = describe(self.bare("lasting") if self.gap.asks == "duration" else self.bare())
        subject = own.subject
        event = described(
            self._anchored.anchor.without("present", *_ORDER_CUES), self.dates, subject
        )
        if event.subject is None and subject and not subject.roles and event.verb:
            event = event.but(subject=subject)
        is_bare = not (event.verb or event.words) and bool(own.names and own.verb)
        if is_bare and event.subject and not event.subject.roles:
            # "Did I see Ljubljana before Naples?" leaves out the second "see".
            name = event.subject.name
            event = own.but(words=tuple(name.lower().split()), names=(name,), text=event.text)
        relation = self._anchored.relation
        is_done = self.whole.word(0) == "had" or (self.is_passive and "already" in self.main.text)
        if relation == "at" and self.gap.asks == "whether" and is_done:
            relation = "before"  # "had I bought it when I ran?"
        return Timing(relation=relation, event=with_antecedent(event, own))

    @cached_property
    def tense(self) -> Literal["present", "perfect", "past"]:
        verbs = [t for t in self.main if listed(t, "auxiliaries") or t.pos_ == "VERB"]
        verbs = [token for token in verbs if token.tag_ != "POS"]
        if not verbs or self.main.has("present"):
            return "perfect" if self.main.index("been") is not None else "present"
        first = verbs[0]
        if first.lower_ in ("have", "has", "'ve") and verbs[1:]:
            return "present" if verbs[1].lower_ == "got" and not verbs[2:] else "perfect"
        return (
            "past"
            if listed(first, "past_auxiliaries")
            or any(
                t.tag_ == "VBD"
                for t in verbs[:2]
                if first.lower_ not in ("do", "does", "am", "is", "are", "'s")
            )
            else "present"
        )

    @property
    def is_ordering(self) -> bool:
        """ "Order" is also what one does at a florist's."""
        whole = self.whole
        if self.gap.asks in ("when", "duration", "count"):
            return False
        for start, end in whole.spans(
            [*words("questions", "ordering"), *words("questions", "reverse_ordering")]
        ):
            if whole[start:end].text.lower() not in ("order", "history", "sequence"):
                return True
            if whole.word(start) == "history":
                return whole.word(start - 1) != "about" and self.gap.asks == "value"
            before = whole.word(start - 1)
            if start == 0 or before in ("in", "what", "which", "date", "time", "right", "correct"):
                return True
            if before == "the" and whole.word(end) in ("of", "in", "i", "that", "we"):
                return True
        is_range = whole.has("earliest") and whole.has("latest") and whole.index("to") is not None
        return is_range or whole.word(0) in ("sort", "rank", "arrange")

    @property
    def is_newest_first(self) -> bool:
        first, last = self.whole.find("earliest"), self.whole.find("latest")
        return self.whole.has("reverse_ordering") or bool(first and last and last < first)

    @property
    def end_asked_for(self) -> Literal["first", "last"]:
        """In "which was later, the party or my first lesson?", "first" is part of an option."""
        whole = self.whole
        cues = [
            (
                whole.word(start - 1) in ("the", "my", "his", "her", "our", "'s") and size == 1,
                start,
                key,
            )
            for key in ("earliest", "latest")
            for start, end in whole.spans(words("questions", key))
            for size in [end - start]
        ]
        return "first" if min(cues)[2] == "earliest" else "last"

    @property
    def is_listing_all(self) -> bool:
        """Whether it asks for the values of the past as well."""
        return self.tense == "perfect" or (self.main.has("ever") and self.tense != "present")

    @property
    def is_former(self) -> bool:
        """Whether it asks for the value before the present one."""
        main = self.main
        if main.has("previous") and not self._role_is_former:
            return True
        last = main.index("last")
        if last is not None and main.word(last - 1) in ("my", "our") and self.tense == "past":
            return main.word(last + 1) in words("questions", "held")
        return main.word(len(main) - 1) == "before"

    @property
    def is_passive(self) -> bool:
        return any(token.tag_ == "VBN" for token in self.main)

    @property
    def is_arranged(self) -> bool:
        """Whether it asks what date something was set for, rather than when it was set."""
        main = self.main
        stranded = main.word(len(main) - 1) in ("for", "to") or self.whole.word(0) == "for"
        return main.has("expecting") or (
            stranded and (main.has("arranging") or describe(main).verb == "be")
        )

    @property
    def asks_for_events(self) -> bool:
        """ "What happened in May?", "What did I do last week?"."""
        noun = self.gap.wanted.noun
        if self.gap.wanted.sort != "thing" or (
            noun and noun not in words("questions", "event_nouns")
        ):
            return False
        about = describe(self.bare())
        is_open = about.verb in ("do", "have", "be") and not about.words and self.timing is not None
        is_mine = about.subject is not None and not about.subject.roles
        return self.main.has("happening") or (is_open and (is_mine or bool(noun)))

    @property
    def asks_for_subject(self) -> bool:
        wanted = self.gap.wanted
        about = describe(self.bare())
        is_doer = (
            wanted.sort == "thing" and self.main.index(*words("questions", "auxiliaries")) is None
        )
        asks = wanted.sort == "person" or bool(wanted.noun) or is_doer
        return (
            asks
            and about.subject is None
            and bool(about.verb or about.names)
            and not wanted.preposition
        )

    def is_ordinal(self, word: str) -> bool:
        index = self.main.index(word)
        return index is not None and self.main.word(index - 1) in ("my", "our", "the", "'s")

    def about(self, *dropped: str) -> Description:
        return describe(self.bare(*dropped)).but(timing=self.timing)

    def about_between(self, *dropped: str) -> Description:
        """The same, where "between A and B" gives the time."""
        clause = self.bare(*dropped)
        start, pair = clause.index("between"), find_pair(clause, self.dates)
        if start is None or pair is None:
            return self.about(*dropped)
        timing = Timing(relation="after", event=pair[0], but_before=pair[1])
        return describe(clause[:start]).but(timing=timing)

    def topic(self, *dropped: str) -> Description:
        """All that is left of the question, as words to search for."""
        clause = self.gap.rest.without(*_CUES, "fillers", "auxiliaries", *dropped)
        speaker = describe(self.gap.rest).subject
        own = set(speaker.name.lower().split()) if speaker else set()
        kept = [
            t.lower_
            for t in clause
            if t.lower_ not in own and t.pos_ not in ("ADP", "PRON", "PART", "DET", "PUNCT")
        ]
        return Description(
            text=" ".join(kept), words=tuple(kept), subject=speaker and Reference(name=speaker.name)
        )

    @cached_property
    def _role_is_former(self) -> bool:
        """In "where does my old boss live", the boss is former and the home is not."""
        main = self.main
        span = main.find("previous")
        if span is None or main.word(span[0] - 1) not in ("my", "our", "'s"):
            return False
        about = describe(main.without(*_CUES))
        subject = about.subject
        return bool(
            subject
            and subject.roles
            and (about.verb not in COPULAS or main[span[1] :].index("'s") is not None)
            and subject.roles[-1] not in words("questions", "name_nouns")
        )

    def bare(self, *dropped: str) -> Clause:
        """The main clause without its cues, and without the words of the named lists."""
        main = self.main.without(*_ORDER_CUES) if self.is_ordering else self.main
        cues = [cue for cue in _CUES if cue != "previous" or not self._role_is_former]
        if self.gap.asks == "value":
            ordinals = [w for w in ("second", "third", "fourth", "fifth") if self.is_ordinal(w)]
            main = Clause(tuple(token for token in main if token.lower_ not in ordinals))
        return main.without(*cues, *dropped, "asides")


def _anchor_first(anchored: Anchored) -> Anchored:
    """ "after starting at Acme | did I move": the main clause begins at its auxiliary."""
    clause = anchored.anchor
    for index, token in enumerate(clause):
        opens = clause.word(index + 1) in ("i", "we", "you", "my", "our", "the", "it")
        is_inverted = token.lower_ == "did" or (listed(token, "auxiliaries") and opens)
        if (
            index
            and is_inverted
            and token.tag_ != "POS"
            and clause.word(index - 1) not in ("i", "we")
        ):
            return Anchored(anchored.main + clause[index:], anchored.relation, clause[:index])
    return anchored
