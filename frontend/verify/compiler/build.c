#include "frontend/verify/compiler/build.h"

#include "core/file.h"
#include "core/limits.h"
#include "frontend/ir/constructors.h"
#include "frontend/load.h"
#include "frontend/lower/lower.h"
#include "frontend/verify/compiler/flaws.h"
#include "frontend/verify/compiler/optimiser.h"
#include "frontend/verify/compiler/subject.h"
#include "isa/asm/assemble.h"
#include "isa/asm/load.h"
#include "isa/object/elf.h"

#include <ctype.h>
#include <string.h>

enum { SHORT_SECONDS = 5, MOST_RETRIES = 3 };

typedef VEC(Job *) Batch;

typedef struct {
    Subject subject;
    const Target *target;
    bool shaders;
    bool probed;      /* the command is known to work on an empty kernel */
    bool met_ir;      /* where code was expected */
    unsigned retries; /* how many larger batches failed before this one */
    Builds *builds;
} Builder;

void build_free(Build *build)
{
    if (!build)
        return;
    if (build->program)
        program_free(build->program);
    ir_module_free(build->module);
    source_free(build->source);
    text_free(&build->reason);
    text_free(&build->code);
    free(build);
}

/* LLVM crashes on a kernel in a pipeline that the module describes for its shaders. */
static void forget_pipeline(IrModule *module)
{
    size_t kept = 0;
    FOR_EACH(node, &module->metadata)
        if (!starts_with((*node)->name, "amdgpu.pal.metadata"))
            module->metadata.items[kept++] = *node;
    module->metadata.count = kept;
}

static IrModule *extract_entry(const Harness *harness)
{
    const IrGlobal *root = harness_entry(harness)->global;
    IrModule *module = ir_extract_program(harness->function->module, &root, 1);
    if (harness->function->convention == IR_CC_GFX)
        forget_pipeline(module);
    return module;
}

void print_harnessed(const Harness *harness, Text *out)
{
    IrModule *module = extract_entry(harness);
    ir_print_module(out, module);
    ir_module_free(module);
}

void print_for_command(const Job *job, Text *out)
{
    if (job->plain)
        print_plain(&job, 1, out);
    else
        print_harnessed(&job->harness, out);
}

Harness harness_twin(IrModule *other, const Harness *model)
{
    IrFunction *twin = ir_find_function(other, model->function->name);
    if (!twin || !(twin->first || twin->global->broken))
        return (Harness){.obstacle = "the other module does not define it"};
    StandIns stand_ins = *model->options.stand_ins;
    define_stand_ins(other, &stand_ins);
    return harness_like(twin, model);
}

static void load_code(Build *build, const Target *target)
{
    Diag diag = {0};
    build->program = program_from_bytes("compiled", text_string(&build->code), build->code.length,
                                        &(ProgramOptions){.target = target}, &diag);
    if (!build->program)
        explain_refusal(build, diag_first_error(&diag));
    diag_free(&diag);
}

Build *build_with_own(const Harness *harness, const Target *target)
{
    Build *build = HEAP_NEW(Build, 1);
    IrModule *module = extract_entry(harness);
    Diag diag = {0};
    LowerOptions options = {.verify_machine_code = true};
    LowerStatus status = lower_module(module, target, &options, &build->code, &diag);
    if (status == LOWER_OK) {
        load_code(build, target);
    } else {
        build->verdict = status == LOWER_UNSUPPORTED ? VERDICT_UNSUPPORTED : VERDICT_ERROR;
        text_add(&build->reason, diag_first_error(&diag)->message);
    }
    diag_free(&diag);
    ir_module_free(module);
    return build;
}

Build *build_from_file(const Subject *subject, const Target *target, AssemblyInputs inputs,
                       Diag *diag)
{
    Build *build = HEAP_NEW(Build, 1);
    const char *path = subject->text;
    if (subject->piped)
        text_add_bytes(&build->code, subject->piped->data, subject->piped->length);
    if (subject->piped || file_read(path, LIMIT_OBJECT_FILE_BYTES, &build->code, diag))
        build->program =
            program_from_bytes(path, text_string(&build->code), build->code.length,
                               &(ProgramOptions){.target = target, .inputs = inputs}, diag);
    if (!build->program) {
        build_free(build);
        return NULL;
    }
    /* A saved finding must replay without the other files and the options. */
    if ((build->program->included_files.count || inputs.symbols.count) &&
        !is_binary_object(build->code.data, build->code.length)) {
        Diag repeated = {0};
        assemble_in_place(path, &(AssemblyOptions){.target = target, .inputs = inputs},
                          &build->code, &repeated);
        diag_free(&repeated);
    }
    return build;
}

static void print_batch(const Batch *batch, Text *out)
{
    if (batch->items[0]->plain) {
        print_plain((const Job *const *)batch->items, batch->count, out);
        return;
    }
    if (batch->count == 1) {
        print_harnessed(&batch->items[0]->harness, out);
        return;
    }
    const IrGlobal **roots = HEAP_NEW(const IrGlobal *, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        roots[i] = harness_entry(&batch->items[i]->harness)->global;
    IrModule *module =
        ir_extract_program(batch->items[0]->harness.function->module, roots, batch->count);
    ir_print_module(out, module);
    ir_module_free(module);
    free(roots);
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

/* What the harness adds is named NAME.SOMETHING, and counts too. */
static bool mentions(const Text *printed, const char *name)
{
    const char *text = text_string(printed);
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if (at > text && strchr(" @\"'", at[-1]) && !is_name_character(at[strlen(name)]))
            return true;
    return false;
}

/* Whether the command fails whatever it is given, so that no function is to blame. */
static bool always_fails(Builder *builder)
{
    if (builder->probed)
        return false;
    Subject hasty = builder->subject;
    hasty.seconds = MIN_OF(hasty.seconds, SHORT_SECONDS);
    CommandOutput output = {0};
    Text ir = {0};
    text_add(&ir, "define amdgpu_kernel void @probe() {\n  ret void\n}\n");
    builder->probed =
        subject_run(&hasty, builder->target, builder->shaders, &ir, &output) == COMMAND_DONE;
    text_free(&ir);
    command_output_free(&output);
    return !builder->probed;
}

static void build_batch(Builder *builder, const Batch *batch);

static void build_slice(Builder *builder, const Batch *batch, size_t first, size_t end)
{
    if (first < end)
        build_batch(builder, &(Batch){.items = batch->items + first, .count = end - first});
}

/* Those that the compiler names go alone. It got past the ones before the last of them, so these
 * go together; the rest were not reached. With no name, the batch is halved. */
static void split_batch(Builder *builder, const Batch *batch, const Text *printed, bool all_alone)
{
    Batch passed = {0};
    size_t unreached = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (!all_alone && !mentions(printed, batch->items[i]->harness.function->name))
            continue;
        while (unreached < i)
            VEC_PUSH(&passed, batch->items[unreached++]);
        build_slice(builder, batch, i, ++unreached);
    }
    if (unreached == 0) {
        unreached = batch->count / 2;
        build_slice(builder, batch, 0, unreached);
    }
    build_slice(builder, &passed, 0, passed.count);
    build_slice(builder, batch, unreached, batch->count);
    VEC_FREE(&passed);
}

/* The jobs that the program lacks something of. If that is all of them, the build has failed. */
static Batch find_incomplete(Build *build, const Batch *batch)
{
    Batch incomplete = {0};
    FOR_EACH(job, batch) {
        text_truncate(&build->reason, 0);
        if (is_incomplete(build->program, &(*job)->harness, &build->reason))
            VEC_PUSH(&incomplete, *job);
    }
    if (incomplete.count == batch->count) {
        program_free(build->program);
        build->program = NULL;
        build->verdict = VERDICT_ERROR;
        incomplete.count = 0;
    }
    return incomplete;
}

static void build_batch(Builder *builder, const Batch *batch)
{
    if (builder->met_ir)
        return;
    Build *build = HEAP_NEW(Build, 1);
    CommandOutput output = {0};
    Text ir = {0};
    print_batch(batch, &ir);
    CommandEnd end =
        subject_run(&builder->subject, builder->target, builder->shaders, &ir, &output);
    text_free(&ir);
    /* Functions that hang a compiler come in families, and one full wait is enough. */
    if (end == COMMAND_TIMED_OUT && batch->count == 1)
        builder->subject.seconds = MIN_OF(builder->subject.seconds, SHORT_SECONDS);
    if (end == COMMAND_DONE) {
        text_add_bytes(&build->code, output.code.data, output.code.length);
        if (builder->subject.prints_ir)
            load_optimised(build);
        else if (holds_bitcode(&build->code) ||
                 looks_like_ir("", output.code.data, output.code.length))
            builder->met_ir = true;
        else
            load_code(build, builder->target);
    } else {
        build->verdict = VERDICT_ERROR;
        text_add(&build->reason, text_string(&output.reason));
    }
    Batch incomplete = build->program ? find_incomplete(build, batch) : (Batch){0};
    if (build->program || build->module || holds_bitcode(&build->code) || batch->count == 1 ||
        end == COMMAND_MISSING || (end != COMMAND_DONE && always_fails(builder))) {
        VEC_PUSH(builder->builds, build);
        FOR_EACH(job, batch)
            (*job)->build = build;
        build_slice(builder, &incomplete, 0, incomplete.count);
    } else {
        build_free(build);
        /* Halving would wait out the time limit at each level, and is slow if many fail. */
        builder->retries++;
        split_batch(builder, batch, &output.printed,
                    end == COMMAND_TIMED_OUT || builder->retries > MOST_RETRIES);
        builder->retries--;
    }
    VEC_FREE(&incomplete);
    command_output_free(&output);
}

bool needs_graphics(const IrFunction *function)
{
    return ir_is_shader(function) || function->convention == IR_CC_GFX;
}

/* PAL's metadata has one size of scratch and LDS, and one mode, for all the entries of a stage. */
static bool needs_own_pipeline(const Harness *harness)
{
    const IrFunction *function = harness->function;
    return function->convention == IR_CC_GFX ||
           (ir_is_shader(function) &&
            (harness->summary.has_storage || ir_find_attr(&function->attrs, "denormal-fp-math") ||
             ir_find_attr(&function->attrs, "denormal-fp-math-f32") ||
             ir_find_attr(&function->attrs, "amdgpu-ieee") ||
             ir_find_attr(&function->attrs, "amdgpu-dx10-clamp")));
}

/* One run of the command has one triple and one wave size. */
static void build_alike(Builder *builder, Job *jobs, size_t count, unsigned wave_lanes)
{
    /* Those that must be made external for an optimiser would not be their callers' alone. */
    Batch batch = {0}, exposed = {0};
    for (Job *job = jobs; job < jobs + count; job++) {
        const Harness *harness = &job->harness;
        if (harness->obstacle || needs_graphics(harness->function) != builder->shaders ||
            target_wave_lanes(harness->options.target) != wave_lanes)
            continue;
        builder->target = harness->options.target;
        if (job->plain)
            VEC_PUSH(is_discardable(job->plain) ? &exposed : &batch, job);
        else if (needs_own_pipeline(harness))
            build_batch(builder, &(Batch){.items = &job, .count = 1});
        else
            VEC_PUSH(&batch, job);
    }
    build_slice(builder, &batch, 0, batch.count);
    build_slice(builder, &exposed, 0, exposed.count);
    VEC_FREE(&batch);
    VEC_FREE(&exposed);
}

bool build_with_command(const Subject *subject, Job *jobs, size_t count, Builds *builds)
{
    Builder builder = {.subject = *subject, .builds = builds};
    if (!subject->seconds)
        builder.subject.seconds = DEFAULT_COMPILER_SECONDS;
    for (int shaders = 0; shaders < 2; shaders++) {
        builder.shaders = shaders;
        build_alike(&builder, jobs, count, 32);
        build_alike(&builder, jobs, count, 64);
    }
    return !builder.met_ir;
}
