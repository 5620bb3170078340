"""The commands for agents: mcp, chat, reread, reflect and workspace."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphmem.cli import browsing, serving
from graphmem.cli.options import Shared
from graphmem.cli.output import complain, counted, say, say_json
from graphmem.errors import InputError

if TYPE_CHECKING:
    from graphmem.memory import Memory

Session = Annotated[str, Option(metavar="ID", help="The session that messages go into.")]
Skills = Annotated[Path | None, Option(metavar="DIR", help="The folder of SKILL.md files.")]
ReflectAfter = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Reflect in the background after this long with no write."),
]


def mcp(
    shared: Shared,
    session: Session = "default",
    skills: Skills = None,
    reflect_after: ReflectAfter = None,
    print_config: Annotated[
        bool, Option("--print-config", help="Print the JSON that makes a host run this command.")
    ] = False,
) -> None:
    """Serve one user's memory as MCP tools on standard input and output."""
    from graphmem.agent import Tools

    try:
        from graphmem.agent.server import serve
    except ImportError:
        raise InputError("the MCP SDK 2 is missing: pip install 'mcp>=2'") from None
    if print_config:
        say_json(_host_config(shared, session, skills, reflect_after))
        return
    with _serving(shared, skills, reflect_after) as memory:
        serve(Tools(memory, user_id=shared.user_id, session_id=session, clock=_clock(shared)))


def chat(
    shared: Shared,
    session: Session = "chat",
    budget: Annotated[int, Option(metavar="TOKENS", help="The size of each prompt.")] = 4000,
    skills: Skills = None,
    reflect_after: ReflectAfter = None,
) -> None:
    """Talk to an agent that remembers. With no --llm, the memory itself answers."""
    from graphmem.agent import Chat

    with _serving(shared, skills, reflect_after) as memory:
        agent = Chat(
            memory,
            user_id=shared.user_id,
            session_id=session,
            budget=budget,
            skills_dir=skills,
            clock=_clock(shared),
        )
        for text in _typed():
            try:
                if text == "/reflect":
                    reply = str(
                        memory.reflect(user_id=shared.user_id, now=shared.now, skills_dir=skills)
                    )
                elif text.startswith("/prompt"):
                    reply = agent.context.prompt(text.removeprefix("/prompt").strip() or "Hi").text
                else:
                    reply = agent.send(text)
            except InputError as error:
                complain("error", str(error))
                continue
            say_json({"reply": reply}) if shared.json else say(reply)
            sys.stdout.flush()


def reread(
    shared: Shared,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the messages, estimate the tokens, and send nothing.")
    ] = False,
    batch_size: Annotated[int, Option(metavar="N", help="The most messages in one call.")] = 20,
    concurrency: Annotated[int, Option(metavar="N", help="The most calls at one time.")] = 4,
    context_window: Annotated[
        int | None, Option(metavar="TOKENS", help="Fit each call and its reply into this.")
    ] = None,
) -> None:
    """Send the --llm model the messages that no model has read."""
    from graphmem import llm

    with shared.open() as memory:
        memory.llm = memory.llm and llm.LLM(
            memory.llm.model,
            batch_size=batch_size,
            concurrency=concurrency,
            context_window=context_window,
        )
        done = llm.reread(memory, user_id=shared.user_id, dry_run=dry_run)
    unread, tokens = counted(done.unread, "unread message"), counted(done.tokens, "token")
    text = f"Read {done.read:,} of {unread}, with {tokens}."
    text = f"Would send {unread}, with about {tokens}." if dry_run else text
    return say_json(done._asdict()) if shared.json else say(text)


def reflect(shared: Shared, skills: Skills = None) -> None:
    """Tidy the entries, find habits and opinions, and write skills and runbooks."""
    with shared.open() as memory:
        reflection = memory.reflect(user_id=shared.user_id, now=shared.now, skills_dir=skills)
    return say_json(reflection) if shared.json else say(str(reflection))


def workspace(
    shared: Shared,
    folder: Annotated[Path, Argument(metavar="DIR", help="Made if it is missing.")],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would be read back, and change nothing.")
    ] = False,
) -> None:
    """Write the memory as Markdown, after reading back any edits made there."""
    from graphmem.agent import sync_workspace

    with shared.open() as memory:
        synced = sync_workspace(
            memory, folder, user_id=shared.user_id, dry_run=dry_run, clock=_clock(shared)
        )
    return say_json(synced) if shared.json else say(str(synced))


def _host_config(shared: Shared, session: str, skills: Path | None, idle: float | None) -> object:
    """A host starts it in another folder, and with another PATH."""
    from graphmem.store.location import is_uri

    db = shared.location
    options = {
        "--db": db if is_uri(db) else Path(db).expanduser().absolute(),
        "--user": shared.user_id,
        "--llm": shared.llm,
        "--now": shared.now,
        "--session": None if session == "default" else session,
        "--skills": skills and skills.expanduser().absolute(),
        "--reflect-after": idle,
    }
    given = [str(part) for pair in options.items() if pair[1] is not None for part in pair]
    server = {"command": sys.executable, "args": ["-m", "graphmem", "mcp", *given]}
    return {"mcpServers": {"memory": server}}


@contextmanager
def _serving(shared: Shared, skills: Path | None, idle: float | None) -> "Iterator[Memory]":
    from graphmem.agent import Reflector

    with ExitStack() as stack:
        memory = stack.enter_context(shared.open(create=True))
        if idle is not None:
            users = [shared.user_id]
            stack.enter_context(Reflector(memory, user_ids=users, idle=idle, skills_dir=skills))
        yield memory


def _clock(shared: Shared) -> Callable[[], datetime] | None:
    """With --now, time runs on from there; a day starts at midday, so as to stay that day."""
    from graphmem.model.time import latest_moment, parse_time

    if shared.now is None:
        return None
    given = parse_time(shared.now, name="--now")
    start = given if isinstance(given, datetime) else latest_moment(given).replace(hour=11)
    opened = datetime.now().astimezone()
    return lambda: start + (datetime.now().astimezone() - opened)


def _typed() -> Iterator[str]:
    interactive = sys.stdin.isatty()
    if interactive:
        say("Tell me things, or ask. /prompt TEXT shows a prompt, /reflect reflects, /quit ends.")
    while True:
        try:
            text = input("> " if interactive else "").strip()
        except EOFError:
            return
        if text == "/quit":
            return
        if text:
            yield text


COMMANDS = (mcp, chat, reread, reflect, workspace, *serving.COMMANDS, *browsing.COMMANDS)
