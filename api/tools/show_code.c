#include "api/tools/show_code.h"

#include "api/clang/source.h"
#include "api/clang/translation.h"
#include "api/options/source.h"
#include "api/tools/compile.h"

void show_code_options(ShowCodeJob *job, OptionGroup groups[SHOW_CODE_GROUPS])
{
    job->request = (LaunchRequest){0};
    groups[0] = disassemble_options(&job->disassembly, &job->request.arena);
    groups[1] = source_options(&job->request, 0);
}

/* With the compiler that `gcnsim run` would use. */
static bool make_object(ShowCodeJob *job, const char *name, const void *bytes, size_t size,
                        Text *object, Diag *diag)
{
    LaunchRequest *request = &job->request;
    char id[TARGET_ID_SIZE];
    if (job->disassembly.target)
        request->mcpu = arena_string(&request->arena, target_id(job->disassembly.target, id));
    request->wave_lanes = job->disassembly.wave_lanes;
    if (is_source_code(name))
        return source_compile(name, bytes, size, request, object, diag);
    Source *ir = source_ir_from_bytes(name, bytes, size, request, diag);
    CompileJob ours = {.request = *request, .output = "compiled.o"};
    bool ok = ir && compile_source(&ours, ir, object, NULL, diag);
    source_free(ir);
    return ok;
}

bool show_code(ShowCodeJob *job, const char *name, const void *bytes, size_t size, Text *out,
               Diag *diag)
{
    const DisassembleJob *disassembly = &job->disassembly;
    if (disassembly->hex) {
        Source *source = source_from_bytes(name, bytes, size, diag);
        bool ok = source && disassemble_hex(disassembly, source, out, diag);
        source_free(source);
        return ok;
    }
    if (!is_source_code(name) && !is_bitcode(name, bytes, size))
        return disassemble_object(disassembly, name, bytes, size, out, diag);
    Text object = {0};
    bool ok = make_object(job, name, bytes, size, &object, diag) &&
              disassemble_object(disassembly, name, object.data, object.length, out, diag);
    text_free(&object);
    return ok;
}
