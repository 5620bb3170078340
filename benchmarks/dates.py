"""Score the date grammar on labelled sentences. docs/time.md has the method.

Each line of the file holds `text`, `said`, and `any_of`: the periods accepted, as first and last
days. Where that is empty the text holds no date.
"""

import argparse
import json
import zlib
from datetime import datetime
from pathlib import Path
from statistics import mean

from graphmem.dates import find_times


def overlaps_label(text: str, said: str, any_of: list[list[str]]) -> bool:
    found = [time.whole for time in find_times(text, datetime.fromisoformat(said))]
    if not any_of:
        return not found
    return any(
        str(p.first) <= last and first <= str(p.last) for p in found for first, last in any_of
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--misses", action="store_true", help="list those of the tuned-on part")
    arguments = parser.parse_args()
    parts: dict[str, list[bool]] = {"tuned-on": [], "unread": []}
    for line in arguments.labels.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        part = "unread" if zlib.crc32(case["text"].encode()) % 4 == 3 else "tuned-on"
        parts[part].append(overlaps_label(case["text"], case["said"], case["any_of"]))
        if arguments.misses and part == "tuned-on" and not parts[part][-1]:
            print(line)
    for part, results in parts.items():
        print(f"{part}: {100 * mean(results):.1f}% of {len(results)} overlap the label")


if __name__ == "__main__":
    main()
