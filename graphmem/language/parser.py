"""spaCy's small English pipeline: found, or fetched once, and then loaded once."""

import hashlib
import importlib.util
import io
import shutil
import subprocess
import tarfile
import tempfile
import threading
import urllib.request
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from graphmem.errors import ModelError
from graphmem.settings import settings

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

NAME = "en_core_web_sm"
VERSION = "3.8.0"
RELEASE = (
    "https://github.com/explosion/spacy-models/releases/download/"
    f"{NAME}-{VERSION}/{NAME}-{VERSION}.tar.gz"
)
SHA256 = "14a2f31bc476af87019819ea8c9948fabdfd473a442edd6b1cba62bf0c2c0f55"
CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_lock = threading.RLock()  # a pipeline's vocabulary is not safe to grow from two threads


def parse(text: str) -> "Doc":
    return parse_all([text])[0]


def parse_all(texts: Iterable[str], *, entities: bool = True) -> "list[Doc]":
    """Finding named entities is a third of the work, so it can be left out."""
    with _lock:
        return list(pipeline().pipe(texts, batch_size=64, disable=[] if entities else ["ner"]))


@cache
def pipeline() -> "Language":
    import spacy

    location = locate()
    try:
        return spacy.load(location)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise ModelError(f"cannot load the spaCy model from {location}: {cause}") from None


def locate() -> str | Path:
    """The folder that a setting names, else the installed package, else the user's cache."""
    config = settings()
    if config.spacy_model:
        return _pipeline_in(config.spacy_model) or config.spacy_model
    if importlib.util.find_spec(NAME):
        return NAME
    folder = config.cache_dir / f"{NAME}-{VERSION}"
    if not folder.exists():
        try:
            config.cache_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():
                    _fetch(folder)
        except OSError as error:
            raise ModelError(
                f"cannot keep the spaCy model in {config.cache_dir}: {error.strerror}; "
                "set GRAPHMEM_CACHE_DIR to a folder that can be written"
            ) from None
    return folder


def _fetch(folder: Path) -> None:
    failures = []
    for source in (_from_release, _from_conda_forge):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            target = Path(scratch) / "model"
            try:
                source(target)
            except (OSError, tarfile.TarError, subprocess.SubprocessError) as error:
                failures.append(str(error))
                continue
            if found := _pipeline_in(target):
                found.rename(folder)
                return
    raise ModelError(
        f"cannot fetch spaCy's {NAME} ({'; '.join(failures)}). Install it with "
        f"`python -m spacy download {NAME}`, or set GRAPHMEM_SPACY_MODEL to a folder that holds it"
    )


def _from_release(target: Path) -> None:
    from rich.console import Console
    from rich.progress import wrap_file

    with urllib.request.urlopen(RELEASE, timeout=15) as response:
        size = int(response.headers.get("Content-Length") or 13_000_000)
        with wrap_file(response, size, description=NAME, console=Console(stderr=True)) as stream:
            content = stream.read()
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise OSError("the archive does not match its checksum")
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        archive.extractall(target)


def _from_conda_forge(target: Path) -> None:
    from rich.console import Console
    from rich.progress import Progress

    client = next(filter(None, map(shutil.which, CONDA_CLIENTS)), None)
    if client is None:
        raise FileNotFoundError("no conda client is on the PATH")
    command = [client, "create", "-y", "-q", "-p", str(target), "-c", "conda-forge", "--no-deps"]
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task(f"{NAME} from conda-forge", total=None)
        done = subprocess.run(
            [*command, f"spacy-model-{NAME}={VERSION}"], capture_output=True, timeout=600
        )
        if done.returncode:
            raise OSError(f"{Path(client).name} could not get it from conda-forge")
        progress.update(task, total=1, completed=1)


def _pipeline_in(folder: Path) -> Path | None:
    return next((config.parent for config in sorted(folder.rglob("config.cfg"))), None)
