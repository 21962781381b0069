"""From a sentence to its meaning, or to the reason it has no sure one.

Words become typed tokens (`lexer`), runs of tokens become phrases (`amounts`, `dates`, `hours`, `groups`,
`approvals`, `things`), and each statement is read for its `stance` and its `scope`. No stage skips a token
that it does not know: whatever is left over declines the sentence, unless it is a plain reason (`remarks`).
"""

from homebase.authority.rules.english.lexer import Lexer
from homebase.authority.rules.english.sentence import Meaning, read

__all__ = ["Lexer", "Meaning", "read"]
