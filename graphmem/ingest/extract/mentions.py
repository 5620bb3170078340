"""From spans of a message to mentions: speakers, names, roles, things and values."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from graphmem.ingest.extract import coreference
from graphmem.ingest.extract.analysis import Analysis
from graphmem.ingest.extract.appositions import APPOSED
from graphmem.ingest.extract.contract import Turn
from graphmem.ingest.extract.lexicon import (
    is_coined,
    is_role,
    kinds,
    lemmas,
    listed,
    singular,
    type_of,
)
from graphmem.ingest.extract.ownership import split_owner, with_determiner
from graphmem.ingest.extract.selection import is_assistant
from graphmem.ingest.extract.syntax import extent, in_date, noun_phrase, overlap, span_of, start_of
from graphmem.language.frames import Span
from graphmem.model.assertion import ASSISTANT, USER, Mention
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology

_WORD = re.compile(r"\S+")
_REGION = re.compile(r", ([A-Z]\w+(?: [A-Z]\w+)?)")
_NAMED_TYPES = ("person", "place", "organization", "named")  # "named" is any of these
_ENTITY_TYPES = {"GPE": "place", "LOC": "place", "PERSON": "person"}
_LOOK_BACK = 400  # characters


def speaker_of(message: Message) -> Mention:
    if is_assistant(message):
        return Mention(name=ASSISTANT, form="speaker", type="assistant")
    agent = message.agent_id if message.role == "assistant" else None
    kind = "assistant" if message.role == "assistant" else "person"
    return Mention(name=message.name or agent or USER, form="speaker", type=kind)


def _is_titled(mention: Mention) -> bool:
    return mention.name.lower().startswith(("mr ", "mrs ", "ms ", "mr. ", "mrs. ", "ms. "))


class Mentions:
    def __init__(
        self, message: Message, analysis: Analysis, earlier: Sequence[Turn], ontology: Ontology
    ) -> None:
        self.message, self.analysis, self.earlier = message, analysis, earlier
        self.ontology = ontology
        self.speaker = speaker_of(message)
        others = (t.message for t in reversed(earlier) if t.message.speaker != message.speaker)
        self.addressee = next((speaker_of(m) for m in others if m.role == "user"), None)
        if message.role == "assistant" and self.addressee is None:
            self.addressee = Mention(name=USER, form="speaker", type="person")
        if message.role == "user" and message.agent_id and self.addressee is None:
            self.addressee = Mention(name=message.agent_id, form="speaker", type="assistant")
        self.made: dict[Span, Mention] = {}

    def at(self, span: Span, wanted: str = "", *, resolving: bool = True) -> Mention | None:
        """What the words refer to. `wanted` is the type that their place in a frame calls for."""
        if self.analysis[span].lower() not in listed("first_person") | listed("pronouns"):
            span = with_determiner(self.analysis.text, span)
        mention = self._read(span, wanted, resolving)
        if mention and mention.form == "name" and not mention.owner:  # "my cousin Sam ... Sam"
            mention = next(
                (m for m in self.made.values() if m.owner and m.name == mention.name), mention
            )
        if (
            mention
            and mention.form in ("role", "thing")
            and self.analysis[span].lower() not in listed("pronouns")
        ):
            mention = self._named_beside(mention, span[1]) or mention
        if mention and resolving:
            self.made[span] = mention
        return mention

    def _named_beside(self, mention: Mention, end: int) -> Mention | None:
        """The Noor of "my sister Noor", and the Atlas of "our search service, Atlas, is"."""
        for (start, _), made in self.made.items():
            if 0 <= start - end <= 2 and made.form == "name" and made.noun == mention.noun:
                return made
        found = APPOSED.match(self.analysis.text, end)
        if not found or any(map(in_date, self.analysis.tokens(found.span("name")))):
            return None
        kind = type_of(kinds(mention.name, self.ontology))
        owner = mention.owner if kind in ("person", "animal") else None
        return Mention(name=found["name"], form="name", type=kind, noun=mention.noun, owner=owner)

    def antecedents(self, offset: int, *, recent: bool = True) -> Iterator[Mention]:
        """What was spoken of before this place: the nearest sentence first, from its start."""
        near = [s for s in self.analysis.sentences if offset - _LOOK_BACK < extent(s)[1]]
        for sentence in reversed([s for s in near if extent(s)[0] < offset]):
            spans = [span for span in self.made if overlap(span, extent(sentence))]
            for noun in sentence:
                is_head = noun.pos_ in ("NOUN", "PROPN") and noun.dep_ not in ("compound", "nmod")
                taken = (*spans, *sentence.user_data["dates"])
                if is_head and not any(overlap(span_of(noun), span) for span in taken):
                    spans.append(noun_phrase(noun))
            named = [
                span
                for span, m in self.made.items()
                if m.owner and m.form == "name" and not _is_titled(m.owner)
            ]
            found = [
                self.made.get(span) or self.at(span, resolving=False)
                for span in sorted(
                    spans, key=lambda span: (span not in named, -self._rank(span), span)
                )
                if span[1] <= offset
            ]
            yield from filter(None, found)
        yield from coreference.in_turns(self.message, self.earlier, recent=recent)

    def _rank(self, span: Span) -> int:
        """The subjects of main clauses come first, and the later of them before the earlier."""
        subjects = (t for t in self.analysis.tokens(span) if t.dep_ in ("nsubj", "nsubjpass"))
        return span[1] * any(t.head.dep_ in ("ROOT", "conj", "ccomp") for t in subjects)

    def _read(self, span: Span, wanted: str, resolving: bool) -> Mention | None:
        word = re.sub(r"['’]\w*$", "", self.analysis[span].lower())
        if word in listed("first_person") or word.endswith((" and i", " and me")):
            return self.speaker
        if word in ("you", "your", "u", "ur"):
            return self.addressee
        if word in listed("pronouns"):
            word = {"hes": "he", "shes": "she", "theyre": "they"}.get(word, word)
            candidates = self.antecedents(span[0]) if resolving else ()
            found = coreference.of_pronoun(
                word, "" if wanted in ("named", "holder") else wanted, candidates
            )
            return found or (coreference.of_session(word, self.earlier) if resolving else None)
        possessor, rest = split_owner(self.analysis.text, span)
        owner = possessor and self._read(possessor, "", resolving)
        if possessor and owner is None and not resolving:
            return None
        words = [m.span() for m in _WORD.finditer(self.analysis.text, *rest)]
        opening = list(takewhile(lambda w: self._is_filler(w, words), words[:-1]))
        body = words[len(opening) :]
        if not body or (self.analysis[body[0]].lower() in listed("pronouns") and len(body) == 1):
            return None
        said = [self.analysis[w] for w in body]
        if (
            said[0].istitle()
            and len(said) > 1
            and said[-1].islower()
            and is_role(said[-1], self.ontology)
            and not owner
            and self._is_capitalised(body[0])
        ):
            size = len(list(takewhile(lambda w: not w.islower(), said)))  # "the Atlas project lead"
            owner, body = self._described(body[:size], "", None), body[size:]
        is_bare = (
            not (opening or owner)
            and len(body) == 1
            and said[0].lower() not in listed("family_names")
        )
        is_team = len(body) > 1 and said[-1] == "team"
        if (
            wanted == "holder"
            and (is_team or is_bare)
            and type_of(kinds(said[-1], self.ontology)) != "person"
        ):
            last = body[-2] if is_team else body[0]
            return Mention(
                name=self.analysis[body[0][0], last[1]], form="name", noun="team" * is_team
            )
        wanted = "" if wanted == "holder" else wanted
        mention = self._described(body, wanted, owner)
        is_definite = [self.analysis[w].lower() for w in opening] == ["the"]
        if mention.form != "thing":
            return mention
        if is_definite and len(body) == 1 and resolving:
            found = coreference.of_description(
                mention.noun,
                self.antecedents(
                    extent(self.analysis.sentence_at(span[0]))[0], recent=wanted != "holder"
                ),
            )
            return found or mention.model_copy(update={"form": "role"})
        if owner is None and mention.name in listed("family_names"):
            owner = self.speaker
        if owner is None:
            return mention
        # "Our backend" is "the backend", whoever says it.
        is_shared = owner == self.speaker and (owner.name == USER or word.startswith("our "))
        is_personal = mention.type in ("person", "animal") or mention.noun in listed("belongings")
        if is_shared and not (is_personal and (len(body) == 1 or mention.type != "product")):
            return mention
        noun = singular(re.sub(rf"^(?:{'|'.join(listed('epithets'))}) ", "", mention.name))
        return mention.model_copy(update={"form": "role", "owner": owner, "noun": noun})

    def _is_filler(self, word: Span, words: list[Span]) -> bool:
        said = self.analysis[word]
        is_in_title = said.istitle() and said != "Meet" and self.analysis[words[-1]].istitle()
        is_article = said.lower() in ("a", "an", "the") and (said.islower() or self._opens(word))
        return is_article or (said.lower() in listed("fillers") and not is_in_title)

    def _opens(self, word: Span) -> bool:
        return start_of(self.analysis.sentence_at(word[0])[0]) == word[0]

    def _described(self, body: list[Span], wanted: str, owner: Mention | None) -> Mention:
        """A name, with any noun that stands beside it, or else a thing."""
        said = [self.analysis[word] for word in body]
        text = self.analysis[body[0][0], body[-1][1]]
        found = kinds(text, self.ontology)
        capitals = [self._is_capitalised(word) for word in body]
        is_name = any(capitals) or self._is_lower_case_name(said, found, wanted)
        wanted = "" if wanted == "named" else wanted
        if not is_name:
            name = text if any(map(str.isupper, text[1:])) else text.lower()
            kind = type_of(found) if type_of(found) != "thing" else wanted or "thing"
            return Mention(name=name, form="thing", type=kind, noun=singular(said[-1]))
        noun = ""
        if any(capitals) and (first := capitals.index(True)):
            before = " ".join(said[:first]).rstrip(",").lower()
            if type_of(kinds(before, self.ontology)) in ("person", "animal") or before.endswith(
                " of"
            ):
                noun, body = singular(before.removesuffix(" of")), body[first:]  # "my sister Noor"
                found = kinds(before, self.ontology)
        if len(body) > 1 and said[-1] in listed("classifiers") and said[-2].lower() != "the":
            noun, body = said[-1], body[:-1]  # "the Growth plan"
        start, end = body[0][0], body[-1][1]
        kind = wanted or type_of(found)
        if kind == "thing" and not noun:
            kind = _ENTITY_TYPES.get(self.analysis.tokens(body[-1])[-1].ent_type_, "thing")
            kind = "thing" if kind == "place" and not self._follows_link(start) else kind
        region = _REGION.match(self.analysis.text, end)
        if kind == "place" and region and kinds(region[1], self.ontology) & {"us state", "country"}:
            end = region.end()
        is_being = kind in ("person", "animal") and noun
        name = self.analysis[start, end]
        return Mention(
            name=name, form="name", type=kind, noun=noun, owner=owner if is_being else None
        )

    def _follows_link(self, start: int) -> bool:
        before = self.analysis.text[max(0, start - 12) : start].lower().split()[-1:]
        return bool({*before} & {"in", "to", "from", "at", "around", "visited", "visit", "for"})

    def _is_capitalised(self, word: Span) -> bool:
        """Whether it has a capital that the start of a sentence does not account for."""
        said = self.analysis[word]
        if said.islower() or not any(map(str.isalpha, said)):
            return False
        if said.lower() in listed("family_names") or said in listed("common_acronyms"):
            return False
        if not self._opens(word) or not said.istitle():
            return True
        if len(kinds(said, self.ontology) & {"hobby", "person", "medication", "condition"}):
            return False
        is_numbered = re.match(r" \d+\b", self.analysis.text[word[1] :][:8])
        is_proper = any(t.pos_ == "PROPN" for t in self.analysis.tokens(word))
        return bool(is_numbered) or not lemmas(said) or is_proper

    def _is_lower_case_name(self, said: list[str], found: frozenset[str], wanted: str) -> bool:
        if any(is_coined(word, self.ontology) for word in said) or said[-1].isdigit():
            return not found & {"hobby", "medication", "condition", "diet", "food", "job"}
        if found & {"city", "country", "us state"} - {said[-1]}:
            return True
        if len(said) > 1 and said[-1] in listed("premises"):
            return True
        return wanted in _NAMED_TYPES and (
            len(found) <= len(said) or (len(said) > 1 and wanted == "named")
        )

    def last_subject(self, offset: int) -> Mention | None:
        """What the talk is about: the latest name that is no one's holder of a role."""
        named = (m for m in self.antecedents(offset) if not m.owner)
        return next((m for m in named if m.form == "name" or m.type == "organization"), None)
