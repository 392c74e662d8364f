"""Prints the figures of the 3D Laplace product in doc/performance.md as a Markdown table."""

import argparse
import json
from pathlib import Path

from measuring import figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with bench-cell_kernel")
    parser.add_argument("meshes", type=Path, nargs="+", help="from write-meshes --cube")
    parser.add_argument("--unknowns", type=float, default=0, help="repeat each mesh up to so many")
    parser.add_argument("--rounds", type=int, default=3, help="report the best of so many")
    parser.add_argument("--ceed", type=Path, help="contrib/peer/ceed_laplace.c, compiled")
    parser.add_argument("--backends", nargs="+", default=["/cpu/self/xsmm/blocked"])
    arguments = parser.parse_args()
    benchmark = arguments.build.resolve() / "bench-cell_kernel"

    variants: list[dict[str, object]] = [
        {"hanging_cost": True},
        {"geometry": "affine"},
        {"geometry": "curved"},
    ]
    print("| Degree | Unknowns | Cartesian | Affine | Curved | libCEED | Hanging nodes |", end="")
    print(" GFLOP/s, Cartesian | GB/s, curved |\n" + "|---" * 9 + "|")
    for mesh in map(str, arguments.meshes):
        unknowns = figures(benchmark, json.dumps({"mesh": mesh}))["unknowns"]
        copies = max(1, round(arguments.unknowns / unknowns))
        options = [json.dumps({"mesh": mesh, "copies": copies} | each) for each in variants]
        commands: list[tuple[str | Path, ...]] = [(benchmark, each) for each in options]
        if arguments.ceed:
            commands += [(arguments.ceed, mesh, str(copies), name) for name in arguments.backends]
        rounds = [[figures(*command) for command in commands] for _ in range(arguments.rounds)]
        best = [max(runs, key=lambda run: run["gdofs"]) for runs in zip(*rounds, strict=True)]
        ours, peers = best[: len(variants)], best[len(variants) :]
        cells = [
            f"{ours[0]['degree']}",
            f"{ours[0]['unknowns']:,}",
            *(f"{run['gdofs']:.3g}" for run in ours),
            f"{max(run['gdofs'] for run in peers):.3g}" if peers else "",
            f"{ours[0]['hanging_cost']:.0%}",
            f"{ours[0]['sweep_gflops']:,.0f}",
            f"{ours[-1]['gigabytes_per_second']:,.0f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
