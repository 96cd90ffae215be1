"""Derived types, which may refer to themselves."""

from collections.abc import Iterable
from dataclasses import dataclass
from threading import get_ident

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Data, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

Fields = tuple[tuple[str, Attribute], ...]


@dataclass(eq=False, repr=False)
class RecordBody:
    """What a derived type holds. The parser makes it before its fields, which may point back."""

    name: str
    fields: Fields = ()
    len_params: Fields = ()
    is_packed: bool = False

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"RecordBody({self.name!r})"

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, RecordBody) or self.name != other.name:
            return False
        # A pair that is met again within its own comparison is equal unless something else differs.
        if (pair := (id(self), id(other), get_ident())) in _COMPARING:
            return True
        _COMPARING.add(pair)
        try:
            return (self.fields, self.len_params, self.is_packed) == (
                other.fields,
                other.len_params,
                other.is_packed,
            )
        finally:
            _COMPARING.remove(pair)


_COMPARING: set[tuple[int, int, int]] = set()


def _parse_fields(parser: AttrParser, delimiter: AttrParser.Delimiter) -> Fields:
    def field() -> tuple[str, Attribute]:
        name = parser.parse_identifier()
        parser.parse_punctuation(":")
        return name, parser.parse_type()

    return tuple(parser.parse_optional_comma_separated_list(delimiter, field) or ())


def _print_fields(printer: Printer, fields: Fields, left: str, right: str) -> None:
    for index, (name, type) in enumerate(fields):
        printer.print_string(f"{',' if index else left}{name}:")
        printer.print_attribute(type)
    if fields:
        printer.print_string(right)


@irdl_attr_definition(init=False)
class RecordType(Data[RecordBody], TypeAttribute):
    """
    A derived type.

    Within its own fields it is written by name alone. That mention is the same type, with the
    same `fields`, so a walk through types must stop at addresses and descriptors.
    """

    name = "fir.type"

    @staticmethod
    def of(name: str, fields: Iterable[tuple[str, Attribute]]) -> "RecordType":
        return RecordType.new(RecordBody(name, tuple(fields)))

    @property
    def type_name(self) -> StringAttr:
        return StringAttr(self.data.name)

    @property
    def fields(self) -> Fields:
        return self.data.fields

    @property
    def len_params(self) -> Fields:
        return self.data.len_params

    @property
    def is_packed(self) -> bool:
        return self.data.is_packed

    def field_index(self, name: str) -> int | None:
        return next((index for index, field in enumerate(self.fields) if field[0] == name), None)

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> RecordBody:
        records: dict[str, RecordBody] = vars(parser).setdefault("_fir_records", {})
        with parser.in_angle_brackets():
            start, name = parser.pos, parser.parse_identifier()
            body = records.setdefault(name, RecordBody(name))
            len_params = _parse_fields(parser, parser.Delimiter.PAREN)
            is_packed = parser.parse_optional_punctuation("<") is not None
            fields = _parse_fields(parser, parser.Delimiter.BRACES)
            if is_packed:
                parser.parse_punctuation(">")
        if not (fields or len_params):
            return body
        if not (body.fields or body.len_params):
            body.fields, body.len_params, body.is_packed = fields, len_params, is_packed
        elif (body.fields, body.len_params, body.is_packed) != (fields, len_params, is_packed):
            parser.raise_error(f"derived type '{name}' is already defined differently", start)
        return body

    def print_parameter(self, printer: Printer) -> None:
        enclosing: set[str] = vars(printer).setdefault("_fir_records", set())
        name = self.data.name
        with printer.in_angle_brackets():
            printer.print_string(name)
            if name in enclosing:
                return
            enclosing.add(name)
            _print_fields(printer, self.len_params, "(", ")")
            _print_fields(printer, self.fields, *(("<{", "}>") if self.is_packed else ("{", "}")))
            enclosing.remove(name)
