"""Mutations of the order in which accesses happen, and become visible."""
import re
from collections.abc import Iterator
from itertools import pairwise

from .listing import JUMP, Edit, Listing, Statement

INVALIDATIONS = ("buffer_wbinvl1", "buffer_gl0_inv", "buffer_gl1_inv", "global_inv",
                 "s_dcache_inv")
IMMOVABLE = re.compile(r"s_barrier|buffer_wbinvl1|buffer_gl|global_(inv|wb)|s_clause"
                       r"|s_set|[sv]_movrel|v_swap")
WIDTHS = {"byte": 1, "short": 2, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16, "dword": 4,
          "b8": 1, "u8": 1, "i8": 1, "16": 2, "32": 4, "64": 8, "96": 12, "128": 16}


def settling(listing: Listing) -> str:
    """Goes around a moved access, so that the move breaks no count of waits or of wait states."""
    if listing.generation >= 12:
        return "\ts_wait_loadcnt_dscnt 0\n\ts_wait_storecnt 0\n\ts_wait_kmcnt 0\n\ts_wait_alu 0"
    wait = "\ts_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)"
    if listing.generation >= 10:
        return f"{wait}\n\ts_waitcnt_vscnt null, 0\n\ts_waitcnt_depctr 0"
    return f"{wait}\n\ts_nop 7"


def deleted(statement: Statement, equivalence: str | None) -> Edit:
    return Edit(f"line {statement.number + 1}: {statement}", {statement.number: "\ts_nop 0"},
                equivalence)


def space(access: Statement) -> str:
    if access.mnemonic.startswith("ds_"):
        return "gds" if "gds" in access.operands else "lds"
    return access.mnemonic.partition("_")[0]


def may_share_space(a: Statement, b: Statement) -> bool:
    spaces = {space(a), space(b)}
    return len(spaces) == 1 or ("gds" not in spaces and ("flat" in spaces or "lds" not in spaces))


def shows_all_accesses(listing: Listing) -> bool:
    """Whether nothing runs before or after an instruction but what is listed there."""
    return listing.is_kernel and not listing.has_calls and not listing.has_loops


def barriers_deleted(listing: Listing) -> Iterator[Edit]:
    for index, barrier in enumerate(listing.body):
        if barrier.mnemonic not in ("s_barrier", "s_barrier_wait"):
            continue
        before, after = listing.body[:index], listing.body[index + 1:]
        separates = any(a.is_access and b.is_access and (a.stores or b.stores)
                        and may_share_space(a, b) for a in before for b in after)
        is_idle = shows_all_accesses(listing) and not separates
        yield deleted(barrier, "it separates no store from another access" if is_idle else None)


def invalidations_deleted(listing: Listing) -> Iterator[Edit]:
    for index, invalidation in enumerate(listing.body):
        if not invalidation.mnemonic.startswith(INVALIDATIONS):
            continue
        is_idle = shows_all_accesses(listing) and not any(
            "_load_" in s.mnemonic and "glc" not in s.operands
            and s.is_access != invalidation.mnemonic.startswith("s_")
            for s in listing.body[index + 1:])
        yield deleted(invalidation, "no load through that cache follows" if is_idle else None)


def extent(access: Statement) -> tuple[list[str], range] | None:
    """The operands that make the address, and the bytes from there that it touches."""
    width = next((size for name, size in WIDTHS.items()
                  if re.search(f"{name}(_d16(_hi)?)?$", access.mnemonic)), None)
    if not width or re.search("atomic|rtn|2(st64)?_b|2addr", access.mnemonic):
        return None
    operands = [operand.split()[0] for operand in access.operands.split(",")]
    del operands[int(access.stores and "buffer" not in access.mnemonic)]
    found = re.search(r"offset:(-?\d+)", access.operands)
    offset = int(found[1]) if found else 0
    return [space(access), *operands], range(offset, offset + width)


def may_overlap(a: Statement, b: Statement) -> bool:
    first, second = extent(a), extent(b)
    if first and second and first[0] == second[0]:
        return bool(set(first[1]) & set(second[1]))
    return may_share_space(a, b)


def can_cross(access: Statement, others: list[Statement]) -> bool:
    needs = access.named | {"exec", "m0", "flat_scratch"}
    return not any(other.is_label or JUMP.match(other.mnemonic) or IMMOVABLE.match(other.mnemonic)
                   or other.written & needs or other.named & access.written for other in others)


def exchanges(listing: Listing, second_stores: bool) -> Iterator[Edit]:
    """Exchange a store and the next access, unless their operands show that they lie apart."""
    body, settle = listing.body, settling(listing)
    for i, j in pairwise(index for index, s in enumerate(body) if s.is_access):
        first, second = body[i], body[j]
        if not first.stores or second.stores != second_stores or not may_overlap(first, second):
            continue
        exchanged = f"{settle}\n\t{second}\n{settle}\n\t{first}\n{settle}"
        change = f"line {first.number + 1}: {first}  <->  {second}"
        if can_cross(first, body[i + 1:j + 1]):
            yield Edit(change, {first.number: settle, second.number: exchanged})
        elif can_cross(second, body[i:j]):
            yield Edit(change, {first.number: exchanged, second.number: settle})


def loads_over_stores(listing: Listing) -> Iterator[Edit]:
    return exchanges(listing, second_stores=False)


def stores_over_stores(listing: Listing) -> Iterator[Edit]:
    return exchanges(listing, second_stores=True)
