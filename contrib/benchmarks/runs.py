"""Whole runs of the program at its defaults, on plasmas that nothing was tuned to."""

import json
import math
import subprocess

from validation.program import SOURCE, Run, case, keys

from benchmarks.measuring import Programs, Table, digits

CASES = ("relaxation", "beam", "injection", "runaway", "alphas")
IONS = ("D", "T", "He", "C6", *(f"W{charge}" for charge in range(14, 29)))


def plasma(programs: Programs, n_vertices: int, n_ions: int = 1, end: float = 2e-6) -> str:
    """A profile from a core of 3 keV to an edge of 100 eV. Ions but the first are traces."""
    names = ["e", *IONS[:n_ions]]
    lines = [",".join(f"{name} density,{name} temperature" for name in names)]
    for vertex in range(n_vertices):
        shape = math.cos(vertex / n_vertices * math.pi / 2) ** 2
        density, temperature = 2e19 + 8e19 * shape, 100 + 2900 * shape**2
        electrons = [density, temperature * (1.1 + 0.4 * shape), density, temperature]
        values = electrons + [1e-5 * density, temperature] * (n_ions - 1)
        lines.append(",".join(map(str, values[: 2 * len(names)])))
    path = programs.scratch / f"{n_vertices}-{n_ions}.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return keys(Species=", ".join(names), Profiles=path) + keys("Time", End=end)


def runs(programs: Programs) -> Table:
    plain = plasma(programs, 128)
    background = keys(Backgrounds="C6") + keys("Background C6", Density=1e17, Temperature=500)
    texts = {
        "e, D": plain,
        "10 times the vertices": plasma(programs, 1280),
        "A background and a loss": plain + background + keys("Species e", Loss_rate=100),
        "Linearized": plain + keys(Collisions="linearized"),
        "e alone, in a field": plasma(programs, 128, 0) + keys(Electric_field=0.01),
        "6 vertices, 3 species": plasma(programs, 6, 2, 2e-5),
        "5 species": plasma(programs, 64, 4, 2e-7),
        "20 species": plasma(programs, 16, 19, 5e-8),
        **{f"Q{p}": plasma(programs, 32, end=5e-7) + keys(Degree=p) for p in (2, 4, 6)},
        **{f"`{name}`": case(name) for name in CASES},
    }
    costs = ["Vertex-steps/s", "Evaluations a step", "µs an evaluation"]
    yield ["", "Vertices", "Set-up, s", "Stepping, s", "Output", *costs]
    for name, text in texts.items():
        run = Run(text).summary
        seconds, count = run["stepping_seconds"], run["vertices"] * run["steps"]
        yield [
            name,
            f"{run['vertices']:,}",
            *map(digits, (run["setup_seconds"], seconds)),
            f"{run['output_seconds'] / seconds:.1%}",
            *map(digits, (count / seconds, run["evaluations"] / count)),
            digits(1e6 * seconds / run["evaluations"]),
        ]


def interfaces(programs: Programs) -> Table:
    def rate_on(ranks: int) -> float:
        output = programs.scratch / f"ranks-{ranks}"
        command = ["mpirun", "-n", f"{ranks}", landau, f"{parameters}", "--output", f"{output}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return float(json.loads((output / "summary.json").read_text())["vertex_steps_per_second"])

    landau, prepared = f"{programs.build}/landau", f"{programs.scratch}/pair.h5"
    command = [landau, f"{SOURCE}/cases/pair.prm", "--prepare", prepared]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    run = programs.bench("embedding", case=prepared, vertices=1024)
    parameters = programs.scratch / "profile.prm"
    parameters.write_text(plasma(programs, 256), encoding="utf-8")
    yield ["", "Efficiency or time"]
    for name, key in (("`Collider`", "collider"), ("The C interface", "c")):
        yield [f"{name} against the program, `pair`", f"{run[key] / run['program']:.0%}"]
    for name, key in (("Writing", "write"), ("Reading", "read")):
        yield [f"{name} a checkpoint, for each vertex", f"{digits(run['checkpoint'][key])} µs"]
    for name, key in (("32 × 16 cells", "grid"), ("10,000 particles", "particles")):
        yield [f"One species from {name} and back", f"{digits(run['transfers'][key])} µs"]
    two, one = map(max, zip(*((rate_on(2), rate_on(1)) for _ in range(3)), strict=True))
    yield ["2 ranks against 1, 256 vertices of e and D", f"{two / one / 2:.0%}"]
