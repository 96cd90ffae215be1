"""The flags, levels and kinds that the ops carry."""

from enum import auto

from xdsl.dialects.utils import BitEnumAttribute, EnumAttribute
from xdsl.ir import (
    ParametrizedAttribute,
    SpacedOpaqueSyntaxAttribute,
    TypeAttribute,
)
from xdsl.irdl import (
    irdl_attr_definition,
)
from xdsl.utils.str_enum import StrEnum


class MapFlag(StrEnum):
    """What a map asks for. `xcuf.h` gives each one's meaning, and has them in this order."""

    TO = auto()
    FROM = auto()
    ALWAYS = auto()
    DELETE = auto()
    PRESENT = auto()
    NO_CREATE = auto()
    IMPLICIT = auto()
    STRUCTURED = auto()
    ZERO = auto()
    PRIVATE = auto()
    POINTER = auto()
    NO_DATA = auto()
    VALUE = auto()
    LOOKUP = auto()
    DECLARED = auto()


class Level(StrEnum):
    """A level of parallelism. A gang is a GPU block; its workers and vector lanes are threads."""

    GANG = auto()
    WORKER = auto()
    VECTOR = auto()


class Query(StrEnum):
    GANG = auto()
    GANGS = auto()
    THREAD = auto()
    """Counted within the enclosing `offload.parallel`; 0 outside."""
    THREADS = auto()
    THREAD_LIMIT = auto()
    IN_PARALLEL = auto()
    ON_HOST = auto()


class LaunchKind(StrEnum):
    LOOPS = auto()
    """Scheduled by xcuf. Grid and block are wishes; 0 is none."""
    TARGET = auto()
    """The same, launched through OpenMP's entry point."""
    GRID = auto()
    """Per-thread CUDA code, with exactly the grid and block given."""


@irdl_attr_definition
class MapFlagsAttr(BitEnumAttribute[MapFlag]):
    name = "offload.map_flags"
    none_value = "none"


@irdl_attr_definition
class LevelsAttr(BitEnumAttribute[Level]):
    name = "offload.levels"
    none_value = "none"


@irdl_attr_definition
class QueryAttr(EnumAttribute[Query], SpacedOpaqueSyntaxAttribute):
    name = "offload.query"


@irdl_attr_definition
class LaunchKindAttr(EnumAttribute[LaunchKind], SpacedOpaqueSyntaxAttribute):
    name = "offload.launch_kind"


@irdl_attr_definition
class MapType(ParametrizedAttribute, TypeAttribute):
    name = "offload.map"
