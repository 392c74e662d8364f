"""Measures the tables of doc/performance.md, and renews them and its plot (needs matplotlib)."""

import argparse
import os
import re
import tempfile
from pathlib import Path

from benchmarks import kernels, runs, steps
from benchmarks.measuring import Missing, Programs
from validation.program import SOURCE

TABLES = {
    table.__name__: table
    for table in (
        steps.steps,
        runs.runs,
        runs.interfaces,
        steps.threads,
        steps.cube,
        kernels.fast_sum,
        kernels.laplace,
        kernels.blocks,
    )
}


def renew(page: Path, name: str, rows: list[list[str]]) -> None:
    """Replaces the table that follows the comment with its name."""
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    lines.insert(1, "|---" * len(rows[0]) + "|\n")
    mark = f"<!-- {name} -->\n"
    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(rf"{mark}(\|.*\n)*", mark + "".join(lines), text), encoding="utf-8")


def main() -> None:
    def folder(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=folder, help="the folder with our programs")
    parser.add_argument("--peers", type=folder, help="the folder with contrib/peer, compiled")
    parser.add_argument("--openmp", type=folder, help="a build of the preset openmp")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    options = parser.parse_args()
    os.environ.update(OPENBLAS_NUM_THREADS="1", LANDAU=str(options.build / "landau"))
    for forced in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(forced, None)

    page = SOURCE / "doc/performance.md"
    for name in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            programs = Programs(options.build, Path(scratch), options.peers, options.openmp)
            rows = []
            try:
                for row in TABLES[name](programs):
                    print(*row, sep=" | ", flush=True)
                    rows.append(row)
            except Missing as cause:
                print(f"The table {name} stays as it is: {cause}.")
                continue
        renew(page, name, rows)
        if name == "steps":
            steps.draw(rows, page.with_suffix(".png"))


if __name__ == "__main__":
    main()
