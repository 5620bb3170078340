"""What every part of `Memory` shares: the store, the pipeline and their lifetime."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Self

from graphmem import arguments
from graphmem.errors import InputError, StoreError
from graphmem.ingest.derive import derive_again
from graphmem.ingest.extract import contract
from graphmem.ingest.extract.contract import Extractor
from graphmem.ingest.pipeline import Pipeline, profile_of
from graphmem.language.embedder import Embedder, embedder_named
from graphmem.model.ontology import load_ontology
from graphmem.model.time import TimeLike
from graphmem.query.cache import ReadCache
from graphmem.query.planning.planner import LocalPlanner, Planner
from graphmem.query.scope import Scope
from graphmem.settings import settings
from graphmem.store.interface import Reader, Store
from graphmem.store.location import open_store

if TYPE_CHECKING:
    from graphmem.llm import LLM

DEFAULT_USER = "default"
PathLike = str | os.PathLike[str]


class Core:
    def __init__(
        self,
        db: PathLike | None = None,
        *,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        ontology: PathLike | None = None,
        embedder: str | Embedder | None = None,
        llm: "str | LLM | None" = None,
        planner: Planner | None = None,
        extractor: Extractor | None = None,
    ) -> None:
        self.ontology = load_ontology(
            arguments.path(ontology, "ontology") if ontology else settings().ontology
        )
        embedder = settings().embedder if embedder is None else embedder
        self.embedder = embedder_named(embedder) if isinstance(embedder, str) else embedder
        if not (hasattr(self.embedder, "name") and hasattr(self.embedder, "embed")):
            raise InputError("embedder must be a name, or have a name and a method embed(texts)")
        self.planner = planner or LocalPlanner()
        self.llm: LLM | None = None
        draw = None
        if llm is not None:
            from graphmem.llm import drawing, model

            self.llm = llm if isinstance(llm, model.LLM) else model.LLM(llm)
            draw = partial(drawing.draw, self.llm, self.ontology)
        if extractor is not None:
            if not callable(getattr(extractor, "extract", None)):
                raise InputError("extractor must have a method extract(message, background)")
            draw = partial(contract.draw, extractor)
        store = open_store(db, auth=auth, database=database)
        try:
            store.upgrade(lambda tx: derive_again(tx, self.ontology, profile_of(tx)))
        except BaseException:
            store.close()
            raise
        self._pipeline = Pipeline(store, self.ontology, self.embedder, draw)
        self._background = ThreadPoolExecutor(1, thread_name_prefix="graphmem")
        self._caught_up: set[str] = set()
        self._reads = ReadCache()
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
            self._reads.clear()
            self._pipeline.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
