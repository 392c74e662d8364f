"""Runs the program on a case with some keys changed, and reads its results."""

import csv
import json
import math
import os
import subprocess
import tempfile
from pathlib import Path

from vtu_files import last_fields

SOURCE = Path(__file__).resolve().parents[2]


def case(name: str) -> str:
    return (SOURCE / "cases" / f"{name}.prm").read_text(encoding="utf-8")


def keys(section: str = "", **values: object) -> str:
    """Lines that override earlier ones; '_' stands for a space."""
    lines = "".join(f"set {key.replace('_', ' ')} = {value}\n" for key, value in values.items())
    return f"subsection {section}\n{lines}end\n" if section else lines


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
        points, f = last_fields(self.output)[species]
        return [(math.hypot(*point), value) for point, value in zip(points, f, strict=True)]
