"""The public stance sets: reading them, and their validation splits."""

import json
import random
import re
import unicodedata
import zlib
from dataclasses import dataclass
from pathlib import Path

STANCES = ("favor", "neutral", "against")

SETS = (
    "c-stance",
    "vast",
    "nlpcc2016",
    "semeval2016",
    "c-mtcsd",
    "taisd",
    "p-stance",
    "covid19-stance",
    "ibm-argq30k",
)
VALIDATION_ROWS = 1500


@dataclass(frozen=True)
class Example:
    text: str
    target: str
    stance: str
    # A teacher's probabilities, in the order of STANCES.
    soft: tuple[float, ...] | None = None

    def get_label(self) -> tuple[float, ...]:
        return self.soft or tuple(float(stance == self.stance) for stance in STANCES)


def normalize_text(text: str) -> str:
    """Must match `normalizeModelInput` in workers/jobs/stance/input.ts."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"https?://[!-~]+", " ", text)
    text = re.sub("[\u200b-\u200d\ufe0f\ufeff]", "", text)
    return " ".join(text.split())


def read_examples(path: Path) -> list[Example]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        Example(
            normalize_text(row["text"]),
            normalize_text(row.get("targetNatural") or row["target"]),
            row["stance"],
        )
        for row in rows
        # Deep replies were labelled with their thread as context, which the model does not read.
        if row.get("depth", 1) <= 3
    ]


def split_set(directory: Path) -> tuple[list[Example], list[Example]]:
    """Returns training and validation rows. Without `val`, an eighth of the texts is held out."""
    rows = read_examples(directory / "train.jsonl")
    if (directory / "val.jsonl").exists():
        train, validation_rows = rows, read_examples(directory / "val.jsonl")
    else:
        train = [row for row in rows if zlib.crc32(row.text.encode()) % 8]
        validation_rows = [row for row in rows if not zlib.crc32(row.text.encode()) % 8]
    random.Random(0).shuffle(validation_rows)
    return train, validation_rows[:VALIDATION_ROWS]


def read_validation_sets(data_directory: Path) -> dict[str, list[Example]]:
    return {name: split_set(data_directory / name)[1] for name in SETS}
