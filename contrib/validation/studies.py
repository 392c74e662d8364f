"""The classical results, each beside what the program finds at its default settings."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from validation.program import Run, case, keys

CHARGE, PERMITTIVITY, LIGHT = 1.602176634e-19, 8.8541878128e-12, 299792458.0
ELECTRON, DEUTERON, TRITON, ALPHA = 9.1093837015e-31, 3.3435837724e-27, 5.0073567e-27, 6.6446573e-27
REST_ENERGY = ELECTRON * LIGHT**2 / CHARGE
DENSITY, LOGARITHM = 1e20, 15
STRENGTH = CHARGE**4 * LOGARITHM / (8 * math.pi * PERMITTIVITY**2)
# mc/(e E_c)
RELATIVISTIC_TIME = ELECTRON**2 * LIGHT**3 / (2 * STRENGTH * DENSITY)


@dataclass
class Check:
    """An error that is relative, unless the expected value is 0."""

    name: str
    found: float
    expected: float
    limit: float

    @property
    def error(self) -> float:
        return abs(self.found - self.expected) / (abs(self.expected) or 1)


@dataclass
class Study:
    checks: list[Check] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    is_steady: bool = False
    # The labels of two axes, and points (x, found, expected).
    axes: tuple[str, str] = ("", "")
    curve: list[tuple[float, float, float]] = field(default_factory=list)

    def run(self, text: str) -> Run:
        self.runs.append(Run(text))
        return self.runs[-1]

    def check(self, name: str, found: float, expected: float, limit: float) -> None:
        self.checks.append(Check(name, found, expected, limit))


def conductivity_factor(study: Study, charge: int, temperature: float, more: str = "") -> float:
    """σ over 4π ε0² T^1.5/(Z √m e² lnΛ)."""
    scale = temperature / 1000
    study.is_steady = True
    run = study.run(
        case("conductivity")
        + keys(Electric_field=1e-4 / scale)
        + keys("Species e", Temperature=temperature)
        + keys("Background H", Charge=charge, Density=DENSITY / charge)
        + keys("Time", End=0.2 * scale**1.5)
        + more
    )
    unit: float = (
        CHARGE**2 * (temperature * CHARGE) ** 1.5 / (2 * charge * ELECTRON**0.5 * STRENGTH)
    )
    return run.column("current_z")[-1] / run.column("electric_field")[-1] / unit


def conductivity(study: Study) -> None:
    study.axes = ("Z", "σ/σ₀")
    lorentz = 16 * math.sqrt(2 / math.pi)
    braams_karney = {1: 7.42898, 2: 8.7546, 5: 10.39122, 10: 11.33006}
    spitzer_haerm = {4: 0.7849 * lorentz, 16: 0.9225 * lorentz}
    for values, limit in ((braams_karney, 1e-3), (spitzer_haerm, 5e-3)):
        for charge, expected in values.items():
            found = conductivity_factor(study, charge, 1000)
            study.check(f"Conductivity σ/σ₀, Z = {charge}", found, expected, limit)
            study.curve.append((charge, found, expected))
    found = conductivity_factor(study, 1, 1000, keys(Collisions="linearized"))
    study.check("The same with linearized collisions, Z = 1", found, braams_karney[1], 1e-3)


def relativistic_conductivity(study: Study) -> None:
    study.axes = ("Θ", "σ/σ₀")
    for theta, expected in {0.01: 7.27359, 0.05: 6.73805, 0.1: 6.20946}.items():
        found = conductivity_factor(study, 1, theta * REST_ENERGY, keys(Relativistic="true"))
        study.check(f"Relativistic conductivity, Θ = {theta}", found, expected, 5e-3)
        study.curve.append((theta, found, expected))


def juttner(study: Study) -> None:
    hot = keys(Species="e, D", Relativistic="true") + keys("Time", End=0.1)
    for name in "eD":
        hot += keys(f"Species {name}", Density=DENSITY, Temperature=0.2 * REST_ENERGY)
    run = study.run(hot)
    for name in ("temperature_par", "temperature_perp", "entropy"):
        values = run.column(name, species="e")
        study.check(f"Maxwell-Jüttner, change of {name}", values[-1] / values[0] - 1, 0, 1e-8)
    run = study.run(hot + keys("Species e", Temperature=0.1 * REST_ENERGY, Drift=1e7))
    parts = [run.column(f"energy_{part}", species=s) for part in ("par", "perp") for s in "eD"]
    energy = [sum(row) for row in zip(*parts, strict=True)]
    study.check("Relativistic relaxation, change of energy", energy[-1] / energy[0] - 1, 0, 1e-12)


def runaway_rates(study: Study) -> None:
    study.axes = ("E/E_D", "rate/ν")
    energy = 1000 * CHARGE
    dreicer = 2 * STRENGTH * DENSITY / (CHARGE * energy)
    frequency = 2 * STRENGTH * DENSITY / (ELECTRON**0.5 * energy**1.5)
    for ratio, expected in {0.04: 1.914e-6, 0.06: 5.411e-5, 0.08: 3.177e-4, 0.1: 1.004e-3}.items():
        run = study.run(
            case("runaway")
            + keys(Electric_field=ratio * dreicer)
            + keys("Time", End=30 / (ratio * frequency))
        )
        time, density = run.column("time"), run.column("density")
        lost = run.column("density", "ledger", account="outflow")
        slope = (lost[-2] - lost[-1]) / (time[-1] - time[-2])
        found = 2 * slope / ((density[-1] + density[-2]) * frequency)
        study.check(f"Runaway rate, E/E_D = {ratio}", found, expected, 0.06)
        study.curve.append((ratio, found, expected))


def avalanche(study: Study) -> None:
    study.axes = ("t (s)", "runaway density (m⁻³)")
    run = study.run(case("avalanche"))
    time, runaways = run.column("time"), run.column("runaway_density")
    y, z = 10, 1
    rate = (y - 1) / (RELATIVISTIC_TIME * LOGARITHM) * math.sqrt(math.pi / (3 * (z + 5)))
    rate /= math.sqrt(1 - 1 / y + 4 * math.pi * (z + 1) ** 2 / (3 * (z + 5) * (y * y + 3)))
    found = math.log(runaways[-1] / runaways[-4]) / (time[-1] - time[-4])
    study.check("Avalanche growth rate (1/s), E/E_c = 10", found, rate, 0.2)
    study.curve = [
        (t, n, runaways[-1] * math.exp(rate * (t - time[-1])))
        for t, n in zip(time, runaways, strict=True)
        if t > 0.01
    ]


def slowing_down(study: Study) -> None:
    study.axes = ("v (m/s)", "f (s³/m⁶)")
    rate, birth, energy, logarithm = 1e18, 1.3e7, 2e4 * CHARGE, 17
    time = 3 * (2 * math.pi * energy) ** 1.5 * PERMITTIVITY**2 * ALPHA
    time /= 4 * CHARGE**4 * ELECTRON**0.5 * DENSITY * logarithm
    critical_cube = 3 * math.pi**0.5 / 4 * (2 * energy / ELECTRON) ** 1.5
    critical_cube *= ELECTRON * (0.5 / DEUTERON + 0.5 / TRITON)
    study.curve = [
        (speed, f, rate * time / (4 * math.pi * (speed**3 + critical_cube)))
        for speed, f in study.run(case("alphas")).last_f("He")
        if 0.4 * birth < speed < 0.8 * birth
    ]
    _, found, expected = max(study.curve, key=lambda point: abs(point[1] / point[2] - 1))
    study.check("Slowing-down f of alphas, worst node in 0.4 to 0.8 v₀", found, expected, 0.03)


def heating(study: Study, cold: float, hot: float, charge: int) -> tuple[float, float]:
    """The initial heating of electrons by ions of deuterium's mass, and the formulary's."""
    run = study.run(
        keys(Species="e, D", Coulomb_logarithm=LOGARITHM)
        + keys("Species e", Density=DENSITY, Temperature=cold)
        + keys("Species D", Density=DENSITY, Temperature=hot, Charge=charge)
        + keys("Time", End=1e-13)
    )
    temperature = run.column("temperature", species="e")
    mixed = CHARGE * (ELECTRON * hot + DEUTERON * cold)
    rate = 4 / 3 * math.sqrt(2 / math.pi * ELECTRON * DEUTERON) * STRENGTH * DENSITY / mixed**1.5
    return (temperature[-1] - temperature[0]) / 1e-13, charge**2 * rate * (hot - cold)


def rates(study: Study) -> None:
    study.check("Heating (eV/s) of 10 eV electrons by 10 keV D", *heating(study, 10, 1e4, 1), 5e-3)
    for charge in (1, 2, 4):
        study.check(
            f"Heating (eV/s) by ions of Z = {charge}", *heating(study, 100, 200, charge), 5e-3
        )

    start = keys("Species e", Density=DENSITY, Temperature=400) + keys("Time", End=1e-3)
    ions = {"Mass": DEUTERON, "Charge": 1, "Temperature": 200}
    whole = keys(Species="e, D", Coulomb_logarithm=LOGARITHM) + start
    halves = whole + keys(Species="e, D, X")
    whole += keys("Species D", Density=DENSITY, **ions)
    for name in "DX":
        halves += keys(f"Species {name}", Density=DENSITY / 2, **ions)
    found, expected = (study.run(t).column("temperature", species="D")[-1] for t in (halves, whole))
    study.check("T_D with deuterium split into two species", found, expected, 1e-10)


def injection(study: Study) -> None:
    run = study.run(case("injection"))
    density = run.column("density")
    study.check("Cold injection, density", density[-1], 3 * density[0], 1e-12)
    parts = run.column("energy_par"), run.column("energy_perp")
    energy = [sum(row) for row in zip(*parts, strict=True)]
    gained = run.column("energy", "ledger", account="terms")[-1]
    study.check("Cold injection, energy against its ledger", energy[-1], energy[0] + gained, 1e-12)


def relaxation(study: Study) -> None:
    """The plasma of pair.prm, on default grids and with default steps."""
    run = study.run(
        keys(Species="e, D")
        + keys("Species e", Parallel_temperature=800, Perpendicular_temperature=1200, Drift=2e6)
        + keys("Species D", Parallel_temperature=900, Perpendicular_temperature=700)
        + "".join(keys(f"Species {name}", Density=DENSITY) for name in "eD")
        + keys("Time", End=2)
    )
    ends = [t for name in ("par", "perp") for t in run.column(f"temperature_{name}")[-2:]]
    study.check("Spread of the final temperatures", max(ends) / min(ends) - 1, 0, 1e-10)
    parts = (run.column("entropy", species=name) for name in "eD")
    entropy = [sum(row) for row in zip(*parts, strict=True)]
    fall = max(0, *(a - b for a, b in pairwise(entropy))) / (entropy[-1] - entropy[0])
    study.check("Largest fall of entropy in a step, over its rise", fall, 0, 1e-4)


STUDIES: list[Callable[[Study], None]] = [
    conductivity,
    relativistic_conductivity,
    juttner,
    runaway_rates,
    avalanche,
    slowing_down,
    rates,
    injection,
    relaxation,
]
