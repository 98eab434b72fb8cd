#include "api/opencl/compiler/compiler.h"

#include "api/opencl/compiler/language.h"
#include "api/opencl/compiler/library.h"
#include "api/opencl/compiler/mangling.h"
#include "core/json.h"

#include <string.h>

#define ENABLED(name) ",+" #name
#define HEADER_FOLDER "/headers" /* which exists only for clang */

/* Errs on the side of yes, which only costs a run of the front end: its output is the next key. */
static bool may_depend_on_more(const char *text, size_t length)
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

/* clang's default depends on the chip, and the device says that it has denormals. */
static void add_denormal_mode(ClangStep *step, unsigned effects)
{
    STEP_ADD(step, CC1(effects & OPTION_FLUSH_DENORMALS ? "-fdenormal-fp-math-f32=preserve-sign"
                                                        : "-fdenormal-fp-math-f32=ieee"));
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
    add_denormal_mode(&step, options->effects);
    step_add_mangling(&step);
    /* The compilers that programs were written for only warn of these. */
    if (!(options->effects & OPTION_WARNINGS_FAIL))
        STEP_ADD(&step, "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                 "-Wno-error=implicit-int");
    return step;
}

static bool finish_front_end(ClangStep *step, const Text *source, const BuildOptions *options,
                             Text *out)
{
    FOR_EACH(word, &options->words)
        step->reads_unknown_files |=
            starts_with(*word, "-D") && may_depend_on_more(*word, strlen(*word));
    step_add_list(step, options->words.items, options->words.count);
    STEP_ADD(step, "-I.");
    add_source(step, source);
    return step_run(step, out);
}

/* The library's printf is a stub, so LLVM must turn the calls into stores before it is linked. */
static bool lower_printf(Clang *clang, Text *ir)
{
    if (!strstr(text_string(ir), " @printf("))
        return true;
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", "-O1", "-S", "-emit-llvm");
    step_add_file(&step, ".ll", ir);
    text_truncate(ir, 0);
    return step_run(&step, ir);
}

/* An access that LLVM moves out of a loop, or merges with another, loses its line. It must not
 * borrow the line before. At -O2 the back end moves some that no option stops. */
static void add_optimisation(ClangStep *step)
{
    enum { FIRST_CLANG_TO_DISABLE_PASSES = 22 };
    const Clang *clang = step->clang;
    STEP_ADD(step, clang->keeps_lines ? "-O1" : "-O2", LLVM("-use-unknown-locations=Enable"));
    if (clang->keeps_lines && clang->toolchain.version >= FIRST_CLANG_TO_DISABLE_PASSES)
        STEP_ADD(step, LLVM("-opt-disable=licm"), LLVM("-pick-merged-source-locations"));
    else if (clang->keeps_lines)
        STEP_ADD(step, LLVM("-disable-licm-promotion"));
}

/* Functions that the front end left unoptimised say so themselves. */
static bool generate_code(Clang *clang, const Text *ir, unsigned effects, Text *code_object)
{
    Text renamed = {0};
    number_address_spaces(text_string(ir), &renamed);
    bool ok = lower_printf(clang, &renamed);
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", "-c", LLVM("-amdgpu-internalize-symbols"));
    add_optimisation(&step);
    add_denormal_mode(&step, effects);
    ok = ok && step_link_library(&step, text_string(&renamed), effects);
    step_add_file(&step, ".ll", &renamed);
    text_free(&renamed);
    return ok && step_run(&step, code_object);
}

bool compile_executable(Clang *clang, const Text *source, const BuildOptions *options,
                        Text *code_object)
{
    Text ir = {0};
    ClangStep step = start_front_end(clang, options);
    STEP_ADD(&step, "-S");
    /* No other file can supply a plain `inline` function where it is not inlined. */
    if (!(options->effects & OPTION_CPLUSPLUS))
        STEP_ADD(&step, "-fgnu89-inline");
    bool ok = finish_front_end(&step, source, options, &ir) &&
              generate_code(clang, &ir, options->effects, code_object);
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
              generate_code(clang, &ir, OPTION_EXACT_SQRT, code_object);
    text_free(&ir);
    return ok;
}
