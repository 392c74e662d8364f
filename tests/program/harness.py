"""Runs the programs in a scratch directory. ctest names them in the environment."""

import csv
import json
import math
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
CASES = SOURCE / "cases"
MOMENTS = ("density", "momentum_z", "energy_par", "energy_perp")

Row = dict[str, str]


def edited(case: str, **values: object) -> str:
    """The text of a case with other values for some keys; '_' stands for a space."""
    text = (CASES / f"{case}.prm").read_text(encoding="utf-8")
    for name, value in values.items():
        key = name.replace("_", " ")
        text, count = re.subn(rf"set {key} *=.*", f"set {key} = {value}", text)
        if count == 0:
            text += f"set {key} = {value}\n"
    return text


def subsection(name: str, **values: object) -> str:
    lines = [f"set {key.replace('_', ' ')} = {value}" for key, value in values.items()]
    return "\n".join([f"subsection {name}", *lines, "end", ""])


def moment_error(row: Row, expected: list[float]) -> float:
    """Density against itself, energies against their sum, momentum against √(2 m n W)."""
    density, _, parallel, perpendicular = expected
    energy = parallel + perpendicular
    mass = {"e": 9.11e-31, "D": 3.34e-27, "C": 1.99e-26, "W": 3.05e-25}[row["species"][0]]
    norms = (density, math.sqrt(2 * mass * density * energy), energy, energy)
    return max(
        abs(float(row[key]) - x) / n for key, x, n in zip(MOMENTS, expected, norms, strict=True)
    )


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name)

    def write(self, name: str, text: str) -> str:
        (self.directory / name).write_bytes(text.encode())
        return name

    def start(self, *arguments: object, program: str = "LANDAU", ranks: int = 1, prepare=None):
        launcher = [*shlex.split(os.environ["LANDAU_MPIEXEC"]), str(ranks)] if ranks > 1 else []
        return subprocess.run(
            [*launcher, os.environ[program], *map(str, arguments)],
            cwd=self.directory,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
            preexec_fn=prepare,
        )

    def succeed(self, *arguments: object, **options) -> str:
        result = self.start(*arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_refused(self, arguments: list[object], *phrases: str, **options) -> None:
        result = self.start(*arguments, **options)
        self.assertEqual(result.returncode, 1, result.stderr)
        errors = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
        self.assertEqual(len(errors), 1, result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def run_case(self, text: str, output: str = "output", ranks: int = 1) -> list[Row]:
        self.succeed(self.write("case.prm", text), "--output", output, ranks=ranks)
        return self.rows(output)

    def rows(self, output: str = "output") -> list[Row]:
        with open(self.directory / output / "moments.csv", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def summary(self, output: str = "output") -> dict:
        return json.loads((self.directory / output / "summary.json").read_text(encoding="utf-8"))

    def assert_conserving(self, output: str = "output") -> None:
        self.assertLess(max(self.summary(output)["conservation_errors"].values()), 1e-13)

    def assert_same_rows(self, rows: list[Row], expected: list[Row], tolerance: float) -> None:
        self.assertEqual(len(rows), len(expected))
        self.assertTrue(rows)
        for row, other in zip(rows, expected, strict=True):
            for key in ("step", "time", "vertex", "species"):
                self.assertEqual(row[key], other[key])
            error = moment_error(row, [float(other[key]) for key in MOMENTS])
            self.assertLessEqual(error, tolerance, row)
