"""The commands of the service: serve and keys."""

from contextlib import closing
from importlib.util import find_spec
from typing import Annotated, Literal

from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import complain, say, say_json, say_table
from graphmem.errors import InputError

_EXTRA = ("fastapi", "mcp", "prometheus_client")


def serve(
    shared: Shared,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The port.")] = 8000,
    workers: Annotated[int, Option(min=1, metavar="N", help="Processes that answer.")] = 1,
    max_body: Annotated[int, Option(min=1, metavar="MB", help="The largest request.")] = 32,
    rate: Annotated[
        int, Option(min=1, metavar="N", help="Requests a minute, for each key on each worker.")
    ] = 12_000,
) -> None:
    """Serve the memory over HTTP and MCP, to callers that have a key."""
    if not all(map(find_spec, _EXTRA)):
        raise InputError("the server extra is missing: pip install 'graphmem[server]'")
    if shared.user is not None or shared.now is not None:
        raise InputError("serve takes no --user or --now: a key fixes the user")
    from graphmem.server import workers as running
    from graphmem.server.keys import list_keys

    with shared.open(create=True) as memory:  # any upgrade is done once, before the workers start
        if not list_keys(memory.store):
            complain("warning", "this memory has no key yet; make one with `graphmem keys create`")
    running.serve(
        host=host,
        port=port,
        workers=workers,
        db=shared.location,
        llm=shared.llm,
        megabytes=max_body,
        rate=rate,
    )


def keys(
    shared: Shared,
    action: Annotated[Literal["create", "list", "revoke"], Argument(help="What to do.")],
    key: Annotated[
        str | None, Argument(metavar="[ID]", help="The key to revoke, or its id.")
    ] = None,
    user: Annotated[
        list[str] | None,
        Option(metavar="ID", help="A user that the key is for. Repeat it for more."),
    ] = None,
    all_users: Annotated[bool, Option("--all-users", help="The key is for every user.")] = False,
    read_only: Annotated[bool, Option("--read-only", help="The key cannot write.")] = False,
    label: Annotated[str, Option(metavar="TEXT", help="A note of what the key is for.")] = "",
) -> None:
    """Create, list or revoke the keys of `graphmem serve`."""
    from graphmem.server.keys import create_key, list_keys, revoke_key
    from graphmem.store.location import open_store

    if (key is None) == (action == "revoke"):
        raise InputError("revoke takes a key or its id, and create and list take none")
    if action == "create" and bool(user) == all_users:
        raise InputError("say whom the key is for, with either --user ID or --all-users")
    if action != "create" and not shared.exists:
        raise InputError(f"there is no memory at {shared.location}; check --db")
    with closing(open_store(shared.location)) as store:
        if action == "create":
            secret = create_key(store, user or None, read_only=read_only, label=label)
            return say_json({"key": secret}) if shared.json else say(secret)
        if key is not None:
            key_id = revoke_key(store, key)
            return say_json({"revoked": key_id}) if shared.json else say(f"Revoked {key_id}.")
        found = [k for k in list_keys(store) if all(map(k.allows, user or ()))]
    if shared.json:
        return say_json([each.model_dump(exclude={"digest"}) for each in found])
    rows = [
        (
            k.id,
            ", ".join(k.users or ["(all)"]),
            "read" if k.read_only else "read, write",
            k.created_at.date(),
            k.label,
        )
        for k in found
    ]
    return say_table(("id", "users", "may", "created", "label"), rows)


COMMANDS = (serve, keys)
