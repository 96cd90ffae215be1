"""Attributes that xcuf carries through without computing with them."""

import re

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, BuiltinAttribute, Data, TypedAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xcuf.dialects.support.reader import peek

_ALIAS = re.compile(r'"(?:[^"\\]|\\.)*"|[#!][\w$.]+')
"""Matches strings too, so that what looks like an alias within one is passed over."""


@irdl_attr_definition
class WideConstantAttr(TypedAttribute, BuiltinAttribute):
    """
    An f80 or f128 number, or a dense constant of those or of integers beyond 64 bits.

    xDSL stores a float as a Python float, which would round these. Being no `FloatAttr`, they are
    also left alone by its constant folding.
    """

    name = "wide_constant"

    literal: StringAttr
    type: Attribute

    def print_without_type(self, printer: Printer) -> None:
        printer.print_string(self.literal.data, indent=0)

    def print_builtin(self, printer: Printer) -> None:
        self.print_without_type(printer)
        printer.print_string(" : ")
        printer.print_attribute(self.type)


class VerbatimAttr(Data[str]):
    """An attribute whose parameters are kept as text, with any aliases in them written out."""

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        if peek(parser) != "<":
            return ""
        body = parser._parse_dialect_symbol_body()  # pyright: ignore[reportPrivateUsage]
        aliases = parser.attribute_aliases
        return "<" + _ALIAS.sub(lambda match: str(aliases.get(match[0], match[0])), body) + ">"

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data, indent=0)


def verbatim(name: str) -> type[VerbatimAttr]:
    """Defines a `VerbatimAttr` that no code needs to know by class."""
    members = {"name": name, "__doc__": "Kept as text, for LLVM."}
    return type("CarriedAttr", (VerbatimAttr,), members)
