"""Writes the classifier as an ONNX graph of fused operators with int8 weights."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from encoder import KEPT_PERCENT, MIN_KEPT_TOKENS, PRUNING_LAYERS, get_first_position

CONTRIB_OPERATORS = {
    "DynamicQuantizeMatMul",
    "MultiHeadAttention",
    "SkipLayerNormalization",
    "Gelu",
}
# Seven bits: without VNNI, the processor's sum of two int8 products can saturate.
WEIGHT_LIMIT = 63


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add_constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, op: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self.add_constant(x) for x in inputs]
        name = name or f"{op}_{len(self.nodes)}"
        domain = "com.microsoft" if op in CONTRIB_OPERATORS else ""
        self.nodes.append(helper.make_node(op, names, [name], domain=domain, **attributes))
        return name

    def add_linear(self, x: str, layer: Any) -> str:
        weight, scale = quantize_rows(layer.weight, WEIGHT_LIMIT)
        columns = weight.T.contiguous()
        return self.add("DynamicQuantizeMatMul", x, columns, scale[:, 0], "", layer.bias)

    def add_and_norm(self, x: str, skip: str, norm: Any) -> str:
        return self.add("SkipLayerNormalization", x, skip, norm.weight, norm.bias, epsilon=norm.eps)


def quantize_rows(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / limit
    return (weight / scale).round().to(torch.int8), scale


def add_embeddings(graph: Graph, model: Any, kept_ids: list[int]) -> str:
    embed = model.base_model.embeddings
    table, scale = quantize_rows(embed.word_embeddings.weight[kept_ids], 127)
    rows = graph.add("Cast", graph.add("Gather", table, "input_ids"), to=TensorProto.FLOAT)
    words = graph.add("Mul", rows, graph.add("Gather", scale, "input_ids"))
    positions = embed.position_embeddings.weight[get_first_position(model) :]
    length = graph.add("Shape", "input_ids", start=1)
    offsets = graph.add(
        "Slice", positions + embed.token_type_embeddings.weight[0], [0], length, [0]
    )
    return graph.add_and_norm(words, offsets, embed.LayerNorm)


def add_token_selection(graph: Graph, query: str, key: str, mask: str, config: Any) -> str:
    """Returns the positions that `prune_tokens` in encoder.py keeps."""
    add, head_count = graph.add, config.num_attention_heads
    scale = np.float32((config.hidden_size // head_count) ** -0.5)
    products = add("Mul", key, add("Mul", add("Slice", query, [0], [1], [1]), scale))
    scores = add("ReduceSum", add("Reshape", products, [0, 0, head_count, -1]), [3], keepdims=0)
    padding = add("Log", add("Cast", add("Unsqueeze", mask, [2]), to=TensorProto.FLOAT))
    attention = add("ReduceSum", add("Softmax", add("Add", scores, padding), axis=1), [2])
    length = add("Shape", mask, start=1)
    share = add("Add", add("Div", add("Mul", length, [KEPT_PERCENT]), [100]), [MIN_KEPT_TOKENS])
    count = add("Min", add("Sub", length, [1]), share)
    best = add("TopK", add("Slice", attention, [1], length, [1]), count, axis=1)
    graph.nodes[-1].output.append(f"{best}_positions")
    return add("Pad", add("Add", f"{best}_positions", [1]), [0, 1, 0, 0, 0, 0])


@torch.no_grad()
def build_model(model: Any, kept_ids: list[int], temperature: float) -> onnx.ModelProto:
    graph, config = Graph(), model.config
    mask = graph.add("Cast", "attention_mask", to=TensorProto.INT32)
    x = add_embeddings(graph, model, kept_ids)
    layers = model.base_model.encoder.layer
    for index, layer in enumerate(layers):
        attention, output = layer.attention.self, layer.attention.output
        key, value = graph.add_linear(x, attention.key), graph.add_linear(x, attention.value)
        if index == 1:  # For audience profiles. Later layers retain little but the stance.
            graph.add("Identity", x, name="last_hidden_state")
        if layer is layers[-1]:
            x = graph.add("Slice", x, [0], [1], [1])
        query, key_mask = graph.add_linear(x, attention.query), mask
        if index in PRUNING_LAYERS:
            kept = add_token_selection(graph, query, key, mask, config)
            x, query, mask = (
                graph.add("GatherND", t, kept, batch_dims=1) for t in (x, query, mask)
            )
        head_count = config.num_attention_heads
        mixed = graph.add(
            "MultiHeadAttention", query, key, value, "", key_mask, num_heads=head_count
        )
        x = graph.add_and_norm(graph.add_linear(mixed, output.dense), x, output.LayerNorm)
        hidden = graph.add("Gelu", graph.add_linear(x, layer.intermediate.dense))
        x = graph.add_and_norm(
            graph.add_linear(hidden, layer.output.dense), x, layer.output.LayerNorm
        )
    dense, final = model.classifier.dense, model.classifier.out_proj
    first = graph.add("Flatten", x)
    pooled = graph.add("Tanh", graph.add("Gemm", first, dense.weight, dense.bias, transB=1))
    weight, bias = final.weight / temperature, final.bias / temperature
    graph.add("Gemm", pooled, weight, bias, transB=1, name="logits")

    describe_value, tokens = helper.make_tensor_value_info, ["batch", "tokens"]
    inputs = [
        describe_value(name, TensorProto.INT64, tokens) for name in ("input_ids", "attention_mask")
    ]
    outputs = [
        describe_value("logits", TensorProto.FLOAT, ["batch", 3]),
        describe_value("last_hidden_state", TensorProto.FLOAT, [*tokens, config.hidden_size]),
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "stance", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
