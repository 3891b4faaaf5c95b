"""A model of the real one's make, with random weights. It shows the plumbing, and understands nothing."""

import hashlib
import io
import json

from squadmem.meaning import model
from support import PROJECT

WIDTH = 16


def make(folder):
    """Gives the checksums that would pin it."""
    import ml_dtypes
    import numpy
    import sentencepiece
    from safetensors.numpy import save_file

    folder.mkdir()
    pieces, lines = (
        io.BytesIO(),
        (PROJECT / "tests/search/demo_questions.json").read_text("utf-8").split("\n"),
    )
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*lines, "漢字"]),
        model_writer=pieces,
        vocab_size=200,
        character_coverage=1,
        minloglevel=2,
    )
    (folder / model.PIECES).write_bytes(pieces.getvalue())
    shape = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / model.SHAPE).write_text(json.dumps(shape))

    random, layer = numpy.random.default_rng(1), "encoder.layer.0"
    tables = {"word": 202, "position": 514, "token_type": 2}
    tensors = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH)) for name, n in tables.items()
    }
    attention = (f"attention.self.{part}" for part in ("query", "key", "value"))
    for dense in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        tensors[f"{layer}.{dense}.weight"] = random.normal(size=(WIDTH, WIDTH), scale=0.2)
        tensors[f"{layer}.{dense}.bias"] = numpy.zeros(WIDTH)
    for block in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        tensors[f"{block}.LayerNorm.weight"], tensors[f"{block}.LayerNorm.bias"] = (
            numpy.ones(WIDTH),
            numpy.zeros(WIDTH),
        )
    save_file({name: one.astype(ml_dtypes.bfloat16) for name, one in tensors.items()}, folder / model.WEIGHTS)
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in model.SHA256}
