"""Speed beside something else, as a ratio taken in one run. docs/benchmarks.md has the method."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import corpora
from graphmem import Memory
from graphmem.language import parser
from graphmem.language.embedder import MiniLM
from systems import Graphmem, Hybrid, spoken
from timing import compared, in_turns, p50, peak_megabytes, report, report_rates

SMALL_TENANT = [
    ("2022-01-10", "I live in Oslo and I work at Halvard Marine."),
    ("2022-05-02", "My sister Ingrid lives in Bergen."),
    ("2023-03-15", "I moved to Lisbon last week, and I bought kayak number {n} yesterday."),
]
SMALL_QUESTIONS = ["Where did I live before Lisbon?", "When did I buy a kayak?", "Where is Ingrid?"]
TENANTS = 1000


def ingest(data: Path, limit: int | None) -> None:
    """Characters of BEAM a second, beside the baseline that only embeds."""
    _ingest([chat.messages for chat in islice(corpora.beam(data / "beam-100k"), limit)])


def ingest_chat(data: Path, limit: int | None) -> None:
    """The same for people's own chat, of which every word is read."""
    _ingest([chat.messages for chat in islice(corpora.locomo(data / "realtalk"), limit)])


def search(data: Path, limit: int | None) -> None:
    """`recall` and `ask` on people's own chat, beside that baseline's search."""
    taken: dict[str, list[float]] = {"recall": [], "ask": [], "hybrid": []}
    for chat in islice(corpora.locomo(data / "realtalk"), limit):
        ours, plain = Graphmem(chat.messages), Hybrid(chat.messages)
        asked = [question.text for question in chat.questions]
        for name, verb in ("recall", partial(ours.recall, budget=2000)), ("ask", ours.ask):
            sides = {
                name: [partial(verb, text, now=chat.now) for text in asked],
                "hybrid": [partial(plain.recall, text, 2000, chat.now) for text in asked],
            }
            for side, times in in_turns(sides).items():
                taken[side] += times
        ours.close()
    medians = {name: p50(times) for name, times in taken.items()}
    report("p50, ms", compared(medians, "recall", "hybrid") | compared(medians, "ask", "hybrid"))


def _ingest(chats: list[list[corpora.Message]]) -> None:
    for system in (Graphmem, Hybrid):
        system(chats[0][:4]).close()  # loads the models
    built: list[Any] = []
    sides = {"graphmem": Graphmem, "hybrid": Hybrid}
    calls = {
        name: [lambda system=system, chat=chat: built.append(system(chat)) for chat in chats]
        for name, system in sides.items()
    }
    characters = sum(len(message["content"]) for chat in chats for message in chat)
    report_rates("ingest, characters", characters, calls)
    for system in built:
        system.close()


def recall(data: Path, limit: int | None) -> None:
    """`recall` beside Mem0's `search` (pip install mem0ai), with the same embedder."""
    taken: dict[str, list[float]] = {"graphmem": [], "mem0": [], "mem0 without spaCy": []}
    for chat in islice(corpora.locomo(data / "locomo"), limit):
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = Graphmem(chat.messages), _mem0(folder)
            for message in chat.messages:
                theirs.add(spoken(message), user_id="bench", infer=False)
            asked = [question.text for question in chat.questions]
            sides = {
                "graphmem": [partial(ours.recall, text, 2000, chat.now) for text in asked],
                "mem0": [partial(_search, theirs, text, nlp=True) for text in asked],
                "mem0 without spaCy": [partial(_search, theirs, text, nlp=False) for text in asked],
            }
            for name, times in in_turns(sides).items():
                taken[name] += times
            ours.close()
    medians = {name: p50(times) for name, times in taken.items()}
    report("recall p50, ms", compared(medians, "graphmem", "mem0"))
    report("recall p50, ms", compared(medians, "graphmem", "mem0 without spaCy"))


def _search(memory: Any, text: str, *, nlp: bool) -> None:
    """Mem0 looks for entities and lemmas where spaCy is installed, as with `mem0ai[nlp]`."""
    from mem0.utils import spacy_models

    spacy_models._load_failed_full = spacy_models._load_failed_lemma = not nlp
    memory.search(text, filters={"user_id": "bench"})


class _EmbedderForMem0:
    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return MiniLM().embed([text])[0].tolist()

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> list[list[float]]:
        return MiniLM().embed(texts).tolist()


def _mem0(folder: str) -> Any:
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)
    import mem0
    import spacy
    from mem0.utils import spacy_models

    # It gets the copy of the model that is here, so that it downloads nothing.
    spacy_models._nlp_full = spacy.load(parser.locate())
    spacy_models._nlp_lemma = spacy.load(parser.locate(), disable=["ner", "parser"])
    # Its OpenAI clients are made but never called: `infer=False`, and the embedder is replaced.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    store = {"path": f"{folder}/qdrant", "embedding_model_dims": 384, "on_disk": True}
    memory = mem0.Memory.from_config(
        {
            "llm": unused,
            "embedder": unused,
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": f"{folder}/history.db",
        }
    )
    memory.embedding_model = _EmbedderForMem0()
    return memory


def tenants(data: Path, limit: int | None) -> None:
    """A small tenant's `ask`, alone and among a thousand that have all been asked something."""

    def fill(memory: Memory, number: int) -> None:
        turns = [
            {"role": "user", "content": text.format(n=number), "timestamp": day}
            for day, text in SMALL_TENANT
        ]
        memory.add(turns, user_id=f"user{number}")
        memory.ask(SMALL_QUESTIONS[0], user_id=f"user{number}")

    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(Path(folder, "alone")) as alone,
        Memory(Path(folder, "crowd")) as crowd,
    ):
        for number in reversed(range(limit or TENANTS)):
            fill(crowd, number)
        fill(alone, 0)
        sides = {
            name: [partial(memory.ask, text, user_id="user0") for text in SMALL_QUESTIONS * 30]
            for name, memory in (("alone", alone), ("among many", crowd))
        }
        medians = {name: p50(times) for name, times in in_turns(sides).items()}
    report("ask p50, ms", compared(medians, "among many", "alone"))
    report("peak memory, MB", peak_megabytes())


def start_up(db: str, user_id: str, questions: list[str]) -> None:
    """`graphmem ask` as a whole process, beside a process that only loads spaCy's model."""
    run = partial(subprocess.run, check=True, capture_output=True)
    ask = [sys.executable, "-m", "graphmem", "ask", "--db", db, "--user", user_id]
    load = [sys.executable, "-c", f"import spacy; spacy.load({str(parser.locate())!r})"]
    sides = {
        "graphmem ask": [partial(run, [*ask, text]) for text in questions],
        "spaCy alone": [partial(run, load) for _ in questions],
    }
    medians = {name: p50(times) for name, times in in_turns(sides).items()}
    report("whole process p50, ms", compared(medians, "graphmem ask", "spaCy alone"))


def main() -> None:
    benchmarks = {each.__name__: each for each in (ingest, ingest_chat, search, recall, tenants)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("benchmark", choices=benchmarks)
    options.add_argument("--data", type=Path, default=Path("data"))
    options.add_argument("--limit", type=int, help="how many conversations, or tenants")
    args = options.parse_args()
    benchmarks[args.benchmark](args.data, args.limit)


if __name__ == "__main__":
    main()
