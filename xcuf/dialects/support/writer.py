"""The custom syntax of one op, laid out in full before any of it is printed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from xdsl.dialects.builtin import FunctionType
from xdsl.ir import Attribute, Block, Data, Operation, ParametrizedAttribute, Region, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.printer import Printer
from xdsl.traits import SingleBlockImplicitTerminator

T = TypeVar("T")


class NoCustomForm(Exception):
    """MLIR's custom syntax would lose part of this op, so it is printed in generic form."""


def print_stripped(printer: Printer, attribute: Attribute) -> None:
    """Prints a dialect attribute without its leading `#dialect.name`."""
    if isinstance(attribute, ParametrizedAttribute):
        attribute.print_parameters(printer)
    else:
        cast(Data[Any], attribute).print_parameter(printer)


class Writer:
    """
    Takes the pieces of an op, spaces them as MLIR does, and notes which fields they show.

    A property that no piece shows goes to the attribute dictionary. An operand or region that
    none shows means that the op has no custom form.
    """

    def __init__(self, op: IRDLOperation) -> None:
        self.op = op
        self.definition = op.get_irdl_definition()
        self._pieces: list[str | Callable[[Printer], object]] = []
        self._shown = {"operandSegmentSizes"}
        self._taken: set[str] = set()
        self._space = True
        self._after_punctuation = False
        self._has_dictionary = False

    def require(self, condition: object) -> None:
        if not condition:
            raise NoCustomForm

    def has(self, field: str) -> bool:
        """Whether the field is there, and is neither empty nor its default."""
        if field in self.definition.accessor_names:
            key = self.definition.accessor_names[field][0]
            return self.op.get_attr_or_prop(key) not in (None, self._default(key))
        value = getattr(self.op, field)
        if isinstance(value, Region):
            return bool(value.blocks)
        return isinstance(value, SSAValue | Block) or bool(value)

    def take(self, field: str) -> Any:  # noqa: ANN401
        """The value of a field, which the caller undertakes to show."""
        if field in self.definition.accessor_names:
            self._shown.add(self.definition.accessor_names[field][0])
        self._taken.add(field)
        return getattr(self.op, field)

    def take_present(self, field: str) -> Any:  # noqa: ANN401
        """Like `take`, for a field without which the op has no custom form."""
        self.require(getattr(self.op, field) is not None)
        return self.take(field)

    def take_values(self, field: str) -> Sequence[SSAValue]:
        value: SSAValue | Sequence[SSAValue] | None = self.take(field)
        return (value,) if isinstance(value, SSAValue) else value or ()

    def hide(self, *keys: str) -> None:
        """Keeps entries out of the attribute dictionary, because the syntax implies them."""
        self._shown.update(keys)

    def text(self, *tokens: str) -> None:
        for token in tokens:
            tight = ">)]}," if self._after_punctuation else "<>(){}[],"
            if self._space and not (len(token) == 1 and token in tight):
                self._pieces.append(" ")
            self._pieces.append(token)
            self._space = token not in ("<", "(", "[", "{")
            self._after_punctuation = not (token[0].isalnum() or token[0] in '_"')

    def space(self) -> None:
        self._pieces.append(" ")
        self._space = False

    def glue(self) -> None:
        """No space comes before the next piece."""
        self._space = False

    def call(self, print: Callable[[Printer], object]) -> None:
        if self._space:
            self._pieces.append(" ")
        self._pieces.append(print)
        self._space, self._after_punctuation = True, False

    def each(self, items: Iterable[T], write: Callable[[T], object]) -> None:
        for index, item in enumerate(items):
            if index:
                self.text(",")
            write(item)

    def values(self, *values: SSAValue) -> None:
        if values:
            self.call(lambda printer: printer.print_list(values, printer.print_ssa_value))

    def attributes(self, *attributes: Attribute) -> None:
        if attributes:
            self.call(lambda printer: printer.print_list(attributes, printer.print_attribute))

    def types(self, *values: SSAValue) -> None:
        self.attributes(*(value.type for value in values))

    def typed_values(self, *values: SSAValue) -> None:
        self.values(*values)
        self.text(":")
        self.types(*values)

    def pair(self, left: SSAValue, token: str, right: SSAValue) -> None:
        self.values(left)
        self.text(token)
        self.values(right)

    def parenthesized(self, *values: SSAValue, typed: bool = False) -> None:
        self.space()
        self.text("(")
        (self.typed_values if typed and values else self.values)(*values)
        self.text(")")

    def stripped(self, attribute: Attribute) -> None:
        self.call(lambda printer: print_stripped(printer, attribute))

    def function_type(self, inputs: Sequence[Attribute], outputs: Sequence[Attribute]) -> None:
        self.call(lambda printer: printer.print_function_type(inputs, outputs))

    def result_types(self, types: Sequence[Attribute]) -> None:
        if len(types) == 1 and not isinstance(types[0], FunctionType):
            self.attributes(*types)
            return
        self.text("(")
        self.attributes(*types)
        self.text(")")

    def successor(self, block: Block, arguments: Sequence[SSAValue] = ()) -> None:
        self.call(lambda printer: printer.print_block_name(block))
        if arguments:
            self.text("(")
            self.typed_values(*arguments)
            self.text(")")

    def entry_arguments(self, field: str) -> Sequence[SSAValue]:
        entry = cast(Region, getattr(self.op, field)).blocks.first
        if entry is None:
            raise NoCustomForm
        return entry.args

    def region(
        self, field: str, *, named: bool = False, implied: type[Operation] | None = None
    ) -> None:
        """`named`: the syntax has shown the entry arguments. `implied`: may be left unprinted."""
        if (trait := self.op.get_trait(SingleBlockImplicitTerminator)) is not None:
            implied = trait.op_type
        region: Region = self.take(field)
        last = region.blocks[0].last_op if len(region.blocks) == 1 else None
        bare = type(last) is implied and last is not None and not (last.operands or last.attributes)
        self.call(
            lambda printer: printer.print_region(
                region,
                print_entry_block_args=not named,
                print_empty_block=not named,
                print_block_terminators=printer.print_debuginfo or not bare,
            )
        )
        self._after_punctuation = True

    def dictionary(self, *, keyword: bool = False) -> None:
        self._has_dictionary = True
        self._pieces.append(
            lambda printer: printer.print_op_attributes(self._rest(), print_keyword=keyword)
        )
        self._space = True

    def finish(self) -> None:
        fields = (*self.definition.operands, *self.definition.regions)
        self.require(all(name in self._taken or not self.has(name) for name, _ in fields))
        self.require(self._has_dictionary or not self._rest())

    def emit(self, printer: Printer) -> None:
        for piece in self._pieces:
            if isinstance(piece, str):
                printer.print_string(piece)
            else:
                piece(printer)

    def _default(self, key: str) -> Attribute | None:
        definition = self.definition.properties.get(key)
        return None if definition is None else definition.default_value

    def _rest(self) -> dict[str, Attribute]:
        entries = self.op.properties | self.op.attributes
        return {
            key: entries[key]
            for key in sorted(entries)
            if key not in self._shown and entries[key] != self._default(key)
        }
