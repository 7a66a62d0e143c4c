import csv
from pathlib import Path

LABELS = Path(__file__).resolve().parents[2] / "configs/starter"


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
