"""Barrier objects in shared memory, bulk copies, and inline PTX."""

from xdsl.dialects.builtin import (
    BoolAttr,
    IntAttr,
    IntegerAttr,
    StringAttr,
    UnitAttr,
    i1,
    i16,
    i32,
    i64,
)
from xdsl.dialects.llvm import LLVMPointerType
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    var_operand_def,
    var_result_def,
)

from xcuf.dialects.nvvm.attributes import (
    MemScopeKind,
    MemScopeKindAttr,
    ProxyKindAttr,
    SharedSpaceAttr,
)
from xcuf.dialects.support.definition import SEGMENTS, op_definition


@op_definition
class MBarrierInitOp(IRDLOperation):
    """Sets up a barrier object for a number of arrivals."""

    name = "nvvm.mbarrier.init"

    addr = operand_def(LLVMPointerType)
    count = operand_def(i32)
    predicate = opt_operand_def(i1)

    assembly_format = """
        $addr `,` $count (`,` `predicate` `=` $predicate^)? attr-dict `:` type(operands)
    """


@op_definition
class MBarrierArriveOp(IRDLOperation):
    """Arrives at a barrier object, and yields its phase."""

    name = "nvvm.mbarrier.arrive"

    addr = operand_def()
    count = opt_operand_def(i32)
    scope = opt_prop_def(MemScopeKindAttr, default_value=MemScopeKindAttr(MemScopeKind.CTA))
    relaxed = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    res = opt_result_def(i64)

    assembly_format = "$addr (`,` $count^)? attr-dict `:` type($addr) (`->` type($res)^)?"


@op_definition
class FenceProxyOp(IRDLOperation):
    """Orders accesses that are made in different ways."""

    name = "nvvm.fence.proxy"

    kind = prop_def(ProxyKindAttr)
    space = opt_prop_def(SharedSpaceAttr)

    assembly_format = "attr-dict"


@op_definition
class CpAsyncBulkCommitGroupOp(IRDLOperation):
    """Makes a group of the bulk copies begun so far."""

    name = "nvvm.cp.async.bulk.commit.group"

    assembly_format = "attr-dict"


@op_definition
class CpAsyncBulkWaitGroupOp(IRDLOperation):
    """Waits until at most this many groups of bulk copies are pending."""

    name = "nvvm.cp.async.bulk.wait_group"

    group = prop_def(IntegerAttr)
    read = opt_prop_def(UnitAttr)

    assembly_format = "custom<Integer>($group, i32) attr-dict"


@op_definition
class CpAsyncBulkGlobalToSharedClusterOp(IRDLOperation):
    """Begins a bulk copy from global to shared memory."""

    name = "nvvm.cp.async.bulk.shared.cluster.global"

    dst_mem = operand_def()
    src_mem = operand_def(LLVMPointerType)
    mbar = operand_def(LLVMPointerType(IntAttr(3)))
    size = operand_def(i32)
    multicast_mask = opt_operand_def(i16)
    l2_cache_hint = opt_operand_def(i64)

    irdl_options = SEGMENTS
    assembly_format = """
        $dst_mem `,` $src_mem `,` $mbar `,` $size (`multicast_mask` `=` $multicast_mask^)?
        (`l2_cache_hint` `=` $l2_cache_hint^)? attr-dict `:` type($dst_mem) `,` type($src_mem)
    """


@op_definition
class CpAsyncBulkSharedCTAToGlobalOp(IRDLOperation):
    """Begins a bulk copy from shared to global memory."""

    name = "nvvm.cp.async.bulk.global.shared.cta"

    dst_mem = operand_def(LLVMPointerType)
    src_mem = operand_def(LLVMPointerType)
    size = operand_def(i32)
    l2_cache_hint = opt_operand_def(i64)
    byte_mask = opt_operand_def(i16)

    irdl_options = SEGMENTS
    assembly_format = """
        $dst_mem `,` $src_mem `,` $size (`l2_cache_hint` `=` $l2_cache_hint^)? (`byte_mask` `=`
        $byte_mask^)? attr-dict `:` type($dst_mem) `,` type($src_mem)
    """


@op_definition
class InlinePtxOp(IRDLOperation):
    """Instructions given as text."""

    name = "nvvm.inline_ptx"

    read_only_args = var_operand_def()
    read_write_args = var_operand_def()
    predicate = opt_operand_def(i1)
    ptx_code = prop_def(StringAttr, prop_name="ptxCode")
    write_only_args = var_result_def()

    irdl_options = SEGMENTS
    assembly_format = """
        $ptx_code (`ro` `(` $read_only_args^ `:` type($read_only_args) `)`)? (`rw` `(`
        $read_write_args^ `:` type($read_write_args) `)`)? (`,` `predicate` `=` $predicate^)?
        attr-dict (`->` type($write_only_args)^)?
    """
