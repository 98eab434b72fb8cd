#include "cli/launch/invocation.h"

static ExitStatus run(Words *words, Diag *diag)
{
    return invoke(&run_command, false, words, diag);
}

const Command run_command = {
    .name = "run",
    .operands = "FILE",
    .summary = "Simulate assembly, a code object, or LLVM IR that our compiler lowers first",
    .examples = "gcnsim run kernel.s --lanes 64\n"
                "gcnsim run saxpy.o --grid 4096 --group 256 --buf 0=f32:4096:iota --buf 1=@x.npy "
                "--arg 2=f32:2.5\n"
                "gcnsim run kernel.ll --expect out=@golden.npy --tolerance out=ulp:2 --check\n"
                "gcnsim run @saxpy.case --timing --device r9-nano\n",
    .run = run,
};
