"""Exports the two baseline models of `npm run bench`, with the stock exporter.

Both use the bundled tokenizer, so all three models read the same tokens. Their weights are random,
which does not affect their speed.
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoConfig, AutoModelForSequenceClassification

MODEL_DIRECTORY = Path(__file__).parent.parent


def export_baseline(directory: Path, **config_overrides: Any) -> Path:
    (directory / "onnx").mkdir(parents=True, exist_ok=True)
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        shutil.copy(MODEL_DIRECTORY / name, directory)
    config = AutoConfig.from_pretrained(MODEL_DIRECTORY, **config_overrides)
    model = AutoModelForSequenceClassification.from_config(config, attn_implementation="eager")
    ids, input_names = torch.full((2, 16), 5), ["input_ids", "attention_mask"]
    torch.onnx.export(
        model.eval(),
        (ids, torch.ones_like(ids)),
        directory / "onnx/model.onnx",
        input_names=input_names,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in input_names},
        opset_version=17,
        dynamo=False,
    )
    return directory / "onnx/model.onnx"


def main() -> None:
    output_directory = Path(sys.argv[1])
    export_baseline(output_directory / "paper", hidden_size=768, intermediate_size=3072)
    stock_path = export_baseline(output_directory / "stock")
    quantize_dynamic(
        stock_path,
        stock_path.with_name("model_quantized.onnx"),
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )


if __name__ == "__main__":
    main()
