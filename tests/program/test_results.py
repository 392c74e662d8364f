"""The numbers that the program computes."""

import json
import math
import os
from itertools import pairwise

from harness import CASES, ProgramTest, edited, moment_error, subsection


class References(ProgramTest):
    def check(self, case: str, solver: str, method: str = "BiCGStab") -> dict[str, int]:
        keys = {"Solver": solver, "Block method": method}
        rows = self.run_case(edited(case) + subsection("Time", **keys))
        history = json.loads((CASES / f"{case}.reference.json").read_text())["history"]
        expected = [moments for step in history for moments in step]
        self.assertEqual(len(rows), len(expected))
        for row, moments in zip(rows, expected, strict=True):
            self.assertLess(moment_error(row, moments), 1e-8, row)
        self.assertEqual(float(rows[-1]["time"]), 5e-5)
        self.assert_conserving()
        return self.summary()["vertex_steps_by_solver"]

    def test_default_solver(self) -> None:
        for case in ("pair", "tungsten"):
            self.assertEqual(self.check(case, "automatic")["anderson"], 10)

    def test_forced_newton_krylov(self) -> None:
        for case in ("pair", "tungsten"):
            self.assertEqual(self.check(case, "Newton-Krylov")["newton_krylov"], 10)

    def test_each_block_method(self) -> None:
        for method in ("BiCG", "TFQMR", "GMRES"):
            self.assertEqual(self.check("pair", "Newton-Krylov", method)["newton_krylov"], 10)

    def test_trilinos_solvers(self) -> None:
        for case in ("pair", "tungsten"):
            self.assertEqual(self.check(case, "Newton-Belos")["newton_krylov"], 10)
            self.assertEqual(self.check(case, "LU")["anderson"], 10)


class ThreeVelocities(ProgramTest):
    def test_cube(self) -> None:
        rows = self.run_case(edited("cube"))
        history = json.loads((CASES / "cube.reference.json").read_text())["history"]
        for row, moments in zip(rows, [m for step in history for m in step], strict=True):
            self.assertLess(moment_error(row, moments), 1e-8, row)
        self.assert_conserving()
        self.assertTrue((self.directory / "output/vtu/vertex0-e-2.vtu").exists())

    def test_drift_and_field_are_vectors_also_after_a_restart(self) -> None:
        mass = 3.3435837724e-27
        self.write("profiles.csv", "D drift y, electric field x\n2e4, 0\n-3e4, 5\n")
        self.run_case(
            "set Dimension = 3\nset Degree = 2\nset Species = D\nset Profiles = profiles.csv\n"
            + subsection("Species D", Density=1e20, Temperature=1000, Drift_x=1e4, Mass=mass)
            + subsection("Time", Step=1e-5, End=1e-5, Tolerance=1e-6)
        )
        self.succeed("output/checkpoint.h5", "--end", 2e-5, "--output", "continued")
        impulse = 1.602176634e-19 * 5 * 2e-5
        expected = ((1e4 * mass, 2e4 * mass), (1e4 * mass + impulse, -3e4 * mass))
        for row, (x, y) in zip(self.rows("continued")[-2:], expected, strict=True):
            self.assertAlmostEqual(float(row["momentum_x"]) / (1e20 * x), 1, delta=1e-10)
            self.assertAlmostEqual(float(row["momentum_y"]) / (1e20 * y), 1, delta=1e-10)
        self.assert_conserving("continued")


class Degrees(ProgramTest):
    def test_each_degree_gives_the_same_relaxation(self) -> None:
        temperatures = {}
        for degree in map(int, os.environ["LANDAU_DEGREES"].split()):
            rows = self.run_case(edited("pair", Degree=degree, Corrections="true", End=1e-5))
            self.assert_conserving()
            temperatures[degree] = float(rows[-2]["temperature_par"])
        best = temperatures[max(temperatures)]
        for degree, temperature in temperatures.items():
            self.assertAlmostEqual(temperature / best, 1, delta=0.02 if degree == 2 else 0.005)
            self.assertGreater(temperature, 950)


def formulary_ion_temperature(electron: float, ion: float, times: list[float]) -> list[float]:
    """T_D of two Maxwellians at 1e20 per cubic metre and lnΛ = 15, by the midpoint rule."""
    charge, permittivity, m_e, m_d = 1.602176634e-19, 8.8541878128e-12, 9.10938e-31, 3.34358e-27
    gamma = charge**4 * 15 / (8 * math.pi * permittivity**2)
    total = electron + ion

    def slope(t_d: float) -> float:
        mixed = charge * (m_e * t_d + m_d * (total - t_d))
        rate = 4 / 3 * math.sqrt(2 / math.pi * m_e * m_d) * gamma * 1e20 / mixed**1.5
        return rate * (total - 2 * t_d)

    history = [ion]
    for start, end in pairwise(times):
        step = (end - start) / 50
        for _ in range(50):
            ion += step * slope(ion + step / 2 * slope(ion))
        history.append(ion)
    return history


class Defaults(ProgramTest):
    def test_unequal_temperatures_relax_as_in_the_formulary(self) -> None:
        for electron, ion in ((1000, 100), (100, 1000)):
            rows = self.run_case(
                "set Species = e, D\nset Coulomb logarithm = 15\n"
                + subsection("Species e", Density=1e20, Temperature=electron)
                + subsection("Species D", Density=1e20, Temperature=ion)
                + subsection("Time", End=0.2)
            )
            ions = rows[1::2]
            expected = formulary_ion_temperature(electron, ion, [float(r["time"]) for r in ions])
            for row, temperature in zip(ions, expected, strict=True):
                self.assertAlmostEqual(float(row["temperature"]) / temperature, 1, delta=0.015)
            for row in rows[-2:]:
                self.assertAlmostEqual(float(row["temperature_par"]), 550, delta=1e-3)
                self.assertAlmostEqual(float(row["temperature_perp"]), 550, delta=1e-3)
            self.assertGreaterEqual(self.summary()["grid_moves"], 6)
            self.assert_conserving()

    def test_maxwellians_keep_the_default_mesh_while_their_grids_move(self) -> None:
        rows = (f"{400 * 1.08**i}, {1600 / 1.13**i}" for i in range(16))
        self.write("profiles.csv", "\n".join(["e temperature, D temperature", *rows]))
        self.run_case(
            "set Species = e, D\nset Profiles = profiles.csv\n"
            + subsection("Species e", Density=1e20)
            + subsection("Species D", Density=1e20)
            + subsection("Time", End=8e-3, Step=4e-4)
        )
        self.assertGreater(self.summary()["grid_moves"], 5)
        self.assertEqual(self.summary()["mesh_changes"], 0)

    def test_examples_run(self) -> None:
        for case in ("relaxation", "profiles"):
            self.assertIn("vertex-steps/s", self.succeed(CASES / f"{case}.prm"))
            self.assert_conserving()
