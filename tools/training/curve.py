"""The learning curve: the development set's figures as training went, and whether training is finished."""

import csv
from pathlib import Path

LAST_STEP, PATIENCE = 30_000, 8_000


class Curve:
    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self._rows = [{name: float(row[name]) for name in row} for row in csv.DictReader(lines, delimiter="\t")]

    @property
    def best_step(self) -> int:
        """That of the weights which lie beside the curve."""
        alike = [row for row in self._rows if row["set"] == self._rows[-1]["set"]]
        return int(min(alike, key=lambda row: row["loss"])["step"]) if alike else 0

    def is_of(self, development_set: int) -> bool:
        """New recordings or sentences make another set, whose figures cannot be compared with the earlier ones."""
        return not self._rows or self._rows[-1]["set"] == development_set

    def is_finished(self, last_step: int) -> bool:
        return bool(self._rows) and self._rows[-1]["step"] >= min(last_step, self.best_step + PATIENCE)

    def add(self, step: int, figures: dict[str, float]) -> None:
        """Later rows go: they are from a run whose checkpoint was lost."""
        earlier = (row for row in self._rows if (row["step"], row["set"] == figures["set"]) < (step, True))
        self._rows = [*earlier, {"step": step, **figures}]

    def save(self) -> None:
        lines = [self._rows[0], *([f"{round(value, 4):g}" for value in row.values()] for row in self._rows)]
        self._path.write_text("".join("\t".join(line) + "\n" for line in lines))
