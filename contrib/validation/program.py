"""Runs the program on a case with some keys changed, and reads its results."""

import base64
import csv
import json
import math
import os
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

SOURCE = Path(__file__).resolve().parents[2]


def case(name: str) -> str:
    return (SOURCE / "cases" / f"{name}.prm").read_text(encoding="utf-8")


def keys(section: str = "", **values: object) -> str:
    """Lines that override earlier ones; '_' stands for a space."""
    lines = "".join(f"set {key.replace('_', ' ')} = {value}\n" for key, value in values.items())
    return f"subsection {section}\n{lines}end\n" if section else lines


def decode(array: ElementTree.Element) -> list[float]:
    """A VTK array of one compressed block, after a header of four numbers."""
    data = zlib.decompress(base64.b64decode((array.text or "").strip()[24:]))
    code = "d" if array.attrib["type"] == "Float64" else "f"
    return [value for (value,) in struct.iter_unpack(code, data)]


class Run:
    def __init__(self, text: str) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.output = Path(self.scratch.name) / "output"
        (self.output.parent / "case.prm").write_text(text, encoding="utf-8")
        program = Path(os.environ.get("LANDAU", SOURCE / "build/landau")).resolve()
        subprocess.run(
            [program, "case.prm"], cwd=self.output.parent, check=True, stdout=subprocess.DEVNULL
        )
        self.summary = json.loads((self.output / "summary.json").read_text(encoding="utf-8"))

    def column(self, name: str, table: str = "moments", **where: str) -> list[float]:
        with open(self.output / f"{table}.csv", encoding="utf-8", newline="") as file:
            return [
                float(row[name])
                for row in csv.DictReader(file)
                if all(row[key] == value for key, value in where.items())
            ]

    def last_f(self, species: str) -> list[tuple[float, float]]:
        """Pairs of a speed and f, at all nodes."""
        folder = self.output / "vtu"
        last = list(ElementTree.parse(folder / f"vertex0-{species}.pvd").iter("DataSet"))[-1]
        tree = ElementTree.parse(folder / last.attrib["file"])
        (x,) = map(decode, tree.iterfind(".//Points/DataArray"))
        (f,) = map(decode, tree.iterfind(f".//PointData/*[@Name='{species}']"))
        return [(math.hypot(*x[3 * i : 3 * i + 3]), value) for i, value in enumerate(f)]
