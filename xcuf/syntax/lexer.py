"""xDSL's lexer, with the common tokens matched by one regular expression."""

import re

from xdsl.utils.lexer import Span, Token
from xdsl.utils.mlir_lexer import (
    KIND_BY_PUNCTUATION_SPELLING,
    MLIRLexer,
    MLIRToken,
    MLIRTokenKind,
    StringLiteral,
)

_SUFFIX = r"(?:\d+|[a-zA-Z$._-][\w$.-]*)"
_TOKEN = re.compile(
    r"\s*(?:(->|[:,()}\[\]<>=?*|]|\{(?!-#))|([a-zA-Z_][\w$.]*)"
    rf"|(%{_SUFFIX})|(!{_SUFFIX})|(#(?!-\}}){_SUFFIX})|(\d+(?![\dx.]))|(\"[^\"\\\n\v\f]*\"))",
    re.ASCII,
)
_KIND_BY_GROUP = {
    2: MLIRTokenKind.BARE_IDENT,
    3: MLIRTokenKind.PERCENT_IDENT,
    4: MLIRTokenKind.EXCLAMATION_IDENT,
    5: MLIRTokenKind.HASH_IDENT,
    6: MLIRTokenKind.INTEGER_LIT,
    7: MLIRTokenKind.STRING_LIT,
}


class FastLexer(MLIRLexer):
    # Possessive, since xDSL's own pattern takes exponential time over a string with no end.
    _unescaped_characters_regex = re.compile(r'"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+"')

    def lex(self) -> MLIRToken:
        match = _TOKEN.match(self.input.content, self.pos)
        if match is None or (group := match.lastindex) is None:
            return _with_text_as_string(super().lex())
        start, self.pos = match.span(group)
        kind = KIND_BY_PUNCTUATION_SPELLING[match[1]] if group == 1 else _KIND_BY_GROUP[group]
        return Token(kind, Span(start, self.pos, self.input))


def _with_text_as_string(token: MLIRToken) -> MLIRToken:
    """xDSL takes any literal beyond ASCII for bytes. Here only what is not UTF-8 is."""
    if token.kind is not MLIRTokenKind.BYTES_LIT:
        return token
    try:
        StringLiteral.from_span(token.span).bytes_contents.decode()
    except UnicodeDecodeError:
        return token
    return Token(MLIRTokenKind.STRING_LIT, token.span)
