#include "api/tools/compile.h"

#include "api/clang/source.h"
#include "api/clang/translation.h"
#include "api/options/source.h"
#include "core/file.h"
#include "frontend/load.h"
#include "isa/asm/assemble.h"
#include "isa/object/wave_size.h"

enum {
    OPTION_OUTPUT,
    OPTION_ASSEMBLY,
    OPTION_MCPU,
    OPTION_WAVE,
    OPTION_KERNEL,
    OPTION_LEVEL,
    OPTION_LINES,
    OPTION_PRINT_AFTER,
    OPTION_VERIFY,
    OPTION_TRIPLE,
};

static const Option options[] = {
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write assembly, or a code object if FILE ends in .o"},
    {OPTION_ASSEMBLY, NULL, 'S', NULL, "Write assembly, whatever the file is called"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    WAVE_OPTION(OPTION_WAVE),
    {OPTION_KERNEL, "kernel", 0, "NAME", "Compile only this function and what it uses"},
    {OPTION_LEVEL, NULL, 'O', "LEVEL", "0 turns optimisation off; 1, 2 and 3 are the default"},
    {OPTION_LINES, "lines", 'g', NULL, "Record the IR line of each instruction"},
    {OPTION_PRINT_AFTER, "print-after", 0, "PASS", "Show the code after PASS, or after `all`"},
    {OPTION_VERIFY, "verify-each", 0, NULL, "Check the IR and the machine code after each pass"},
    {OPTION_TRIPLE, "mtriple", 0, "TRIPLE", "Any amdgcn triple; kernels always follow the HSA ABI"},
};

static bool check_pass(const Word *name, Diag *diag)
{
    Text known = {0};
    bool found = string_equal(name->text, "all");
    for (size_t i = 0; lower_pass_name(i); i++) {
        found |= string_equal(name->text, lower_pass_name(i));
        text_printf(&known, "%s, ", lower_pass_name(i));
    }
    if (!found)
        diag_error(diag, name->loc, "there is no pass '%s'; choose from %sall", name->text,
                   text_string(&known));
    text_free(&known);
    return found;
}

static bool apply_option(void *state, int id, const Word *value, Diag *diag)
{
    CompileJob *job = state;
    uint64_t level;
    switch (id) {
    case OPTION_OUTPUT: job->output = word_path(&job->request.arena, value); return true;
    case OPTION_ASSEMBLY: job->assembly = true; return true;
    case OPTION_MCPU: job->request.mcpu = value->text; return true;
    case OPTION_WAVE: return option_wave(value, &job->request.wave_lanes, diag);
    case OPTION_KERNEL: job->lower.only = value->text + (value->text[0] == '@'); return true;
    case OPTION_LINES: job->lower.line_directives = true; return true;
    case OPTION_TRIPLE:
        return starts_with(value->text, "amdgcn") ||
               diag_error(diag, value->loc, "'%s' is not an amdgcn triple", value->text);
    case OPTION_VERIFY: job->lower.verify_ir = job->lower.verify_machine_code = true; return true;
    case OPTION_PRINT_AFTER: job->lower.print_after = value->text; return check_pass(value, diag);
    default:
        if (!option_number(value, "-O", 0, 3, &level, diag))
            return false;
        job->lower.unoptimised = !level;
        job->request.source.level = (char)('0' + level);
        return true;
    }
}

void compile_options(CompileJob *job, OptionGroup groups[COMPILE_GROUPS])
{
    *job = (CompileJob){.output = "-"};
    groups[0] = (OptionGroup){"Options", options, COUNT_OF(options), apply_option, job};
    groups[1] = source_options(&job->request, OWN_LEVEL);
}

static bool compile(const CompileJob *job, IrModule *module, Text *out, const Console *console,
                    Diag *diag)
{
    Target target;
    const IrFunction *only = NULL;
    if (!(choose_ir_target(module, job->request.mcpu, &target, diag) &&
          target_choose_wave(&target, job->request.wave_lanes, diag)) ||
        (job->lower.only && !(only = choose_ir_function(module, job->lower.only, diag))))
        return false;
    Text dumps = {0};
    LowerOptions lower = job->lower;
    lower.only = only ? only->name : NULL;
    lower.dumps = &dumps;
    bool ok = lower_module(module, &target, &lower, out, diag) == LOWER_OK;
    if (lower.print_after)
        console_take_text(console, CHANNEL_MESSAGES, &dumps);
    bool as_object = !job->assembly && (file_has_extension(job->output, ".o") ||
                                        file_has_extension(job->output, ".hsaco"));
    return ok &&
           (!as_object ||
            assemble_in_place("<compiled>", &(AssemblyOptions){.target = &target}, out, diag));
}

bool compile_source(const CompileJob *job, const Source *source, Text *out, const Console *console,
                    Diag *diag)
{
    IrModule *module = ir_parse(source, diag);
    bool ok = module && compile(job, module, out, console, diag);
    ir_module_free(module);
    return ok;
}

bool compile_as_run_would(const char *name, const void *bytes, size_t size, const Target *target,
                          const LaunchRequest *request, Text *object, Diag *diag)
{
    char id[TARGET_ID_SIZE];
    CompileJob job = {.request = *request, .output = "compiled.o"};
    job.request.mcpu = target ? target_id(target, id) : NULL;
    if (is_source_code(name))
        return source_compile(name, bytes, size, &job.request, object, diag);
    Source *ir = source_ir_from_bytes(name, bytes, size, &job.request, diag);
    bool ok = ir && compile_source(&job, ir, object, NULL, diag);
    source_free(ir);
    return ok;
}
