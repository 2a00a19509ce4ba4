"""Measures the host on this machine: how well it hears, how long it talks, and its speed and size on one core."""

import argparse
import os
import platform
from pathlib import Path

from tools.benchmarks import appliance, evening, pace, recordings, referee

BENCHMARKS = {
    "evening": evening.evening,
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
    parser.add_argument("--beside", metavar="COMMAND", help="another version's `tablehost`, to compare in `replies`")
    parser.add_argument("--hours", type=float, default=1.0, help="of sound to replay for `hours` (default 1)")
    parser.add_argument("--talk", type=Path, metavar="DIR", help="recorded talk for `listening` (default: synthetic)")
    parser.add_argument(
        "--folder", type=Path, metavar="DIR", help="people, rooms and noise for `evening` and `recordings`"
    )
    parser.add_argument("--games", type=int, default=4, help="of each mode and group in `evening` (default 4)")
    parser.add_argument("--modes", nargs="+", choices=evening.MODES, help="for `evening` (default: all)")
    parser.add_argument("--groups", nargs="+", help="of the folder's people, for `evening` (default: all)")
    parser.add_argument("--transcripts", type=Path, metavar="DIR", help="keeps the events of `evening`")
    parser.add_argument(
        "--scenes", type=int, default=200, help="for each figure and seed in `recordings` (default 200)"
    )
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
