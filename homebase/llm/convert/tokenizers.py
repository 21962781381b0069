"""tokenizer.json as GGUF metadata: byte-level BPE for chat models, unigram for T5."""

import base64
from collections.abc import Iterator
from pathlib import Path

from gguf import GGUFWriter, TokenType

from homebase.llm.convert.source import Config, cannot_convert, read_json

# llama.cpp takes the name of a pre-tokenizer, not its pattern
_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
_REST = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
_PRE_TOKENIZERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_WORDS + r"\p{N}{1,3}" + _REST, "ByteLevel"): "llama-bpe",
    (_WORDS + r"\p{N}" + _REST, "ByteLevel"): "qwen2",
}


def write_byte_pairs(writer: GGUFWriter, folder: Path, config: Config) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    settings = read_json(folder / "tokenizer_config.json", optional=True)
    model = tokenizer["model"]
    splits = tuple(
        step.get("pattern", {}).get("Regex", step["type"]) for step in _steps(tokenizer["pre_tokenizer"])
    )
    if model["type"] != "BPE" or splits not in _PRE_TOKENIZERS:
        raise cannot_convert("this tokenizer; I know the byte-level ones of Llama 3, SmolLM and Qwen2")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[splits])
    tokens = _write_tokens(writer, {id_: text for text, id_ in model["vocab"].items()}, tokenizer, config)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in model["merges"]])
    for role, add in (("bos", writer.add_bos_token_id), ("eos", writer.add_eos_token_id)):
        named, listed = settings.get(f"{role}_token"), config.get(f"{role}_token_id")
        if named:
            add(tokens.index(named if isinstance(named, str) else named["content"]))
        elif listed is not None:
            add(listed if isinstance(listed, int) else listed[0])
    starts = (step["single"][0] for step in _steps(tokenizer.get("post_processor")) if "single" in step)
    writer.add_add_bos_token(any("SpecialToken" in start for start in starts))
    template_file = folder / "chat_template.jinja"
    template = template_file.read_text("utf-8") if template_file.is_file() else settings.get("chat_template")
    if template:
        writer.add_chat_template(template)


def write_unigram(writer: GGUFWriter, folder: Path, config: Config) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    pieces = tokenizer["model"]["vocab"]
    if not isinstance(pieces, list):
        raise cannot_convert("a T5 whose tokenizer is not a unigram one")
    writer.add_tokenizer_model("t5")
    writer.add_tokenizer_pre("default")
    tokens = _write_tokens(writer, {id_: text for id_, (text, _) in enumerate(pieces)}, tokenizer, config)
    writer.add_token_scores([float(score) for _, score in pieces] + [-1e4] * (len(tokens) - len(pieces)))
    for step in _steps(tokenizer.get("normalizer")):
        if step.get("precompiled_charsmap"):
            writer.add_precompiled_charsmap(base64.b64decode(step["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_unk_token_id(tokenizer["model"]["unk_id"])
    writer.add_pad_token_id(config["pad_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_add_eos_token(True)


def _write_tokens(writer: GGUFWriter, texts: dict[int, str], tokenizer: Config, config: Config) -> list[str]:
    entries = {id_: (text, TokenType.NORMAL) for id_, text in texts.items()}
    for added in tokenizer.get("added_tokens", []):
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        entries[added["id"]] = (added["content"], kind)
    # The embedding table is often padded beyond the last token, and llama.cpp wants a token for each row
    rows = [entries.get(id_, (f"[PAD{id_}]", TokenType.UNUSED)) for id_ in range(config["vocab_size"])]
    tokens = [text for text, _ in rows]
    writer.add_token_list(tokens)
    writer.add_token_types([int(kind) for _, kind in rows])
    return tokens


def _steps(stage: Config | None) -> Iterator[Config]:
    """The steps of one stage of a tokenizer, which may be a sequence, a single step or absent."""
    if stage and stage["type"] == "Sequence":
        for step in stage.get("pretokenizers") or stage.get("normalizers") or stage.get("processors") or []:
            yield from _steps(step)
    elif stage:
        yield stage
