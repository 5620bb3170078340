"""OpenSSL for ladybug on Windows. Its wheel lacks it, and Python has it under other names."""

import os
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from graphmem.settings import settings


@cache
def supply() -> object:
    """The result keeps the folder on the search path. Where this fails, the import says so."""
    if sys.platform == "win32":
        import ssl  # loads the libcrypto that the copy of libssl asks for by Python's name

        folder = settings().cache_dir / f"openssl-{ssl.OPENSSL_VERSION_NUMBER:x}"
        with suppress(OSError):
            copy_renamed(Path(sys.base_prefix, "DLLs"), folder)
            return os.add_dll_directory(str(folder.resolve()))
    return None


def copy_renamed(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        for library in ("libcrypto", "libssl"):
            if not (wanted := folder / f"{library}-3-x64.dll").exists():
                shutil.copyfile(source / f"{library}-3.dll", folder / "draft").replace(wanted)
