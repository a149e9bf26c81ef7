"""Converts a checkpoint to a model directory: pruned, calibrated on validation data, and int8."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from corpus import STANCES, Example, normalize_text, read_validation_sets
from encoder import encode_example, load_base_model, predict_logits
from graph import build_model
from vocabulary import prune_vocabulary

NAME = "stancevane-minilm"
TOKENIZER_CONFIG = {
    "tokenizer_class": "XLMRobertaTokenizer",
    "model_max_length": 512,
    **{f"{role}_token": "<s>" for role in ("bos", "cls")},
    **{f"{role}_token": "</s>" for role in ("eos", "sep")},
    **{f"{role}_token": f"<{role}>" for role in ("pad", "unk")},
}


def run_graph(graph: bytes, inputs: list[list[int]]) -> Tensor:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    feeds = ({"input_ids": [ids], "attention_mask": [[1] * len(ids)]} for ids in inputs)
    return torch.tensor(np.concatenate([session.run(["logits"], feed)[0] for feed in feeds]))


def write_json(path: Path, content: Any, indent: int | None = 2) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8")


def record_reference(
    directory: Path,
    model: Any,
    full_tokenizer: Tokenizer,
    pruned_tokenizer: Tokenizer,
    temperature: float,
) -> None:
    """Records token ids and probabilities, which a test compares with the TypeScript scorer's."""
    cases = json.loads((Path(__file__).parent / "reference-posts.json").read_text(encoding="utf-8"))
    rows = [
        Example(normalize_text(case["text"]), normalize_text(case["target"]), "") for case in cases
    ]
    inputs = [encode_example(pruned_tokenizer, row) for row in rows]
    int8 = (
        run_graph((directory / "onnx/model_quantized.onnx").read_bytes(), inputs)
        .softmax(1)
        .tolist()
    )
    fp32 = (predict_logits(model, full_tokenizer, rows) / temperature).softmax(1).tolist()
    recorded = [
        {**case, "ids": ids, "int8": quantized, "fp32": exact}
        for case, ids, quantized, exact in zip(cases, inputs, int8, fp32, strict=True)
    ]
    write_json(directory / "reference.json", recorded, indent=None)


def export_model(
    data_directory: Path, checkpoint: Path, directory: Path, validation_row_count: int = 300
) -> None:
    torch.set_num_threads(1)
    saved = torch.load(checkpoint)
    model, tokenizer = load_base_model(saved["base"], saved["layers"])
    model.load_state_dict(saved["average"], strict=False)
    model.eval()
    spec, kept_ids = prune_vocabulary(tokenizer, data_directory)
    pruned_tokenizer = Tokenizer.from_str(json.dumps(spec))

    rows = [
        row
        for validation_rows in read_validation_sets(data_directory).values()
        for row in validation_rows[:validation_row_count]
    ]
    labels = torch.tensor([STANCES.index(row.stance) for row in rows])
    logits = run_graph(
        build_model(model, kept_ids, 1).SerializeToString(),
        [encode_example(pruned_tokenizer, r) for r in rows],
    )
    temperatures = torch.arange(0.5, 4, 0.02).tolist()
    temperature = min(
        temperatures, key=lambda t: functional.cross_entropy(logits / t, labels).item()
    )
    exact = predict_logits(model, tokenizer, rows[::4]).argmax(1)
    for name, predictions in ("fp32", exact), ("int8", logits[::4].argmax(1)):
        accuracy = (predictions == labels[::4]).float().mean()
        print(f"{name}: accuracy {accuracy:.3f} on {len(exact)} rows")
    print(f"agreement: {(exact == logits[::4].argmax(1)).float().mean():.3f}")
    print(f"step {saved['step']}, {len(kept_ids)} pieces, temperature {temperature:.2f}")

    (directory / "onnx").mkdir(parents=True, exist_ok=True)
    graph = build_model(model, kept_ids, temperature)
    (directory / "onnx/model_quantized.onnx").write_bytes(graph.SerializeToString())
    write_json(directory / "tokenizer.json", spec, indent=None)
    write_json(directory / "tokenizer_config.json", TOKENIZER_CONFIG)
    config = {**model.config.to_diff_dict(), "vocab_size": len(kept_ids)}
    write_json(directory / "config.json", {"name": NAME, "languages": ["en", "zh"], **config})
    record_reference(directory, model, tokenizer, pruned_tokenizer, temperature)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="directory with a subdirectory per stance set")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--rows", type=int, default=300, help="validation rows per set")
    options = parser.parse_args()
    export_model(options.data, options.checkpoint, options.output_directory, options.rows)
