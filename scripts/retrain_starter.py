"""Makes the shipped starter again, and measures its sentence classifier on real narration.

usage: python3 scripts/retrain_starter.py DATA OUTPUT

DATA holds views/labels.csv and narration/youcook2.csv; see docs/starter.md. To ship the result, give configs/starter
as OUTPUT.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_test_sentences(data: Path, path: Path) -> None:
    """The project holds only the labels; the sentences are not its to copy."""
    sentences = read_rows(data / "narration/youcook2.csv")
    labels = [row for row in read_rows(ROOT / "tests/data/youcook2_labels.csv") if row["view"] != "unclear"]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "view")] + [(sentences[int(r["row"])]["text"], r["view"]) for r in labels])


def train(*arguments: str | Path) -> None:
    subprocess.run([ROOT / "scripts/run", "sav-train", *arguments, "--set", "precision=fp32", "--force"], check=True)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, output = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        classifier, test = Path(scratch, "classifier"), Path(scratch, "youcook2.csv")
        write_test_sentences(data, test)
        train("classifier", data / "views/labels.csv", "-o", classifier)
        sentences = ROOT / "configs/starter/sentences.csv"
        train("starter", sentences, "--classifier", classifier, "--test", test, "-o", output)


if __name__ == "__main__":
    main()
