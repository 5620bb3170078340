"""Forgetting, rebuilding, moving and checking a memory."""

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.memory.core import DEFAULT_USER, Core, PathLike
from graphmem.model.results import Checkup, Erasure, Receipt
from graphmem.upkeep import backups, doctor, forgetting, rebuilding, transfer


class Upkeep(Core):
    def forget(
        self,
        *,
        user_id: str = DEFAULT_USER,
        session_id: str | None = None,
        message_id: str | None = None,
        fact_id: str | None = None,
        entity: str | None = None,
        dry_run: bool = False,
    ) -> Erasure:
        """Erase a session, message, fact (or event) or entity; given none, the whole user.

        A dry run erases nothing, and its result holds the words that would go.
        """
        given = {
            "session_id": session_id,
            "message_id": message_id,
            "fact_id": fact_id,
            "entity": entity,
        }
        targets = [(k, arguments.identifier(v, k)) for k, v in given.items() if v is not None]
        if len(targets) > 1:
            raise InputError("forget takes one of session_id, message_id, fact_id and entity")
        self._reads.clear()
        if not targets:
            user_id = arguments.identifier(user_id, "user_id")
            return forgetting.forget_user(self.store, user_id, dry_run=dry_run)
        self._scope(user_id, None)
        return forgetting.forget_part(self._pipeline, user_id, *targets[0], dry_run=dry_run)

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

    def backup(self, path: PathLike) -> int:
        """Copy every user, and the service's keys, to a file. Returns the number of messages."""
        return backups.backup(self.store, arguments.path(path, "path"))

    def restore(self, path: PathLike, *, replace: bool = False) -> int:
        """Hold just what a backup holds. A memory that is not empty needs `replace`."""
        self._users(None)
        messages = backups.restore(self._pipeline, arguments.path(path, "path"), replace=replace)
        self._caught_up.clear()
        return messages

    def doctor(self, *, user_id: str | None = None) -> Checkup:
        """Check the models, the store, and a user's graph or every user's."""
        return doctor.doctor(self._pipeline, self._users(user_id))
