"""Patterns for states and their changes: the ontology's triggers, "my X is Y", and swaps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.ingest.extract.appositions import relation_kind
from graphmem.ingest.extract.lexicon import cue, kinds, listed
from graphmem.ingest.extract.modality import is_supposed, modality_of
from graphmem.ingest.extract.quantities import starts_with_number
from graphmem.ingest.extract.syntax import (
    children,
    clause_of,
    governors,
    is_past,
    is_verb,
    listed_with,
    noun_phrase,
    overlap,
    span_of,
    subjects,
    text_of,
)
from graphmem.language.frames import Frame, Span
from graphmem.language.terms import stem
from graphmem.model.assertion import Phase
from graphmem.model.ontology import Ontology, default_ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Path = tuple[str, ...]  # the stems that lead from a verb to a noun: ("get", "job", "at")
_ENTITY_KINDS = {"GPE": "place", "LOC": "place", "ORG": "organization", "PERSON": "person"}
_LISTED_KINDS = (
    "language",
    "diet",
    "medication",
    "condition",
    "service",
    "phone",
    "pet",
    "car",
    "hobby",
)
_PETS = {"dog", "cat", "rabbit", "parrot", "reptile", "horse", "hamster"}
_POSSESSIONS = {"property", "instrument", "boat", "bike", "motorbike"}
# How sure each sort of pattern is, which decides between it and the tagger.
_OWN, _FITS, _PLAIN, _LOOSE = 1.0, 0.9, 0.7, 0.5


class StatePatterns:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.triggers: dict[Path, list[tuple[str, Phase]]] = defaultdict(list)
        self.nouns = {n: key for key, known in ontology.predicates.items() for n in known.nouns}
        phases: tuple[Phase, ...] = ("holds", "begins", "ends")
        for key, known in ontology.predicates.items():
            for phase in phases if key not in ("also_works_at", "recommends") else ():
                for trigger in getattr(known, phase):
                    self.triggers[tuple(map(_stem, trigger.split()))].append((key, phase))

    def frames(self, sentence: "Doc") -> Iterator[Frame]:
        told = list(self._told(sentence))
        granted = self._taken_for_granted(sentence)
        yield from told
        yield from (f for f in granted if not any(overlap(f.value, t.value) for t in told))

    def _told(self, sentence: "Doc") -> Iterator[Frame]:
        for verb in filter(is_verb, sentence):
            modality, who = modality_of(verb), subjects(verb)
            if modality is None or any(each.lower_ in ("you", "there") for each in who):
                continue
            found = [*self._copula(verb, who)] or [*self._triggered(verb, who)]
            for frame in found or [*self._swap(verb, who)] or self._habit(verb, who):
                is_coming = verb.tag_ == "VBG" and frame.phase != "holds" and not is_past(verb)
                if modality not in ("asserted", "negated") and frame.confidence <= _LOOSE:
                    continue
                mood = "planned" if is_coming and modality == "asserted" else modality
                yield replace(frame, modality=mood, phase=_phase(verb, frame.phase))

    def _triggered(self, verb: "Token", who: "list[Token]") -> Iterator[Frame]:
        """ "Moved to Leeds", "got a job at Acme", "is allergic to kiwi"."""
        patients = [each for each in children(verb, "dobj") if each.lower_ in ("me", "him", "her")]
        if patients and verb.lemma_ in ("take", "put", "start"):  # "they took me off it"
            who = patients
        found: list[Frame] = []
        for path, noun in _complements(verb):
            for item in listed_with(noun) if path in self.triggers else ():
                fits = [
                    (self._fit(key, path, item, who), n, key, phase)
                    for n, (key, phase) in enumerate(self.triggers[path])
                ]
                confidence, _, key, phase = max(fits, key=lambda fit: (fit[0], -fit[1]))
                if item != noun and self.ontology.predicates[key].object == "place":
                    break  # "Paris, France" is no list
                value = noun_phrase(_named(item))
                if is_verb(item):  # "playing chess"
                    objects = children(item, "dobj")
                    value = (span_of(item)[0], noun_phrase(objects[0] if objects else item)[1])
                    confidence *= not any(map(_is_vague, objects)) and bool(
                        objects or not item.n_rights
                    )
                if confidence and not any(overlap(value, frame.value) for frame in found):
                    found.append(Frame("speaker", key, value, phase=phase, confidence=confidence))
        arrivals = {frame.kind for frame in found if frame.phase != "ends"}
        for frame in found:
            if frame.phase != "ends" or frame.kind not in arrivals:
                previous = _linked(verb, "from", "instead") if frame.phase != "ends" else None
                yield from _about(who, replace(frame, previous=previous))
            if frame.phase == "ends" and (successor := _linked(verb, "for")):
                yield from self._successor(verb, who, successor, frame.value)

    def _fit(self, key: str, path: Path, noun: "Token", who: "list[Token]") -> float:
        """How sure it is that the noun is what this predicate's trigger takes."""
        wanted, found = self.ontology.predicates[key].object, self._kinds(noun)
        if (
            _is_vague(noun)
            or (noun.like_num and not noun.left_edge.is_title)
            or any(self._is_thing(each) for each in who) > (key == "based_in")
        ):
            return 0
        if key not in default_ontology().predicates:  # a user's own trigger outranks the tagger
            return _OWN * (wanted in ("", "thing") or wanted in found or not noun.is_lower)
        is_light = path[0] in listed("light_verbs") and all(
            word in listed("function_words") for word in path[1:]
        )
        is_shared = len({each for each, _ in self.triggers[path]}) > 1
        is_name = not noun.is_lower or noun.pos_ == "PROPN"
        if key == "owns":
            is_durable = found & listed("belongings") and not found & {"car", "phone"}
            return _PLAIN if is_durable else _LOOSE * (path == ("own",))
        if noun.lower_ in ("here", "there"):  # what it stands for must then be of the right type
            return _PLAIN * (
                path in (("live", "in"), ("work", "at")) or (path, key) == (("leave",), "works_at")
            )
        if key == "works_on" and path != ("work", "on"):
            return _FITS * ("project" in _text(noun, noun_phrase(noun)).lower())
        if wanted in ("place", "organization", "person", "school", "group"):
            if not is_name and (is_light or wanted in ("place", "person") or wanted not in found):
                return _LOOSE * (
                    path in (("work", "at"), ("work", "for")) and bool(children(noun, "det"))
                )
            if path in (("start", "at"), ("start", "with"), ("begin", "at")) and key == "works_at":
                return _LOOSE * ("place" not in found)
            if is_light and path[0] != "move":  # "I'm in Leeds" may be a visit
                return _LOOSE * (wanted in ("school", "group") and wanted in found)
            if path == ("see",) or (path == ("leave",) and wanted == "place"):
                return 0
        if wanted in found and wanted == _ENTITY_KINDS.get(noun.ent_type_):
            is_listed = wanted in kinds(noun.text, self.ontology)
            if not is_listed and is_shared:  # the parser's guess at a type is often wrong
                return _PLAIN * (wanted == "place" or not is_light)
        is_generic = _text(noun, noun_phrase(noun)).islower()
        if (
            wanted in found
            and is_generic
            and noun.lower_ in (wanted, *self.ontology.predicates[key].nouns)
        ):
            return _LOOSE * (not is_light or (path[0] in ("have", "get") and wanted != "service"))
        if wanted in found:
            return _FITS + 0.05 * (wanted not in ("organization", "subject"))
        if is_light or (
            found & {"event", "place"} - {wanted} and (is_shared or wanted != "school")
        ):
            return 0
        if is_shared:
            return _LOOSE * (is_name and wanted == "organization")
        if wanted in ("thing", ""):
            return _PLAIN if key not in ("likes", "dislikes", "uses", "works_on") else _LOOSE
        if (wanted in _LISTED_KINDS or key == "comes_from") and path not in (
            ("drive",),
            ("speak",),
        ):
            return 0
        return _PLAIN if is_name or len(path) > 1 else _LOOSE * (wanted != "job")

    def _copula(self, verb: "Token", who: "list[Token]") -> Iterator[Frame]:
        """ "My dentist is Dr Shah", "Ravi is my boss", "I'm a nurse at Boots", "I'm vegan"."""
        is_becoming = verb.lemma_ in ("become", "go", "turn")
        if verb.lemma_ != "be" and (not is_becoming or children(verb, "prt")):
            return
        phase: Phase = "begins" if is_becoming else "holds"
        for noun in children(verb, "attr", "acomp", "oprd"):
            for one, other in ((s, noun) for s in who[:1]):
                for slot, value in (one, other), (other, one):
                    if frame := self._possessed(slot, value, is_subject=slot == one):
                        yield replace(frame, phase="held" if frame.phase == "held" else phase)
                        return
            if any(map(self._is_thing, who)) or children(noun, "poss"):
                return
            found = self._kinds(noun)
            frame = Frame("speaker", "", noun_phrase(noun), phase=phase, confidence=_FITS)
            if "diet" in found:
                yield from _about(who, replace(frame, kind="follows_diet"))
            elif (
                "job" in found
                and noun.tag_ != "NNS"
                and verb.lemma_ != "go"
                and not _linked(noun, "of")
            ):
                yield from _about(who, replace(frame, kind="works_as"))
                employer = _linked(noun, "at", "with", "for") or _linked(verb, "at")
                if employer and not _text(verb, employer).islower():
                    kind = "studies_at" if "student" in found else "works_at"
                    yield from _about(who, replace(frame, kind=kind, value=employer))

    def _possessed(self, slot: "Token", value: "Token", *, is_subject: bool) -> Frame | None:
        owners = [noun_phrase(each) for each in children(slot, "poss")]
        said = _text(value, noun_phrase(value))
        if not owners or _is_vague(value) or children(value, "poss"):
            return None
        words = (span_of(children(slot, "poss")[0].right_edge)[1] + 1, span_of(slot)[1])
        noun = _text(slot, words).lower()
        frame = Frame(owners[0], "setting", noun_phrase(value), words, confidence=_FITS)
        if noun.split()[0] in listed("former"):
            frame = replace(frame, phase="held")
        is_name = value.pos_ == "PROPN" or not said.islower()
        if kind := relation_kind(noun, self.ontology):
            is_named = is_name and value.pos_ != "ADJ" and not children(value, "det")
            return replace(frame, kind=kind) if is_named and not value.like_num else None
        key = self.nouns.get(noun) or self.nouns.get(slot.lower_)
        if key and self.ontology.predicates[key].object in self._kinds(value):
            return replace(frame, kind=key, words=None)
        if slot.lower_ in ("favorite", "favourite", "fave") and not children(slot, "compound"):
            return replace(frame, kind="likes", words=None, confidence=_LOOSE)
        if (
            not (is_subject or noun.startswith("fav"))
            or value.pos_ in ("ADJ", "VERB", "ADV")
            or slot.lower_ == "name"
        ):
            return None
        if key and is_name:
            return replace(frame, kind=key, words=None, confidence=_PLAIN)
        is_specific = is_name or starts_with_number(said) or noun.startswith("fav")
        kind = "role" if value.ent_type_ == "PERSON" and not noun.startswith("fav") else "setting"
        return replace(frame, kind=kind, confidence=_LOOSE) if is_specific else None

    def _swap(self, verb: "Token", who: "list[Token]") -> Iterator[Frame]:
        """ "Swapped X for Y", "replaced X with Y", "switched from X to Y"."""
        if verb.lemma_ not in listed("swapping_verbs") or any(map(self._is_thing, who)):
            return
        for noun in children(verb, "dobj") if verb.lemma_ in ("leave", "ditch", "drop") else ():
            if not noun.is_lower and "place" not in self._kinds(noun):  # ends whatever holds it
                frame = Frame("speaker", "unknown", noun_phrase(noun), phase="ends")
                yield from _about(who, replace(frame, confidence=_LOOSE))
        objects = [noun_phrase(each) for each in children(verb, "dobj") if not _is_vague(each)]
        if new := _linked(verb, "for", "with"):
            yield from self._successor(verb, who, new, objects[0]) if objects else ()
        elif (new := _linked(verb, "to")) and not objects:
            yield from self._successor(verb, who, new, _linked(verb, "from"))

    def _successor(
        self, verb: "Token", who: "list[Token]", new: Span, old: Span | None
    ) -> Iterator[Frame]:
        said = _text(verb, new)
        found = kinds(said.removeprefix("a ").removeprefix("an "), self.ontology)
        fitting = (
            key
            for key, known in self.ontology.predicates.items()
            if known.object in found & {"car", "phone", "computer", "diet", "medication"}
        )
        frame = Frame("speaker", next(fitting, "unknown"), new, phase="begins", previous=old)
        if frame.kind != "unknown":
            yield from _about(who, replace(frame, confidence=_FITS))
        elif old and not said.islower() and not starts_with_number(said):
            yield from _about(who, replace(frame, confidence=_LOOSE))

    def _habit(self, verb: "Token", who: "list[Token]") -> Iterator[Frame]:
        """ "I keep bees" and "I work in construction" are facts under their own verbs."""
        if verb.tag_ not in ("VBP", "VBZ") or verb.dep_ not in ("ROOT", "conj") or not who:
            return
        if verb.lemma_ in listed("mental_verbs") - {"keep"} | listed("light_verbs") - {
            "keep",
            "play",
        }:
            return
        if who[0].lower_ not in ("i", "we", "he", "she") and who[0].ent_type_ != "PERSON":
            return
        direct = [(verb, noun) for noun in children(verb, "dobj") if not children(noun, "det")]
        linked = [(link, noun) for link, noun in _objects(verb) if link.i == verb.i + 1]
        for last, noun in direct or linked:
            if not (_is_vague(noun) or children(noun, "poss") or children(verb, "prt")):
                frame = Frame("speaker", "relation", noun_phrase(noun), span_of(verb, last))
                yield from _about(who, replace(frame, confidence=_LOOSE))

    def _taken_for_granted(self, sentence: "Doc") -> Iterator[Frame]:
        """Whoever speaks of "my dog" has one, unless the sentence looks back."""
        for word in sentence if not cue("looking_back").search(text_of(sentence)) else ():
            noun, verb = word.head, clause_of(word)
            if word.lower_ in ("my", "our") and word.dep_ == "poss" and not children(noun, "appos"):
                is_named = noun.i + 1 < len(sentence) and noun.nbor().is_title
                found = kinds(noun.text * (not is_named), self.ontology)
                kind = "has_pet" if found & _PETS else "owns" if found & _POSSESSIONS else ""
                if kind and not is_supposed(verb) and noun.is_lower and noun.dep_ != "compound":
                    yield Frame(span_of(word), kind, span_of(word, noun), confidence=_LOOSE)

    def _kinds(self, noun: "Token") -> frozenset[str]:
        said = _text(noun, noun_phrase(noun)).split()
        found = kinds(
            " ".join(w for w in said if w.lower() not in listed("fillers")), self.ontology
        )
        found |= (
            {"job"}
            if noun.lower_ in listed("office_holders") & {"lead", "head", "officer", "president"}
            else set()
        )
        return found | {_ENTITY_KINDS.get(noun.ent_type_, "")} - {""}

    def _is_thing(self, subject: "Token") -> bool:
        """Whether it is something that has no home, job or hobby."""
        if subject.pos_ == "PRON":
            return subject.lower_ not in ("i", "we", "he", "she", "they", "me", "him", "her")
        return subject.pos_ != "PROPN" and not self._kinds(subject) & {"person", "animal"}


def _stem(word: str) -> str:
    return word if word in listed("function_words") | listed("light_verbs") else stem(word)


def _text(token: "Token", span: Span) -> str:
    offset = token.doc.user_data["offset"]
    return text_of(token.doc)[span[0] - offset : span[1] - offset]


def _about(who: "list[Token]", frame: Frame) -> Iterator[Frame]:
    yield from (replace(frame, subject=noun_phrase(each)) for each in who) if who else [frame]


def _named(noun: "Token") -> "Token":
    """The name that follows a noun: "a new phone, a Pixel 8"."""
    names = [each for each in children(noun, "appos") if noun.is_lower and not each.is_lower]
    return names[0] if names else noun


def _is_vague(noun: "Token") -> bool:
    is_date = any(overlap(span_of(noun), date) for date in noun.doc.user_data["dates"])
    is_place = noun.lower_ in ("here", "there")
    is_wordless = noun.pos_ in ("PRON", "DET") or noun.lemma_.lower() in listed("vague_nouns")
    return (
        is_date
        or noun.is_punct
        or noun.lower_ in listed("idle_adverbs")
        or (is_wordless and not is_place)
    )


def _objects(word: "Token") -> "Iterator[tuple[Token, Token]]":
    """Each preposition under a word, with its noun. Of "out of Leeds" it is the last."""
    for link in children(word, "prep", "agent", "dative", "advmod", "prt", "cc"):
        yield from ((link, noun) for noun in children(link, "pobj"))
        yield from _objects(link)


def _linked(word: "Token", *links: str) -> Span | None:
    """The noun phrase after one of these prepositions, wherever the parser hung it."""
    for link in word.doc[word.i + 1 : word.right_edge.i + 1]:
        if link.pos_ == "VERB":
            break
        if link.lower_ in links:
            nouns = children(
                link.nbor() if link.lower_ == "instead" and link.i < word.right_edge.i else link,
                "pobj",
            )
            if nouns and not _is_vague(nouns[0]):
                return noun_phrase(nouns[0])
    return None


def _complements(verb: "Token") -> "Iterator[tuple[Path, Token]]":
    """Each noun under a verb with the ways in which a trigger may lead to it, longest first."""
    heads: list[Path] = [(_stem(verb.lemma_.lower()),)]
    for helper in children(verb, "auxpass"):
        heads.insert(0, (helper.lemma_, _stem(verb.lower_)))
    particles = tuple(each.lower_ for each in children(verb, "prt"))
    heads = [(*head, *particles) for head in heads]
    direct = children(verb, "dobj", "attr", "acomp", "oprd")
    places = [each for each in children(verb, "advmod") if each.lower_ in ("here", "there")]
    for head in heads:
        for middle in direct:
            for link, noun in (*_objects(middle), *_objects(verb)):
                yield (*head, _stem(middle.lemma_.lower()), link.lower_), noun
        for link, noun in (*_objects(verb), *(pair for each in direct for pair in _objects(each))):
            if link.head != verb:
                yield (*head, link.head.lower_, link.lower_), noun
            is_bare = all(each.pos_ == "PRON" for each in direct) or verb.lemma_ in (
                "teach",
                "rent",
            )
            for inner, later in [(link, noun), *_objects(noun)] if is_bare else ():
                if later == noun or inner.lower_ in ("to", "in") or inner.lower_ == "as":
                    yield (*head, inner.lower_), later
        yield from (((*head, link), place) for place in places for link in ("in", "at", "to"))
        if not children(verb, "auxpass"):
            yield from ((head, noun) for noun in (*direct, *places))
    if verb.lemma_ in listed("liking_verbs"):  # "I love hiking"
        yield from ((heads[0], each) for each in children(verb, "xcomp"))


def _phase(verb: "Token", told: Phase) -> Phase:
    """The phase that the trigger tells, as the tense and the words around it change that."""
    above = [each for below, each in pairwise(governors(verb)) if below.dep_ != "conj"]
    clause = " ".join(w.text for w in verb.doc if clause_of(w) == clause_of(verb))
    if any(each.lower_ == "used" for each in above):
        return "held"
    if any(each.lemma_ in listed("stopping_verbs") for each in above):
        return "ends"
    if verb.lower_ == "got" and children(verb, "aux") and not verb.doc.user_data["dates"]:
        return "holds"  # "I've got a dog"
    if told != "holds":
        return told
    if any(each.lemma_ in listed("starting_verbs") for each in above):
        return "begins"
    helpers = children(verb, "aux", "auxpass")
    if is_past(verb) and (verb.tag_ == "VBD" or any(each.tag_ == "VBD" for each in helpers)):
        return "holds" if verb.lower_ in ("born", "grew", "raised") else "held"
    return "begins" if cue("change").search(clause) else "holds"
