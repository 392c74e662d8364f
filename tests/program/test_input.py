"""Input that is wrong gets a message; input that is merely untidy gives the same result."""

import random

from harness import ProgramTest, edited, subsection

PROFILES = "e density,D temperature\n1e20,800\n5e19,900.5\n"


class Parameters(ProgramTest):
    def refuse(self, text: str, *phrases: str) -> None:
        self.assert_refused([self.write("case.prm", text)], *phrases)
        self.assertFalse((self.directory / "output").exists())

    def test_wrong_keys(self) -> None:
        pair = edited("pair")
        self.refuse(pair.replace("Density", "Densty"), "case.prm, line 12", "'Densty'", "'Density'")
        self.refuse(pair + "set Step = 1\n", "line 37", "in subsection Time")
        self.refuse(pair.replace("Species D", "Species T"), "line 20", "'Species T'", "'Species D'")

    def test_wrong_values(self) -> None:
        self.refuse(edited("pair", Density=-1e20), "line 12", "Density is '-1e+20'", "positive")
        self.refuse(edited("pair", Drift="NaN"), "line 15", "Drift is 'NaN'")
        self.refuse(edited("pair", Degree=7), "Degree is '7'", "2 to 6")
        self.refuse(edited("pair", Dimension=1), "Dimension", "2 to 3")
        self.refuse(edited("pair", Electric_field_x=1), "along x or y", "Dimension = 3")
        self.refuse(edited("pair", Scheme="BDF2"), "BDF2", "backward Euler")
        self.refuse(edited("pair") + subsection("Output", Vertices="1"), "Vertex 1")

    def test_missing_values(self) -> None:
        self.refuse("", "set Species")
        self.refuse(edited("pair", End=""), "set End")
        self.refuse(edited("pair", Density=""), "Density", "Species e")
        self.refuse(edited("relaxation", Species="e, D, X9"), "X9", "Mass and Charge")

    def test_wrong_names(self) -> None:
        self.refuse(edited("pair", Species="e, D, e"), "e is listed twice")
        self.refuse(edited("pair").replace(" D\n", " =D\n"), "'=D'", "start with a letter")

    def test_grids_that_cannot_hold_their_species(self) -> None:
        self.refuse(edited("pair", Grid_radius=1.6e6), "vertex 0", "species e", "Raise Grid radius")
        self.refuse(edited("pair", Grid_radius=1e8), "vertex 0", "species D", "Raise Grid levels")

    def test_wrong_arguments(self) -> None:
        self.assert_refused([], "one input file")
        self.assert_refused(["absent.prm"], "absent.prm")
        self.assert_refused(["--ende", "1"], "--ende")
        self.assert_refused([self.write("case.prm", edited("pair")), "--end", "-1"], "--end")

    def test_sizes_and_doubtful_values(self) -> None:
        self.refuse(edited("pair", Number_of_vertices=2_000_000_000), "needs at least", "GB")
        text = edited("relaxation", Density=1e14, Parallel_temperature=2e4, End=1e-9)
        log = self.succeed(self.write("case.prm", text))
        self.assertIn("per cm³", log)
        self.assertIn("Relativistic = true", log)

    def test_tables_beyond_the_memory(self) -> None:
        names = [f"X{i}" for i in range(150)]
        text = f"set Species = {', '.join(names)}\nset Dimension = 3\n" + subsection("Time", End=1)
        ion = {"Mass": 3e-27, "Charge": 1, "Density": 1e18, "Temperature": 100, "Grid_levels": 2}
        for i, name in enumerate(names):
            text += subsection(f"Species {name}", Grid_radius=4e5 + 997 * i, **ion)
        self.refuse(text, "needs at least", "collision tables")

    def test_a_prepared_case_needs_no_end(self) -> None:
        self.succeed(self.write("case.prm", edited("pair", End="")), "--prepare", "case.h5")
        self.assert_refused(["case.h5"], "end time", program="LANDAU_CORE")
        self.succeed("case.h5", "--end", 5e-6, program="LANDAU_CORE")

    def test_damaged_files_never_crash_the_readers(self) -> None:
        chance = random.Random(1)
        case = edited("pair", End=5e-6, Profiles="profiles.csv", Field_waveform="0: 1, 1: 2")
        case += "set Electric field = 1\n"
        for trial in range(24):
            files = [bytearray(case.encode()), bytearray(PROFILES.encode())]
            damaged = files[trial % 2]
            for _ in range(2):
                place = chance.randrange(len(damaged))
                junk = chance.choices(b'\n\r\t ,;:="#\\-.De9\xff', k=chance.randrange(3))
                damaged[place : place + chance.randrange(4)] = junk
            for name, content in zip(("case.prm", "profiles.csv"), files, strict=True):
                (self.directory / name).write_bytes(content)
            result = self.start("case.prm", "--prepare", "case.h5")
            self.assertEqual(result.returncode, result.stderr.count("Error: "), damaged)

    def test_known_names_supply_mass_and_charge(self) -> None:
        names = {"T": (5.0073567e-27, 1), "He": (6.64466e-27, 2), "W20+": (3.052553e-25, 20)}
        text = f"set Species = {', '.join(names)}\n" + subsection("Time", End=1e-12)
        for name in names:
            text += subsection(f"Species {name}", Density=1e18, Temperature=100)
        self.run_case(text)
        used = (self.directory / "output/used-parameters.prm").read_text(encoding="utf-8")
        lines = [line.split() for line in used.splitlines()]
        found = [float(w[3]) for w in lines if w[:2] in (["set", "Mass"], ["set", "Charge"])]
        expected = [value for pair in names.values() for value in pair]
        self.assertEqual(len(found), len(expected))
        for value, exact in zip(found, expected, strict=True):
            self.assertAlmostEqual(value / exact, 1, delta=1e-5)


class Profiles(ProgramTest):
    CASE = edited("pair", End=5e-6, Profiles="profiles.csv")

    def refuse(self, profiles: bytes, *phrases: str) -> None:
        (self.directory / "profiles.csv").write_bytes(profiles)
        self.assert_refused([self.write("case.prm", self.CASE)], "profiles.csv", *phrases)

    def test_untidy_files_give_the_same_result(self) -> None:
        self.write("profiles.csv", PROFILES)
        expected = self.run_case(self.CASE)
        windows_case = "\ufeff" + self.CASE.replace("\n", "\r\n").replace("false", "False")
        windows_case += "SET ignored  Columns = rho\r\nSubsection time\r\nEnd\r\n"
        for profiles in (
            '\ufeff"E Density"; d  TEMPERATURE;\r\n\r\n1E+20 ; 800;\r\n;;\r\n+5e19;"900.5";',
            "Shot 1234\ne density;D temperature\n1,0D20;800\n5d19;900,5\n",
            '\nShot 1234, t = 2,1 s; "H-mode\n;\ne density;D temperature\n1e20;800\n5e19;900,5\n',
            "rho\te density\tD temperature\rlow density\t1e20\t800\redge\t5e19\t900.5\r",
        ):
            self.write("profiles.csv", profiles)
            self.assert_same_rows(self.run_case(windows_case), expected, 0)

    def test_wrong_files(self) -> None:
        good = PROFILES.encode()
        self.refuse(good.replace(b"5e19", b"-5e19"), "line 3", "'e density' is -5e19")
        self.refuse(good.replace(b"800", b"nan"), "line 2", "'D temperature' is 'nan'")
        self.refuse(good.replace(b",800", b""), "line 2", "'D temperature' has no value")
        self.refuse(good.replace(b".", b","), "line 3", "3 values for 2 columns")
        self.refuse(b"e density;D temperature\n1e20;1.200\n", "line 2", "thousands")
        self.refuse(b"e density\tD temperature\n1e20\t1,200\n", "line 2", "thousands")
        self.refuse(b"Shot 1, core\n\ne density\nmuch\n", "line 4", "'e density' is 'much'")
        self.refuse(b"e densty\n1e20\n", "Did you mean 'e density'")
        self.refuse(b"Shot 1\ne densty\n1e20\n", "line 2", "Did you mean 'e density'")
        self.refuse(good.replace(b"density", b"densty"), "line 1", "Did you mean 'e density'")
        self.refuse(good.replace(b"D temperature", b"e density"), "line 1", "twice")
        self.refuse(good + b'"1e20,700\n', "line 4", "quotation mark")
        self.refuse(PROFILES.encode("utf-16"), "line 1", "UTF-8")
        self.refuse(b"e density\n", "a row for each vertex")
