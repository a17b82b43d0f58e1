"""Checks that the folders of the source depend one way.

usage: layers.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include the headers of those before it. Files at the top may include any.
ORDERS = {
    "compiler": "base ir syntax stdlib types lower passes tuning emit settings jit driver",
    "runtime": "include core drivers cuda opencl spu device cpu calls spread pipeline mpi",
    "commands": "data formats binding trial bench tune",
}


def faults_in(top: Path, order: list[str]) -> Iterator[str]:
    for file in sorted(top.glob("*/**/*.[chly]")):
        own = file.relative_to(top).parts[0]
        if own not in order:
            yield f"{file}: its folder has no place in the order"
            continue
        for header in re.findall(r'#include "([^"]+)"', file.read_text()):
            if (top / header).exists() and header.split("/")[0] not in order[: order.index(own) + 1]:
                yield f"{file}: includes {header}, which is above it"


if __name__ == "__main__":
    faults = [
        fault
        for name, order in ORDERS.items()
        for fault in faults_in(Path(sys.argv[1], name), order.split())
    ]
    sys.exit("\n".join(faults) or 0)
