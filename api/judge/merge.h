/* Joins the `--json` outputs of several runs of `diff` or `fuzz`, such as the shards of one. */
#ifndef API_JUDGE_MERGE_H
#define API_JUDGE_MERGE_H

#include "api/judge/gate.h"

gcnsim_status merge_run(Gate *gate, Operands files, Diag *diag);

#endif
