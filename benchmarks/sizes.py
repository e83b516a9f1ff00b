"""How much memory a process takes, as Linux counts it, and how much disk some files do."""

import re
from contextlib import suppress
from pathlib import Path


def memory_mb(pid: int) -> float:
    """The proportional set size of a process and its descendants; 0 if it has just ended."""
    with suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return _rollup_mb(pid, "Pss") + sum(memory_mb(int(child)) for child in children)
    return 0


def private_mb(pid: int) -> float:
    """What one process shares with no other."""
    return _rollup_mb(pid, "Private_(?:Clean|Dirty)")


def size_mb(*paths: Path) -> float:
    return round(sum(path.stat().st_size for path in paths if path.is_file()) / 2**20, 1)


def _rollup_mb(pid: int, fields: str) -> float:
    sizes = re.findall(rf"(?m)^{fields}: +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text())
    return sum(map(int, sizes)) / 1024
