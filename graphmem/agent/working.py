"""The working context: each prompt, built within a token budget from memory and recent turns."""

import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path

from pydantic import BaseModel

from graphmem.agent.summary import summarise
from graphmem.errors import GraphmemWarning, InputError
from graphmem.language import tokens
from graphmem.language.terms import terms
from graphmem.language.tokens import TokenCounter
from graphmem.memory import Memory
from graphmem.model.message import DEFAULT_SESSION, Message, Role, in_session
from graphmem.model.notes import Block, Summary, note_id
from graphmem.model.time import TICK, spell_day
from graphmem.notes.blocks import PROFILE, Blocks
from graphmem.notes.reflection.profile import lines_within, present_facts
from graphmem.notes.skills import relevant_skills
from graphmem.notes.tenant import Clock, Tenant, checked
from graphmem.resources import words
from graphmem.store.interface import Transaction

# Shares of what the request and the blocks leave of the budget. Recall has all the rest.
BUFFER, SUMMARY, KNOWN, SKILLS = 0.3, 0.1, 0.07, 0.1
EVICTED = 0.7
TURN_TOKENS = 4  # what a chat format adds around each message
LEAST_BUDGET = 100
FOLLOW_UP_TERMS = 4
LONGEST_BUFFER = 500  # messages


class Prompt(BaseModel):
    """Chat messages for a model. `tokens` counts 4 for each message besides its text."""

    messages: list[dict[str, str]]
    tokens: int
    sections: dict[str, str]  # the parts of the system message, by name

    @property
    def text(self) -> str:
        return "\n\n".join(message["content"] for message in self.messages)

    def __str__(self) -> str:
        return self.text


class WorkingContext(Tenant):
    """One session of an agent. All its state is in the memory, so it goes on after a restart."""

    memory: Memory

    def __init__(
        self,
        memory: Memory,
        *,
        user_id: str = "default",
        session_id: str = DEFAULT_SESSION,
        budget: int = 4000,
        instructions: str = "",
        skills_dir: str | Path | None = None,
        count_tokens: TokenCounter | None = None,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(memory, user_id=user_id, clock=clock)
        if not isinstance(budget, int) or budget < LEAST_BUDGET:
            raise InputError(f"budget must be at least {LEAST_BUDGET} tokens, not {budget!r}")
        self.session_id = checked("session_id", session_id)
        self.budget = budget
        self.blocks = Blocks(memory, user_id=user_id, clock=clock)
        self._instructions = instructions
        self._skills_dir = None if skills_dir is None else Path(skills_dir)
        self._count = count_tokens or tokens.count_tokens
        self._summary_id = note_id("summary", session_id)

    def add(self, role: Role, content: str, *, name: str | None = None) -> None:
        """Remember a turn. When the buffer is full, its older 70% goes into the summary."""
        at = self.now()
        last = self.reader.range(Message, in_session(self.session_id), limit=1, reverse=True)
        if last and timedelta(0) <= last[0].said_at - at < timedelta(seconds=1):
            at = last[0].said_at + TICK  # a coarse clock must not shuffle or merge turns
        turn = {"role": role, "content": content, **({"name": name} if name else {})}
        self.memory.add([turn], user_id=self.user_id, at=at, session_id=self.session_id)
        self._evict()

    @property
    def summary(self) -> str:
        summary = self.fetch(Summary, self._summary_id)
        return summary.text if summary else ""

    @property
    def buffer(self) -> list[Message]:
        """The turns that have not been evicted, oldest first."""
        return self._after(self.fetch(Summary, self._summary_id))

    def prompt(self, request: str) -> Prompt:
        """The messages to send for a request, which comes last. This stores nothing."""
        checked("request", request, longest=10_000_000)
        now = self.now()
        opening = f"{self._instructions}\nToday is {now:%A} {spell_day(now.date())}.".strip()
        sections = {"instructions": opening}
        room = self.budget - self._size(_messages(sections, [], request))
        if room < 0:
            raise InputError(
                f"the request and the instructions take {self.budget - room:,} tokens, and the "
                f"budget is {self.budget:,}"
            )
        buffer = self.buffer
        if buffer and (buffer[-1].role, buffer[-1].content) == ("user", request):
            buffer.pop()  # the host added the request before it asked for the prompt
        blocks = [block for block in self.blocks.all() if block.value]
        sections["blocks"] = self._pinned([b for b in blocks if b.label != PROFILE], room)
        room -= self._count(sections["blocks"])
        sections["known"] = self._known(blocks, int(KNOWN * room))
        sections["skills"] = self._skills(request, int(SKILLS * room))
        sections["summary"] = self._fitted(
            "Earlier in this conversation", self._dated_summary(), int(SUMMARY * room) + 10
        )
        turns = self._latest(buffer, int(BUFFER * room))
        sections["recalled"] = ""
        # Tokens can join or part where texts meet, so only the whole is counted.
        for name in ("summary", "skills", "known", "turns", "blocks"):
            if self._size(_messages(sections, turns, request)) > self.budget:
                sections[name], turns = "", [] if name == "turns" else turns
        self._recall(request, sections, turns)
        messages = _messages(sections, turns, request)
        filled = {name: text for name, text in sections.items() if text}
        return Prompt(messages=messages, tokens=self._size(messages), sections=filled)

    def _dated_summary(self) -> list[str]:
        """A session can last for months, so a line that was not said today has its day."""
        summary = self.fetch(Summary, self._summary_id)
        if summary is None:
            return []
        today, lines = self.now().date(), []
        said = self.reader.get(Message, {source for source, _ in summary.lines if source})
        for source, text in summary.lines:
            day = said[source].said_at.date() if source in said else today
            lines.append(text if day == today else f"[{spell_day(day)}] {text}")
        return lines

    def _size(self, messages: Iterable[dict[str, str]]) -> int:
        return sum(self._count(message["content"]) + TURN_TOKENS for message in messages)

    def _after(self, summary: Summary | None) -> list[Message]:
        start = f"{summary.through} " if summary else None
        session = in_session(self.session_id)
        newest = self.reader.range(
            Message, session, start=start, limit=LONGEST_BUFFER, reverse=True
        )
        return newest[::-1]

    def _evict(self) -> None:
        earlier = self.fetch(Summary, self._summary_id)
        buffer = self._after(earlier)
        if self._size(map(_turn, buffer)) <= BUFFER * self.budget:
            return
        staying = len(self._latest(buffer, int((1 - EVICTED) * BUFFER * self.budget)))
        evicted = buffer[: -max(staying, 1)]
        if not evicted:
            return
        summary = summarise(
            self._summary_id,
            earlier,
            evicted,
            budget=int(SUMMARY * self.budget * 0.8),
            count_tokens=self._count,
            llm=self.memory.llm,
        )

        def work(writing: Transaction) -> None:
            # If something was forgotten meanwhile, the next turn makes the summary again.
            unchanged = writing.get(Summary, [summary.id]).get(summary.id) == earlier
            if unchanged and len(writing.get(Message, [m.id for m in evicted])) == len(evicted):
                writing.put([summary])

        self.transact(work)

    def _latest(self, buffer: Sequence[Message], room: int) -> list[dict[str, str]]:
        """The newest turns that fit. If not even the last one does, its end stands for it."""
        turns: list[dict[str, str]] = []
        for turn in map(_turn, reversed(buffer)):
            while not turns and self._size([turn]) > room and len(turn["content"]) > 20:
                turn["content"] = "..." + turn["content"][len(turn["content"]) // 3 :]
            room -= self._size([turn])
            if room < 0:
                break
            turns.append(turn)
        return turns[::-1]

    def _fitted(self, heading: str, lines: Iterable[str], room: int) -> str:
        kept = [f"# {heading}"]
        room -= self._count(kept[0]) + 2
        for line in lines:
            if (cost := self._count(line) + 1) <= room:
                kept.append(line)
                room -= cost
        return "\n".join(kept) if len(kept) > 1 else ""

    def _pinned(self, blocks: Sequence[Block], room: int) -> str:
        """Blocks are pinned: they give way only where they would not fit at all."""
        shown = [
            f"## {b.label} ({len(b.value)}/{b.limit} characters)"
            + (f": {b.description}" if b.description else "")
            + f"\n{b.value}"
            for b in blocks
        ]
        text = self._fitted("Memory blocks", shown, room)
        if left_out := [b.label for b, one in zip(blocks, shown, strict=True) if one not in text]:
            cause = f"a budget of {self.budget} has no room for the block {', '.join(left_out)}"
            warnings.warn(cause, GraphmemWarning, stacklevel=3)
        return text

    def _known(self, blocks: Sequence[Block], room: int) -> str:
        """Facts come from the graph and not from the profile block, which may be behind it."""
        profile = next((block for block in blocks if block.label == PROFILE), None)
        lines = profile.value.splitlines() if profile else []
        if profile is None or profile.read_only:
            habits = [line for line in lines if line.startswith("- Habit")]
            lines = [text for text, _ in lines_within(present_facts(self), room, self._count)]
            lines[8:8] = habits
        return self._fitted("What is known of the user", lines, room)

    def _skills(self, request: str, room: int) -> str:
        if self._skills_dir is None:
            return ""
        shown: list[str] = []
        for skill in relevant_skills(self, self._skills_dir, request):
            # One that is too long for the room still gives its first paragraphs.
            for paragraphs in (None, 2, 1):
                text = f"## {skill.name}\n" + "\n".join(skill.body.split("\n\n")[:paragraphs])
                if self._count("\n".join(["# Skills", *shown, text])) <= room:
                    shown.append(text)
                    break
        return "\n".join(["# Skills", *shown]) if shown else ""

    def _recall(
        self, request: str, sections: dict[str, str], turns: Sequence[dict[str, str]]
    ) -> None:
        heading = "# Recalled from memory\n"
        room = self.budget - self._size(_messages(sections, turns, request))
        room -= self._count(heading) + 2
        query = _standing_alone(request, turns)
        while room > 0:
            context = self.memory.recall(
                query, user_id=self.user_id, budget=room, now=self.now(), count_tokens=self._count
            )
            sections["recalled"] = heading + context.text if context.text else ""
            over = self._size(_messages(sections, turns, request)) - self.budget
            if over <= 0:
                return
            sections["recalled"], room = "", room - over


def _standing_alone(request: str, turns: Sequence[dict[str, str]]) -> str:
    """A follow-up such as "And who caters it?" is searched for with the turn that it follows."""
    earlier = [turn["content"] for turn in turns if turn["role"] == "user"]
    spoken = re.findall(r"\w+", request.casefold())
    leaning = spoken[:1] == ["and"] or not words("remarks", "anaphors").isdisjoint(spoken)
    if earlier and leaning and len(terms(request)) <= FOLLOW_UP_TERMS:
        return f"{earlier[-1][-300:].replace('?', '.')} {request}"
    return request


def _turn(message: Message) -> dict[str, str]:
    named = f"{message.name}: {message.content}" if message.name else message.content
    return {"role": message.role, "content": named}


def _messages(
    sections: dict[str, str], turns: Sequence[dict[str, str]], request: str
) -> list[dict[str, str]]:
    system = "\n\n".join(text for text in sections.values() if text)
    return [{"role": "system", "content": system}, *turns, {"role": "user", "content": request}]
