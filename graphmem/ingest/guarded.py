"""The rules, kept from failing a whole batch over one message that trips them."""

import warnings
from collections.abc import Iterable, Sequence

from graphmem.errors import GraphmemError, GraphmemWarning
from graphmem.ingest.extract import Prepared, RuleExtractor
from graphmem.model.assertion import Extraction
from graphmem.model.message import Message


class GuardedExtractor(RuleExtractor):
    """Such a message is stored and searchable, with no assertions, and the user is warned."""

    def prepare(self, messages: Iterable[Message]) -> dict[str, Prepared]:
        messages = list(messages)
        try:
            return super().prepare(messages)
        except GraphmemError:
            raise
        except Exception as error:
            if len(messages) == 1:
                _warn(messages[0], error)
                return {messages[0].id: Prepared()}
        return {message.id: self.prepare([message])[message.id] for message in messages}

    def extract(
        self, message: Message, prepared: Prepared, earlier: Sequence[tuple[Message, Extraction]]
    ) -> Extraction:
        try:
            return super().extract(message, prepared, earlier)
        except GraphmemError:
            raise
        except Exception as error:
            _warn(message, error)
            return Extraction(id=message.id)


def _warn(message: Message, error: Exception) -> None:
    warnings.warn(
        f"a bug in graphmem ({type(error).__name__}) kept it from extracting the message "
        f"{message.id}, which is stored and can be searched",
        GraphmemWarning,
        stacklevel=2,
    )
