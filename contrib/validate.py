"""Compares the program with published results. The variable LANDAU may name the program."""

import argparse
import sys
from pathlib import Path

from validation.studies import STUDIES, Study

MARK = "<!-- The rest is written by contrib/validate.py. -->\n"
HEADER = ["| Quantity | Found | Expected | Error | Limit |", "|---|---|---|---|---|"]


def carry_out(name: str) -> Study:
    study = Study()
    next(each for each in STUDIES if each.__name__ == name)(study)
    defect = max(max(run.summary["conservation_errors"].values()) for run in study.runs)
    # Round-off grows with the step, which is 1e4 collision times towards a steady state.
    study.check("— largest defect of a balance", defect, 0, 1e-10 if study.is_steady else 1e-12)
    negative = max(max(run.column("negative_share")) for run in study.runs)
    study.check("— largest negative share", negative, 0, 1e-5)
    return study


def rows(study: Study) -> list[str]:
    return [
        f"| {c.name} | {c.found:.6g} | {c.expected:.6g} | {c.error:.1e} | {c.limit:g}"
        + (" |" if c.error <= c.limit else ", **missed** |")
        for c in study.checks
    ]


def draw(studies: dict[str, Study], path: Path) -> None:
    from matplotlib import pyplot

    curves = {name: study for name, study in studies.items() if study.curve}
    figure, grid = pyplot.subplots(2, 3, figsize=(11, 6), layout="constrained")
    for axes in grid.flat[len(curves) :]:
        axes.remove()
    for axes, (name, study) in zip(grid.flat, curves.items(), strict=False):
        x, found, expected = zip(*sorted(study.curve), strict=True)
        axes.plot(x, expected, color="gray", label="published")
        axes.plot(x, found, ".", color="firebrick", label="Landau")
        scale = "log" if max(found) > 5 * min(found) else "linear"
        axes.set(title=name.replace("_", " "), xlabel=study.axes[0], ylabel=study.axes[1])
        axes.set_yscale(scale)
    grid.flat[0].legend()
    figure.savefig(path, dpi=80)


def main() -> int:
    names = [study.__name__ for study in STUDIES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=names, help="run one study")
    parser.add_argument("--page", type=Path, help="renew this page and its plot; needs matplotlib")
    options = parser.parse_args()

    studies, table = {}, list(HEADER)
    for name in [options.only] if options.only else names:
        study = studies[name] = carry_out(name)
        seconds = max(
            r.summary["setup_seconds"] + r.summary["stepping_seconds"] for r in study.runs
        )
        lines = [*rows(study), f"| — longest run | {seconds:.2g} s | | | |"]
        print(*lines, sep="\n", flush=True)
        table += lines
    if options.page:
        draw(studies, options.page.with_suffix(".png"))
        head = options.page.read_text(encoding="utf-8").partition(MARK)[0]
        options.page.write_text("\n".join([head + MARK, *table, ""]), encoding="utf-8")
    checks = [check for study in studies.values() for check in study.checks]
    return 0 if all(c.error <= c.limit for c in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
