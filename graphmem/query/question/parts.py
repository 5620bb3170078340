"""A question taken apart: what it asks, about what, and for which time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from graphmem.query.description import Description, Reference, Timing, Wanted
from graphmem.query.question.clause import Clause, listed
from graphmem.query.question.describe import describe
from graphmem.query.question.gap import Gap, noun_phrase
from graphmem.query.question.options import described, with_antecedent
from graphmem.query.question.timing import Anchored, Dates, split_anchor
from graphmem.resources import words

_CUES = ("present", "still", "ever", "previous", "next", "earliest", "latest", "ranks")
_ORDER_CUES = ("ordering", "reverse_ordering")
_COPULAS = ("", "be", "call", "name")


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
        own = describe(self._bare(("lasting",) if self.gap.asks == "duration" else ()))
        subject = own.subject
        event = described(
            self._anchored.anchor.without("present", *_ORDER_CUES), self.dates, subject
        )
        if event.subject is None and subject and not subject.roles and event.verb:
            event = event.but(subject=subject)
        if not event.verb and not event.words and event.subject and own.names and own.verb:
            # "Did I see Ljubljana before Naples?" leaves out the second "see".
            if not event.subject.roles:
                name = event.subject.name
                event = own.but(words=tuple(name.lower().split()), names=(name,), text=event.text)
        relation = self._anchored.relation
        if relation == "at" and self.gap.asks == "whether" and self.whole.word(0) == "had":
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
        return self.whole.word(0) in ("sort", "rank", "arrange")

    @property
    def is_listing_all(self) -> bool:
        """Whether it asks for the values of the past as well."""
        return self.tense == "perfect" or (self.main.has("ever") and self.tense != "present")

    @property
    def is_former(self) -> bool:
        main = self.main
        last = main.index("last")
        is_my_last = last is not None and main.word(last - 1) in ("my", "our")
        return (
            self._bare(cues=()).without(*_CUES[:3]).has("previous")
            and not self._role_is_former
            or main.word(len(main) - 1) == "before"
            or (
                is_my_last
                and self.tense == "past"
                and main.word((last or 0) + 1) in words("questions", "held")
            )
        )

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
        about = describe(self._bare())
        is_open = about.verb in ("do", "have", "be") and not about.words and self.timing is not None
        is_mine = about.subject is not None and not about.subject.roles
        return self.main.has("happening") or (is_open and (is_mine or bool(noun)))

    @property
    def asks_for_subject(self) -> bool:
        wanted = self.gap.wanted
        about = describe(self._bare())
        asks = wanted.sort == "person" or bool(wanted.noun)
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
        """The main clause without its cues, and without the words of the named lists."""
        return describe(self._bare(dropped)).but(timing=self.timing)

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

    def asked(self, *dropped: str, as_noun: bool = False) -> tuple[Description, Wanted]:
        """The description and its gap. "Who is my dentist?" asks for a dentist of mine."""
        clause = self._bare((*dropped, "naming"))
        about, wanted = describe(clause).but(timing=self.timing), self.gap.wanted
        named = self.main.has("naming")
        subject = about.subject
        if as_noun and about.verb not in _COPULAS:
            noun = " ".join((*about.words, *wanted.noun.split())) or about.verb
            return about.but(verb="", words=(), particles=()), Wanted(noun=noun, sort=wanted.sort)
        if self._asks_occupation(about):
            return about.but(verb="", words=(), particles=()), Wanted(noun="job")
        if wanted.noun in ("order", "sequence"):
            wanted = Wanted()
        if wanted.noun in words("questions", "name_nouns"):
            wanted, named = Wanted(), True
        is_copular = about.verb in _COPULAS and wanted.sort != "place"
        if not wanted.noun and (listed_noun := self._leading_noun(clause)):
            noun, rest = listed_noun
            if noun.noun not in words("questions", "name_nouns"):
                about = describe(rest).but(timing=self.timing)
                about = about.but(verb="") if about.verb == "be" and not about.words else about
                return about, noun.model_copy(update={"named": named, "sort": wanted.sort})
            clause, named = rest[rest.word(0) in ("of", "for") :], True
            if inner := self._leading_noun(clause):
                return describe(inner[1]).but(timing=self.timing), inner[0].model_copy(
                    update={"named": True}
                )
            about = describe(clause).but(timing=self.timing)
            subject, is_copular = about.subject, about.verb in _COPULAS
        if subject and subject.roles and is_copular and not about.words:
            if as_noun or not wanted.noun:
                return self._last_role(about, subject, wanted, named)
        return about, wanted

    def _last_role(
        self, about: Description, subject: Reference, wanted: Wanted, named: bool
    ) -> tuple[Description, Wanted]:
        roles = list(subject.roles)
        if roles[1:] and roles[-1] in words("questions", "name_nouns"):
            roles, named = roles[:-1], True
        role = roles.pop()
        head = next((t for t in reversed(self.main.tokens) if role.endswith(t.text)), None)
        plural = head is not None and head.tag_ in ("NNS", "NNPS")
        noun = f"{role[: -len(head.text)]}{head.lemma_}" if head is not None and plural else role
        owner = Reference(name=subject.name, roles=tuple(roles))
        gap = Wanted(noun=noun.lower(), sort=wanted.sort, plural=plural, named=named)
        return about.but(subject=owner, verb=""), gap

    def _leading_noun(self, clause: Clause) -> tuple[Wanted, Clause] | None:
        """ "What was the code?" and "List the cities I ..." name their gap after the verb."""
        start = 0
        while clause.word(start) in (
            "is",
            "are",
            "was",
            "were",
            "'s",
            "all",
            "of",
            ",",
            "me",
            "us",
        ):
            start += 1
        bare_plural = start < len(clause) and clause.tokens[start].tag_ == "NNS"
        if clause.word(start) not in ("the", "every") and not bare_plural:
            return None
        if self.gap.wanted.sort == "place" or self.gap.asks not in (
            "value",
            "how",
            "whether",
            "count",
        ):
            return None
        wanted, rest = noun_phrase(clause[start:])
        return (wanted, rest) if wanted.noun else None

    def _asks_occupation(self, about: Description) -> bool:
        """ "What does she do?", with or without "for a living"."""
        is_bare = set(about.words) <= {"living", "work", "job", "money"}
        told = bool(about.words) or (self.tense == "present" and self.timing is None)
        return about.verb == "do" and is_bare and told and self.gap.wanted.sort == "thing"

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
            and (about.verb not in _COPULAS or subject.roles[1:])
            and subject.roles[-1] not in words("questions", "name_nouns")
        )

    def _bare(self, dropped: tuple[str, ...] = (), cues: tuple[str, ...] = _CUES) -> Clause:
        main = self.main
        if cues and self._role_is_former:
            cues = tuple(cue for cue in cues if cue != "previous")
        if cues and self.is_ordering:
            main = main.without(*_ORDER_CUES)
        for word in ("second", "third", "fourth", "fifth"):
            if cues and self.gap.asks == "value" and self.is_ordinal(word):
                main = Clause(tuple(token for token in main if token.lower_ != word))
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
