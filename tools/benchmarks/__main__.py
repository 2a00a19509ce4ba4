"""Measures the host's speed and size on this machine, pinned to one core, through the virtual sound card."""

import argparse
import os
import platform
from pathlib import Path

from tools.benchmarks import appliance, pace, recordings, referee

BENCHMARKS = {
    "replies": appliance.replies,
    "slow": appliance.slow,
    "pace": pace.pace,
    "verdict": referee.verdict,
    "recordings": recordings.recordings,
    "listening": appliance.listening,
    "punctuality": appliance.punctuality,
    "recovery": appliance.recovery,
    "hours": appliance.hours,
}


def main():
    parser = argparse.ArgumentParser(prog="./benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--core", type=int, default=max(os.sched_getaffinity(0)), help="the core that the host gets")
    parser.add_argument("--turns", type=int, default=8, help="Connec'Team turns for `replies`, up to 12 (default 8)")
    parser.add_argument("--hours", type=float, default=1.0, help="of sound to replay for `hours` (default 1)")
    parser.add_argument("--talk", type=Path, metavar="DIR", help="recorded talk for `listening` (default: synthetic)")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="people, rooms and noise for `recordings`")
    parser.add_argument("--scenes", type=int, default=200, help="for each figure and seed there (default 200)")
    parser.add_argument("--caution", choices=("careful", "normal", "bold"), default="normal", help="the referee's")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}")
    # The players and the card keep off the host's core, if there is another.
    os.sched_setaffinity(0, os.sched_getaffinity(0) - {options.core} or {options.core})
    print(f"{platform.machine()}, core {options.core} of {os.cpu_count()}, load average {os.getloadavg()[0]:.1f}")
    for name in options.names or BENCHMARKS:
        for line in BENCHMARKS[name](options):
            print(f"{name:<13}{line}", flush=True)


main()
