"""What every picture can do: show itself in a notebook, and be saved."""

import os
from abc import abstractmethod
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from graphmem.errors import InputError
from graphmem.store.output import refuse_memory
from graphmem.viz import vega
from graphmem.viz.style import CONFIG

EMPTY = (
    "This memory holds no facts or events yet. Add some with memory.add(...) or "
    "`graphmem ingest FILE`, or check the user id."
)
_FRAME_HEIGHT = 760


class Figure(BaseModel):
    @abstractmethod
    def to_vega(self) -> vega.Spec:
        """The static picture, as a Vega specification."""

    @abstractmethod
    def to_html(self) -> str:
        """One page that needs no other file and no network."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write a page (.html) or a picture (.png, .svg), and return where."""
        target = Path(path).expanduser()
        refuse_memory(target)
        match target.suffix.lower():
            case ".html" | ".htm":
                content = self.to_html().encode()
            case ".png":
                content = vega.to_png(self.to_vega())
            case ".svg":
                content = vega.to_svg(self.to_vega()).encode()
            case _:
                raise InputError(f"{target}: the name must end in .html, .png or .svg")
        try:
            target.write_bytes(content)
        except OSError as error:
            raise InputError(f"{target} cannot be written: {error.strerror}") from None
        return target.resolve()

    def __repr__(self) -> str:
        return str(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any] | tuple[dict[str, Any], ...]:
        """The page where scripts may run, the picture where they may not, and else text."""
        frame = (
            f'<iframe sandbox="allow-scripts" title="{type(self).__name__}" width="100%" '
            f'height="{_FRAME_HEIGHT}" style="border:0" srcdoc="{escape(self.to_html())}"></iframe>'
        )
        shown = {"text/plain": str(self), "text/html": frame}
        if not vega.is_installed():
            return shown
        picture = vega.to_png(self.to_vega())
        shown["image/png"] = b64encode(picture).decode()
        width = int.from_bytes(picture[16:20]) / vega.PIXEL_DENSITY  # from the PNG's header
        return shown, {"image/png": {"width": round(width)}}


def notice(text: str) -> vega.Spec:
    """A picture of nothing but a few sentences."""
    lines = text.replace(". ", ".\n").splitlines()
    words = {"type": "text", "name": "notice", "encode": vega.encode(text=lines, lineHeight=18)}
    return {"padding": 16, "background": "white", "config": CONFIG, "marks": [words]}
