"""Reads the VTU files that the program writes."""

import base64
import struct
import zlib
from pathlib import Path
from xml.etree import ElementTree

Field = tuple[list[tuple[float, ...]], list[float]]


def decode(array: ElementTree.Element) -> list[float]:
    """A VTK array of one compressed block, after a header of four numbers."""
    data = zlib.decompress(base64.b64decode((array.text or "").strip()[24:]))
    code = "d" if array.attrib["type"] == "Float64" else "f"
    return [value for (value,) in struct.iter_unpack(code, data)]


def last_fields(output: Path, vertex: str = "0") -> dict[str, Field]:
    """For each species, the nodes and f at the last time."""
    fields = {}
    for index in sorted(output.glob(f"vtu/vertex{vertex}-*.pvd")):
        last = list(ElementTree.parse(index).iter("DataSet"))[-1]
        tree = ElementTree.parse(index.parent / last.attrib["file"])
        (x,) = map(decode, tree.iterfind(".//Points/DataArray"))
        points = [tuple(x[i : i + 3]) for i in range(0, len(x), 3)]
        for array in tree.iterfind(".//PointData/*"):
            fields[array.attrib["Name"]] = (points, decode(array))
    return fields
