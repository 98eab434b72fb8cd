"""Mutations that take one granule from what a kernel's descriptor allocates."""
import re
from collections.abc import Iterator

from .listing import Edit, Listing, registers

VGPR_GRANULE = 4
SGPR_GRANULE = 16  # from gfx8; twice the granule of earlier chips
LDS_GRANULE = 512
STACK_GRANULE = 16  # for each lane
RESERVED_SGPRS = {"flat_scratch": 6, "vcc": 2}  # how far below the top each begins


def setting(listing: Listing, name: str) -> tuple[int, int]:
    """The line and the value of a directive; 0 if it is absent or an expression."""
    for number, line in enumerate(listing.lines):
        if found := re.fullmatch(rf"\s*\.amdhsa_{name} (\d+)\s*", line):
            return number, int(found[1])
    return 0, 0


def changed(listing: Listing, name: str, value: int, equivalence: str | None = None) -> Edit:
    number, old = setting(listing, name)
    return Edit(f"{name} {old} -> {value}", {number: f"\t.amdhsa_{name} {value}"}, equivalence)


def granule_less(listing: Listing, name: str, granule: int) -> int:
    return (setting(listing, name)[1] - 1) // granule * granule


def named_registers(listing: Listing) -> set[str]:
    return registers(" ".join(line.partition(";")[0] for line in listing.lines
                              if re.match(r"\s+[a-z]\w+ ", line)))


def count_of(names: set[str], file: str) -> int:
    numbers = (int(name[1:]) for name in names if re.fullmatch(rf"{file}\d+", name))
    return max(numbers, default=-1) + 1


def vgprs_shrunk(listing: Listing) -> Iterator[Edit]:
    granule = VGPR_GRANULE * (2 if setting(listing, "wavefront_size32")[1] else 1)
    count = granule_less(listing, "next_free_vgpr", granule)
    if count > 0:
        is_indexed = any(re.search("movrel|gpr_idx", line) for line in listing.lines)
        fits = count_of(named_registers(listing), "v") <= count and not is_indexed
        yield changed(listing, "next_free_vgpr", count, "the code fits" if fits else None)


def sgprs_shrunk(listing: Listing) -> Iterator[Edit]:
    reserved = max((depth for name, depth in RESERVED_SGPRS.items()
                    if setting(listing, f"reserve_{name}")[1]), default=0)
    declared = setting(listing, "next_free_sgpr")[1]
    allocated = (declared + reserved - 1) // SGPR_GRANULE * SGPR_GRANULE
    if allocated > 0 and listing.generation < 10:  # a later wave has them all
        names = named_registers(listing)
        top = max((depth for name, depth in RESERVED_SGPRS.items() if name in names), default=0)
        fits = count_of(names, "s") + top <= allocated
        # XNACK_MASK may be reserved without a directive, and must not win the granule back.
        yield changed(listing, "next_free_sgpr", allocated - max(RESERVED_SGPRS.values()),
                      "the code fits" if fits else None)


def lds_shrunk(listing: Listing) -> Iterator[Edit]:
    size = granule_less(listing, "group_segment_fixed_size", LDS_GRANULE)
    if size >= 0:
        yield changed(listing, "group_segment_fixed_size", size)


def stack_shrunk(listing: Listing) -> Iterator[Edit]:
    """A stack that is declared dynamic has no bound to shrink."""
    size = granule_less(listing, "private_segment_fixed_size", STACK_GRANULE)
    if size >= 0 and not setting(listing, "uses_dynamic_stack")[1]:
        # llc adds a word for spills to most frames, and that may be all of the last granule.
        if setting(listing, "private_segment_fixed_size")[1] - size <= 4 and size:
            size -= STACK_GRANULE
        yield changed(listing, "private_segment_fixed_size", size)
