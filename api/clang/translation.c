#include "api/clang/translation.h"

#include "api/clang/back_end.h"
#include "api/clang/headers.h"
#include "api/clang/messages.h"
#include "api/clang/opencl.h"
#include "core/file.h"
#include "core/limits.h"
#include "isa/object/wave_size.h"

#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool is_source_code(const char *name)
{
    return file_has_extension(name, ".cl") || file_has_extension(name, ".hip");
}

bool is_bitcode(const char *name, const void *bytes, size_t size)
{
    static const char magic[] = "BC\xc0\xde";
    return file_has_extension(name, ".bc") ||
           (size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0);
}

static void prepare(Translation *translation, const SourceFile *file)
{
    *translation =
        (Translation){.file = file,
                      .clang = {.level = file->inputs->level ? file->inputs->level : '2',
                                .log = &translation->log,
                                .commands = file->inputs->verbose ? &translation->commands : NULL}};
}

static const char *clang_command(const SourceFile *file)
{
    return file->inputs->clang ? file->inputs->clang : getenv(CLANG_VARIABLE);
}

/* Reports what the steps since the last call have run and said. */
static bool conclude(Translation *translation, bool ok, const Text *problem, Diag *diag)
{
    for (char *rest = translation->commands.data, *line; (line = strsep(&rest, "\n")) && *line;)
        diag_note(diag, NO_LOC, "ran %s", line);
    if (problem && problem->length)
        diag_error_in(diag, translation->file->name, "%s", problem->data);
    else
        diag_take_tool_log(diag, text_string(&translation->log), translation->file->name, !ok);
    text_free(&translation->commands);
    text_free(&translation->log);
    return ok;
}

static bool is_on_disk(const SourceFile *file)
{
    struct stat status;
    Diag ignored = {0};
    Text stored = {0};
    bool same = stat(file->name, &status) == 0 && S_ISREG(status.st_mode) &&
                file_read(file->name, LIMIT_OBJECT_FILE_BYTES, &stored, &ignored) &&
                stored.length == file->size &&
                (!file->size || memcmp(stored.data, file->bytes, file->size) == 0);
    text_free(&stored);
    diag_free(&ignored);
    return same;
}

/* Text from memory is compiled as if it were the file that it is named for. */
static void add_copy_of_source(ClangStep *step, const SourceFile *file)
{
    Text copy = {0};
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t skipped = file->size >= mark && !memcmp(file->bytes, BYTE_ORDER_MARK, mark) ? mark : 0;
    text_add(&copy, "#line 1 \"");
    for (const char *at = file->name; *at; at++)
        text_printf(&copy, "\\%03o", (unsigned char)*at);
    text_add(&copy, "\"\n");
    text_add_bytes(&copy, (const char *)file->bytes + skipped, file->size - skipped);
    Arena *arena = &step->clang->arena;
    STEP_ADD(step, arena_printf(arena, "-iquote%s%s", *file->name == '@' ? "./" : "",
                                file_beside(arena, file->name, ".")));
    step_add_file(step, ".source", &copy);
    text_free(&copy);
}

static void add_source(Translation *translation, ClangStep *step)
{
    const SourceFile *file = translation->file;
    Arena *arena = &translation->clang.arena;
    char level = translation->clang.level;
    STEP_ADD(step, arena_printf(arena, "-O%c", level == 'g' ? '1' : level), "-g",
             "-fstandalone-debug", "-fno-discard-value-names");
    step_add_build_options(step, &translation->options);
    key_add(&step->key, file->bytes, file->size);
    /* clang would take such a name for an option, or for a file of them. */
    if (is_on_disk(file))
        STEP_ADD(step,
                 arena_printf(arena, "%s%s", strchr("-@", *file->name) ? "./" : "", file->name));
    else
        add_copy_of_source(step, file);
}

/* The language's latest version has nearly all of the earlier ones, and partial workgroups. */
static bool run_opencl_front_end(Translation *translation, Text *ir)
{
    const SourceFile *file = translation->file;
    ClangStep step = opencl_start_whole_program(&translation->clang, &translation->options);
    Text text = {0};
    text_add_bytes(&text, file->bytes, file->size);
    step.reads_unknown_files = may_depend_on_more(text.data, text.length);
    text_free(&text);
    STEP_ADD(&step, "-cl-std=CL3.0");
    if (!target_has(&translation->clang.target, FEATURE_FLAT))
        STEP_ADD(&step, CC1("-cl-ext=-__opencl_c_generic_address_space"));
    add_source(translation, &step);
    return step_run(&step, ir);
}

static ClangStep start_hip(Translation *translation)
{
    Clang *clang = &translation->clang;
    char id[TARGET_ID_SIZE];
    ClangStep step = step_start_without_target(clang);
    STEP_ADD(&step, "-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", "-cuid=gcnsim",
             arena_printf(&clang->arena, "--offload-arch=%s", target_id(&clang->target, id)),
             arena_printf(&clang->arena, "--rocm-path=%s", clang->toolchain.hip_root),
             "-fdebug-compilation-dir=.", "-Wno-unused-command-line-argument");
    /* Older headers need this macro, which later clangs have dropped. */
    STEP_ADD(&step, arena_printf(&clang->arena, "-D__AMDGCN_WAVEFRONT_SIZE=%u",
                                 target_wave_lanes(&clang->target)));
    /* They also expect clang's headers to declare these. */
    STEP_ADD(&step, "-D__llvm_amdgcn_rcp_f16(x)=((_Float16)1/(x))",
             "-D__llvm_amdgcn_rcp_2f16(x)=((_Float16)1/static_cast<_Float16_2>(x))");
    /* Only the simulator answers the calls to the host that printf would become. */
    if (translation->file->ends_as_ir)
        STEP_ADD(&step, "-fno-builtin-printf");
    /* A kernel that was copied out of its program still needs threadIdx and the like. */
    if (!memmem(translation->file->bytes, translation->file->size, "include", strlen("include")))
        STEP_ADD(&step, "-include", "hip/hip_runtime.h");
    add_source(translation, &step);
    return step;
}

/* Parsing HIP's headers takes seconds, and only reading them far less, so their text is the key. */
static bool run_hip_front_end(Translation *translation, Text *ir)
{
    Text whole = {0};
    if (translation->clang.cache) {
        ClangStep reader = start_hip(translation);
        STEP_ADD(&reader, "-w", "-E", "-frewrite-includes");
        reader.reads_unknown_files = true;
        if (!step_run(&reader, &whole))
            text_truncate(&whole, 0);
        text_truncate(&translation->log, 0);
    }
    ClangStep step = start_hip(translation);
    STEP_ADD(&step, "-S", WITHOUT_PASSES);
    key_add(&step.key, whole.data, whole.length);
    step.reads_unknown_files |= !whole.length;
    text_free(&whole);
    return step_run(&step, ir);
}

static bool read_options(Translation *translation, bool is_hip)
{
    const SourceInputs *inputs = translation->file->inputs;
    const char *text = inputs->build_options ? inputs->build_options : "";
    BuildOptions *options = &translation->options;
    FOR_EACH(word, &inputs->words)
        VEC_PUSH_IN(&options->arena, &options->words, *word);
    bool ok = is_hip ? build_options_parse_hip(text, options, &translation->log)
                     : build_options_parse(text, false, options, &translation->log);
    if (options->effects & OPTION_UNOPTIMISED)
        translation->clang.level = '0';
    return ok;
}

static void tidy(Translation *translation, const Text *ir)
{
    enum { FIRST_CLANG_TO_SKIP_NUMBERS = 19 };
    Listing listing = {0};
    listing_read(&listing, text_string(ir));
    declarations_read(&translation->declarations, &listing,
                      translation->clang.toolchain.version >= FIRST_CLANG_TO_SKIP_NUMBERS);
    hide_headers(&listing, translation->file->keeps_debug_info);
    if (translation->file->keeps_debug_info)
        drop_space_marks(&listing);
    else
        drop_debug_info(&listing);
    listing_write(&listing, &translation->ir);
    listing_free(&listing);
}

bool translation_begin(Translation *translation, const SourceFile *file, Diag *diag)
{
    prepare(translation, file);
    Clang *clang = &translation->clang;
    bool is_hip = file_has_extension(file->name, ".hip");
    clang->toolchain.language = is_hip ? LANGUAGE_HIP : LANGUAGE_OPENCL;
    clang->target = *default_target();
    if ((file->mcpu && !target_parse(file->mcpu, &clang->target, NO_LOC, diag)) ||
        !target_choose_wave(&clang->target, file->wave_lanes, diag))
        return false;
    Text problem = {0}, ir = {0};
    bool ok = read_options(translation, is_hip) && clang_open(clang, clang_command(file), &problem);
    /* What comes from the cache would have no command to show. */
    clang->cache = file->inputs->verbose ? NULL : clang->cache;
    ok = ok && (is_hip ? run_hip_front_end : run_opencl_front_end)(translation, &ir);
    if (ok)
        tidy(translation, &ir);
    conclude(translation, ok, &problem, diag);
    text_free(&problem);
    text_free(&ir);
    return ok;
}

bool translation_finish(Translation *translation, bool kernels_only, Text *out, Diag *diag)
{
    Clang *clang = &translation->clang;
    unsigned effects = translation->options.effects;
    bool ok = translation->file->ends_as_ir
                  ? generate_ir(clang, &translation->ir, effects, out)
                  : generate_code(clang, &translation->ir, effects, kernels_only, out);
    return conclude(translation, ok, NULL, diag);
}

void translation_free(Translation *translation)
{
    clang_close(&translation->clang);
    build_options_free(&translation->options);
    arena_free(&translation->declarations.arena);
    text_free(&translation->ir);
}

bool disassemble_bitcode(const SourceFile *file, Text *out, Diag *diag)
{
    Translation translation;
    prepare(&translation, file);
    Text problem = {0};
    const char *tool =
        toolchain_find_llvm_dis(clang_command(file), &translation.clang.arena, &problem);
    bool ok = tool && clang_make_folder(&translation.clang, &problem);
    if (ok) {
        ClangStep step = {.clang = &translation.clang, .key = key_start()};
        STEP_ADD(&step, tool);
        step_add_file(&step, ".bc", &(Text){(char *)file->bytes, file->size, 0});
        ok = step_run(&step, out);
        /* llvm-dis succeeds, and writes nothing, if there is no module or there are several. */
        if (!ok && strstr(text_string(&translation.log), ".out: error: cannot open"))
            text_add(&problem, "this bitcode does not hold exactly one module");
    }
    conclude(&translation, ok, &problem, diag);
    translation_free(&translation);
    text_free(&problem);
    return ok;
}
