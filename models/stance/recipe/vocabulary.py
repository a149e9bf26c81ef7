"""Prunes the multilingual vocabulary to the pieces that Chinese and English need."""

import json
import unicodedata
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from corpus import SETS, split_set

# Its vocabulary serves as a list of English words, beyond those in the training sets.
ENGLISH_WORD_SOURCE = "FacebookAI/roberta-base"


def is_chinese_or_symbol(piece: str) -> bool:
    return all(
        "\u3400" <= char <= "\u9fff" or unicodedata.category(char)[0] in "NPS" for char in piece
    )


def is_latin_letter(piece: str) -> bool:
    return len(piece) == 1 and piece < "\u0250"


def prune_vocabulary(
    tokenizer: Tokenizer, data_directory: Path
) -> tuple[dict[str, Any], list[int]]:
    """Returns the pruned tokenizer.json, and the original id of each of its pieces."""
    english = Tokenizer.from_pretrained(ENGLISH_WORD_SOURCE).get_vocab()
    texts = {word[1:] for word in english if word[0] == "Ġ" and word[1:].isascii()}
    for name in SETS:
        texts.update(
            text for row in split_set(data_directory / name)[0] for text in (row.text, row.target)
        )
    used = {token for encoding in tokenizer.encode_batch(list(texts)) for token in encoding.ids}

    spec = json.loads(tokenizer.to_str())
    pieces = spec["model"]["vocab"]
    kept = [
        index
        for index, (piece, _) in enumerate(pieces)
        if index < 4
        or index in used
        or is_chinese_or_symbol(piece)
        or is_latin_letter(piece.lstrip("▁"))
    ]
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    spec["added_tokens"] = [token for token in spec["added_tokens"] if token["id"] < 4]
    return spec, kept
