"""Prints the stepping figures of doc/performance.md as a Markdown table."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from measuring import ROOT, figures

CASES = ("pair", "tungsten")
VARIANTS: dict[str, dict[str, Any]] = {
    "Narrow batch": {},
    "Wide batch": {"wide": True},
    "Corrections": {"corrections": True},
    "Formulary logarithms": {"formulary_logarithms": True},
    "Newton-Krylov forced": {"newton": True, "repeats": 1},
    "Batch of 1": {"vertices": 1},
}
TUNED_PETSC = (
    "-snes_type anderson -snes_npc_side right -npc_snes_type ksponly -dm_landau_use_mataxpy_mass "
    "-npc_ksp_type preonly -npc_pc_type lu -case_repeats 3"
)


def petsc_rate(driver: Path, case: str) -> float:
    """Vertex-steps per second of PETSc's fastest history."""
    path = ROOT / "cases" / f"{case}.json"
    script = ROOT / "contrib" / "peer" / "run_case.py"
    runs = figures(sys.executable, script, driver, path, *TUNED_PETSC.split())["runs"]
    return float(json.loads(path.read_text())["steps"] / min(run["wall"] for run in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with bench-stepping")
    parser.add_argument("--vertices", type=int, default=1024)
    parser.add_argument("--petsc", type=Path, help="contrib/peer/petsc_landau.c, compiled")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    print(f"| Vertex-steps/s (evaluations a step) | {' | '.join(CASES)} |\n|---|---|---|")
    for name, variant in VARIANTS.items():
        options = ({"case": case, "vertices": arguments.vertices} | variant for case in CASES)
        results = (figures(build / "bench-stepping", json.dumps(each)) for each in options)
        cells = (f"{result['rate']:,.0f} ({result['evaluations']:.1f})" for result in results)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    if arguments.petsc:
        cells = (f"{petsc_rate(arguments.petsc, case):.2f}" for case in CASES)
        print(f"| PETSc, tuned | {' | '.join(cells)} |")
    print(f"\nDGEMM: {figures(build / 'bench-dgemm', '{}')['gflops']:,.0f} GFLOP/s")


if __name__ == "__main__":
    main()
