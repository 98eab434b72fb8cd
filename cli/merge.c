#include "api/judge/merge.h"
#include "cli/command.h"

static gcnsim_status run(Words *words, const Console *console, Diag *diag)
{
    Gate gate;
    OptionGroup group = gate_options(&gate, "gcnsim merge", console);
    Operands operands;
    gcnsim_status status;
    if (command_parse(&merge_command, &group, 1, words, &operands, &status, diag))
        status = merge_run(&gate, operands, diag);
    gate_free(&gate);
    return status;
}

const Command merge_command = {
    "merge",
    "FILE.jsonl...",
    "Join the --json outputs of diff or fuzz, without repeats, and judge them as one run",
    "gcnsim merge verdicts-*.jsonl --baseline known.jsonl --junit report.xml\n"
    "gcnsim merge found-*.jsonl --json > known.jsonl\n",
    run,
};
