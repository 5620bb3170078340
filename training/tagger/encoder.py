"""A BERT or RoBERTa encoder whose own weights are frozen, and its export without them."""

import json
from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from graphmem.language.hub import model_file

# Where the processor lacks it, bfloat16 is emulated, and many times slower than 32 bits.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Weights:
    """The tensors of a model of the hub, by name."""

    def __init__(self, repository):
        self.config = json.loads(model_file(repository, "config.json").read_text())
        stored = load_file(model_file(repository, "model.safetensors"))
        self._tensors = {name.removeprefix("roberta."): value for name, value in stored.items()}

    def __getitem__(self, name):
        return self._tensors[name]

    def norm(self, name):
        norm = nn.LayerNorm(self.config["hidden_size"], self.config["layer_norm_eps"])
        norm.load_state_dict(
            {part: self[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")}
        )
        return norm


class Linear(nn.Module):
    """A frozen matrix and a low-rank update to it (LoRA)."""

    def __init__(self, weights, name, rank):
        super().__init__()
        weight = weights[f"{name}.weight"]
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("fast", weight.to(PRECISION), persistent=False)
        self.bias = nn.Parameter(weights[f"{name}.bias"].clone())
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) * weight.shape[1] ** -0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))

    def forward(self, rows):
        if torch.onnx.is_in_onnx_export():
            # Weights keep to 7 bits, since sums of 8 overflow on processors without VNNI.
            scale = torch.tensor(((self.weight + self.up @ self.down).abs().amax(1) / 63).tolist())
            return Quantised.apply(rows, self.weight, self.up, self.down, scale, self.bias)
        product = Updated.apply(rows.flatten(0, 1), self.fast, self.up, self.down, self.bias)
        return product.unflatten(0, rows.shape[:2])


class Updated(torch.autograd.Function):
    """The product, with fewer copies than autograd would make."""

    @staticmethod
    def forward(context, rows, weight, up, down, bias):
        rows, up, down = rows.to(PRECISION), up.to(PRECISION), down.to(PRECISION)
        narrow = rows @ down.T
        context.save_for_backward(rows, weight, up, down, narrow)
        return (rows @ weight.T).addmm_(narrow, up.T).add_(bias.to(PRECISION))

    @staticmethod
    def backward(context, slope):
        rows, weight, up, down, narrow = context.saved_tensors
        slope = slope.contiguous()
        back = slope @ up
        of_rows = (slope @ weight).addmm_(back, down)
        return (
            of_rows,
            None,
            (narrow.T.contiguous() @ slope).T,
            back.T.contiguous() @ rows,
            slope.sum(0),
        )


class Quantised(torch.autograd.Function):
    """A product in 8 bits. onnxruntime works out the constant part once, as it loads the graph."""

    @staticmethod
    def forward(_, rows, weight, up, down, scale, bias):
        return functional.linear(rows, weight + up @ down, bias)

    @staticmethod
    def symbolic(graph, rows, weight, up, down, scale, bias):
        op = graph.op
        zero = op("Constant", value_t=torch.zeros(scale.type().sizes(), dtype=torch.int8))
        whole = op("QuantizeLinear", op("Gemm", up, down, weight), scale, zero, axis_i=0)
        whole = op("Transpose", whole, perm_i=[1, 0])
        product = op("com.microsoft::DynamicQuantizeMatMul", rows, whole, scale, zero, bias)
        return product.setType(rows.type().with_sizes([None, None, bias.type().sizes()[0]]))


class Embeddings(nn.Module):
    def __init__(self, weights):
        super().__init__()
        for part in ("word", "position", "token_type"):
            table = weights[f"embeddings.{part}_embeddings.weight"]
            self.register_buffer(part, table, persistent=False)
        self.first = 2 if weights.config["model_type"] == "roberta" else 0
        self.norm = weights.norm("embeddings")

    def forward(self, ids):
        places = self.position[self.first : self.first + ids.shape[1]]
        return self.norm(functional.embedding(ids, self.word) + places + self.token_type[0])


class Layer(nn.Module):
    def __init__(self, weights, index, rank):
        super().__init__()
        name = f"encoder.layer.{index}"
        self.heads = weights.config["num_attention_heads"]
        self.width = weights.config["hidden_size"] // self.heads
        self.projections = nn.ModuleList(
            Linear(weights, f"{name}.attention.self.{part}", rank)
            for part in ("query", "key", "value")
        )
        self.mix = Linear(weights, f"{name}.attention.output.dense", rank)
        self.widen = Linear(weights, f"{name}.intermediate.dense", rank)
        self.narrow = Linear(weights, f"{name}.output.dense", rank)
        self.first_norm = weights.norm(f"{name}.attention.output")
        self.second_norm = weights.norm(f"{name}.output")

    def forward(self, states, padding=None):
        query, key, value = (
            project(states).unflatten(2, (self.heads, self.width)).transpose(1, 2)
            for project in self.projections
        )
        scores = query @ key.transpose(2, 3) * self.width**-0.5
        if padding is not None:
            scores = scores + padding[:, None, None, :]
        mixed = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.mix(mixed))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


def export(module, base, inputs, outputs, path: Path, metadata):
    """Write an ONNX graph that points into the base's file for the base's weights."""
    torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: {1: "tokens"} for name in inputs},
        opset_version=17,
        do_constant_folding=False,
        dynamo=False,
    )
    model = onnx.load(path)
    places = _places(model_file(base, "model.safetensors"))
    for node in [node for node in model.graph.node if node.op_type == "Constant"]:
        if node.attribute[0].t.raw_data in places:
            model.graph.initializer.append(node.attribute[0].t)
            model.graph.initializer[-1].name = node.output[0]
            model.graph.node.remove(node)
    for tensor in model.graph.initializer:
        if tensor.raw_data in places:
            offset, length = places[tensor.raw_data], len(tensor.raw_data)
            onnx.external_data_helper.set_external_data(tensor, "model.safetensors", offset, length)
            tensor.ClearField("raw_data")
        elif tensor.data_type == onnx.TensorProto.FLOAT:
            name, values = tensor.name, onnx.numpy_helper.to_array(tensor)
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype("float16"), f"{name}.16"))
            widen = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    for output in model.graph.output:  # the trace saw one length
        output.type.tensor_type.ClearField("shape")
    del model.graph.value_info[:]
    for node in model.graph.node:
        node.name = node.doc_string = ""
    onnx.helper.set_model_props(model, {key: json.dumps(value) for key, value in metadata.items()})
    path.write_bytes(model.SerializeToString())


def _places(file: Path):
    """The offset of each tensor in a safetensors file, by its bytes."""
    content = file.read_bytes()
    body = 8 + int.from_bytes(content[:8], "little")
    spans = (entry.get("data_offsets", (0, 0)) for entry in json.loads(content[8:body]).values())
    return {
        content[body + start : body + end]: body + start for start, end in spans if end - start > 4
    }
