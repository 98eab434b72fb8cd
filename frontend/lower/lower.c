#include "frontend/lower/lower.h"

#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/passes.h"
#include "frontend/lower/output/output.h"
#include "frontend/lower/verifier/verifier.h"
#include "frontend/opt/opt.h"

#include <limits.h>

/* What LLVM also sets aside for a stack whose depth it cannot know. */
enum { ASSUMED_STACK_BYTES = 16384 };

#define SELECT_PASS "select"

static const struct {
    const char *name;
    void (*run)(MFunction *function);
    bool only_optimises;
    unsigned establishes; /* MProperty bits */
} passes[] = {
    {"dead-code", remove_dead_code, false, 0},
    {"combine", combine_instructions, true, 0},
    {"merge-accesses", merge_accesses, false, 0},
    {"legalise", legalise_operands, false, HAS_LEGAL_OPERANDS},
    {"whole-wave", isolate_whole_wave_work, false, HAS_WHOLE_WAVE_REGISTERS},
    {"hoist", hoist_invariants, true, 0},
    {"allocate-vgprs", allocate_vgprs, false, HAS_VGPRS},
    {"linearise", linearise, false, HAS_LINEAR_FLOW},
    {"assign-vcc", assign_vcc, false, 0},
    {"allocate-sgprs", allocate_sgprs, false, HAS_SGPRS},
    {"finish", finish_instructions, false, HAS_ENCODINGS},
    {"tidy", tidy_code, false, HAS_FINAL_BLOCKS},
    {"waits", insert_waits, false, 0},
    {"wait-states", insert_wait_states, false, 0},
};

typedef struct {
    Compilation compilation;
    IntMap seen;       /* by global id */
    IntMap interfaces; /* of the functions, as they were before any pass ran */
    VEC(Compiled) functions;
    Text *out;
    Diag *diag;
    LowerStatus status;
} Driver;

bool lower_has_instruction(const Target *target, IrIntrinsic intrinsic)
{
    return namesake_op(target, intrinsic) != OP_COUNT;
}

const char *lower_pass_name(size_t index)
{
    if (index < opt_pass_count())
        return opt_pass_name(index);
    index -= opt_pass_count();
    return !index ? SELECT_PASS : index <= COUNT_OF(passes) ? passes[index - 1].name : NULL;
}

static Text *start_dump(const Driver *d, const char *pass, const char *function)
{
    const LowerOptions *options = d->compilation.options;
    if (!options->print_after ||
        !(string_equal(options->print_after, pass) || string_equal(options->print_after, "all")))
        return NULL;
    text_printf(options->dumps, "; @%s after %s\n", function, pass);
    return options->dumps;
}

static void dump_ir(void *driver, const char *pass, const IrFunction *function)
{
    Text *dumps = start_dump(driver, pass, function->name);
    if (dumps)
        ir_print_function(dumps, function);
}

static void end_machine_pass(const Driver *d, const char *pass, MFunction *machine,
                             unsigned holding, unsigned fresh)
{
    const LowerOptions *options = d->compilation.options;
    if (machine->status != LOWER_OK)
        return;
    if (options->after_pass)
        options->after_pass(options->self, pass, machine);
    Text *dumps = start_dump(d, pass, machine->name);
    if (dumps)
        machine_print(machine, dumps);
    if (options->verify_machine_code)
        verify_machine_code(machine, pass, holding, fresh);
}

static void fail(Driver *d, LowerStatus status, const IrGlobal *global, Loc loc, const char *cause)
{
    d->status = MAX_OF(d->status, status);
    diag_error(d->diag, loc.file ? loc : global->loc,
               status == LOWER_UNSUPPORTED ? "cannot compile @%s: unsupported: %s"
                                           : "internal error while compiling @%s: %s",
               global->name, cause);
}

static void reach(Driver *d, IrGlobal *global)
{
    IntValue *seen = int_map_at(&d->seen, global->id);
    if (!seen->number)
        VEC_PUSH_IN(&d->compilation.arena, &d->compilation.reached, global);
    seen->number = 1;
}

static void reach_from(Driver *d, const IrValue *value)
{
    if (value->kind == IR_VALUE_GLOBAL)
        reach(d, value->global);
    for (uint32_t i = 0; ir_is_constant(value) && i < value->operand_count; i++)
        reach_from(d, value->operands[i]);
}

/* Runs the IR passes on each function that is reached, which settles what it reaches in turn. */
static void prepare(Driver *d)
{
    Compilation *compilation = &d->compilation;
    OptOptions options = {.target = compilation->target,
                          .optimize = !compilation->options->unoptimised,
                          .verify = compilation->options->verify_ir,
                          .after_pass = dump_ir,
                          .self = d};
    /* Unless they are verified, the passes fail only on a function that grows too large. */
    LowerStatus failure = options.verify ? LOWER_INTERNAL_ERROR : LOWER_UNSUPPORTED;
    for (size_t next = 0; next < compilation->reached.count; next++) {
        IrGlobal *global = compilation->reached.items[next];
        if (global->broken)
            fail(d, LOWER_UNSUPPORTED, global, NO_LOC, global->broken);
        else if (global->initializer)
            reach_from(d, global->initializer);
        if (!global->function || !global->function->first)
            continue;
        Interface *interface = ARENA_NEW(&compilation->arena, Interface, 1);
        interface->signature =
            function_signature(&compilation->arena, global->function, &interface->argument_bytes);
        int_map_at(&d->interfaces, global->id)->pointer = interface;
        if (!opt_prepare(global->function, &options, d->diag))
            d->status = failure;
        FOR_EACH_BLOCK(block, global->function)
            FOR_EACH_INST(inst, block)
                for (uint32_t i = 0; i < inst->operand_count; i++)
                    reach_from(d, inst->operands[i]);
    }
}

/* `callees` is NULL while they are not all compiled, and then a call may change any register. */
static void compile_function(Driver *d, const IrFunction *function, const Resources *callees)
{
    const Compilation *compilation = &d->compilation;
    MFunction machine = {
        .target = compilation->targets[function->global->id],
        .name = function->name,
        .role = role_of(function),
        .optimise = !compilation->options->unoptimised,
        .clobbered_sgprs = callees ? MAX_OF(callees->sgprs, REG_STACK_TOP + 1) : UINT_MAX,
        .clobbered_vgprs = callees ? MAX_OF(callees->vgprs, CONVENTION_VGPRS) : UINT_MAX};
    const Interface *interface = int_map_find(&d->interfaces, function->global->id)->pointer;
    Compiled compiled = {.function = function, .interface = *interface};
    select_function(compilation, function, &machine, &compiled.interface);
    end_machine_pass(d, SELECT_PASS, &machine, 0, 0);
    unsigned holding = 0;
    for (size_t i = 0; i < COUNT_OF(passes) && machine.status == LOWER_OK; i++) {
        if (passes[i].only_optimises && !machine.optimise)
            continue;
        passes[i].run(&machine);
        holding |= passes[i].establishes;
        end_machine_pass(d, passes[i].name, &machine, holding, passes[i].establishes);
    }
    if (machine.status == LOWER_OK) {
        compiled.resources = write_function(compilation, function, &machine, d->out);
        VEC_PUSH_IN(&d->compilation.arena, &d->functions, compiled);
    } else {
        fail(d, machine.status, function->global, machine.failure_loc, machine.failure);
    }
    arena_free(&machine.arena);
}

/* Enough for any of the module's functions that can be called. */
static Resources callee_resources(const Driver *d)
{
    Resources most = {0};
    FOR_EACH(compiled, &d->functions) {
        if (role_of(compiled->function) != ROLE_CALLEE)
            continue;
        most.sgprs = MAX_OF(most.sgprs, compiled->resources.sgprs);
        most.vgprs = MAX_OF(most.vgprs, compiled->resources.vgprs);
        most.agprs = MAX_OF(most.agprs, compiled->resources.agprs);
        most.scratch_bytes += compiled->resources.scratch_bytes;
        most.unbounded_stack |= compiled->resources.calls || compiled->resources.unbounded_stack;
    }
    return most;
}

/* They come last, so that they can keep values in registers that no callee touches. */
static void write_kernels(Driver *d)
{
    Resources callees = callee_resources(d);
    FOR_EACH(entry, &d->compilation.module->globals) {
        const IrFunction *function = (*entry)->function;
        if (int_map_find(&d->seen, (*entry)->id) && function && function->first &&
            ir_is_kernel(function))
            compile_function(d, function, &callees);
    }
    write_code_end(d->compilation.target, d->out);
    FOR_EACH(compiled, &d->functions) {
        Resources *own = &compiled->resources;
        if (!ir_is_kernel(compiled->function))
            continue;
        if (own->calls) {
            own->sgprs = MAX_OF(own->sgprs, callees.sgprs);
            own->vgprs = MAX_OF(own->vgprs, callees.vgprs);
            own->agprs = MAX_OF(own->agprs, callees.agprs);
            own->scratch_bytes += callees.scratch_bytes;
            own->unbounded_stack |= callees.unbounded_stack;
            own->vcc = true;
        }
        own->scratch_bytes =
            MIN_OF(own->scratch_bytes + (own->unbounded_stack ? ASSUMED_STACK_BYTES : 0),
                   LIMIT_FRAME_BYTES);
        write_descriptor(&d->compilation, compiled, d->out);
    }
    write_metadata(&d->compilation, d->functions.items, d->functions.count, d->out);
}

static void write_module(Driver *d)
{
    const Compilation *compilation = &d->compilation;
    char id[TARGET_ID_SIZE];
    text_printf(d->out, "\t.amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n",
                target_id(compilation->target, id));
    text_printf(d->out, "\t.amdhsa_code_object_version %u\n", compilation->code_object_version);
    if (compilation->options->line_directives) {
        text_add(d->out, "\t.file 1 ");
        write_quoted(compilation->module->source ? compilation->module->source->name : "", d->out);
        text_add_char(d->out, '\n');
    }
    FOR_EACH(entry, &compilation->module->globals) {
        const IrGlobal *global = *entry;
        if (!int_map_find(&d->seen, global->id))
            continue;
        if (global->function && global->function->first && !ir_is_kernel(global->function))
            compile_function(d, global->function, NULL);
        const char *problem =
            global->kind == IR_GLOBAL_VARIABLE ? write_variable(compilation, global, d->out) : NULL;
        if (problem)
            fail(d, LOWER_UNSUPPORTED, global, NO_LOC, problem);
    }
    write_kernels(d);
}

/* Kernels, and what other modules can see; variables such as llvm.used are not for the GPU. */
static bool is_root(const IrGlobal *global)
{
    if (global->function && global->function->first && role_of(global->function) != ROLE_CALLEE)
        return true;
    return global->kind != IR_GLOBAL_ALIAS && !ir_is_local(global) &&
           !starts_with(global->name, "llvm.");
}

static bool runs_at_load_or_unload(const IrGlobal *global)
{
    return global->function ? kernel_kind(global->function) != NULL : lists_constructors(global);
}

LowerStatus lower_module(IrModule *module, const Target *target, const LowerOptions *options,
                         Text *out, Diag *diag)
{
    Driver d = {.compilation = {.module = module, .target = target, .options = options},
                .out = out,
                .diag = diag};
    size_t start = out->length;
    add_constructor_kernels(module);
    const IrGlobal *only = options->only ? ir_find_global(module, options->only) : NULL;
    FOR_EACH(global, &module->globals)
        if ((options->only ? *global == only : is_root(*global)) || runs_at_load_or_unload(*global))
            reach(&d, *global);
    if (options->only && !only) {
        diag_error(diag, NO_LOC, "there is no function @%s", options->only);
        d.status = LOWER_UNSUPPORTED;
    }
    prepare(&d);
    const IrGlobal *torn = d.status == LOWER_OK ? choose_wave_sizes(&d.compilation) : NULL;
    if (torn)
        fail(&d, LOWER_UNSUPPORTED, torn, NO_LOC, "a function for waves of both 32 and 64 lanes");
    if (d.status == LOWER_OK) {
        compilation_survey(&d.compilation);
        write_module(&d);
    }
    if (d.status != LOWER_OK)
        text_truncate(out, start);
    int_map_free(&d.seen);
    int_map_free(&d.interfaces);
    compilation_free(&d.compilation);
    return d.status;
}
