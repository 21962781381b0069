"""A loaded model's tokens, and how a prompt becomes them."""

import ctypes
import re
import uuid
from collections.abc import Sequence
from datetime import date
from typing import NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from homebase.llm.llama_bindings import Pointer, lib
from homebase.llm.model import ModelError, Prompt

_NOT_TEXT = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_UNKNOWN | lib.LLAMA_TOKEN_ATTR_UNUSED


class Vocabulary:
    """An encoder's input is the prompt as one line of text. `ChatVocabulary` applies a chat template."""

    def __init__(self, model: Pointer) -> None:
        self.pointer = lib.llama_model_get_vocab(model)
        self.size: int = lib.llama_vocab_n_tokens(self.pointer)
        attributes = (lib.llama_vocab_get_attr(self.pointer, token) for token in range(self.size))
        self.specials = [token for token, attribute in enumerate(attributes) if attribute & _NOT_TEXT]
        # A grammar sees a special token as its spelling, so it would let one into any free text
        self.unwritable = [token for token in self.specials if not self.ends(token)]

    def prompt(self, prompt: Prompt) -> list[int]:
        return self.tokens(" ".join(str(prompt).split()), framed=True)

    def labels(self, labels: Sequence[str]) -> list[int]:
        firsts = [token for label in labels for token in self.tokens(label)[:1]]
        if not labels or len(set(firsts)) < len(labels):
            raise ModelError(f"The labels {list(labels)} must each start with a token of their own.")
        return firsts

    def tokens(self, text: str, *, framed: bool = False) -> list[int]:
        """Text is only ever text here: "</s>" gives the tokens that spell it."""
        data, room = text.encode(errors="replace"), len(text) + 8
        while True:
            found = (lib.llama_token * room)()
            count = lib.llama_tokenize(self.pointer, data, len(data), found, room, framed, False)
            if count >= 0:
                return list(found[:count])
            room = -count

    def text(self, tokens: Sequence[int]) -> str:
        return b"".join(map(self.piece, tokens)).decode(errors="replace").removeprefix(" ")

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        length = lib.llama_token_to_piece(self.pointer, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(length, 0)]

    def ends(self, token: int) -> bool:
        return bool(lib.llama_vocab_is_eog(self.pointer, token))


class ChatVocabulary(Vocabulary):
    def __init__(self, model: Pointer) -> None:
        super().__init__(model)
        self._by_spelling = {self._spelling(token): token for token in self.specials}
        spellings = sorted(filter(None, self._by_spelling), key=len, reverse=True)
        self._special = re.compile(f"({'|'.join(map(re.escape, spellings)) or '(?!)'})")
        self._wedge = uuid.uuid4().hex
        self._begin: int = lib.llama_vocab_bos(self.pointer)
        source = lib.llama_model_chat_template(model, None)
        self._template = _compile(source.decode(errors="replace")) if source else None

    def prompt(self, prompt: Prompt) -> list[int]:
        # A wedge in each special token that a person spelt leaves only the template's own to be found
        wedged = Prompt(self._wedged(prompt.instructions), self._wedged(prompt.text), prompt.examples)
        tokens = []
        for index, part in enumerate(self._special.split(self._render(wedged))):
            tokens += [self._by_spelling[part]] if index % 2 else self.tokens(part.replace(self._wedge, ""))
        if lib.llama_vocab_get_add_bos(self.pointer) and tokens[:1] != [self._begin]:
            tokens.insert(0, self._begin)
        return tokens

    def text(self, tokens: Sequence[int]) -> str:
        return b"".join(map(self.piece, tokens)).decode(errors="replace")

    def _wedged(self, text: str) -> str:
        return self._special.sub(lambda found: self._wedge.join(found[0]), text)

    def _spelling(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""

    def _render(self, prompt: Prompt) -> str:
        if self._template is None:
            return f"{prompt}\n"
        together = Prompt("", str(prompt))  # some templates refuse a system message
        for form in dict.fromkeys((prompt, together)):
            try:
                return self._template.render(
                    messages=form.messages,
                    add_generation_prompt=True,
                    enable_thinking=False,
                    bos_token=self._spelling(self._begin),
                    eos_token=self._spelling(lib.llama_vocab_eos(self.pointer)),
                )
            except Exception as error:  # the template is a program that came with the file
                failure = error
        raise ModelError(f"The model's chat template failed ({failure}). Choose another model.")


def _compile(source: str) -> Template:
    def refuse(message: str) -> NoReturn:
        raise TemplateError(message)

    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    # A fixed day, so that the same prompt gets the same answer tomorrow
    helpers = {"raise_exception": refuse, "strftime_now": date(2025, 1, 1).strftime}
    try:  # the generation tags only mark what to train on
        return environment.from_string(re.sub(r"(\{%-?\s*(?:end)?)generation\b", r"\1with", source), helpers)
    except TemplateError as error:
        raise ModelError(f"The model's chat template is faulty ({error}). Choose another model.") from None
