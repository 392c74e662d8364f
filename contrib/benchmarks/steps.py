"""Time steps of the reference cases, beside PETSc."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from validation.program import SOURCE

from benchmarks.measuring import Missing, Programs, Table, digits, figures

CASES = ("pair", "tungsten")
VARIANTS: dict[str, dict[str, Any]] = {
    "Wide batch": {"wide": True},
    "With corrections": {"corrections": True},
    "With the formulary's logarithms": {"formulary_logarithms": True},
    "Steps 10 times as long": {"step_factor": 10},
    "Newton-Krylov forced": {"newton": True, "vertices": 32},
}
TUNED = "-snes_type anderson -snes_npc_side right -npc_snes_type ksponly"
TUNED += " -dm_landau_use_mataxpy_mass"
BY_LU = f"{TUNED} -npc_ksp_type preonly -npc_pc_type lu -case_repeats 3"
BY_KRYLOV = f"{TUNED} -npc_ksp_type tfqmr -npc_pc_type jacobi -npc_ksp_rtol 1e-8 -case_repeats 1"


def petsc_rate(driver: Path, case: str, options: str) -> float:
    """Vertex-steps per second of PETSc's fastest history."""
    path = SOURCE / "cases" / f"{case}.json"
    script = SOURCE / "contrib" / "peer" / "run_case.py"
    runs = figures(sys.executable, script, driver, path, *options.split())["runs"]
    return float(json.loads(path.read_text())["steps"] / min(run["wall"] for run in runs))


def rates(row: list[str]) -> list[float]:
    """Those in a row of steps()."""
    return [float(cell.split()[0].replace(",", "")) for cell in row[1:]]


def fastest(programs: Programs, **options: object) -> Any:
    """Of three histories, as for PETSc."""
    runs = (programs.bench("stepping", repeats=1, **options) for _ in range(3))
    return max(runs, key=lambda run: run["rate"])


def steps(programs: Programs) -> Table:
    def row(name: str, **options: object) -> list[str]:
        runs = [fastest(programs, case=case, **options) for case in CASES]
        return [name, *(f"{digits(run['rate'])} ({run['evaluations']:.1f})" for run in runs)]

    yield ["Vertex-steps/s (evaluations a step)", *(f"`{case}`" for case in CASES)]
    peers = [petsc_rate(programs.peer("petsc_landau"), case, BY_LU) for case in CASES]
    yield ["PETSc, tuned", *map(digits, peers)]
    for count in (1, 4, 16, 64, 128):
        yield (cells := row(f"Narrow batch of {count}", vertices=count))
    ratios = (ours / peer for ours, peer in zip(rates(cells), peers, strict=True))
    yield ["That over PETSc", *(f"{digits(ratio)} ×" for ratio in ratios)]
    for name, variant in VARIANTS.items():
        yield row(name, **({"vertices": 64} | variant))
    yield ["DGEMM, GFLOP/s", digits(programs.bench("dgemm")["gflops"]), ""]


def cube(programs: Programs) -> Table:
    yield ["`cube`", "Vertex-steps/s", "Over PETSc", "Set-up, s", "Peak memory, MB"]
    peer = petsc_rate(programs.peer("petsc_landau3"), "cube", BY_KRYLOV)
    yield ["PETSc, tuned", digits(peer), "", "", ""]
    for count in (1, 32):
        run = programs.bench("stepping", case="cube", vertices=count, repeats=1)
        yield [
            f"Batch of {count}",
            digits(run["rate"]),
            f"{digits(run['rate'] / peer)} ×",
            digits(run["setup_seconds"]),
            digits(run["peak_host_kilobytes"] / 1e3),
        ]


def threads(programs: Programs) -> Table:
    if not programs.openmp:
        raise Missing("there is no --openmp")

    def rate(case: str, n_threads: int) -> float:
        options = json.dumps({"case": case, "vertices": 256 * n_threads, "repeats": 2})
        command = ["env", f"OMP_NUM_THREADS={n_threads}", "OMP_PROC_BIND=false"]
        return float(figures(*command, f"{programs.openmp}/bench-stepping", options)["rate"])

    def cell(case: str, count: int) -> str:
        with ThreadPoolExecutor(count) as pool:
            apart = sum(pool.map(rate, [case] * count, [1] * count))
        return f"{rate(case, count) / alone[case] / count:.0%} ({apart / alone[case] / count:.0%})"

    yield ["OpenMP threads", *(f"Efficiency, `{case}`" for case in CASES)]
    alone = {case: rate(case, 1) for case in CASES}
    for count in (2**k for k in range(1, len(os.sched_getaffinity(0)).bit_length())):
        yield [f"{count}", *(cell(case, count) for case in CASES)]


def draw(rows: list[list[str]], path: Path) -> None:
    """The narrow batches of steps(), over PETSc."""
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(6, 3.2), layout="constrained")
    narrow = [row for row in rows if row[0].startswith("Narrow")]
    sizes = [int(row[0].split()[-1]) for row in narrow]
    for column, label in enumerate(("electrons and deuterium", "with tungsten, 10 species")):
        peer, *ours = (rates(row)[column] for row in [rows[1], *narrow])
        axes.plot(sizes, [rate / peer for rate in ours], "o-", label=label)
    axes.set(xscale="log", xlabel="Vertices in the batch", ylabel="Speed over tuned PETSc", ylim=0)
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    axes.legend(title="Implicit steps on one core")
    figure.savefig(path, dpi=90)
