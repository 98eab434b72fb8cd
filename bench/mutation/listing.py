"""What the mutations need to know of LLVM's assembly text."""
import re
from dataclasses import dataclass
from functools import cached_property

REGISTER = re.compile(r"\b([sv])(?:(\d+)\b|\[(\d+):(\d+)\])|\b(vcc|exec|m0|flat_scratch)")
ACCESS = re.compile(r"(global|flat|scratch|t?buffer)_(load|store|atomic)_"
                    r"|ds_(?!swizzle|b?permute|nop|gws)")
SECOND_RESULT = re.compile(r"v_(add|sub|subrev)[bc]?(rev)?_(co_)?[iu]32|v_div_scale|v_mad_[iu]64")
RETURNS = re.compile(r"_rtn_|_atomic_.* (glc|th:TH_ATOMIC_RETURN)|^ds_(append|consume)")
JUMP = re.compile(r"s_(c?branch|setpc|swappc|endpgm)")


def registers(text: str) -> set[str]:
    names = set()
    for file, only, first, last, special in REGISTER.findall(text):
        if special:
            names.add(special)
        else:
            names |= {f"{file}{n}" for n in range(int(only or first), int(only or last) + 1)}
    return names


@dataclass
class Statement:
    """An instruction, or a label, whose mnemonic ends in a colon."""
    number: int
    mnemonic: str
    operands: str

    def __str__(self) -> str:
        return f"{self.mnemonic} {self.operands}".strip()

    @property
    def is_label(self) -> bool:
        return self.mnemonic.endswith(":")

    @property
    def is_access(self) -> bool:
        """Whether it is a vector access to any memory."""
        return bool(ACCESS.match(self.mnemonic))

    @property
    def stores(self) -> bool:
        return self.is_access and not re.search("_load_|^ds_read", self.mnemonic)

    @property
    def named(self) -> set[str]:
        return registers(self.operands)

    @property
    def written(self) -> set[str]:
        if self.stores and not RETURNS.search(str(self)):
            return set()
        operands = self.operands.split(",")
        results = registers(operands[0])
        if SECOND_RESULT.match(self.mnemonic):
            results |= {name for name in registers(operands[1]) if not re.match(r"v\d", name)}
        return results | ({"exec"} if re.search("exec|cmpx", self.mnemonic) else set())


@dataclass
class Listing:
    """The output for one function, with its harness and its callees."""
    function: str
    ir: str
    lines: list[str]

    @cached_property
    def body(self) -> list[Statement]:
        body = []
        inside = False
        for number, line in enumerate(self.lines):
            inside = inside and not line.startswith(".Lfunc_end")
            if inside and (found := re.match(r"\s+([a-z]\w*)([^;]*)|(\.LBB\w+:)", line)):
                body.append(Statement(number, found[1] or found[3], (found[2] or "").strip()))
            inside = inside or line.startswith(f"{self.function}:")
        return body

    @property
    def is_kernel(self) -> bool:
        return [".amdhsa_kernel", self.function] in map(str.split, self.lines)

    @cached_property
    def generation(self) -> int:
        found = re.search(r'amdgcn_target ".*gfx(\d+)\w\w\b', "\n".join(self.lines))
        return int(found[1]) if found else 0

    @property
    def has_calls(self) -> bool:
        return any(s.mnemonic == "s_swappc_b64" for s in self.body)

    @property
    def has_loops(self) -> bool:
        labels = {s.mnemonic[:-1]: s.number for s in self.body if s.is_label}
        return any(labels.get(s.operands, s.number) < s.number for s in self.body)


@dataclass
class Edit:
    change: str
    lines: dict[int, str]  # the new text, by the number of the line that it replaces
    equivalence: str | None = None  # why no run can tell it from the original

    def apply(self, listing: Listing) -> str:
        return "".join(self.lines.get(n, line) + "\n" for n, line in enumerate(listing.lines))
