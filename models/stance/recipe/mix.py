"""The stages of training, and the infinite, seeded stream of examples for each."""

import random
from collections.abc import Iterator
from pathlib import Path

from corpus import SETS, Example, split_set
from synthetic import (
    generate_comments,
    generate_patterns,
    generate_verdicts,
    read_posts,
    rewrite_target,
)
from teacher import generate_teacher_examples

# Steps, the peak learning rate, and the share of the steps over which it decays to 0.
STAGES = ((6600, 1.2e-4, 0.3), (1200, 6e-5, 0.7))

# How often each kind is drawn in each stage. Sets with many targets generalize best to unseen
# ones, and the two small shared-task sets are repeated. The second stage has more English.
WEIGHTS = {
    "c-stance": (30, 16),
    "vast": (8, 32),
    "nlpcc2016": (17, 7),
    "semeval2016": (12, 5),
    "c-mtcsd": (6, 2),
    "taisd": (2, 1),
    "p-stance": (3, 3),
    "covid19-stance": (3, 3),
    "ibm-argq30k": (6, 7),
    "taught nlpcc2016": (22, 7),
    "taught semeval2016": (13, 5),
    "posts": (20, 16),
    "replies": (0, 12),
    "comments": (3, 3),
    "patterns": (7, 4),
    "verdicts": (5, 3),
}
# The sets with a teacher, and the lengths of its n-grams.
TEACHER_SETS = {"nlpcc2016": (1, 3), "semeval2016": (2, 5)}


def cycle_shuffled(rows: list[Example], rng: random.Random) -> Iterator[Example]:
    while True:
        yield from rng.sample(rows, len(rows))


def iterate_examples(data_directory: Path, stage: int, seed: int) -> Iterator[Example]:
    rng = random.Random(seed + stage)
    rows = {name: split_set(data_directory / name)[0] for name in SETS}
    rows |= {kind: read_posts(kind) for kind in ("posts", "replies")}
    for name, lengths in TEACHER_SETS.items():
        rows[f"taught {name}"] = list(generate_teacher_examples(rows[name], lengths, rng))
    streams = {name: cycle_shuffled(examples, rng) for name, examples in rows.items()}
    streams |= {
        "comments": generate_comments(rng),
        "patterns": generate_patterns(rng),
        "verdicts": generate_verdicts(rng),
    }
    kinds, weights = list(streams), [WEIGHTS[kind][stage] for kind in streams]
    while True:
        yield rewrite_target(next(streams[rng.choices(kinds, weights)[0]]), rng)
