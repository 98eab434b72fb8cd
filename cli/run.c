/* `run`, and `interp`, which is `run --interp`. */
#include "api/run/invocation.h"
#include "cli/command.h"

static gcnsim_status invoke(const Command *command, Words *words, const Console *console,
                            Diag *diag)
{
    Invocation invocation;
    OptionGroup groups[INVOCATION_GROUPS];
    Operands operands;
    gcnsim_status status;
    invocation_options(&invocation, words, groups);
    if (command_parse(command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        const char *path = command_one_file(command, words, operands, diag);
        invocation.results.interpret |= command == &interp_command;
        /* With --json, standard output holds the object alone. */
        invocation.results.trace_stream = invocation.results.json ? stderr : NULL;
        status = path ? invocation_run_and_show(&invocation, path, console, diag) : GCNSIM_ERROR;
    }
    invocation_free(&invocation);
    return status;
}

static gcnsim_status run(Words *words, const Console *console, Diag *diag)
{
    return invoke(&run_command, words, console, diag);
}

const Command run_command = {
    .name = "run",
    .operands = "FILE",
    .summary = "Simulate assembly, a code object, LLVM IR, OpenCL C or HIP",
    .examples = "gcnsim run kernel.s --lanes 64\n"
                "gcnsim run saxpy.o --grid 4096 --group 256 --buf 0=f32:4096:iota --buf 1=@x.npy "
                "--arg 2=f32:2.5\n"
                "gcnsim run kernel.ll --expect out=@golden.npy --tolerance out=ulp:2 --check\n"
                "gcnsim run blur.hip -D RADIUS=2 --kernel blur --grid 1024 --check\n"
                "gcnsim run @saxpy.case --timing --device r9-nano\n",
    .run = run,
};

static gcnsim_status interpret(Words *words, const Console *console, Diag *diag)
{
    return invoke(&interp_command, words, console, diag);
}

const Command interp_command = {
    .name = "interp",
    .operands = "FILE",
    .summary = "Run LLVM IR, OpenCL C or HIP in the reference interpreter",
    .examples = "gcnsim interp kernel.ll --lanes 64\n"
                "gcnsim interp kernel.ll --buf out=u32:64 --arg n=10 --dump out=golden.npy\n",
    .run = interpret,
};
