"""Bases for the shapes of attribute that MLIR's ODS generates."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, ClassVar, Generic, TypeVar, cast, get_args

from xdsl.dialects.builtin import BoolAttr, IntAttr, NoneAttr
from xdsl.ir import Attribute, BuiltinAttribute, Data, ParametrizedAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xcuf.dialects.support.reader import parse_stripped
from xcuf.dialects.support.writer import print_stripped

EnumT = TypeVar("EnumT", bound=Enum)


def enum_of(cls: type) -> type[Any]:
    """The enum that a class gave to its generic base."""
    return get_args(cast(Any, cls).__orig_bases__[0])[0]


def parse_case(parser: AttrParser, cases: type[EnumT]) -> EnumT:
    return cases(parser.parse_keyword_in([case.value for case in cases]))


class KeywordAttr(Data[EnumT], Generic[EnumT]):
    """One case of an enum, between the two `BRACKETS`."""

    BRACKETS: ClassVar[tuple[str, str]] = ("<", ">")

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> EnumT:
        left, right = cls.BRACKETS
        for token in re.findall(r"\w+|\S", left):
            parser.parse_characters(token)
        case = parse_case(parser, enum_of(cls))
        if right:
            parser.parse_characters(right)
        return case

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data.value.join(self.BRACKETS))


class FlagsAttr(Data[frozenset[EnumT]], Generic[EnumT]):
    """A set of cases of an enum."""

    DELIMITER: ClassVar[AttrParser.Delimiter] = AttrParser.Delimiter.ANGLE
    SEPARATOR: ClassVar[str] = ", "
    EMPTY: ClassVar[str] = "none"

    def __init__(self, flags: Iterable[EnumT] = ()) -> None:
        super().__init__(frozenset(flags))

    @property
    def flags(self) -> frozenset[EnumT]:
        return self.data

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> frozenset[EnumT]:
        def flag() -> EnumT | None:
            if parser.parse_optional_keyword(cls.EMPTY) is not None:
                return None
            return parse_case(parser, enum_of(cls))

        flags = parser.parse_list(cls.DELIMITER, flag, cls.SEPARATOR.strip())
        return frozenset(flag for flag in flags if flag is not None)

    def print_parameter(self, printer: Printer) -> None:
        cases: type[Enum] = enum_of(type(self))
        text = self.SEPARATOR.join(case.value for case in cases if case in self.data) or self.EMPTY
        left, right = self.DELIMITER.value or ("", "")
        printer.print_string(f"{left}{text}{right}")


class StructAttr(ParametrizedAttribute):
    """`<key = value, ...>` in any order. A parameter that may be `NoneAttr` may be left out."""

    @classmethod
    def _parse_value(cls, parser: AttrParser, kinds: set[type[Attribute]]) -> Attribute:
        if kinds == {IntAttr}:
            return IntAttr(parser.parse_integer())
        kind = next(iter(kinds), None)
        if kind is None or issubclass(kind, BuiltinAttribute):
            return parser.parse_attribute()
        return parse_stripped(parser, kind)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        parameters = dict(cls.get_irdl_definition().parameters)
        kinds = {key: value.constr.get_bases() or set() for key, value in parameters.items()}
        values: dict[str, Attribute] = {}

        def entry() -> None:
            key = parser.parse_keyword_in(parameters.keys() - values.keys())
            parser.parse_punctuation("=")
            values[key] = cls._parse_value(parser, kinds[key] - {NoneAttr})

        parser.parse_comma_separated_list(parser.Delimiter.ANGLE, entry)
        for key in parameters:
            if key not in values and NoneAttr not in kinds[key]:
                parser.raise_error(f"struct is missing required parameter: {key}")
        return [values.get(key, NoneAttr()) for key in parameters]

    def print_parameters(self, printer: Printer) -> None:
        def entry(key: str) -> None:
            value: Attribute = getattr(self, key)
            printer.print_string(f"{key} = ")
            if isinstance(value, IntAttr):
                printer.print_int(cast(IntAttr, value).data)
            elif isinstance(value, BuiltinAttribute):
                printer.print_attribute(value)
            else:
                print_stripped(printer, value)

        keys = [key for key, _ in self.get_irdl_definition().parameters]
        with printer.in_angle_brackets():
            printer.print_list((key for key in keys if getattr(self, key) != NoneAttr()), entry)


OptionalBool = BoolAttr | NoneAttr
OptionalInt = IntAttr | NoneAttr
