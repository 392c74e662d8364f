"""Initial states other than a Maxwellian, and the meshes that adapt to them."""

import math
import re

from harness import ProgramTest, edited, subsection

MASS, CHARGE = 3.3435837724e-27, 1.602176634e-19
SHORT = subsection("Time", End=2e-7, Step=2e-7)


def deuterium(**keys: object) -> str:
    return "set Species = D\nset Coulomb logarithm = 15\n" + subsection("Species D", **keys)


def unknowns(log: str) -> list[int]:
    return [int(count) for count in re.findall(r"eV +(\d+) unknowns", log)]


def change(rows: list[dict[str, str]], key: str) -> float:
    return float(rows[-1][key]) - float(rows[0][key])


class InitialStates(ProgramTest):
    def test_a_narrow_beam_slows_down_at_chandrasekhars_rate(self) -> None:
        speed, width = 1e6, math.sqrt(1000 * CHARGE / MASS)
        rows = self.run_case(
            "set Species = D, B\nset Coulomb logarithm = 15\n"
            + subsection("Species D", Density=1e20, Temperature=1000)
            + subsection(
                "Species B", Mass=MASS, Charge=1, Density=1e14, Temperature=10, Drift=speed
            )
            + SHORT
        )
        x = speed / (math.sqrt(2) * width)
        gamma = CHARGE**4 * 15 / (8 * math.pi * 8.8541878128e-12**2)
        rate = 4 * gamma * 1e20 / (MASS**2 * speed**3)
        rate *= math.erf(x) - 2 * x * math.exp(-x * x) / math.sqrt(math.pi)
        found = -change(rows[1::2], "momentum_z") / (float(rows[1]["momentum_z"]) * 2e-7)
        self.assertAlmostEqual(found / rate, 1, delta=5e-3)
        self.assert_conserving()

    def test_rings_and_shells_have_their_energy_and_equal_their_formulas(self) -> None:
        variance = 100 * CHARGE / MASS
        shapes = {
            "Ring_speed": ("vz^2 + (vperp - 5e5)^2", 25e10 + 3 * variance),
            "Shell_speed": ("(sqrt(vz^2 + vperp^2) - 5e5)^2", 2 / 3 * (25e10 + 5 * variance)),
        }
        for key, (square, across) in shapes.items():
            bump = self.run_case(deuterium(Density=1e20, Temperature=100, **{key: 5e5}) + SHORT)
            energy = float(bump[0]["energy_perp"])
            self.assertAlmostEqual(energy / (1e20 * MASS * across / 2), 1, delta=1e-3)
            text = f"exp(-({square})/{2 * variance})"
            formula = self.run_case(deuterium(Density=1e20, Formula=text, Grid_radius=1e6) + SHORT)
            self.assertAlmostEqual(float(formula[0]["density"]) / 1e20, 1, delta=1e-12)
            self.assertAlmostEqual(float(formula[0]["energy_perp"]) / energy, 1, delta=1e-3)
            if key == "Ring_speed":
                ratio = change(formula, "energy_par") / change(bump, "energy_par")
                self.assertAlmostEqual(ratio, 1, delta=0.01)

    def test_components_have_profiles_and_survive_preparation(self) -> None:
        self.write("profiles.csv", "D beam drift\n1e6\n-8e5\n")
        text = edited("beam", Profiles="profiles.csv") + subsection("Species D", Mass=MASS)
        rows = self.run_case(text + SHORT)
        for row, drift in zip(rows, (1e6, -8e5), strict=False):
            self.assertAlmostEqual(float(row["momentum_z"]) / (5e18 * MASS * drift), 1, delta=1e-11)
        self.succeed("case.prm", "--prepare", "case.h5")
        self.succeed("case.h5", "--output", "core", program="LANDAU_CORE")
        self.assert_same_rows(self.rows("core"), rows, 1e-12)

    def test_bad_states_are_refused(self) -> None:
        fixed = {"Density": 1e20, "Grid_radius": 1e6}
        for text, phrase in (
            (deuterium(**fixed, Formula="exp(-vx^2)"), "vperp and vz"),
            (deuterium(**fixed, Formula="vz"), "not negative"),
            (deuterium(**fixed, Formula="exp(-vz^2 - vperp^2)"), "m/s"),
            (deuterium(**fixed, Formula="1,5"), "decimal point"),
            (deuterium(**fixed, Formula="1", Temperature=5), "no room"),
            (deuterium(Density=1e20, Formula="1"), "Grid radius"),
            (deuterium(**fixed, Temperature=10, Ring_speed=1, Shell_speed=1), "no ring speed"),
            (deuterium(**fixed, Temperature=10, Components="hot"), "subsection Component D hot"),
            (edited("beam") + subsection("Species D", Grid_levels=3), "too wide for a component"),
            (edited("beam") + subsection("Species D", Grid_radius=1.1e6), "needs a radius"),
            (edited("beam") + subsection("Adaptation", Maximum_cells=10), "at most 10 cells"),
        ):
            with self.subTest(phrase):
                self.assert_refused([self.write("case.prm", text + SHORT)], phrase)


class Runs(ProgramTest):
    BEAM = edited("beam") + subsection("Time", Step=2e-3, End=4e-2)

    def test_the_mesh_coarsens_as_a_beam_thermalizes_and_agrees_with_a_finer_one(self) -> None:
        counts = unknowns(self.succeed(self.write("case.prm", self.BEAM)))
        self.assertLess(counts[-1], counts[0])
        self.assertGreater(self.summary()["mesh_changes"], 0)
        self.assert_conserving()
        rows = self.rows()
        fine = self.run_case(self.BEAM + subsection("Adaptation", Tolerance=2e-3), "fine")
        self.assert_same_rows(rows, fine, 1e-3)

    def test_ranks_and_restarts_share_the_mesh(self) -> None:
        self.write("profiles.csv", "D beam drift\n1e6\n-8e5\n")
        text = self.BEAM + "set Profiles = profiles.csv\n" + subsection("Time", End=1.6e-2)
        rows = self.run_case(text)
        self.assertGreater(self.summary()["mesh_changes"], 0)
        self.assert_same_rows(self.run_case(text, "shared", ranks=3), rows, 1e-10)
        self.succeed("case.prm", "--end", 4e-3, "--output", "first")
        self.succeed("first/checkpoint.h5", "--end", 1.6e-2, "--output", "second")
        self.assert_same_rows(self.rows("second"), rows[4:], 1e-10)

    def test_the_cap_holds(self) -> None:
        text = edited("beam") + subsection("Adaptation", Tolerance=1e-7, Maximum_cells=120) + SHORT
        cells = re.findall(r"(\d+) Q3 cells", self.succeed(self.write("case.prm", text)))
        self.assertTrue(60 < int(cells[0]) <= 120, cells)

    def test_the_grid_grows_with_a_runaway_tail(self) -> None:
        def run(output: str, **grid: object) -> list[dict[str, str]]:
            return self.run_case(
                "set Species = e, D\nset Coulomb logarithm = 15\nset Electric field = 6\n"
                + subsection("Species e", Density=1e20, Temperature=1000, **grid)
                + subsection("Species D", Density=1e20, Temperature=1000)
                + subsection("Time", Step=6e-6, End=1.2e-4, Tolerance=1e-7),
                output,
            )

        rows = run("output")
        self.assertGreater(self.summary()["grid_moves"], 2)
        self.assert_conserving()
        self.assert_same_rows(rows, run("wide", Grid_radius=3e8), 5e-3)
