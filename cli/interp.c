#include "cli/launch/invocation.h"

static ExitStatus interpret(Words *words, Diag *diag)
{
    return invoke(&interp_command, true, words, diag);
}

const Command interp_command = {
    .name = "interp",
    .operands = "FILE.ll",
    .summary = "Run LLVM IR in the reference interpreter",
    .examples = "gcnsim interp kernel.ll --lanes 64\n"
                "gcnsim interp kernel.ll --buf out=u32:64 --arg n=10 --dump out=golden.npy\n",
    .run = interpret,
};
