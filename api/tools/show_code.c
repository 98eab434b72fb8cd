#include "api/tools/show_code.h"

#include "api/clang/source.h"
#include "api/options/source.h"
#include "api/tools/compile.h"

void show_code_options(ShowCodeJob *job, OptionGroup groups[SHOW_CODE_GROUPS])
{
    job->request = (LaunchRequest){0};
    groups[0] = disassemble_options(&job->disassembly, &job->request.arena);
    groups[1] = source_options(&job->request, 0);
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
    if (!needs_llvm(name, bytes, size))
        return disassemble_object(disassembly, name, bytes, size, out, diag);
    Text object = {0};
    job->request.wave_lanes = disassembly->wave_lanes;
    bool ok = compile_as_run_would(name, bytes, size, disassembly->target, &job->request, &object,
                                   diag) &&
              disassemble_object(disassembly, name, object.data, object.length, out, diag);
    text_free(&object);
    return ok;
}
