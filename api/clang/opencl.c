#include "api/clang/opencl.h"

#include "api/clang/back_end.h"
#include "api/clang/language.h"
#include "api/clang/mangling.h"
#include "core/json.h"

#include <string.h>

#define ENABLED(name) ",+" #name
#define HEADER_FOLDER "/headers" /* which exists only for clang */

bool may_depend_on_more(const char *text, size_t length)
{
    static const char *const signs[] = {"include", "import", "embed", "__DATE__", "__TIME", "?\?/"};
    Text joined = {0};
    for (size_t i = 0; i < length; i++) {
        size_t blanks = text[i] == '\\' ? strspn(text + i + 1, " \t\r\n") : 0;
        if (!blanks)
            text_add_char(&joined, text[i] ? text[i] : ' ');
        i += blanks;
    }
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        found |= strstr(text_string(&joined), signs[i]) != NULL;
    text_free(&joined);
    return found;
}

static void add_source(ClangStep *step, const Text *source)
{
    Clang *clang = step->clang;
    const char *kept = clang->cache ? cache_keep_source(clang->cache, source, &clang->arena) : NULL;
    step->reads_unknown_files |= !kept || may_depend_on_more(source->data, source->length);
    key_add(&step->key, source->data, source->length);
    if (kept)
        STEP_ADD(step, kept);
    else
        step_add_file(step, ".cl", source);
}

static ClangStep start_front_end(Clang *clang, const BuildOptions *options)
{
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-x", "cl", "-cl-std=CL1.2",
             options->effects & OPTION_UNOPTIMISED ? "-O0" : "-O2", WITHOUT_PASSES,
             "-gline-tables-only", "-fdebug-compilation-dir=.", "-cl-kernel-arg-info",
             "-D__OPENCL_VERSION__=300",
             CC1("-cl-ext=-all" LANGUAGE_EXTENSIONS(ENABLED) LANGUAGE_FEATURES(ENABLED)),
             "-Dcl_khr_subgroups=1" /* clang gives it only to OpenCL C 2.0 and later */);
    if (language_has_halves(&clang->target))
        STEP_ADD(&step, CC1("-cl-ext=+cl_khr_fp16"));
    step_add_denormal_mode(&step, options->effects);
    step_add_mangling(&step);
    /* The compilers that programs were written for only warn of these. */
    if (!(options->effects & OPTION_WARNINGS_FAIL))
        STEP_ADD(&step, "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                 "-Wno-error=implicit-int");
    return step;
}

void step_add_build_options(ClangStep *step, const BuildOptions *options)
{
    FOR_EACH(word, &options->words)
        step->reads_unknown_files |=
            starts_with(*word, "-D") && may_depend_on_more(*word, strlen(*word));
    step_add_list(step, options->words.items, options->words.count);
}

static bool finish_front_end(ClangStep *step, const Text *source, const BuildOptions *options,
                             Text *out)
{
    step_add_build_options(step, options);
    STEP_ADD(step, "-I.");
    add_source(step, source);
    return step_run(step, out);
}

ClangStep opencl_start_whole_program(Clang *clang, const BuildOptions *options)
{
    ClangStep step = start_front_end(clang, options);
    STEP_ADD(&step, "-S");
    /* No other file can supply a plain `inline` function where it is not inlined. */
    if (!(options->effects & OPTION_CPLUSPLUS))
        STEP_ADD(&step, "-fgnu89-inline");
    return step;
}

bool compile_executable(Clang *clang, const Text *source, const BuildOptions *options,
                        Text *code_object)
{
    Text ir = {0};
    ClangStep step = opencl_start_whole_program(clang, options);
    bool ok = finish_front_end(&step, source, options, &ir) &&
              generate_code(clang, &ir, options->effects, true, code_object);
    text_free(&ir);
    return ok;
}

/* A header's name may be any path, so it becomes a file only in clang's own file system. */
static void add_headers(ClangStep *step, const Header *headers, size_t count)
{
    json_t *files =
        json_pack("[{ss ss s[]}]", "type", "directory", "name", HEADER_FOLDER, "contents");
    for (size_t i = 0; i < count; i++) {
        const char *name = headers[i].name;
        const char *path =
            arena_printf(&step->clang->arena, "%s%s", *name == '/' ? "" : HEADER_FOLDER "/", name);
        json_array_append_new(files,
                              json_pack("{ss so so}", "type", "file", "name", json_text(path),
                                        "external-contents",
                                        json_text(step_write(step, ".h", &headers[i].source))));
    }
    json_t *overlay =
        json_pack("{si sb so}", "version", 0, "use-external-names", 0, "roots", files);
    char *text = json_dumps(overlay, 0);
    STEP_ADD(step, "-I" HEADER_FOLDER, "-ivfsoverlay");
    step_add_file(step, ".json", &(Text){text, strlen(text), 0});
    step->reads_unknown_files = true;
    free(text);
    json_decref(overlay);
}

bool compile_bitcode(Clang *clang, const Text *source, const Header *headers, size_t header_count,
                     const BuildOptions *options, Text *bitcode)
{
    /* Flushing is a permission, and the parts of a linked program must share one mode. */
    BuildOptions unflushed = *options;
    unflushed.effects &= ~(unsigned)OPTION_FLUSH_DENORMALS;
    ClangStep step = start_front_end(clang, &unflushed);
    STEP_ADD(&step, "-c");
    if (header_count)
        add_headers(&step, headers, header_count);
    return finish_front_end(&step, source, options, bitcode);
}

static bool link_modules(Clang *clang, const Text *bitcodes, size_t count, const char *form,
                         Text *out)
{
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", form, WITHOUT_PASSES);
    for (size_t i = 0; i < count; i++) {
        if (i)
            STEP_ADD(&step, CC1("-mlink-bitcode-file"), "-Xclang");
        step_add_file(&step, ".bc", &bitcodes[i]);
    }
    return step_run(&step, out);
}

bool link_bitcode(Clang *clang, const Text *bitcodes, size_t count, Text *bitcode)
{
    return link_modules(clang, bitcodes, count, "-c", bitcode);
}

/* The parts may have asked for different precisions, and the exact library serves them all. */
bool link_executable(Clang *clang, const Text *bitcodes, size_t count, Text *code_object)
{
    Text ir = {0};
    bool ok = link_modules(clang, bitcodes, count, "-S", &ir) &&
              generate_code(clang, &ir, OPTION_EXACT_SQRT, true, code_object);
    text_free(&ir);
    return ok;
}
