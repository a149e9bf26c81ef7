"""A minimal forward pass over a Hugging Face BERT or RoBERTa classifier's own weights."""

from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Tokenizer, normalizers
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from corpus import STANCES, Example

MAX_TOKENS = 160
MAX_TARGET_TOKENS = 48

# These layers output only the tokens that the first token attends to most, and the last layer
# only the first token. That saves about a quarter of the work, in training and in inference.
PRUNING_LAYERS = (7, 9)
MIN_KEPT_TOKENS = 11
KEPT_PERCENT = 40


def load_base_model(name: str, layers: int | None = None) -> tuple[Any, Tokenizer]:
    model = AutoModelForSequenceClassification.from_pretrained(
        name,
        id2label=dict(enumerate(STANCES)),
        label2id={stance: index for index, stance in enumerate(STANCES)},
        ignore_mismatched_sizes=True,
        **({"num_hidden_layers": layers} if layers else {}),
    )
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # SentencePiece's own table is close to NFKC, but only NFKC is the same in every runtime.
    if isinstance(tokenizer.normalizer, normalizers.Precompiled | normalizers.Sequence):
        tokenizer.normalizer = normalizers.NFKC()
    return model, tokenizer


def encode_example(tokenizer: Tokenizer, row: Example) -> list[int]:
    target = tokenizer.encode(row.target, add_special_tokens=False)
    text = tokenizer.encode(row.text, add_special_tokens=False)
    target.truncate(MAX_TARGET_TOKENS)
    text.truncate(MAX_TOKENS - len(target) - tokenizer.num_special_tokens_to_add(is_pair=True))
    return list(tokenizer.post_process(target, text).ids)


def get_first_position(model: Any) -> int:
    return 0 if model.config.model_type == "bert" else int(model.config.pad_token_id) + 1


def compute_attention(query: Tensor, key: Tensor, head_count: int) -> Tensor:
    query, key = (x.view(len(x), head_count, -1).transpose(0, 1) for x in (query, key))
    return (query * query.shape[-1] ** -0.5 @ key.transpose(1, 2)).softmax(-1)


def apply_attention(query: Tensor, key: Tensor, value: Tensor, head_count: int) -> Tensor:
    values = value.view(len(value), head_count, -1).transpose(0, 1)
    return (compute_attention(query, key, head_count) @ values).transpose(0, 1).flatten(1)


def prune_tokens(x: Tensor, key: Tensor, to_query: Any, head_count: int) -> Tensor:
    """Returns the first token, and the tokens that it attends to most."""
    count = min(len(x) - 1, MIN_KEPT_TOKENS + len(x) * KEPT_PERCENT // 100)
    with torch.no_grad():
        attention = compute_attention(to_query(x[:1]), key, head_count).sum(0)[0, 1:]
    return x[functional.pad(attention.topk(count).indices + 1, (1, 0))]


def compute_logits(model: Any, batch: Iterable[list[int]]) -> Tensor:
    """Concatenates the rows of `batch`, so that no computation is spent on padding."""
    rows = [torch.tensor(ids) for ids in batch]
    lengths = [len(row) for row in rows]
    positions = torch.cat([torch.arange(length) for length in lengths])
    base, head_count = model.base_model, model.config.num_attention_heads
    embed = base.embeddings
    x = embed.LayerNorm(
        embed.word_embeddings(torch.cat(rows))
        + embed.position_embeddings(positions + get_first_position(model))
        + embed.token_type_embeddings.weight[0]
    )
    for index, layer in enumerate(base.encoder.layer):
        attention, output = layer.attention.self, layer.attention.output
        keys, values = attention.key(x).split(lengths), attention.value(x).split(lengths)
        if layer is base.encoder.layer[-1]:
            x, lengths = torch.cat([row[:1] for row in x.split(lengths)]), [1] * len(lengths)
        elif index in PRUNING_LAYERS:
            pairs = zip(x.split(lengths), keys, strict=True)
            kept = [prune_tokens(row, key, attention.query, head_count) for row, key in pairs]
            x, lengths = torch.cat(kept), [len(row) for row in kept]
        pieces = zip(attention.query(x).split(lengths), keys, values, strict=True)
        x = output.LayerNorm(
            x + output.dense(torch.cat([apply_attention(*piece, head_count) for piece in pieces]))
        )
        hidden = functional.gelu(layer.intermediate.dense(x))
        x = layer.output.LayerNorm(x + layer.output.dense(hidden))
    first = x[:, None]
    logits: Tensor = model.classifier(base.pooler(first) if base.pooler else first)
    return logits


@torch.no_grad()
def predict_logits(model: Any, tokenizer: Tokenizer, rows: list[Example]) -> Tensor:
    ids = [encode_example(tokenizer, row) for row in rows]
    return torch.cat(
        [compute_logits(model, ids[offset : offset + 8]) for offset in range(0, len(ids), 8)]
    )
