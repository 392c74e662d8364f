"""The keys for time schemes and terms. The classical results are in contrib/validation."""

import csv

from harness import ProgramTest, edited, subsection

CHARGE = 1.602176634e-19
ELECTRONS = (
    "set Species = e\nset Backgrounds = D\n"
    + subsection("Species e", Density=1e20, Temperature=1000)
    + subsection("Background D", Density=1e20, Temperature=500)
    + subsection("Time", End=2e-5)
)
SOURCE = subsection("Species e", Sources="warm") + subsection(
    "Source e warm", Rate=1e24, Temperature=800, Start=3e-6, Stop=1.3e-5
)


class Terms(ProgramTest):
    def table(self, name: str) -> list[dict[str, str]]:
        with open(self.directory / "output" / name, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def test_steps_land_on_output_times_and_on_the_knots_of_the_field(self) -> None:
        rows = self.run_case(
            "set Species = e\nset Electric field = 2\n"
            "set Field waveform = 0: 0, 1.1e-5: 0, 1.2e-5: 1, 1.3e-5: 0\n"
            + subsection("Species e", Density=1e20, Temperature=1000)
            + subsection("Time", End=1e-4)
            + subsection("Output", Step_interval=0, Times="1.15e-5, 7e-5")
        )
        self.assertEqual([float(row["time"]) for row in rows], [0, 1.15e-5, 7e-5, 1e-4])
        self.assertAlmostEqual(float(rows[1]["electric_field"]), 1, delta=1e-12)
        self.assertAlmostEqual(float(rows[-1]["momentum_z"]) / (2e14 * CHARGE), -1, delta=1e-12)

    def test_terms_have_profiles_and_survive_ranks_and_restarts(self) -> None:
        self.write(
            "profiles.csv",
            "e warm rate, background D density, current density, e loss rate\n"
            "1e24, 1e20, 1e5, 1e-9\n3e24, 5e19, -2e5, 1e-9\n",
        )
        text = ELECTRONS + SOURCE + "set Profiles = profiles.csv\n" + subsection("Time", Step=2e-6)
        rows, ledger = self.run_case(text), self.table("ledger.csv")
        self.assert_conserving()
        for row, density, sign in zip(rows[-2:], (1.1e20, 1.3e20), (1, -1), strict=True):
            self.assertAlmostEqual(float(row["density"]) / density, 1, delta=1e-12)
            self.assertGreater(sign * float(row["current_z"]), 1e4)
        self.succeed("case.prm", "--end", 8e-6, "--output", "first", ranks=2)
        self.succeed("first/checkpoint.h5", "--end", 2e-5, program="LANDAU_CORE")
        self.assert_same_rows(self.rows()[-2:], rows[-2:], 1e-8)
        for row, expected in zip(self.table("ledger.csv")[-6:-2], ledger[-6:-2], strict=True):
            self.assertAlmostEqual(float(row["energy"]) / float(expected["energy"]), 1, delta=1e-6)

    def test_exchange_adds_up_to_the_change(self) -> None:
        rows = self.run_case(
            edited("relaxation", End=1e-10, Backgrounds="C6")
            + subsection("Species e", Drift=1e6)
            + subsection("Background C6", Density=1e18, Temperature=100)
            + subsection("Output", Exchange="true")
        )
        rates = [r for r in self.table("exchange.csv") if (r["step"], r["species"]) == ("0", "e")]
        self.assertEqual([r["partner"] for r in rates], ["e", "D", "background C6"])
        for rate, keys in (
            ("friction_z", ["momentum_z"]),
            ("heating", ["energy_par", "energy_perp"]),
        ):
            change = sum(float(rows[-2][key]) - float(rows[0][key]) for key in keys)
            self.assertAlmostEqual(
                1e-10 * sum(float(r[rate]) for r in rates) / change, 1, delta=1e-3
            )

    def test_a_steady_state_balances_source_and_loss(self) -> None:
        text = ELECTRONS + SOURCE + subsection("Species e", Loss_rate=1e4 / 1.2)
        text += subsection("Source e warm", Start=0, Stop=1)
        rows = self.run_case(text + subsection("Time", End=1, Steady_state="true"))
        self.assertAlmostEqual(float(rows[-1]["density"]) / 1.2e20, 1, delta=1e-8)
        self.assertLess(self.summary()["steps"], 30)
        early = text + subsection("Time", End=1e-4, Steady_state="true")
        self.assert_refused([self.write("case.prm", early)], "not steady")

    def test_a_relativistic_grid_has_room_to_be_heated(self) -> None:
        rows = self.run_case(
            edited("relaxation", Relativistic="true", End=100)
            + subsection("Time", Steady_state="true")
        )
        self.assertAlmostEqual(float(rows[-1]["temperature"]) / float(rows[-2]["temperature"]), 1)
        self.assertAlmostEqual(float(rows[-1]["temperature"]), 1250, delta=3)

    def test_bad_keys_are_refused(self) -> None:
        relativistic = "set Relativistic = true\n"
        for text, phrase in (
            ("set Electric field = 1\nset Current density = 1e5\n", "not both"),
            ("set Field waveform = 0: 1, 1: 2\n", "which is 0"),
            ("set Field waveform = 1: 1, 0: 2\n", "ascending times"),
            ("set Avalanche energy = 1e4\n", "Relativistic = true"),
            ("set Backgrounds = D, X\n", "background X needs Mass"),
            (subsection("Species e", Sources="s"), "Rate in subsection Source e s"),
            (SOURCE + subsection("Source e warm", Start=1), "stop after"),
            (subsection("Species e", Outflow_speed=1e8, Grid_radius=1e8), "1.25 times"),
            (subsection("Species e", Outflow_speed=1e8, Grid_levels=3), "too wide"),
            (subsection("Time", Steady_state="true", Step=1e-6), "neither a Step"),
            (relativistic + subsection("Species e", Ring_speed=1e7), "Formula or a source"),
            (relativistic + subsection("Background D", Temperature=1e8), "must be below"),
        ):
            with self.subTest(phrase):
                self.assert_refused([self.write("case.prm", ELECTRONS + text)], phrase)
