"""Batches, ranks, checkpoints and the other files of a run."""

import json
import os
import resource
import signal
import subprocess
import time
from xml.etree import ElementTree

from harness import CASES, SOURCE, ProgramTest, edited, moment_error, subsection

PROFILES = """e density,e temperature,D parallel temperature,electric field
1e20,1000,900,0
5e19,800,1000,0.3
2e20,1200,600,-0.2
1e19,900,800,0
8e19,1100,700,0.1
"""

HEATING = (
    "set Species = e, D\n"
    + subsection("Species e", Density=1e20, Temperature=300)
    + subsection("Species D", Density=1e20, Temperature=100)
    + subsection("Time", Step=1e-4, End=2e-3)
)


class Batches(ProgramTest):
    def batch_case(self) -> str:
        return edited("pair", End=1.5e-5, Profiles=self.write("profiles.csv", PROFILES))

    def test_a_row_of_profiles_equals_a_run_with_those_keys(self) -> None:
        rows = self.run_case(self.batch_case())
        self.assertEqual(self.summary()["vertices"], 5)
        alone = self.run_case(
            edited("pair", End=1.5e-5, Electric_field=-0.2)
            + subsection(
                "Species e", Density=2e20, Parallel_temperature=1200, Perpendicular_temperature=1200
            )
            + subsection("Species D", Parallel_temperature=600)
        )
        chosen = [row | {"vertex": "0"} for row in rows if row["vertex"] == "2"]
        self.assert_same_rows(chosen, alone, 1e-8)

    def test_ranks_give_the_same_files(self) -> None:
        case = self.batch_case() + subsection("Output", VTU_vertices="0, 4")
        expected = self.run_case(case, "1")
        for ranks in (2, 3):
            self.assert_same_rows(self.run_case(case, str(ranks), ranks), expected, 1e-12)
            self.assertEqual(self.summary(str(ranks))["vertex_steps_by_solver"]["anderson"], 15)
            self.assertEqual(self.files(str(ranks)), self.files("1"))

    def test_a_rank_may_have_no_vertex(self) -> None:
        case = edited("relaxation", End=1e-5)
        self.assert_same_rows(self.run_case(case, ranks=2), self.run_case(case), 1e-12)

    def test_a_failed_vertex_is_named_and_the_rest_finish(self) -> None:
        case = self.write("case.prm", self.batch_case())
        self.write("profiles.csv", PROFILES.replace(",0.1", ",1e300"))
        self.assert_refused([case], "Step 1", "at vertex 4 the solver", ranks=2)
        self.assertEqual({row["vertex"] for row in self.rows() if row["step"] == "3"}, set("0123"))
        self.assertEqual(self.summary()["failed_vertices"], 1)
        self.assertEqual(self.summary()["status"], "stopped")

    def test_keys_choose_steps_and_vertices(self) -> None:
        keys = subsection(
            "Output", Step_interval=2, Vertices="0, 2-3", VTU_vertices="none", Checkpoint="false"
        )
        rows = self.run_case(self.batch_case() + keys)
        written = [(row["step"], row["vertex"]) for row in rows[::2]]
        self.assertEqual(written, [(step, vertex) for step in "023" for vertex in "023"])
        self.assertEqual(
            self.files(), ["ledger.csv", "moments.csv", "summary.json", "used-parameters.prm"]
        )

    def test_a_large_batch_writes_its_first_and_last_step(self) -> None:
        rows = self.run_case(edited("pair", End=1e-5, Number_of_vertices=101))
        self.assertEqual([row["step"] for row in rows], ["0"] * 202 + ["2"] * 202)

    def files(self, output: str = "output") -> list[str]:
        root = self.directory / output
        return sorted(str(path.relative_to(root)) for path in root.rglob("*"))


class Checkpoints(ProgramTest):
    def test_prepared_case_runs_in_the_core_program(self) -> None:
        expected = self.run_case(HEATING, "direct")
        self.succeed("case.prm", "--prepare", "case.h5")
        self.assertFalse((self.directory / "output").exists())
        self.succeed("case.h5", program="LANDAU_CORE")
        self.assert_same_rows(self.rows(), expected, 0)

    def test_restart_on_other_ranks_equals_the_whole_run(self) -> None:
        profiles = self.write("profiles.csv", "e temperature\n300\n400\n500\n")
        expected = self.run_case(f"set Profiles = {profiles}\n{HEATING}", "whole")
        self.assertGreater(self.summary("whole")["grid_moves"], 3)
        self.succeed("case.prm", "--end", 1e-3, ranks=2)
        self.succeed("output/checkpoint.h5", "--end", 1.5e-3, ranks=3)
        self.succeed("output/checkpoint.h5", "--end", 2e-3, program="LANDAU_CORE")
        self.assert_same_rows(self.rows(), expected, 1e-12)
        self.assert_same_rows(self.rows("output/previous-1"), expected[:66], 1e-12)

    def test_a_run_that_is_stopped_or_killed_goes_on_to_the_same_table(self) -> None:
        text = edited("pair", End=2.5e-3) + subsection("Output", VTU_vertices="none")
        expected = self.run_case(text, "whole")
        for number, interval in ((signal.SIGTERM, 0), (signal.SIGINT, 0), (signal.SIGKILL, 7)):
            self.write("case.prm", text + subsection("Output", Checkpoint_interval=interval))
            table = self.directory / number.name / "moments.csv"
            command = [os.environ["LANDAU"], "case.prm", "--output", number.name]
            with subprocess.Popen(
                command, cwd=self.directory, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
            ) as run:
                while run.poll() is None and not (table.exists() and table.stat().st_size > 2e4):
                    time.sleep(0.002)
                run.send_signal(number)
            if number == signal.SIGKILL:
                with open(table, "a", encoding="utf-8") as file:
                    file.write("1")
            else:
                self.assertIn("interrupted", self.summary(number.name)["failure"])
            self.succeed(f"{number.name}/checkpoint.h5", ranks=2)
            self.assert_same_rows(self.rows(number.name), expected, 1e-12)

    def test_format_1_opens(self) -> None:
        self.succeed(SOURCE / "tests/data/checkpoint_1.h5", "--end", 5e-5, "--output", "output")
        history = json.loads((CASES / "pair.reference.json").read_text())["history"]
        for row, moments in zip(self.rows()[-2:], history[-1], strict=True):
            self.assertLess(moment_error(row, moments), 1e-8)

    def test_wrong_files_are_refused(self) -> None:
        self.run_case(edited("pair", End=5e-6))
        checkpoint = "output/checkpoint.h5"
        self.assert_refused([checkpoint], "later end time")
        self.assert_refused(["case.prm", "--prepare", checkpoint], "results of a run")
        self.assert_refused([SOURCE / "tests/data/default_q3.h5"], "neither", program="LANDAU_CORE")
        self.assert_refused(["case.prm"], "program landau", program="LANDAU_CORE")
        (self.directory / "cut.h5").write_bytes((self.directory / checkpoint).read_bytes()[:9000])
        self.assert_refused(["cut.h5"], "cut.h5", "truncated", program="LANDAU_CORE")


class Output(ProgramTest):
    def test_used_parameters_repeat_the_run_and_earlier_results_are_kept(self) -> None:
        self.succeed(CASES / "profiles.prm", "--end", 1e-7)
        self.succeed("output/used-parameters.prm")
        self.assert_same_rows(self.rows(), self.rows("output/previous-1"), 0)

    def test_vtu_series_has_a_field_for_each_species_of_a_grid(self) -> None:
        self.run_case(edited("tungsten", End=5e-6))
        folder = self.directory / "output/vtu"
        index = list(ElementTree.parse(folder / "vertex0-W14.pvd").iter("DataSet"))
        self.assertEqual([float(entry.attrib["timestep"]) for entry in index], [0, 5e-6])
        fields = ElementTree.parse(folder / index[1].attrib["file"]).iterfind(".//PointData/*")
        names = [field.attrib["Name"] for field in fields]
        self.assertEqual(names, [f"W{charge}" for charge in range(14, 29, 2)])

    def test_parameter_page_is_current(self) -> None:
        page = (SOURCE / "doc/parameters.md").read_text(encoding="utf-8")
        self.assertEqual(
            page, self.succeed("--reference"), "landau --reference > doc/parameters.md"
        )

    def test_printed_defaults_change_nothing(self) -> None:
        expected = self.run_case(edited("pair"), "plain")
        self.assert_same_rows(
            self.run_case(self.succeed("--defaults") + edited("pair")), expected, 0
        )

    def test_a_folder_that_cannot_be_written_is_named(self) -> None:
        case = self.write("case.prm", edited("pair"))
        self.assert_refused([case, "--output", "case.prm/output"], "case.prm/output", ranks=2)

    def test_a_full_disk_is_named_and_leaves_no_broken_checkpoint(self) -> None:
        def limit_files(size: int) -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        self.run_case(edited("pair", End=5e-6))
        checkpoint = self.directory / "output/checkpoint.h5"
        saved = checkpoint.read_bytes()
        for size, name in ((200, "moments.csv"), (len(saved) // 2, "checkpoint.h5")):
            self.assert_refused(
                [checkpoint, "--end", 1e-5, "--output", size],
                name,
                program="LANDAU_CORE",
                prepare=lambda size=size: limit_files(size),
            )
            self.assertFalse((self.directory / f"{size}/checkpoint.h5").exists())
        self.assertEqual(checkpoint.read_bytes(), saved)

    def test_help(self) -> None:
        self.assertIn("--prepare", self.succeed("--help"))
        self.assertIn("--end", self.succeed("--help", program="LANDAU_CORE"))
