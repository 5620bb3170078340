"""What one question is answered from."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from graphmem.language.embedder import Embedder
from graphmem.model.ontology import Ontology
from graphmem.model.tenant import PROFILE_ID, Profile
from graphmem.store.interface import Reader


@dataclass
class Scope:
    reader: Reader
    ontology: Ontology
    embedder: Embedder
    now: datetime

    @cached_property
    def profile(self) -> Profile:
        return self.reader.get(Profile, [PROFILE_ID]).get(PROFILE_ID, Profile())
