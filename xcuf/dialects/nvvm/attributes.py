"""The attributes of the `nvvm` ops."""

from enum import StrEnum, auto

from xdsl.ir import SpacedOpaqueSyntaxAttribute
from xdsl.irdl import irdl_attr_definition

from xcuf.dialects.support.attributes import KeywordAttr
from xcuf.dialects.support.verbatim import VerbatimAttr


class BarrierReduction(StrEnum):
    POPC = auto()
    AND = auto()
    OR = auto()


@irdl_attr_definition
class BarrierReductionAttr(KeywordAttr[BarrierReduction]):
    """How a barrier combines the predicates of the threads."""

    name = "nvvm.reduction"


class MemScopeKind(StrEnum):
    CTA = auto()
    CLUSTER = auto()
    GPU = auto()
    SYS = auto()


@irdl_attr_definition
class MemScopeKindAttr(KeywordAttr[MemScopeKind]):
    """The threads that a fence orders accesses for."""

    name = "nvvm.mem_scope"


class ProxyKind(StrEnum):
    ALIAS = auto()
    ASYNC = auto()
    ASYNC_GLOBAL = "async.global"
    ASYNC_SHARED = "async.shared"
    TENSORMAP = auto()
    GENERIC = auto()


@irdl_attr_definition
class ProxyKindAttr(KeywordAttr[ProxyKind]):
    """A way of accessing memory."""

    name = "nvvm.proxy_kind"


class SharedSpace(StrEnum):
    CTA = auto()
    CLUSTER = auto()


@irdl_attr_definition
class SharedSpaceAttr(KeywordAttr[SharedSpace]):
    """Whose shared memory is meant."""

    name = "nvvm.shared_space"


class MatchSyncKind(StrEnum):
    ANY = auto()
    ALL = auto()


@irdl_attr_definition
class MatchSyncKindAttr(KeywordAttr[MatchSyncKind], SpacedOpaqueSyntaxAttribute):
    """Whether any lanes must match, or all."""

    name = "nvvm.match_sync_kind"

    BRACKETS = ("", "")


class ShflKind(StrEnum):
    BFLY = auto()
    UP = auto()
    DOWN = auto()
    IDX = auto()


@irdl_attr_definition
class ShflKindAttr(KeywordAttr[ShflKind], SpacedOpaqueSyntaxAttribute):
    """How a shuffle finds the lane that it reads."""

    name = "nvvm.shfl_kind"

    BRACKETS = ("", "")


class VoteSyncKind(StrEnum):
    ANY = auto()
    ALL = auto()
    BALLOT = auto()
    UNI = auto()


@irdl_attr_definition
class VoteSyncKindAttr(KeywordAttr[VoteSyncKind], SpacedOpaqueSyntaxAttribute):
    """What a vote asks."""

    name = "nvvm.vote_sync_kind"

    BRACKETS = ("", "")


@irdl_attr_definition
class TargetAttr(VerbatimAttr):
    """The chip and options that device code is compiled for."""

    name = "nvvm.target"
