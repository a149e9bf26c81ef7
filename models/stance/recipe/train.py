"""Fine-tunes the encoder. If interrupted, the same command resumes from the checkpoint."""

import argparse
import itertools
import os
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from sklearn.metrics import f1_score
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from corpus import STANCES, Example, read_validation_sets
from encoder import compute_logits, encode_example, load_base_model, predict_logits
from export import export_model
from mix import STAGES, iterate_examples

BATCH_SIZE = 32
WARMUP_STEPS = 40
LAYER_DECAY = 0.92
TOKEN_DROPOUT = 0.05
CHECKPOINT_SECONDS = 120
MAIN_SETS = ("nlpcc2016", "semeval2016", "c-stance", "vast")

Item = tuple[list[int], tuple[float, ...]]


def build_parameter_groups(model: Any) -> list[dict[str, Any]]:
    """Lower layers learn more slowly. The word embeddings stay frozen, which keeps rare words
    and the two languages aligned."""
    depth = model.config.num_hidden_layers
    groups = []
    for name, parameter in model.named_parameters():
        if "embeddings" in name:
            parameter.requires_grad_(False)
            continue
        layer = re.search(r"layer\.(\d+)\.", name)
        scale = LAYER_DECAY ** (depth - 1 - int(layer[1])) if layer else 3.0
        groups.append({"params": [parameter], "scale": scale})
    return groups


def report_validation(model: Any, tokenizer: Tokenizer, data_directory: Path, rows: int) -> None:
    for name, validation_rows in read_validation_sets(data_directory).items():
        if name in MAIN_SETS:
            labels = [STANCES.index(row.stance) for row in validation_rows[:rows]]
            logits = predict_logits(model, tokenizer, validation_rows[:rows])
            f1 = 100 * f1_score(labels, logits.argmax(1), average=None, labels=[0, 1, 2])
            print(f"{name}: macro-F1 {f1.mean():.1f}, F_avg {f1[::2].mean():.1f}", flush=True)


def iterate_schedule(data_directory: Path, seed: int) -> Iterator[tuple[list[Example], float]]:
    """Yields each step's batch and learning rate."""
    for stage, (steps, peak, decay_share) in enumerate(STAGES):
        stream = iterate_examples(data_directory, stage, seed)
        for step in range(steps):
            rate = peak * min((step + 1) / WARMUP_STEPS, 1, (steps - step) / (decay_share * steps))
            yield list(itertools.islice(stream, BATCH_SIZE)), rate


def train_encoder(options: argparse.Namespace) -> None:
    # Packed batches come in thousands of shapes, and oneDNN compiles a kernel for each.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "20000")
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    model, tokenizer = load_base_model(options.base, options.layers)
    groups = build_parameter_groups(model)
    learned = {name: p for name, p in model.named_parameters() if p.requires_grad}
    parameters = list(learned.values())
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    average = {name: p.detach().clone() for name, p in learned.items()}
    step = 0
    if options.checkpoint.exists():
        saved = torch.load(options.checkpoint)
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        average, step = saved["average"], saved["step"]

    def save_checkpoint() -> None:
        partial = options.checkpoint.with_suffix(".partial")
        state = {"base": options.base, "layers": options.layers, "step": step, "average": average}
        torch.save({**state, "weights": learned, "optimizer": optimizer.state_dict()}, partial)
        partial.replace(options.checkpoint)

    special = set(tokenizer.get_added_tokens_decoder())
    rng = random.Random(options.seed + step)

    def encode_with_dropout(row: Example) -> list[int]:
        ids = encode_example(tokenizer, row)
        start = next(offset for offset, token in enumerate(ids) if offset and token in special)
        if len(ids) - start < 24:  # Dropping a token could change the stance of a short post.
            return ids
        kept = [t for t in ids[start:] if t in special or rng.random() > TOKEN_DROPOUT]
        return ids[:start] + kept

    def compute_gradients(part: list[Item]) -> tuple[float, tuple[Tensor, ...]]:
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            logits = compute_logits(model, [ids for ids, _ in part]).float()
        labels = torch.tensor([label for _, label in part])
        loss = functional.cross_entropy(logits, labels, reduction="sum") / BATCH_SIZE
        return loss.item(), torch.autograd.grad(loss, parameters)

    saved_at, losses = time.monotonic(), []
    # Each thread takes a part of the batch: on few cores this is faster than parallel products.
    with ThreadPoolExecutor(options.threads) as pool:
        for rows, rate in itertools.islice(
            iterate_schedule(options.data, options.seed), step, options.stop
        ):
            parts: list[list[Item]] = [[] for _ in range(options.threads)]
            batch = [(encode_with_dropout(row), row.get_label()) for row in rows]
            for item in sorted(batch, key=lambda item: -len(item[0])):
                min(parts, key=lambda part: sum(len(ids) for ids, _ in part)).append(item)
            results = list(pool.map(compute_gradients, parts))
            for parameter, first, *rest in zip(parameters, *(g for _, g in results), strict=True):
                parameter.grad = sum(rest, first)
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            step += 1
            for group in optimizer.param_groups:
                group["lr"] = rate * group["scale"]
            optimizer.step()
            for name, parameter in learned.items():
                average[name].lerp_(parameter.detach(), max(10 / (step + 9), 0.002))
            losses.append(sum(loss for loss, _ in results))
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save_checkpoint()
                mean = sum(losses) / len(losses)
                print(f"{time.strftime('%X')} step {step}: loss {mean:.3f}", flush=True)
                saved_at, losses = time.monotonic(), []
    save_checkpoint()
    model.load_state_dict(average, strict=False)
    report_validation(model, tokenizer, options.data, options.report_rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="directory with a subdirectory per stance set")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--base", default="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
    parser.add_argument("--layers", type=int, help="keep only the first layers of the base")
    parser.add_argument("--stop", type=int, help="stop at this step, to compare bases")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--bfloat16", action="store_true", help="faster with AVX-512 BF16 or AMX")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--report-rows", type=int, default=400)
    parser.add_argument("--export", type=Path, help="then write the model to this directory")
    arguments = parser.parse_args()
    train_encoder(arguments)
    if arguments.export:
        export_model(arguments.data, arguments.checkpoint, arguments.export)
