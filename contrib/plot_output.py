"""Draws the moments of one vertex and its last f, from the output folder of a run."""

import argparse
import csv
from pathlib import Path

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from vtu_files import last_fields

COLUMNS = ("temperature", "density", "current_z")


def draw_f(axes: Axes, points: list[tuple[float, ...]], f: list[float]) -> None:
    """In 2V a point is (v_⊥, v_z, 0). Of 3V the plane v_y = 0 is shown."""
    is_3v = any(point[2] for point in points)
    floor = 1e-8 * max(f)
    plane = {
        (point[2 if is_3v else 1], point[0]): max(value, floor)
        for point, value in zip(points, f, strict=True)
        if not is_3v or point[1] == 0
    }
    along, across = zip(*plane, strict=True)
    shades = axes.tripcolor(along, across, list(plane.values()), norm=LogNorm(), shading="gouraud")
    axes.set(xlabel="v_z (m/s)", ylabel="v_x (m/s)" if is_3v else "v_⊥ (m/s)", aspect="equal")
    pyplot.colorbar(shades, label="f (s³/m⁶)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vertex", default="0")
    options = parser.parse_args()
    with open(options.folder / "moments.csv", encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["vertex"] == options.vertex]
    if not rows:
        parser.error(f"moments.csv has no rows for vertex {options.vertex}")
    fields = last_fields(options.folder, options.vertex)

    n_rows = 1 + (len(fields) + 2) // 3
    figure = pyplot.figure(figsize=(14, 3.5 * n_rows), layout="constrained")
    for place, column in enumerate(COLUMNS, 1):
        axes = figure.add_subplot(n_rows, 3, place, xlabel="t (s)", title=column)
        for species in dict.fromkeys(row["species"] for row in rows):
            own = [row for row in rows if row["species"] == species]
            axes.plot(
                *([float(row[key]) for row in own] for key in ("time", column)), label=species
            )
        axes.legend()
    for place, (species, (points, f)) in enumerate(fields.items(), 4):
        draw_f(figure.add_subplot(n_rows, 3, place, title=species), points, f)
    path = options.folder / f"vertex{options.vertex}.png"
    figure.savefig(path)
    print(path)


if __name__ == "__main__":
    main()
