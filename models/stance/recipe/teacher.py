"""Distils character n-gram classifiers, one for each target of a small set.

A few hundred posts a target are too few for the encoder to learn which words each side uses, and
a linear model learns just that. It labels new posts, spliced from pieces of the training posts.
"""

import random
import re
from collections.abc import Iterator

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from corpus import STANCES, Example

SPLICES_PER_TARGET = 6000
# A Chinese clause, or a few English words.
PIECE = re.compile(r"[^,!?;。 ]*[\u3400-\u9fff][^,!?;。]*[,!?;。]*|(?:\S+ ?){1,5}")


def splice_texts(texts: list[str], rng: random.Random) -> str:
    """Two to five pieces of one or two posts, in any order."""
    pieces = [
        piece for text in rng.sample(texts, rng.randint(1, 2)) for piece in PIECE.findall(text)
    ]
    return " ".join(" ".join(rng.sample(pieces, min(len(pieces), rng.randint(2, 5)))).split())


def generate_teacher_examples(
    rows: list[Example], lengths: tuple[int, int], rng: random.Random
) -> Iterator[Example]:
    for target in sorted({row.target for row in rows}):
        examples = [row for row in rows if row.target == target]
        texts = [row.text for row in examples]
        vectorizer = TfidfVectorizer(
            analyzer="char", ngram_range=lengths, sublinear_tf=True, min_df=2
        )
        teacher = make_pipeline(vectorizer, LogisticRegression(C=20, max_iter=300))
        teacher.fit(texts, [STANCES.index(row.stance) for row in examples])
        splices = [text for _ in range(SPLICES_PER_TARGET) if (text := splice_texts(texts, rng))]
        for text, probabilities in zip(splices, teacher.predict_proba(splices), strict=True):
            yield Example(
                text, target, STANCES[probabilities.argmax()], tuple(probabilities.tolist())
            )
