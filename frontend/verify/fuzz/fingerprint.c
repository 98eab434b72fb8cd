#include "frontend/verify/fuzz/fingerprint.h"

#include "frontend/ir/ir.h"

#include <string.h>

typedef VEC(const char *) Names;

/* How much an operation says about the cause of a mismatch. */
typedef enum { RANK_CARRIER, RANK_COMMON, RANK_TELLING } Rank;

static bool is_listed(const char *name, const char *list)
{
    size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static Rank rank_of(const char *name)
{
    if (is_listed(
            name,
            " load store getelementptr ret br phi call zext sext trunc bitcast extractelement "
            "insertelement extractvalue amdgcn.workitem.id.x "))
        return RANK_CARRIER;
    return is_listed(name, " add sub and or xor shl lshr icmp select switch umax umin ")
               ? RANK_COMMON
               : RANK_TELLING;
}

static void note_operation(const IrInst *inst, Names *names, Rank *best)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    const char *name = intrinsic ? ir_intrinsic_name(intrinsic) : ir_op_name(inst->op);
    Rank rank = rank_of(name);
    if (rank > *best)
        names->count = 0;
    *best = MAX_OF(*best, rank);
    if (rank == *best && rank != RANK_CARRIER)
        VEC_PUSH(names, name);
}

static void collect_names(const IrModule *module, Names *names)
{
    Rank best = RANK_CARRIER;
    FOR_EACH(function, &module->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                note_operation(inst, names, &best);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void fuzz_fingerprint(const char *module_text, Text *out)
{
    Diag diag = {0};
    Source *source = source_from_bytes("shrunk.ll", module_text, strlen(module_text), &diag);
    IrModule *module = source ? ir_parse_tolerant(source, &diag) : NULL;
    Names names = {0};
    if (module)
        collect_names(module, &names);
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, by_name);
    else
        text_add(out, "moves alone");
    for (size_t i = 0; i < names.count; i++)
        if (!i || !string_equal(names.items[i - 1], names.items[i]))
            text_printf(out, "%s%s", i ? " " : "", names.items[i]);
    VEC_FREE(&names);
    ir_module_free(module);
    source_free(source);
    diag_free(&diag);
}
