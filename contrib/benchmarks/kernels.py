"""The fast sum, the Laplace product and the batched solvers."""

import subprocess

from benchmarks.measuring import Programs, Table, digits, figures

CEED_BACKENDS = ("xsmm/blocked", "xsmm/serial", "gen/blocked", "gen/xsmm/blocked")


def fast_sum(programs: Programs) -> Table:
    yield ["", "Points", "Seconds", "µs a point", "Direct sum, s", "Set-up, s", "Peak memory, MB"]
    for dimension, direct_cells, sizes in ((3, 3, (3, 5, 10)), (2, 14, (16, 40))):
        direct = programs.bench(
            "fast_sum", dimension=dimension, radial_cells=direct_cells, tolerance=0
        )
        for cells in sizes:
            run = programs.bench("fast_sum", dimension=dimension, radial_cells=cells)
            values = (
                run["seconds"],
                1e6 * run["seconds"] / run["points"],
                direct["seconds"] * (run["points"] / direct["points"]) ** 2,
                run["setup_seconds"],
                run["peak_host_kilobytes"] / 1e3,
            )
            yield [f"{dimension}V", f"{run['points']:,}", *map(digits, values)]


def laplace(programs: Programs) -> Table:
    ceed, mesh = programs.peer("ceed_laplace"), str(programs.scratch / "cube.h5")
    kinds = ["Cartesian", "Affine", "Curved", "libCEED"]
    yield ["Degree", "Unknowns", *kinds, "Cartesian over libCEED", "Cost of hanging nodes"]
    # Degree, refinements and copies.
    meshes = [(2, 5, 1), (3, 4, 1), (4, 4, 1), *((degree, 3, 1) for degree in range(5, 9))]
    for degree, levels, copies in [*meshes, (2, 3, 1), (4, 2, 1), (8, 1, 1), (4, 4, 40)]:
        writer = programs.build / "write-meshes"
        subprocess.run([writer, "--cube", f"{degree}", f"{levels}", mesh], check=True)
        runs = [
            programs.bench("cell_kernel", mesh=mesh, copies=copies, **variant)
            for variant in ({"hanging_cost": True}, {"geometry": "affine"}, {"geometry": "curved"})
        ]
        peer = max(
            figures(ceed, mesh, f"{copies}", f"/cpu/self/{name}")["gdofs"] for name in CEED_BACKENDS
        )
        yield [
            f"{degree}",
            f"{runs[0]['unknowns']:,}",
            *(digits(run["gdofs"]) for run in runs),
            digits(peer),
            f"{digits(runs[0]['gdofs'] / peer)} ×",
            f"{runs[0]['hanging_cost']:.0%}",
        ]


def blocks(programs: Programs) -> Table:
    petsc, path = programs.peer("petsc_blocks"), str(programs.scratch / "systems.h5")
    kinds = ["Stored", "Stored, with assembly", "Matrix-free", "PETSc"]
    yield ["Systems/s", "Systems", *kinds, "Stored over PETSc"]
    for case, count in (
        ("pair", 1),
        ("pair", 2),
        ("pair", 128),
        ("pair", 2000),
        ("tungsten", 1),
        ("tungsten", 32),
    ):
        rounds = [
            programs.bench("block_solves", case=case, vertices=count, write=path)
            | {"peer": figures(petsc, path)["stored"]}
            for _ in range(5)
        ]
        rounds.sort(key=lambda each: each["stored"] / each["peer"])
        run = rounds[len(rounds) // 2]
        peer = run["peer"]
        yield [
            f"`{case}`",
            f"{run['systems']:,}",
            *map(digits, (run["stored"], run["with_assembly"], run["matrix_free"], peer)),
            f"{digits(run['stored'] / peer)} ×",
        ]
