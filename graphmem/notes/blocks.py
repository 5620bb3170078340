"""Memory blocks: labelled text that is pinned into every prompt."""

from collections.abc import Callable, Mapping

from graphmem.errors import InputError
from graphmem.model.message import EVERY
from graphmem.model.notes import Block, Revision, about, note_id
from graphmem.notes.notebook import revise
from graphmem.notes.tenant import Tenant, checked
from graphmem.store.interface import Transaction

PROFILE = "profile"  # the block that reflection writes
LONGEST_BLOCK = 100_000


class Blocks(Tenant):
    """One user's blocks. Every edit is kept."""

    def all(self) -> list[Block]:
        return self.reader.find(Block, [EVERY])

    def get(self, label: str) -> Block | None:
        return self.fetch(Block, block_id(label))

    def set(
        self,
        label: str,
        value: str,
        *,
        description: str | None = None,
        limit: int | None = None,
        read_only: bool | None = None,
    ) -> Block:
        """Make a block or give it a new value. An option that is left out stays as it was."""
        if limit is not None and (not isinstance(limit, int) or limit < 1):
            raise InputError(f"limit must be a positive number of characters, not {limit!r}")
        if description is not None:
            checked("description", description, empty=True)
        given = {"description": description, "limit": limit, "read_only": read_only}
        options = {name: option for name, option in given.items() if option is not None}
        return self._edit(label, lambda _: value, options)

    def append(self, label: str, text: str) -> Block:
        checked("text", text, longest=LONGEST_BLOCK)
        return self._edit(label, lambda value: f"{value}\n{text}" if value else text, {})

    def replace(self, label: str, old: str, new: str) -> Block:
        """Replace text that stands exactly once in the block."""
        checked("old", old, longest=LONGEST_BLOCK)
        checked("new", new, longest=LONGEST_BLOCK, empty=True)

        def change(value: str) -> str:
            if (times := value.count(old)) != 1:
                raise InputError(f"{old[:60]!r} is in the block {label!r} {times} times, not once")
            return value.replace(old, new)

        return self._edit(label, change, {})

    def history(self, label: str) -> list[Revision]:
        return self.reader.find(Revision, [about(block_id(label))])

    def forget(self, label: str) -> None:
        """Erase a block with its history."""
        erased = block_id(label)

        def work(writing: Transaction) -> None:
            writing.delete(Revision, [r.id for r in writing.find(Revision, [about(erased)])])
            writing.delete(Block, [erased])

        self.transact(work, erase=True)

    def _edit(
        self, label: str, change: Callable[[str], str], options: Mapping[str, object]
    ) -> Block:
        edited, now = block_id(label), self.now()

        def work(writing: Transaction) -> Block:
            old = writing.get(Block, [edited]).get(edited) or Block(id=edited, label=label.strip())
            value = checked("value", change(old.value), longest=LONGEST_BLOCK, empty=True)
            block = old.model_copy(update={**options, "value": value})
            if len(value) > block.limit:
                raise InputError(
                    f"the block {label!r} would have {len(value):,} characters and its limit is "
                    f"{block.limit:,}; shorten it first"
                )
            writing.put([block])
            revise(writing, edited, block.label, value, now, message_ids=block.message_ids)
            return block

        return self.transact(work)


def block_id(label: str) -> str:
    return note_id("block", checked("label", label, longest=100).strip())
