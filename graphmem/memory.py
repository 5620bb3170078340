"""`Memory`: the library's front door. Each method checks its arguments and hands on the work."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from graphmem import arguments
from graphmem.errors import GraphmemError, GraphmemWarning, InputError, StoreError
from graphmem.ingest.normalise import to_messages
from graphmem.ingest.pipeline import Pipeline
from graphmem.ingest.preview import preview
from graphmem.language import tokens
from graphmem.language.embedder import Embedder, MiniLM
from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.log import Edit
from graphmem.model.message import Message
from graphmem.model.ontology import load_ontology
from graphmem.model.results import Answer, Checkup, Context, Erasure, History, Receipt
from graphmem.model.time import TimeLike
from graphmem.query import lookup, network
from graphmem.query.answer import answer_question, planned_answer
from graphmem.query.context import build_context, needs_plan
from graphmem.query.notes import relevant_notes
from graphmem.query.scope import Scope
from graphmem.settings import settings
from graphmem.store.interface import Reader, Store
from graphmem.store.location import open_store
from graphmem.upkeep import doctor, editing, forgetting, rebuilding, transfer

if TYPE_CHECKING:
    import networkx

    from graphmem.agent import Reflection
    from graphmem.llm import LLM
    from graphmem.viz import Graph, Timeline

DEFAULT_USER = "default"
DEFAULT_BUDGET = 2000
PathLike = str | os.PathLike[str]


class Memory:
    """A memory in a file, or on a Neo4j server. Threads may share one.

    `ontology` is a TOML file that extends the built-in one. `llm` is a model's name or an `LLM`.
    """

    def __init__(
        self,
        db: PathLike | None = None,
        *,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        ontology: PathLike | None = None,
        embedder: Embedder | None = None,
        llm: "str | LLM | None" = None,
    ) -> None:
        self.ontology = load_ontology(
            arguments.path(ontology, "ontology") if ontology else settings().ontology
        )
        self.embedder = embedder or MiniLM()
        self.llm: LLM | None = None
        draw = None
        if llm is not None:
            from graphmem.llm import drawing, model

            self.llm = llm if isinstance(llm, model.LLM) else model.LLM(llm)
            draw = partial(drawing.draw, self.llm, self.ontology)
        store = open_store(db, auth=auth, database=database)
        self._pipeline = Pipeline(store, self.ontology, self.embedder, draw)
        self._background = ThreadPoolExecutor(1, thread_name_prefix="graphmem")
        self._caught_up: set[str] = set()
        self._closed = False

    @property
    def store(self) -> Store:
        if self._closed:
            raise StoreError("this Memory is closed; open another")
        return self._pipeline.store

    def close(self) -> None:
        """Wait for background extraction, then release everything."""
        self._background.shutdown()
        if not self._closed:
            self._closed = True
            self._pipeline.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self,
        messages: str | Mapping[str, Any] | Iterable[Any],
        *,
        user_id: str = DEFAULT_USER,
        at: TimeLike | None = None,
        timezone: str | None = None,
        session_id: str | None = None,
        me: str | None = None,
        wait: bool = True,
    ) -> Receipt:
        """Store text, a message or a list of messages. Those already stored are left alone.

        With `wait=False` it returns once they are durable, and extracts them in the background.
        """
        checked = to_messages(
            messages, at=at, timezone=timezone, session_id=session_id, clock=datetime.now(UTC)
        )
        receipt = self._write(user_id, checked, me, partial(self._pipeline.add, wait=wait))
        if not wait:
            self._caught_up.add(user_id)
            self._background.submit(self._extract_in_background, user_id)
        return receipt

    def ingest(
        self,
        source: Any,
        *,
        user_id: str = DEFAULT_USER,
        format: str | None = None,
        at: TimeLike | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        me: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> Receipt:
        """Store a file, folder, zip or binary stream, or a list of them, in any known format."""
        from graphmem.ingest.files import read_messages

        skipped: Counter[str] = Counter()
        messages = read_messages(
            source,
            format=format,
            at=at,
            timezone=timezone,
            date_order=date_order,
            clock=datetime.now(UTC),
            skipped=skipped,
            progress=progress,
        )
        write = partial(preview, self._pipeline) if dry_run else self._pipeline.add
        receipt = self._write(user_id, messages, me, write)
        receipt.skipped = dict(skipped)
        return receipt

    def ask(
        self,
        question: str,
        *,
        user_id: str = DEFAULT_USER,
        now: TimeLike | None = None,
        budget: int = DEFAULT_BUDGET,
    ) -> Answer:
        """Compute an answer, or decline. `budget` bounds the context that comes with it."""
        question, scope = arguments.question(question), self._scope(user_id, now)
        answer = answer_question(question, scope)
        if not answer.known and (advice := scope.profile.advice_on(question)):
            answer.text = f"{answer.text} {advice}"
        answer.context = _context(question, scope, answer, budget, tokens.count_tokens)
        return self.llm.answer(question, scope, answer) if self.llm else answer

    def recall(
        self,
        query: str,
        *,
        user_id: str = DEFAULT_USER,
        budget: int = DEFAULT_BUDGET,
        now: TimeLike | None = None,
        count_tokens: tokens.TokenCounter = tokens.count_tokens,
    ) -> Context:
        """What bears on a request, as text for a prompt of at most `budget` tokens."""
        query, scope = arguments.question(query), self._scope(user_id, now)
        answer = planned_answer(query, scope) if needs_plan(query) else None
        return _context(query, scope, answer, budget, count_tokens)

    def facts(
        self,
        *,
        user_id: str = DEFAULT_USER,
        subject: str | None = None,
        predicate: str | None = None,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        everything: bool = False,
    ) -> list[Fact]:
        """What is true now, or was at `as_of`, going by what had been said by `known_at`.

        `everything` lists all intervals instead, with plans, denials and corrected claims.
        """
        if everything and as_of is not None:
            raise InputError("give as_of= or everything=True, not both")
        said_by = arguments.when(known_at, "known_at")
        true_at = arguments.when(as_of, "as_of") or said_by or datetime.now(UTC)
        return lookup.facts(
            self._reader(user_id),
            self.ontology,
            subject=subject,
            predicate=predicate,
            as_of=None if everything else true_at,
            known_at=said_by,
        )

    def history(
        self,
        subject: str,
        predicate: str,
        *,
        user_id: str = DEFAULT_USER,
        known_at: TimeLike | None = None,
    ) -> History:
        """Each interval of one subject's predicate, and the transitions between them."""
        return lookup.history(
            self._reader(user_id),
            self.ontology,
            subject,
            arguments.identifier(predicate, "predicate"),
            known_at=arguments.when(known_at, "known_at"),
        )

    def events(
        self,
        *,
        user_id: str = DEFAULT_USER,
        entity: str | None = None,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
    ) -> list[Event]:
        """Events in time order, whatever their status."""
        first, last = arguments.when(since, "since"), arguments.when(until, "until")
        reader = self._reader(user_id)
        return lookup.events(reader, self.ontology, entity=entity, since=first, until=last)

    def entities(self, *, user_id: str = DEFAULT_USER) -> list[Entity]:
        return sorted(self._reader(user_id).scan(Entity), key=lambda e: (e.name.casefold(), e.id))

    def timeline(
        self,
        *,
        user_id: str = DEFAULT_USER,
        entity: str | None = None,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
    ) -> "Timeline":
        """Intervals, transitions and events. It draws itself, and has `rows` for a data frame."""
        from graphmem.viz.timeline import read_timeline

        first, last = arguments.when(since, "since"), arguments.when(until, "until")
        reader = self._reader(user_id)
        return read_timeline(reader, self.ontology, entity=entity, since=first, until=last)

    def graph(self, *, user_id: str = DEFAULT_USER, as_of: TimeLike | None = None) -> "Graph":
        """The entities, and the facts between them now or at `as_of`. It draws itself."""
        from graphmem.viz import Graph

        when = arguments.when(as_of, "as_of") or datetime.now(UTC)
        facts = self.facts(user_id=user_id, as_of=when)
        return Graph(facts=facts, as_of=when, predicates=self.ontology.predicates)

    def cypher(
        self, query: str, params: Mapping[str, Any] | None = None, *, user_id: str = DEFAULT_USER
    ) -> list[dict[str, Any]]:
        """Run one read-only statement, with `$user_id` bound."""
        if not isinstance(params, Mapping | None):
            raise InputError(f"params must map names to values, not {params!r}")
        return self._reader(user_id).query(arguments.identifier(query, "query"), params or {})

    def to_networkx(
        self, *, user_id: str = DEFAULT_USER, as_of: TimeLike | None = None, messages: bool = False
    ) -> "networkx.MultiDiGraph[str]":
        """Entities and events with their edges; with `as_of`, just the facts true then."""
        when = arguments.when(as_of, "as_of")
        return network.to_networkx(self._reader(user_id), as_of=when, messages=messages)

    def reflect(
        self,
        *,
        user_id: str = DEFAULT_USER,
        now: TimeLike | None = None,
        skills_dir: PathLike | None = None,
    ) -> "Reflection":
        """Tidy the entries, find habits and opinions, and write skills and runbooks."""
        from graphmem.agent.reflection.run import reflect

        moment = self._scope(user_id, now).now
        return reflect(self, user_id=user_id, now=moment, skills_dir=skills_dir)

    def forget(
        self,
        *,
        user_id: str = DEFAULT_USER,
        session_id: str | None = None,
        message_id: str | None = None,
        fact_id: str | None = None,
        entity: str | None = None,
    ) -> Erasure:
        """Erase a session, message, fact (or event) or entity; given none, the whole user."""
        given = {
            "session_id": session_id,
            "message_id": message_id,
            "fact_id": fact_id,
            "entity": entity,
        }
        targets = [(k, arguments.identifier(v, k)) for k, v in given.items() if v is not None]
        if len(targets) > 1:
            raise InputError("forget takes one of session_id, message_id, fact_id and entity")
        if not targets:
            return forgetting.forget_user(self.store, arguments.identifier(user_id, "user_id"))
        self._scope(user_id, None)
        return forgetting.forget_part(self._pipeline, user_id, *targets[0])

    def merge(self, name: str, into: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that two entities are one."""
        return self._edit(user_id, editing.merge, name, into)

    def split(self, name: str, other: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that two names which were taken for one entity are two."""
        return self._edit(user_id, editing.split, name, other)

    def retract(self, fact_id: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that a fact or an event was never true. Unlike `forget`, it erases nothing."""
        return self._edit(user_id, editing.retract, arguments.identifier(fact_id, "fact_id"))

    def undo(self, edit_id: str | None = None, *, user_id: str = DEFAULT_USER) -> Edit:
        """Take back a merge, a split or a retraction; by default, the latest."""
        return self._edit(user_id, editing.undo, edit_id)

    def rebuild(self, *, user_id: str | None = None) -> int:
        """Derive a user's graph, or every user's, again. Returns how many messages were read."""
        return sum(rebuilding.rebuild(self._pipeline, each) for each in self._users(user_id))

    def export(self, path: PathLike, *, user_id: str | None = None) -> int:
        """Write a user's log, or every user's, as JSON Lines. Returns the number of messages."""
        return transfer.export(self.store, arguments.path(path, "path"), self._users(user_id))

    def import_(self, path: PathLike, *, user_id: str | None = None) -> Receipt:
        """Add an export. `user_id` gives a file of one user another tenant."""
        self._users(user_id)
        return transfer.import_(self._pipeline, arguments.path(path, "path"), user_id)

    def doctor(self, *, user_id: str | None = None) -> Checkup:
        """Check the models, the store, and a user's graph or every user's."""
        return doctor.doctor(self._pipeline, self._users(user_id))

    def _reader(self, user_id: str) -> Reader:
        reader = self.store.reader(arguments.identifier(user_id, "user_id"))
        if user_id not in self._caught_up:
            self._pipeline.finish_pending(user_id)
            self._caught_up.add(user_id)
        return reader

    def _scope(self, user_id: str, now: TimeLike | None) -> Scope:
        scope = Scope(self._reader(user_id), self.ontology, self.embedder, arguments.now(now))
        self._pipeline.check_embedder(scope.profile)
        return scope

    def _users(self, user_id: str | None) -> list[str]:
        store = self.store
        return [*store.tenants()] if user_id is None else [arguments.identifier(user_id, "user_id")]

    def _write(
        self,
        user_id: str,
        messages: Iterable[Message],
        me: str | None,
        write: Callable[..., Receipt],
    ) -> Receipt:
        self._users(arguments.identifier(user_id, "user_id"))
        spent = self.llm.tokens_used if self.llm else 0
        receipt = write(user_id, messages, me=me and arguments.identifier(me, "me").strip())
        receipt.llm_tokens = self.llm.tokens_used - spent if self.llm else 0
        return receipt

    def _edit(self, user_id: str, edit: Callable[..., Edit], *names: str | None) -> Edit:
        self._reader(user_id)
        return self.store.transact(user_id, lambda tx: edit(tx, self.ontology, *names))

    def _extract_in_background(self, user_id: str) -> None:
        try:
            self._pipeline.finish_pending(user_id)
        except Exception as error:  # nobody waits for this thread, so it has to speak up
            self._caught_up.discard(user_id)
            cause = error if isinstance(error, GraphmemError) else repr(error)
            message = f"background extraction failed, and the next call will try again: {cause}"
            warnings.warn(message, GraphmemWarning, stacklevel=1)


def _context(
    query: str, scope: Scope, answer: Answer | None, budget: int, count_tokens: tokens.TokenCounter
) -> Context:
    budget, notes = arguments.budget(budget), relevant_notes(query, scope)
    return build_context(
        query, scope, budget=budget, count_tokens=count_tokens, answer=answer, notes=notes
    )
