"""What Linux knows about a process and all its children."""

import os
from contextlib import suppress
from pathlib import Path


def descendants(pid):
    found = []
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            found += [one for child in map(int, children.read_text().split()) for one in (child, *descendants(child))]
    return found


def network_sockets(pid):
    tables = [Path(f"/proc/{pid}/net/{kind}") for kind in ("tcp", "tcp6", "udp", "udp6")]
    rows = [row.split() for table in tables if table.exists() for row in table.read_text().splitlines()[1:]]
    held = {os.path.realpath(file) for one in (pid, *descendants(pid)) for file in Path(f"/proc/{one}/fd").iterdir()}
    return [row for row in rows if any(name.endswith(f"socket:[{row[9]}]") for name in held)]


def cpu_seconds(pid):
    fields = [Path(f"/proc/{one}/stat").read_text().rpartition(")")[2].split() for one in (pid, *descendants(pid))]
    return sum(int(one[11]) + int(one[12]) for one in fields) / os.sysconf("SC_CLK_TCK")


def megabytes(pid, field="VmRSS"):
    """Summed over the processes. VmRSS and its peak, VmHWM, count shared pages in each of them; Pss shares them out."""
    files = [Path(f"/proc/{one}/{'smaps_rollup' if field == 'Pss' else 'status'}") for one in (pid, *descendants(pid))]
    lines = [line for file in files for line in file.read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith(f"{field}:")) * 1024 / 1e6
