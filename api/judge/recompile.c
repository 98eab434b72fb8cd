#include "api/judge/recompile.h"

#include "api/clang/source.h"
#include "core/file.h"
#include "frontend/ir/ir.h"
#include "frontend/load.h"
#include "frontend/verify/compiler/build.h"
#include "frontend/verify/compiler/subject.h"
#include "isa/object/wave_size.h"

#include <string.h>
#include <unistd.h>

static bool has_shaders(const IrModule *module)
{
    FOR_EACH(function, &module->functions)
        if ((*function)->first && needs_graphics(*function))
            return true;
    return false;
}

static bool run_compiler(const Subject *compiler, const Source *source,
                         const LaunchRequest *request, Text *code, Diag *diag)
{
    Target target;
    IrModule *module = ir_parse_tolerant(source, diag);
    bool ok =
        module &&
        choose_ir_target(module, request->mcpu ? request->mcpu : compiler->mcpu, &target, diag) &&
        target_choose_wave(&target, request->wave_lanes, diag);
    CommandOutput output = {0};
    Text ir = {.data = source->text, .length = source->size};
    if (ok && subject_run(compiler, &target, has_shaders(module), &ir, &output) != COMMAND_DONE)
        ok = diag_error_in(diag, source->name, "%s", text_string(&output.reason));
    text_add_bytes(code, text_string(&output.code), output.code.length);
    command_output_free(&output);
    if (module)
        ir_module_free(module);
    return ok;
}

static bool compile_file(const Subject *compiler, const char *path, const LaunchRequest *request,
                         Text *code, Diag *diag)
{
    LaunchRequest for_chip = *request;
    for_chip.mcpu = request->mcpu ? request->mcpu : compiler->mcpu;
    for_chip.wave_lanes = request->wave_lanes ? request->wave_lanes : compiler->wave_lanes;
    Source *source = source_load_ir(path, &for_chip, diag);
    bool ok = source && run_compiler(compiler, source, request, code, diag);
    source_free(source);
    return ok;
}

/* NULL after an error. */
static const char *find_ir(Arena *arena, const char *case_path, const char *program, Diag *diag)
{
    const char *beside =
        arena_printf(arena, "%.*s.ll", (int)(strlen(case_path) - strlen(".case")), case_path);
    if (access(beside, F_OK) == 0)
        return beside;
    if (file_has_extension(program, ".ll") || needs_llvm(program, "", 0))
        return program;
    diag_error_in(diag, case_path, "--against needs the IR of this case, but there is no %s",
                  beside);
    return NULL;
}

bool invocation_run_recompiled(Invocation *invocation, const Subject *compiler,
                               const char *case_path, const char *program, Diag *diag)
{
    const char *ir = find_ir(&invocation->arena, case_path, program, diag);
    bool interprets = invocation->results.interpret;
    if (ir && compiler->kind == SUBJECT_OWN && !interprets)
        return invocation_run(invocation, ir, diag);
    if (ir && compiler->kind == SUBJECT_OWN)
        return diag_error_in(diag, case_path, "this case is for a command that prints IR");
    Text code = {0};
    bool ok = ir && compile_file(compiler, ir, &invocation->request, &code, diag);
    if (ok && looks_like_ir("", text_string(&code), code.length) != interprets)
        ok = diag_error_in(diag, case_path, "this case is for a command that prints %s",
                           interprets ? "IR" : "machine code");
    invocation->program_bytes = &code;
    ok = ok && invocation_run(invocation, interprets ? "compiled.ll" : "compiled", diag);
    invocation->program_bytes = NULL;
    text_free(&code);
    return ok;
}

static bool is_saved_crash(const char *path, Arena *arena)
{
    Paths cases = {0};
    Diag ignored = {0};
    bool is_crash = !ends_with(path, ".reduced.ll") &&
                    access(file_beside(arena, path, "report.md"), F_OK) == 0 &&
                    tree_list(file_beside(arena, path, "."), ".case", arena, &cases, &ignored) &&
                    !cases.count;
    diag_free(&ignored);
    return is_crash;
}

bool find_saved_crashes(const char *folder, Arena *arena, Paths *paths, Diag *diag)
{
    Paths modules = {0};
    bool ok = tree_list(folder, ".ll", arena, &modules, diag);
    FOR_EACH(path, &modules)
        if (is_saved_crash(*path, arena))
            VEC_PUSH_IN(arena, paths, *path);
    return ok;
}

bool compiles_again(const Subject *compiler, const char *ir_path, const LaunchRequest *request,
                    Diag *diag)
{
    if (compiler->kind == SUBJECT_OWN)
        return diag_error_in(diag, ir_path, "this is a crash of a command, so --against needs one");
    Text code = {0};
    bool ok = compile_file(compiler, ir_path, request, &code, diag);
    text_free(&code);
    return ok;
}
