"""Whether straight-line code needs one of its waits, worked out without gcnsim's checker."""
import re

from .listing import Listing, Statement


def registers_need(listing: Listing, removed: int) -> bool:
    """Whether a register is used, or handed to other code, while its load may be outstanding."""
    queues: dict[str, list[Statement]] = {"vmcnt": [], "lgkmcnt": []}
    for statement in listing.body:
        mnemonic = statement.mnemonic
        if mnemonic == "s_waitcnt" and statement.number != removed:
            for counter, count in re.findall(r"(vmcnt|lgkmcnt)\((\d+)\)", statement.operands):
                queue = queues[counter]
                if count == "0":
                    queue.clear()
                elif not any(s.mnemonic.startswith(("s_", "flat_")) for s in queue):
                    del queue[:-int(count)]
        pending = {name for queue in queues.values() for load in queue for name in load.written}
        if pending & statement.named or (pending and mnemonic == "s_setpc_b64"):
            return True
        if re.match(r"ds_|flat_|s_(buffer_)?load|s_mem(real)?time", mnemonic):
            queues["lgkmcnt"].append(statement)
        if statement.is_access and not mnemonic.startswith("ds_"):
            queues["vmcnt"].append(statement)
    return False


def wait_equivalence(listing: Listing, removed: int) -> str | None:
    body = listing.body
    if listing.generation >= 10:  # its counters are not those above
        return None
    if listing.has_calls or any(s.is_label or s.mnemonic.startswith("image_") for s in body):
        return None
    # A function's first wait is for its caller's loads.
    if (not listing.is_kernel and removed == body[0].number) or registers_need(listing, removed):
        return None
    if not re.search("atomic|cmpxchg|fence|barrier|waitcnt", listing.ir):
        return "no register needs it, and the IR orders nothing between waves"
    if listing.is_kernel and not any(s.is_access for s in body if s.number > removed):
        return "no register needs it, and no access follows"
    return None
