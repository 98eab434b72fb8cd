#include "frontend/verify/compiler/optimiser.h"

#include "frontend/ir/constructors.h"
#include "frontend/verify/compiler/subject.h"

/* As LLVM 15 spells it. Later releases add their own entries when they read an AMDGPU module. */
#define TYPE_LAYOUT                                                                                \
    "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-" \
    "v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32"

static bool has_flat_alloca(const IrModule *module)
{
    FOR_EACH(function, &module->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (inst->op == IR_ALLOCA && inst->type->space != IR_SPACE_PRIVATE)
                    return true;
    return false;
}

void state_target(IrModule *module, const Subject *subject)
{
    /* LLVM refuses such an alloca on AMDGPU, but tests of IR passes are full of them. */
    if (has_flat_alloca(module)) {
        module->triple = "unknown-unknown-unknown";
        module->data_layout = TYPE_LAYOUT;
        return;
    }
    if (!module->triple || !starts_with(module->triple, "amdgcn"))
        module->triple = "amdgcn-amd-amdhsa";
    /* clang supplies the layout, and takes no other. */
    module->data_layout =
        starts_with(subject_program(subject), "clang") ? NULL : TYPE_LAYOUT "-A5-G1-ni:7";
}

bool is_discardable(const IrFunction *function)
{
    const IrGlobal *global = function->global;
    return ir_is_local(global) || (global->linkage && starts_with(global->linkage, "linkonce"));
}

void print_plain(const Job *const *jobs, size_t count, Text *out)
{
    const IrGlobal **roots = HEAP_NEW(const IrGlobal *, count);
    for (size_t i = 0; i < count; i++)
        roots[i] = jobs[i]->plain->global;
    IrModule *module = ir_extract_program(jobs[0]->plain->module, roots, count);
    for (size_t i = 0; i < count; i++)
        if (is_discardable(jobs[i]->plain))
            ir_find_global(module, roots[i]->name)->linkage = NULL;
    ir_print_module(out, module);
    ir_module_free(module);
    free(roots);
}

void load_optimised(Build *build)
{
    Diag diag = {0};
    const Text *code = &build->code;
    build->verdict = VERDICT_ERROR;
    if (holds_bitcode(code)) {
        text_add(&build->reason, "the command wrote bitcode; give it -S");
        return;
    }
    build->source = source_from_bytes("optimised", text_string(code), code->length, &diag);
    build->module = build->source ? ir_parse_tolerant(build->source, &diag) : NULL;
    if (!build->module)
        text_printf(&build->reason, "the command's output cannot be read as IR: %s",
                    diag_first_error(&diag)->message);
    diag_free(&diag);
}
