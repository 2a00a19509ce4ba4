"""Whisper's decoder as two int8 graphs for ONNX Runtime: one reads the sound, and one takes a step in many texts."""

from collections.abc import Callable, Mapping

import numpy as np
from onnx import ModelProto, TensorProto, ValueInfoProto, helper, numpy_helper

HEAD = 64  # the width of one
MOST = 63  # seven bits a weight: with eight, the sums overflow on x86 processors without VNNI
Weights = Callable[[str], np.ndarray]


def quantised(matrix: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `most`, and the scale of each row."""
    scales = np.abs(matrix).max(axis=1, keepdims=True) / most + 1e-12
    return np.round(matrix / scales).astype(np.int8), scales.astype(np.float32)


def sound_graph(weights: Weights, layers: int) -> ModelProto:
    """From the encoding to the keys and values that every step reads."""
    graph, heard = _Graph(weights), dict[str, str]()
    rounded = graph.rounded("encoding")
    for layer in range(layers):
        keys, values = graph.keys_and_values(rounded, f"layers.{layer}.encoder_attn")
        heard |= {f"sound_keys.{layer}": keys, f"sound_values.{layer}": values}
    return graph.model({"encoding": 2}, heard)


def step_graph(weights: Weights, layers: int, embeddings: np.ndarray) -> ModelProto:
    """From new tokens to the log-probabilities of what follows each. `mask` says which tokens each one follows."""
    graph, x, inputs, kept = _Graph(weights), "tokens", {"tokens": 2, "mask": 2}, {}
    for layer in range(layers):
        name = f"layers.{layer}"
        inputs |= {f"{part}.{layer}": 3 for part in ("keys", "values", "sound_keys", "sound_values")}
        own = graph.rounded(graph.norm(x, f"{name}.self_attn_layer_norm"))
        keys, values = graph.keys_and_values(own, f"{name}.self_attn")
        keys = kept[f"all_keys.{layer}"] = graph.add("Concat", f"keys.{layer}", keys, axis=2)
        values = kept[f"all_values.{layer}"] = graph.add("Concat", f"values.{layer}", values, axis=1)
        x = graph.add("Add", x, graph.attention(own, keys, values, f"{name}.self_attn", "mask"))
        asking = graph.rounded(graph.norm(x, f"{name}.encoder_attn_layer_norm"))
        heard = graph.attention(asking, f"sound_keys.{layer}", f"sound_values.{layer}", f"{name}.encoder_attn")
        x = graph.add("Add", x, heard)
        wide = graph.linear(graph.rounded(graph.norm(x, f"{name}.final_layer_norm")), f"{name}.fc1")
        x = graph.add("Add", x, graph.linear(graph.rounded(graph.add("Gelu", wide)), f"{name}.fc2"))
    logits = graph.product(graph.rounded(graph.norm(x, "layer_norm")), embeddings)
    return graph.model(inputs, {"following": graph.add("LogSoftmax", logits), **kept})


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self._weights, self._graph = weights, helper.make_graph([], "decoder", [], [])

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{operator}.{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, names, [output], **attributes))  # type: ignore[arg-type]
        return output

    def norm(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, self._weights(f"{name}.weight"), self._weights(f"{name}.bias"))

    def rounded(self, x: str) -> tuple[str, str]:
        """Bytes, and a scale for each row: the first token's numbers are so large that they would drown the others."""
        peaks = self.add("Add", self.add("ReduceMax", self.add("Abs", x), np.array([1])), np.array(1e-9, np.float32))
        scaled = self.add("Div", x, peaks)
        return self.add("QuantizeLinear", scaled, np.array(1 / 127, np.float32), np.array(128, np.uint8)), peaks

    def product(self, rounded: tuple[str, str], matrix: np.ndarray) -> str:
        whole, scales = quantised(matrix, MOST)
        sums = self.add("MatMulInteger", rounded[0], whole.T, np.array(128, np.uint8))
        return self.add(
            "Mul", self.add("Mul", self.add("Cast", sums, to=TensorProto.FLOAT), scales.T / 127), rounded[1]
        )

    def linear(self, rounded: tuple[str, str], name: str) -> str:
        return self.add("Add", self.product(rounded, self._weights(f"{name}.weight")), self._weights(f"{name}.bias"))

    def keys_and_values(self, rounded: tuple[str, str], name: str) -> tuple[str, str]:
        """[heads, width, places] and [heads, places, width]. The keys have no bias, and take the attention's scale."""
        keys = self.product(rounded, self._weights(f"{name}.k_proj.weight") * HEAD**-0.5)
        return self._by_head(keys, [1, 2, 0]), self._by_head(self.linear(rounded, f"{name}.v_proj"), [1, 0, 2])

    def attention(self, rounded: tuple[str, str], keys: str, values: str, name: str, mask: str = "") -> str:
        fits = self.add("MatMul", self._by_head(self.linear(rounded, f"{name}.q_proj"), [1, 0, 2]), keys)
        found = self.add("MatMul", self.add("Softmax", self.add("Add", fits, mask) if mask else fits), values)
        joined = self.add("Reshape", self.add("Transpose", found, perm=[1, 0, 2]), np.array([0, -1]))
        return self.linear(self.rounded(joined), f"{name}.out_proj")

    def model(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> ModelProto:
        """`inputs` gives the number of dimensions of each."""
        self._graph.input.extend(_floats(name, [None] * rank) for name, rank in inputs.items())
        self._graph.output.extend(_floats(name, None) for name in outputs)
        self._graph.node.extend(helper.make_node("Identity", [made], [name]) for name, made in outputs.items())
        return helper.make_model(self._graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def _by_head(self, x: str, order: list[int]) -> str:
        return self.add("Transpose", self.add("Reshape", x, np.array([0, -1, HEAD])), perm=order)

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant.{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.array(array, order="C"), name))
        return name


def _floats(name: str, shape: list[None] | None) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
