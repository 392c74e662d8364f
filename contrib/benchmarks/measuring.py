"""What the tables of doc/performance.md share."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The header, and then the rows.
Table = Iterator[list[str]]


def figures(*command: str | Path) -> Any:
    """The line of JSON that a benchmark prints."""
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(next(line for line in output.splitlines() if line.startswith("{")))


def digits(value: float) -> str:
    """Three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


@dataclass
class Programs:
    """Folders of our programs and of the peers' drivers, and one for scratch files."""

    build: Path
    scratch: Path
    peers: Path | None = None
    openmp: Path | None = None

    def bench(self, name: str, **options: object) -> Any:
        return figures(self.build / f"bench-{name}", json.dumps(options))

    def peer(self, name: str) -> Path:
        if not self.peers or not (self.peers / name).exists():
            raise Missing(f"--peers has no {name}")
        return self.peers / name


class Missing(Exception):
    """A table cannot be measured here, and stays as it is."""
