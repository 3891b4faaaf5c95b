"""Fetching the model, and turning it once into the runtime's own 8-bit form. The only use of the network."""

import hashlib
import io
import json
import logging
import os
import re
import shutil
from typing import Any

from squadmem.errors import SquadmemError
from squadmem.meaning import model
from squadmem.model import OnProgress
from squadmem.text import clip, one_line

_FIRST_POSITION = 2  # RoBERTa keeps the rows before it for padding.


def fetch(folder: str, progress: OnProgress) -> None:
    """`progress` hears of megabytes. What an earlier try fetched whole is kept."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO()
            )

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(min(self.n // 10**6, model.DOWNLOAD_MB - 1), model.DOWNLOAD_MB)

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It would print over the app.
    try:
        for name in model.SHA256:
            hf_hub_download(
                model.NAME, name, revision=model.REVISION, local_dir=folder, token=False, tqdm_class=Reporting
            )
    except SquadmemError:
        raise
    except Exception as error:  # The hub's client has no one kind for them.
        raise SquadmemError(
            f"{model.NAME} could not be fetched: {clip(one_line(str(error)), 200)} Try again, or copy its "
            "files from another machine and pass `--from FOLDER`."
        ) from None
    finally:
        progress(model.DOWNLOAD_MB, model.DOWNLOAD_MB)


def _verify(source: str) -> None:
    for name, wanted in model.SHA256.items():
        path = os.path.join(source, name)
        if not os.path.isfile(path):
            raise SquadmemError(
                f"{source} has no {name}. It needs {', '.join(model.SHA256)} of {model.NAME}."
            )
        with open(path, "rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != wanted:
                raise SquadmemError(
                    f"{path} is damaged, or is not of {model.NAME} at revision {model.REVISION[:7]}."
                )


def install(source: str, target: str) -> None:
    """All or nothing. The caller holds a lock."""
    _verify(source)
    shutil.rmtree(staged := target + ".new", ignore_errors=True)  # What a killed try left.
    os.makedirs(staged)
    _converted(source, _install_pieces(source, staged)).save(staged)
    with open(os.path.join(staged, model.SEAL), "w", encoding="ascii") as file:
        file.write(model.seal_of(staged))
    shutil.rmtree(target, ignore_errors=True)
    os.rename(staged, target)


def _install_pieces(source: str, target: str) -> list[str]:
    """Gives each token as the model numbers them: its four marks, and then the pieces."""
    from sentencepiece import sentencepiece_model_pb2

    shutil.copyfile(os.path.join(source, model.PIECES), copy := os.path.join(target, model.PIECES))
    with open(copy, "rb") as file:
        cutter = sentencepiece_model_pb2.ModelProto.FromString(file.read())  # type: ignore[attr-defined]
    pieces = list(cutter.pieces)
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *(one.piece for one in pieces[3:]), "<mask>"]
    del cutter.pieces[:]
    cutter.pieces.extend(one for one in pieces if not re.search(model.NOT_LATIN, one.piece))
    with open(os.path.join(target, model.LATIN_PIECES), "wb") as file:
        file.write(cutter.SerializeToString())
    return tokens


class _Weights:
    def __init__(self, path: str) -> None:
        import ml_dtypes  # noqa: F401  It teaches numpy the file's bfloat16.
        from safetensors.numpy import load_file

        self._tensors = load_file(path)

    def take(self, *names: str) -> Any:
        """Several are stacked."""
        import numpy

        return numpy.concatenate([self._tensors.pop(name) for name in names], dtype=numpy.float32)

    def fill_dense(self, spec: Any, *names: str) -> None:
        spec.weight, spec.bias = (
            self.take(*(f"{name}.{part}" for name in names)) for part in ("weight", "bias")
        )

    def fill_norm(self, spec: Any, block: str) -> None:
        spec.gamma, spec.beta = (self.take(f"{block}.LayerNorm.{part}") for part in ("weight", "bias"))

    def fill_layer(self, spec: Any, layer: str) -> None:
        into_heads, out_of_heads = spec.self_attention.linear
        self.fill_dense(into_heads, *(f"{layer}.attention.self.{one}" for one in ("query", "key", "value")))
        self.fill_dense(out_of_heads, f"{layer}.attention.output.dense")
        self.fill_norm(spec.self_attention.layer_norm, f"{layer}.attention.output")
        self.fill_dense(spec.ffn.linear_0, f"{layer}.intermediate.dense")
        self.fill_dense(spec.ffn.linear_1, f"{layer}.output.dense")
        self.fill_norm(spec.ffn.layer_norm, f"{layer}.output")


def _converted(source: str, tokens: list[str]) -> Any:
    """CTranslate2's own converter needs PyTorch."""
    from ctranslate2 import specs

    with open(os.path.join(source, model.SHAPE), "rb") as file:
        shape = json.load(file)
    weights = _Weights(os.path.join(source, model.WEIGHTS))
    encoder = specs.TransformerEncoderSpec(
        shape["num_hidden_layers"],
        shape["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    words, positions, types = (
        weights.take(f"embeddings.{table}_embeddings.weight") for table in ("word", "position", "token_type")
    )
    encoder.scale_embeddings, encoder.embeddings[0].weight = False, words
    encoder.position_encodings.encodings = positions[_FIRST_POSITION:] + types[0]  # All text is of one type.
    weights.fill_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        weights.fill_layer(layer, f"encoder.layer.{number}")
    whole = specs.TransformerEncoderModelSpec(encoder)
    whole.config.layer_norm_epsilon = shape["layer_norm_eps"]
    whole.register_vocabulary(tokens)
    whole.validate()
    whole.optimize("int8")
    return whole
