#include "frontend/verify/compiler/subject.h"

#include "core/file.h"
#include "core/interruption.h"
#include "core/limits.h"
#include "frontend/ir/target.h"
#include "frontend/load.h"
#include "frontend/verify/compiler/folder.h"
#include "frontend/verify/compiler/process.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_REASON_BYTES = 300 };

typedef VEC(const char *) WordList;

/* Splits at white space; quotes and backslashes group as in a shell, and nothing is expanded. */
static bool split_words(Arena *arena, const char *text, WordList *words)
{
    Text word = {0};
    char quote = 0;
    bool started = false;
    for (const char *c = text;; c++) {
        if (!*c || (!quote && isspace((unsigned char)*c))) {
            if (started)
                VEC_PUSH_IN(arena, words, arena_string(arena, text_string(&word)));
            text_truncate(&word, 0);
            started = false;
            if (!*c)
                break;
            continue;
        }
        started = true;
        if (*c == quote)
            quote = 0;
        else if (!quote && (*c == '"' || *c == '\''))
            quote = *c;
        else if (*c == '\\' && quote != '\'' && c[1])
            text_add_char(&word, *++c);
        else
            text_add_char(&word, *c);
    }
    text_free(&word);
    return !quote;
}

/* If the word starts `-name=value` or `-name value`, with one dash or two; else NULL. */
static const char *value_at(const Subject *subject, size_t index, const char *name)
{
    const char *word = subject->words[index], *bare = word + strspn(word, "-");
    if (bare == word || !starts_with(bare, name))
        return NULL;
    const char *rest = bare + strlen(name);
    return *rest == '='                                ? rest + 1
           : !*rest && index + 1 < subject->word_count ? subject->words[index + 1]
                                                       : NULL;
}

/* The last one counts. */
static const char *option_value(const Subject *subject, const char *name)
{
    const char *value = NULL;
    for (size_t i = subject->word_count; i-- > 1 && !value;)
        value = value_at(subject, i, name);
    return value;
}

/* In llc's words or in clang's. */
static unsigned commanded_wave_lanes(const Subject *subject)
{
    Text features = {0};
    for (size_t i = 1; i < subject->word_count; i++) {
        const char *word = subject->words[i];
        const char *list = string_equal(word, "-mwavefrontsize64") ? "+wavefrontsize64"
                           : string_equal(word, "-mno-wavefrontsize64")
                               ? "-wavefrontsize64"
                               : value_at(subject, i, "mattr");
        if (list)
            text_printf(&features, ",%s", list);
    }
    unsigned lanes = features_wave_lanes(text_string(&features));
    text_free(&features);
    return lanes;
}

static bool names_code(const char *path)
{
    static const char *const extensions[] = {".s", ".asm", ".o", ".co", ".hsaco", ".so", ".elf"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (file_has_extension(path, extensions[i]))
            return true;
    return false;
}

static SubjectKind kind_of(const char *text, const char *path)
{
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (string_equal(text, "own"))
        return SUBJECT_OWN;
    if (!is_file && strpbrk(text, " \t"))
        return SUBJECT_COMMAND;
    if (file_has_extension(text, ".ll"))
        return SUBJECT_IR;
    return names_code(text) || (is_file && access(path, X_OK) != 0) ? SUBJECT_COMPILED
                                                                    : SUBJECT_COMMAND;
}

bool holds_bitcode(const Text *bytes)
{
    return starts_with(text_string(bytes), "BC\xc0\xde");
}

static bool has_word(const Subject *subject, const char *word)
{
    for (size_t i = 1; i < subject->word_count; i++)
        if (string_equal(subject->words[i], word))
            return true;
    return false;
}

static bool is_opt(const Subject *subject)
{
    const char *name = subject_program(subject);
    return string_equal(name, "opt") ||
           (starts_with(name, "opt-") && isdigit((unsigned char)name[strlen("opt-")]));
}

static bool read_piped(Arena *arena, Subject *subject, Diag *diag)
{
    Text bytes = {0};
    bool ok = file_read("-", LIMIT_OBJECT_FILE_BYTES, &bytes, diag);
    Text kept = {.data = arena_copy(arena, text_string(&bytes), bytes.length + 1),
                 .length = bytes.length};
    text_free(&bytes);
    subject->text = file_display_name("-");
    subject->piped = arena_copy(arena, &kept, sizeof kept);
    subject->kind = looks_like_ir("", kept.data, kept.length) ? SUBJECT_IR : SUBJECT_COMPILED;
    if (ok && !kept.length)
        return diag_error_in(diag, subject->text,
                             "it is empty; did the compiler before the pipe fail?");
    return ok && (!holds_bitcode(&kept) ||
                  diag_error_in(diag, subject->text, "this is bitcode; give the compiler -S"));
}

bool subject_parse(Arena *arena, const char *text, Loc loc, Subject *subject, Diag *diag)
{
    const char *path = file_beside(arena, loc.file ? loc.file->name : NULL, text);
    *subject = (Subject){.kind = kind_of(text, path),
                         .seconds = subject->seconds,
                         .interruption = subject->interruption};
    subject->text = arena_string(arena, text);
    if (string_equal(text, "-"))
        return read_piped(arena, subject, diag);
    if (subject->kind == SUBJECT_OWN)
        return true;
    if (subject->kind != SUBJECT_COMMAND) {
        subject->text = arena_string(arena, path);
        return access(path, R_OK) == 0 ||
               diag_error(diag, loc, "cannot read '%s': %s", path, strerror(errno));
    }
    WordList words = {0};
    if (!split_words(arena, text, &words))
        return diag_error(diag, loc, "--against has a quote that is not closed: %s", text);
    if (!words.count)
        return diag_error(diag, loc, "--against needs 'own', a file or a command line");
    subject->words = words.items;
    subject->word_count = words.count;
    subject->mcpu = option_value(subject, "mcpu");
    subject->wave_lanes = commanded_wave_lanes(subject);
    subject->prints_ir = is_opt(subject) || has_word(subject, "-emit-llvm");
    return true;
}

const char *subject_program(const Subject *subject)
{
    const char *slash = strrchr(subject->words[0], '/');
    return slash ? slash + 1 : subject->words[0];
}

static void add_target(Arena *arena, const Subject *subject, const Target *target, bool shaders,
                       WordList *words)
{
    const char *triple = shaders ? "amdgcn-amd-amdpal" : "amdgcn-amd-amdhsa";
    bool is_clang = starts_with(subject_program(subject), "clang");
    /* An optimiser reads the triple from its input: see state_target. */
    if (!option_value(subject, is_clang ? "target" : "mtriple") &&
        (is_clang || !subject->prints_ir))
        VEC_PUSH_IN(arena, words,
                    arena_printf(arena, "%s=%s", is_clang ? "--target" : "-mtriple", triple));
    char id[TARGET_ID_SIZE];
    if (!subject->mcpu)
        VEC_PUSH_IN(
            arena, words,
            arena_printf(arena, "-mcpu=%s", is_clang ? target_id(target, id) : target->name));
    if (target_wave_lanes(target) != target->family->wave_lanes && !subject->wave_lanes)
        VEC_PUSH_IN(arena, words, is_clang ? "-mwavefrontsize64" : "-mattr=+wavefrontsize64");
    if (is_clang || (is_opt(subject) && !has_word(subject, "-S")))
        VEC_PUSH_IN(arena, words, "-S");
    if (is_clang) {
        VEC_PUSH_IN(arena, words, "-nogpulib");
        return;
    }
    if (target->xnack >= SETTING_OFF)
        VEC_PUSH_IN(arena, words, target->xnack == SETTING_ON ? "-mattr=+xnack" : "-mattr=-xnack");
    if (target->sramecc >= SETTING_OFF)
        VEC_PUSH_IN(arena, words,
                    target->sramecc == SETTING_ON ? "-mattr=+sramecc" : "-mattr=-sramecc");
}

const char *const *subject_command(Arena *arena, const Subject *subject, const Target *target,
                                   bool shaders)
{
    WordList words = {0};
    for (size_t i = 0; i < subject->word_count; i++)
        VEC_PUSH_IN(arena, &words, subject->words[i]);
    add_target(arena, subject, target, shaders, &words);
    VEC_PUSH_IN(arena, &words, NULL);
    return words.items;
}

/* Adds the line that says most: the one with the gravest marker, else the first. */
static void add_message(const Text *printed, const char *folder, Text *reason)
{
    static const char *const markers[] = {"LLVM ERROR", "error:", "Assertion", "UNREACHABLE",
                                          "' on function '"};
    const char *all = text_string(printed), *line = NULL;
    for (size_t i = 0; i < COUNT_OF(markers) && !line; i++)
        line = strstr(all, markers[i]);
    while (line && line > all && line[-1] != '\n' && line[-1] != '\t')
        line--;
    if (!line)
        line = all + strspn(all, " \t\r\n");
    const char *end = line + MIN_OF(strcspn(line, "\r\n"), MOST_REASON_BYTES);
    if (line < end)
        text_add(reason, ": ");
    while (line < end) {
        /* The folder's name is random, and would make two runs differ. */
        if (starts_with(line, folder))
            line += strlen(folder) + 1;
        else
            text_add_char(reason, iscntrl((unsigned char)*line++) ? ' ' : line[-1]);
    }
}

static CommandEnd explain(const Subject *subject, ProcessStatus status, const char *folder,
                          CommandOutput *output)
{
    const char *name = subject_program(subject);
    switch (status.end) {
    case PROCESS_NOT_STARTED:
        text_printf(&output->reason, "cannot run '%s': %s", subject->words[0],
                    strerror(status.code));
        return COMMAND_MISSING;
    case PROCESS_INTERRUPTED:
        text_printf(&output->reason, "%s was interrupted", name);
        return COMMAND_MISSING;
    case PROCESS_TIMED_OUT:
        text_printf(&output->reason, "%s timed out after %u second%s", name, subject->seconds,
                    plural(subject->seconds));
        return COMMAND_TIMED_OUT;
    case PROCESS_SIGNALLED:
        text_printf(&output->reason, "%s crashed (%s)", name, strsignal(status.code));
        break;
    case PROCESS_EXITED:
        if (status.code)
            text_printf(&output->reason, "%s exited with %d", name, status.code);
        else
            text_printf(&output->reason, "%s wrote no output", name);
        break;
    }
    add_message(&output->printed, folder, &output->reason);
    return COMMAND_FAILED;
}

static const atomic_int *interruption_request(const Subject *subject)
{
    return subject->interruption ? subject->interruption->requested : NULL;
}

static CommandEnd run_in(Arena *arena, const char *folder, const Subject *subject,
                         const Target *target, bool shaders, const Text *ir, CommandOutput *output)
{
    const char *input = arena_printf(arena, "%s/input.ll", folder);
    const char *result = arena_printf(arena, "%s/output.s", folder);
    WordList words = {0};
    for (const char *const *word = subject_command(arena, subject, target, shaders); *word; word++)
        VEC_PUSH_IN(arena, &words, *word);
    const char *const last[] = {input, "-o", result, NULL};
    for (size_t i = 0; i < COUNT_OF(last); i++)
        VEC_PUSH_IN(arena, &words, last[i]);

    Diag diag = {0};
    CommandEnd end = COMMAND_DONE;
    if (file_write(input, text_string(ir), ir->length, &diag)) {
        Process process = {words.items, folder, subject->seconds, interruption_request(subject)};
        ProcessStatus status = process_run(&process, &output->printed);
        if (status.end != PROCESS_EXITED || status.code != 0 ||
            !file_read(result, LIMIT_OBJECT_FILE_BYTES, &output->code, &diag) ||
            !output->code.length)
            end = explain(subject, status, folder, output);
    } else {
        text_add(&output->reason, diag_first_error(&diag)->message);
        end = COMMAND_MISSING;
    }
    diag_free(&diag);
    return end;
}

bool subject_defer_interruption(const Subject *subject)
{
    if (!subject->interruption)
        return true;
    subject->interruption->defer();
    return !*subject->interruption->requested;
}

void subject_allow_interruption(const Subject *subject)
{
    if (subject->interruption)
        subject->interruption->allow();
}

CommandEnd subject_run(const Subject *subject, const Target *target, bool shaders, const Text *ir,
                       CommandOutput *output)
{
    Arena arena = {0};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *folder = arena_printf(&arena, "%s/gcnsim-XXXXXX", parent);
    CommandEnd end = COMMAND_MISSING;
    if (!subject_defer_interruption(subject)) {
        end = explain(subject, (ProcessStatus){PROCESS_INTERRUPTED, 0}, folder, output);
    } else if (mkdtemp(folder)) {
        end = run_in(&arena, folder, subject, target, shaders, ir, output);
        folder_remove(folder);
    } else {
        text_printf(&output->reason, "cannot make a folder in %s: %s", parent, strerror(errno));
    }
    subject_allow_interruption(subject);
    arena_free(&arena);
    return end;
}

void command_output_free(CommandOutput *output)
{
    text_free(&output->code);
    text_free(&output->printed);
    text_free(&output->reason);
}
