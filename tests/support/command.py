"""Runs the `tablehost` command as a user would."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "host"]


def tablehost(*arguments, typed=""):
    return subprocess.run([*COMMAND, *map(str, arguments)], input=typed, capture_output=True, text=True, timeout=600)


def events_of(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
