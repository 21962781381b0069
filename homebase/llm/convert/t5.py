"""T5 and Flan-T5: an encoder and a decoder."""

import re
from pathlib import Path

import numpy as np
from gguf import GGUFWriter

from homebase.llm.convert.architecture import Architecture
from homebase.llm.convert.source import Config, Floats, cannot_convert
from homebase.llm.convert.tokenizers import write_unigram

_OUTER = {
    "shared": "token_embd",
    "lm_head": "output",
    "encoder.final_layer_norm": "enc.output_norm",
    "decoder.final_layer_norm": "dec.output_norm",
    "encoder.embed_tokens": None,  # both are copies of `shared`
    "decoder.embed_tokens": None,
}
_LAYERS = {"enc": ("attn", "ffn"), "dec": ("attn", "cross_attn", "ffn")}
_PARTS = {name: name for name in "qkvo"} | {
    "layer_norm": "norm",
    "relative_attention_bias": "rel_b",
    "wi": "up",
    "wi_0": "gate",
    "wi_1": "up",
    "wo": "down",
}


class T5(Architecture):
    gguf_name = "t5"

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        if config.get("feed_forward_proj", "relu") not in ("relu", "gated-gelu"):
            raise cannot_convert(f"the {config['feed_forward_proj']!r} activation")
        if config.get("relative_attention_max_distance", 128) != 128:  # llama.cpp has this built in
            raise cannot_convert("a T5 whose relative attention does not reach 128 tokens")

    def rename(self, name: str) -> str | None:
        module = name.removesuffix(".weight")
        if block := re.fullmatch(r"(enc|dec)oder\.block\.(\d+)\.layer\.(\d)\.(?:\w+\.)?(\w+)", module):
            stack, number, layer, part = block.groups()
            return f"{stack}.blk.{number}.{_LAYERS[stack][int(layer)]}_{_PARTS[part]}.weight"
        return (outer := _OUTER[module]) and f"{outer}.weight"

    def arrange(self, name: str, weights: Floats) -> Floats:
        # The first T5s tie lm_head and scale its input, which llama.cpp leaves out. Flan does neither.
        scaled = self.config.get("scale_decoder_outputs", self.config.get("tie_word_embeddings", True))
        if scaled and name == "dec.output_norm.weight":
            return weights * np.float32(self.config["d_model"] ** -0.5)
        return weights

    def describe(self, writer: GGUFWriter, folder: Path) -> None:
        config = self.config
        writer.add_block_count(config["num_layers"])
        writer.add_decoder_block_count(config.get("num_decoder_layers") or config["num_layers"])
        writer.add_context_length(config.get("n_positions", 512))
        writer.add_embedding_length(config["d_model"])
        writer.add_feed_forward_length(config["d_ff"])
        writer.add_head_count(config["num_heads"])
        writer.add_key_length(config["d_kv"])
        writer.add_value_length(config["d_kv"])
        writer.add_layer_norm_rms_eps(config["layer_norm_epsilon"])
        writer.add_relative_attn_buckets_count(config["relative_attention_num_buckets"])
        writer.add_decoder_start_token_id(config.get("decoder_start_token_id") or 0)
        write_unigram(writer, folder, config)
