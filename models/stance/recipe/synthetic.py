"""Synthetic, model-labelled examples for what the public sets lack."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpus import STANCES, Example, normalize_text

DIRECTORY = Path(__file__).parent / "synthetic"


def load_table(name: str) -> Any:
    return json.loads((DIRECTORY / name).read_text(encoding="utf-8"))


def invert_stance(stance: str) -> str:
    return STANCES[2 - STANCES.index(stance)]


WORDINGS: dict[str, dict[str, list[str]]] = load_table("targets.json")


def rewrite_target(row: Example, rng: random.Random) -> Example:
    """Varies a set's fixed target, so that the model reads it instead of memorizing it."""
    wordings, draw = WORDINGS.get(row.target), rng.random()
    if wordings and not row.soft and draw < 0.08:
        return Example(
            row.text, normalize_text(rng.choice(wordings["opposite"])), invert_stance(row.stance)
        )
    if wordings and draw < 0.3:
        return replace(row, target=normalize_text(rng.choice(wordings["same"])))
    return row


def read_posts(kind: str) -> list[Example]:
    """Posts on many subjects with several targets each, or replies that never name theirs."""
    files = sorted(DIRECTORY.glob(f"{kind}-*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    return [
        Example(normalize_text(row["text"]), normalize_text(target), stance)
        for row in rows
        for stance in STANCES
        for target in row.get(stance, [])
    ]


def generate_comments(rng: random.Random) -> Iterator[Example]:
    """Reviews and replies that never name what they are about, as most real comments do."""
    # The public Chinese sets have some of these, and the English ones none.
    domains = 2 * load_table("comments-en.json") + load_table("comments-zh.json")
    while True:
        domain, stance = rng.choice(domains), rng.choice(STANCES)
        target = rng.choice(domain["targets"])
        parts = [rng.choice(domain[stance])]
        if rng.random() < 0.2:
            parts.insert(rng.randrange(2), rng.choice(domain[rng.choice([stance, "neutral"])]))
        yield Example(
            normalize_text(" ".join(parts).replace("{T}", target)), normalize_text(target), stance
        )


def generate_patterns(rng: random.Random) -> Iterator[Example]:
    """Negated targets, posts for one thing and against another, plain news and small talk."""
    languages = list(load_table("patterns.json").values())
    while True:
        words = rng.choice(languages)
        thing, other = rng.sample(words["things"], 2)
        kind = rng.choice(["favor", "against", "news", *2 * ["chatter"], *3 * ["contrast"], "pair"])
        stance = kind if kind in STANCES else "neutral"
        if kind == "contrast":
            text = rng.choice(words[kind]).replace("{A}", thing).replace("{B}", other)
            thing, stance = rng.choice([(thing, "favor"), (other, "against")])
        elif kind == "pair":
            stance = rng.choice(["favor", "against"])
            opinion = rng.choice(words[stance]).replace("{T}", thing)
            other_opinion = rng.choice(words[invert_stance(stance)]).replace("{T}", other)
            text = " ".join(rng.sample([opinion, other_opinion], 2))
        else:
            text = rng.choice(words[kind]).replace("{T}", thing)
        wording = rng.choice(["", "", "", "claimsFor", "claimsAgainst"])
        target = rng.choice(words[wording]).replace("{T}", thing) if wording else thing
        stance = invert_stance(stance) if wording == "claimsAgainst" else stance
        yield Example(normalize_text(text), normalize_text(target), stance)


def generate_verdicts(rng: random.Random) -> Iterator[Example]:
    """Plain praise and criticism with a varied vocabulary, at times negated."""
    things = {language: words["things"] for language, words in load_table("patterns.json").items()}
    languages = list(load_table("verdicts.json").items())
    while True:
        language, words = rng.choice(languages)
        thing, stance = rng.choice(things[language]), rng.choice(["favor", "against"])
        is_negated = rng.random() < 0.15
        template = rng.choice(words["opposite" if is_negated else "same"])
        text = template.replace("{T}", thing).replace("{W}", rng.choice(words[stance]))
        yield Example(
            normalize_text(text),
            normalize_text(thing),
            invert_stance(stance) if is_negated else stance,
        )
