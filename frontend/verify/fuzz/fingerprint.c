#include "frontend/verify/fuzz/fingerprint.h"

#include "frontend/ir/ir.h"

#include <string.h>

typedef VEC(const char *) Names;

static const char *operation_name(const IrInst *inst)
{
    static const char *const carriers[] = {"load",
                                           "store",
                                           "getelementptr",
                                           "ret",
                                           "br",
                                           "phi",
                                           "zext",
                                           "sext",
                                           "trunc",
                                           "bitcast",
                                           "extractelement",
                                           "insertelement",
                                           "extractvalue",
                                           "amdgcn.workitem.id.x"};
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    const char *name = intrinsic ? ir_intrinsic_name(intrinsic) : ir_op_name(inst->op);
    for (size_t i = 0; i < COUNT_OF(carriers); i++)
        if (string_equal(name, carriers[i]))
            return NULL;
    return name;
}

static void collect_names(const IrModule *module, Names *names)
{
    FOR_EACH(function, &module->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (operation_name(inst))
                    VEC_PUSH(names, operation_name(inst));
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
    if (module)
        ir_module_free(module);
    source_free(source);
    diag_free(&diag);
}
