"""The things that a question sets side by side: "A or B", "A, B and C", "between A and B"."""

from graphmem.query.description import Description, Reference
from graphmem.query.question.clause import Clause, is_name, listed
from graphmem.query.question.describe import describe
from graphmem.query.question.timing import Dates

MOST_OPTIONS = 12
_INTRODUCING = (":", "—", "–", "--", "(")
_CUES = ("ordering", "reverse_ordering", "earliest", "latest", "ranks", "mentioning", "happening")
_FRAMES = ("the day", "the time", "the date", "the day that", "the date of", "the day of", "when")


def find_options(clause: Clause, dates: Dates, *, of_people: bool) -> list[Description]:
    """Each option as a description, with the subject and the verb that they share."""
    stem, listing = _stem_and_list(clause)
    if (
        (opening := listing.find("listing"))
        and opening[0] == 0
        and listing.word(opening[1]) in ("the", "my")
    ):
        listing = listing[opening[1] :]
    parts = _items(listing)
    if not 2 <= len(parts) <= MOST_OPTIONS:
        return []
    shared = describe(
        stem.without(*_CUES, "event_nouns", *(("lasting",) if stem.has("ranks") else ()))
    )
    if of_people:
        people = [describe(part).subject for part in parts]
        if shared.subject is None and all(people):
            pairs = zip(people, parts, strict=True)
            return [shared.but(subject=person, text=part.text) for person, part in pairs]
    if listed(parts[0].tokens[0], "auxiliaries") and parts[0].word(1) in ("the", "my", "our"):
        parts[0] = parts[0][1:]
    if parts[-1].word(len(parts[-1].without("earliest", "latest")) - 1) in ("come", "happen"):
        parts[-1] = parts[-1].without("happening")  # "did A or B come first?"
    options = [described(part, dates, shared.subject) for part in parts]
    if any(option.is_empty for option in options):
        return []
    return [_sharing(option, shared) for option in options]


def find_pair(clause: Clause, dates: Dates) -> tuple[Description, Description] | None:
    """The two ends of "between A and B", "from A to B" or "how far apart were A and B"."""
    for openers, link in (
        (("between", "apart", "separate", "separated"), "and"),
        (("from",), "to"),
        (("separate", "separated"), "from"),
    ):
        start = clause.index(*openers)
        if start is None:
            continue
        rest = (
            clause[start + 1 :] if clause[start + 1 :].index(link) is not None else clause[:start]
        )
        links = [i for i, token in enumerate(rest) if token.lower_ in (link, "until", "till")]
        if not links:
            continue
        middle = max(links, key=lambda i: _opens_an_event(rest, i + 1))
        first = described(rest[:middle], dates, None)
        second = described(rest[middle + 1 :], dates, first.subject)
        if second.subject is None and first.subject and not first.subject.roles:
            second = second.but(subject=first.subject)
        if not second.verb and second.names and first.names:
            second = second.but(verb=first.verb, particles=first.particles)
        return first, with_antecedent(second, first)
    return None


def described(clause: Clause, dates: Dates, inherited: Reference | None) -> Description:
    timing = dates.within(clause)
    for start, end in clause.spans(_FRAMES):
        if all(listed(token, "auxiliaries") for token in clause[:start]):
            clause = clause[end:]
        break
    return describe(clause.without("earliest", "latest") or clause, inherited=inherited).but(
        timing=timing, text=clause.text
    )


def with_antecedent(about: Description, other: Description) -> Description:
    """ "It" and "there" stand for what the other clause speaks of."""
    if about.words or not {"it", "them", "there", "one"} & set(about.text.lower().split()):
        return about
    roles = other.subject.roles[-1:] if other.subject else ()
    return about.but(words=other.words or tuple(" ".join(roles).lower().split()), names=other.names)


def _opens_an_event(clause: Clause, index: int) -> tuple[bool, bool, int]:
    """Which "and" parts two events, rather than two things within one."""
    following = clause[index : index + 1].tokens
    strong = clause.word(index) in ("when", "i", "we") or any(t.tag_ == "VBG" for t in following)
    return strong, clause.word(index) in ("the", "my", "our"), -index


def _stem_and_list(clause: Clause) -> tuple[Clause, Clause]:
    mark = next((i for i, t in enumerate(clause) if _introduces(clause, i) or t.text == "("), None)
    if mark is not None:
        before, after = clause[:mark], clause[mark + 1 :]
        return (before, after) if len(_items(after)) > 1 else (after, before)
    comma = clause.index(",")
    if comma and _ends_the_asking(clause[:comma]) and len(_items(clause[comma:])) > 1:
        return clause[:comma], clause[comma + 1 :]
    mentioning = clause.has("mentioning")
    clause = _without_ordering(clause)
    subject = clause.index("i", "we")
    if subject is not None and mentioning:
        return Clause(()), clause[subject + 1 :]
    if subject is None or subject > 3:
        return Clause(()), clause
    first = (_items(clause[subject:]) or [clause])[0]
    later = _items(clause[subject:])[1:]
    if any(part.tokens[0].pos_ == "VERB" or part.word(0) in ("did", "i") for part in later):
        return clause[: subject + 1], clause[subject + 1 :]
    end = subject + 2
    while end < subject + len(first) - 1 and clause.tokens[end].tag_ in ("IN", "RP", "TO", "VBN"):
        end += 1
    return clause[:end], clause[end:]


def _ends_the_asking(clause: Clause) -> bool:
    """ "Which came first," does; "the order in which I climbed Snowdon," has begun its list."""
    last = clause.tokens[-1]
    is_item = is_name(last) or (
        last.pos_ == "NOUN" and bool(clause[-1:].without(*_CUES, "event_nouns"))
    )
    return clause.has(*_CUES[:5]) and not is_item


def _introduces(clause: Clause, index: int) -> bool:
    token = clause.tokens[index]
    return token.text in _INTRODUCING or (token.text == "-" and bool(token.whitespace_))


def _without_ordering(clause: Clause) -> Clause:
    kept = clause.without(*_CUES[:6])
    while kept and kept.tokens[-1].pos_ in ("ADP", "PUNCT", "DET"):
        kept = kept[:-1]
    return kept


def _items(clause: Clause) -> list[Clause]:
    if clause.index("or", "vs", "versus") is not None:
        parts = clause.split("or", "vs", "versus", ",", ";")
    else:
        *parts, last = clause.split(",", ";") or [clause]
        if last.word(0) == "and":
            parts.append(last[1:])
        elif (link := _last_and(last)) is not None:
            parts += [last[:link], last[link + 1 :]]
        else:
            parts.append(last)
    return [part for part in parts if part.without(*_CUES, "fillers", "auxiliaries").text]


def _last_and(clause: Clause) -> int | None:
    links = [i for i, token in enumerate(clause) if token.lower_ == "and" and not is_name(token)]
    return max(links, key=lambda i: _opens_an_event(clause, i + 1), default=None)


def _sharing(option: Description, shared: Description) -> Description:
    """In "which did I buy first, the piano or my bike", each option is an object of "buy"."""
    if shared.subject is None or (option.verb and option.subject):
        return option
    if option.verb and option.verb not in ("be", "do"):
        return option.but(subject=shared.subject)
    words, names = option.words, option.names
    if own := option.subject:
        names = names if own.name == "me" else (own.name, *names)
        words = (*" ".join((*names, *own.roles)).lower().split(), *words)
    # In "rank the parks: Zion, Acadia", the plural only says what the names are.
    is_listed = bool(names) or not option.verb
    kept = [word for word in shared.words if not (is_listed and word.endswith("s"))]
    return shared.but(words=(*kept, *words), names=names, text=option.text)
