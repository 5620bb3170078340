"""Runs the notebook. As a script, it also refreshes the stored outputs and the manual's picture."""

from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "query" / "timeline.ipynb"
PICTURE = ROOT / "docs" / "timeline.png"


def stored():
    return nbformat.read(NOTEBOOK, as_version=4)


def executed():
    where = {"metadata": {"path": NOTEBOOK.parent}}
    client = NotebookClient(stored(), resources=where, record_timing=False, startup_timeout=300)
    return client.execute()


def results(notebook):
    """The data of each cell's result, by media type."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data for output in outputs if output.output_type == "execute_result"]


def refresh():
    notebook = executed()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if each.get("name") != "stderr"]
    drawings = [data for data in results(notebook) if "image/png" in data]
    for data in drawings:
        del data["text/html"]  # no git host would run its script
        data["image/png"] = _with_a_palette(data["image/png"])
    nbformat.write(notebook, NOTEBOOK)
    PICTURE.write_bytes(b64decode(drawings[0]["image/png"]))


def _with_a_palette(encoded):
    picture, smaller = Image.open(BytesIO(b64decode(encoded))).convert("RGB"), BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(smaller, "PNG", optimize=True)
    return b64encode(smaller.getvalue()).decode()


if __name__ == "__main__":
    refresh()
