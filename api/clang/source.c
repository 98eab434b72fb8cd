#include "api/clang/source.h"

#include "api/clang/translation.h"
#include "core/file.h"
#include "core/limits.h"

bool needs_llvm(const char *name, const void *bytes, size_t size)
{
    return is_source_code(name) || is_bitcode(name, bytes, size);
}

static SourceFile file_for(const char *name, const void *bytes, size_t size,
                           const LaunchRequest *request)
{
    return (SourceFile){.name = name,
                        .bytes = bytes,
                        .size = size,
                        .mcpu = request->mcpu,
                        .wave_lanes = request->wave_lanes,
                        .inputs = &request->source};
}

static bool translate(const SourceFile *file, Text *out, Diag *diag)
{
    Translation translation;
    bool ok = translation_begin(&translation, file, diag) &&
              translation_finish(&translation, false, out, diag);
    translation_free(&translation);
    return ok;
}

Source *source_of_generated_ir(const char *name, const Text *ir, Diag *diag)
{
    Text shown = {0};
    text_printf(&shown, "%s (IR)", name);
    Source *source = source_from_bytes(shown.data, text_string(ir), ir->length, diag);
    text_free(&shown);
    return source;
}

Source *source_ir_from_bytes(const char *name, const void *bytes, size_t size,
                             const LaunchRequest *request, Diag *diag)
{
    if (!needs_llvm(name, bytes, size))
        return source_from_bytes(name, bytes, size, diag);
    SourceFile file = file_for(name, bytes, size, request);
    file.ends_as_ir = true;
    Text ir = {0};
    bool ok =
        is_source_code(name) ? translate(&file, &ir, diag) : disassemble_bitcode(&file, &ir, diag);
    Source *source = ok ? source_of_generated_ir(name, &ir, diag) : NULL;
    text_free(&ir);
    return source;
}

Source *source_load_ir(const char *path, const LaunchRequest *request, Diag *diag)
{
    Text bytes = {0};
    Source *source = file_read(path, LIMIT_TEXT_FILE_BYTES, &bytes, diag)
                         ? source_ir_from_bytes(file_display_name(path), text_string(&bytes),
                                                bytes.length, request, diag)
                         : NULL;
    text_free(&bytes);
    return source;
}

bool source_compile(const char *name, const void *bytes, size_t size, const LaunchRequest *request,
                    Text *object, Diag *diag)
{
    SourceFile file = file_for(name, bytes, size, request);
    return translate(&file, object, diag);
}
