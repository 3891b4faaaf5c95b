"""Syntax colours for a code block, by role. Pygments loads when the first one is drawn."""

from functools import lru_cache

from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from rich.text import Text

_ROLES = (
    (token.Comment, "muted"),
    (token.Keyword, "secondary"),
    (token.Operator.Word, "secondary"),
    (token.String, "good"),
    (token.Number, "warning"),
    (token.Name.Function, "primary"),
    (token.Name.Class, "primary"),
    (token.Name.Tag, "primary"),
    (token.Name.Attribute, "primary"),
    (token.Name.Builtin, "code"),
    (token.Name.Variable, "code"),
    (token.Generic.Inserted, "good"),
    (token.Generic.Deleted, "error"),
    (token.Generic.Prompt, "muted"),
)
_LONGEST_LINE = 500  # Some lexers take very long over a long line.


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    """Asked for a name that it lacks, Pygments would go through every installed package."""
    if language != "text" and any(language in names for _, names, _, _ in get_all_lexers(plugins=False)):
        return get_lexer_by_name(language, stripnl=False, ensurenl=True)
    return None


def coloured(code: str, language: str) -> Text:
    """The text is never the lexer's, so no word can change."""
    lexer = _lexer(language.lower()) if max(map(len, code.split("\n"))) <= _LONGEST_LINE else None
    text, at = Text(code, "" if lexer else "code", overflow="fold"), 0
    for kind, piece in lexer.get_tokens(code) if lexer else ():
        if role := next((role for family, role in _ROLES if token.is_token_subtype(kind, family)), None):
            text.stylize(role, at, at + len(piece))
        at += len(piece)
    return text
