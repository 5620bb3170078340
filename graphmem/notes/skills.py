"""Skills: well-confirmed observations as SKILL.md files, and loading the relevant ones."""

import json
import re
import warnings
from pathlib import Path
from typing import NamedTuple

from graphmem.errors import GraphmemWarning, InputError
from graphmem.language.embedder import Embedder
from graphmem.model.notes import Note, of_form
from graphmem.model.record import content_id
from graphmem.notes.tenant import Tenant, one_line
from graphmem.query.notes import rank_notes
from graphmem.store.interface import Vector

LEAST_SESSIONS = 5
LEAST_CONFIDENCE = 0.6
LEAST_RELEVANCE = 0.35
EXAMPLES = 3
_FRONT_MATTER = re.compile(r"---\s*\n(.*?)\n---[^\S\n]*\n?(.*)", re.DOTALL)
# A value runs on over indented lines, as YAML's folded text does.
_FIELD = re.compile(r"^(name|description):[ >|-]*(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_MARK = re.compile(r'^  graphmem: "(\w+) (\w+) (\w+)"$', re.MULTILINE)
_vectors: dict[str, Vector] = {}


class Skill(NamedTuple):
    path: Path
    name: str
    description: str
    body: str
    # The rest is set only in a file that reflection wrote.
    owner: str = ""
    note_id: str = ""
    edited: bool = False


def write_skills(tenant: Tenant, folder: Path) -> list[Path]:
    """Write the skills that changed and remove those withdrawn. An edited file is left alone."""
    owner = content_id(tenant.user_id)
    observations = tenant.reader.find(Note, [of_form("habit"), of_form("lesson")])
    graduates = [
        note
        for note in observations
        if note.sessions >= LEAST_SESSIONS and (note.confidence or 0) >= LEAST_CONFIDENCE
    ]
    existing = {skill.note_id: skill for skill in read_skills(folder) if skill.owner == owner}
    written = []
    try:
        for note in graduates:
            old = existing.pop(note.id, None)
            name = old.path.parent.name if old else _name(note, owner)
            path, text = folder / name / "SKILL.md", _render(name, note, owner)
            if not path.exists() or (old and not old.edited and path.read_text("utf-8") != text):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8", newline="\n")
                written.append(path)
        for skill in existing.values():
            if not skill.edited:
                skill.path.unlink()
                if not any(skill.path.parent.iterdir()):
                    skill.path.parent.rmdir()
    except OSError as error:
        raise InputError(f"cannot write skills in {folder}: {error.strerror}") from None
    return written


def read_skills(folder: Path) -> list[Skill]:
    skills = []
    for path in sorted(folder.glob("*/SKILL.md")):
        try:
            parts = _FRONT_MATTER.fullmatch(path.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeDecodeError):
            parts = None
        if parts is None:
            text = f"skipped {path}: a skill is UTF-8 text that begins with front matter"
            warnings.warn(text, GraphmemWarning, stacklevel=2)
            continue
        fields = {name: _unquoted(one_line(value)) for name, value in _FIELD.findall(parts[1])}
        name, body = fields.get("name") or path.parent.name, parts[2].strip()
        skill = Skill(path, name, fields.get("description") or name, body)
        if mark := _MARK.search(parts[1]):
            edited = mark[3] != content_id(skill.description, body)
            skill = skill._replace(owner=mark[1], note_id=mark[2], edited=edited)
        skills.append(skill)
    return skills


def relevant_skills(tenant: Tenant, folder: Path, request: str) -> list[Skill]:
    """The folder's skills that bear on a request, best first: this user's, and anyone's own."""
    skills = [s for s in read_skills(folder) if s.owner in ("", content_id(tenant.user_id))]
    if not skills:
        return []
    ranked = rank_notes(request, tenant.scope(), wanted=lambda note: note.kind == "observation")
    observed = {note.id: score for note, score in ranked}
    embedder = tenant.memory.embedder
    meaning = embedder.embed([request])[0]
    scores = {}
    for skill in skills:
        # Left as written, a skill stands or falls with its observation, which may be forgotten.
        scores[skill] = observed.get(skill.note_id, 0.0)
        if skill.edited or not skill.owner:
            described = float(_vector(embedder, skill.description) @ meaning)
            scores[skill] = max(scores[skill], described)
    return sorted((s for s in skills if scores[s] >= LEAST_RELEVANCE), key=lambda s: -scores[s])


def _vector(embedder: Embedder, description: str) -> Vector:
    """Descriptions are compared with every request, and seldom change."""
    key = content_id(embedder.name, description)
    if key not in _vectors:
        _vectors[key] = embedder.embed([description])[0]
    return _vectors[key]


def _unquoted(value: str) -> str:
    try:
        return str(json.loads(value)) if value.startswith('"') else value.strip("'")
    except ValueError:
        return value.strip('"')


def _name(note: Note, owner: str) -> str:
    slug = "-".join(re.findall(r"[a-z0-9]+", note.key.casefold()))[:50].strip("-")
    return f"{slug or note.form}-{content_id(owner, note.id)[:6]}"


def _render(name: str, note: Note, owner: str) -> str:
    if note.form == "habit":
        description = f"Use when a request touches this habit: {one_line(note.key)}."
        advice = "Offer this as the default when it fits, and plan around it. Ask before acting."
    else:
        description = f"Use when choosing how to act. {one_line(note.key).capitalize()}."
        advice = "Do it this way unless the user asks for another."
    lines = [note.text, "", f"{advice} Confirmed in {note.sessions} sessions."]
    if note.evidence:
        lines += ["", "Latest evidence:"]
        lines += [f"- {e.said_at:%Y-%m-%d}: {one_line(e.quote)}" for e in note.evidence[-EXAMPLES:]]
    body = "\n".join(lines)
    return (
        f"---\nname: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n"
        f'metadata:\n  graphmem: "{owner} {note.id} {content_id(description, body)}"\n'
        f"---\n\n{body}\n"
    )
