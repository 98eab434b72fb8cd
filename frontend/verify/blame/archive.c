#include "frontend/verify/blame/archive.h"

#include "core/file.h"
#include "frontend/verify/blame/write_up.h"
#include "frontend/verify/mismatch/report.h"
#include "frontend/verify/mismatch/save.h"

#include <ctype.h>
#include <string.h>

enum { MOST_QUOTED_MESSAGES = 12 };

static void add_shell_word(Text *out, const char *word)
{
    bool is_plain = *word;
    for (const char *c = word; *c; c++)
        is_plain &= isalnum((unsigned char)*c) || strchr("_-+=/.,:@", *c);
    text_add(out, is_plain ? "" : "'");
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            text_add(out, "'\\''");
        else
            text_add_char(out, iscntrl((unsigned char)*c) ? ' ' : *c);
    }
    text_add(out, is_plain ? "" : "'");
}

/* NULL if no compiler was run. */
static const char *full_command(Arena *arena, const Subject *subject, const Failure *failure)
{
    const Harness *harness = &failure->job->harness;
    if (subject->kind == SUBJECT_OWN)
        return arena_printf(arena, "gcnsim compile --mcpu=%s%s", failure->judgement->mcpu,
                            failure->judgement->wave_lanes == 64 ? " --wave=64" : "");
    if (subject->kind != SUBJECT_COMMAND)
        return NULL;
    Text line = {0};
    const char *const *words =
        subject_command(arena, subject, harness->options.target, needs_graphics(harness->function));
    for (; *words; words++) {
        text_add(&line, line.length ? " " : "");
        add_shell_word(&line, *words);
    }
    const char *command = arena_string(arena, line.data);
    text_free(&line);
    return command;
}

static const char *run_line(Arena *arena, const char *command)
{
    if (!command)
        return "";
    Text line = {0};
    for (const char *c = command; *c; c++)
        text_add_repeated(&line, *c, *c == '%' ? 2 : 1);
    const char *whole = arena_printf(arena, "; RUN: %s %%s -o -\n", line.data);
    text_free(&line);
    return whole;
}

static const char *write_file(const Archive *archive, const char *file, const char *text)
{
    const char *path = arena_printf(archive->arena, "%s/%s", archive->folder, file);
    return file_write(path, text, strlen(text), archive->diag) ? path : NULL;
}

/* The places of the mismatch become those in the saved files. */
static void describe_as_saved(const Archive *archive, const Failure *failure,
                              const WriteUp *finding)
{
    Judgement *judgement = archive->judgement;
    report_mismatch(archive->arena, failure->witness, failure->plan, failure->candidate, judgement);
    if (!judgement->shrunk)
        return;
    Mismatch *mismatch = arena_copy(archive->arena, judgement->mismatch, sizeof *mismatch);
    if (mismatch->reference.file) {
        mismatch->reference.file = arena_string(archive->arena, finding->ir_file);
        mismatch->reference.line++;
    }
    Place *in_code[] = {&mismatch->writer, &mismatch->producer};
    for (size_t i = 0; i < COUNT_OF(in_code) && finding->assembly; i++)
        if (in_code[i]->file)
            in_code[i]->file = arena_printf(archive->arena, "%s.s", archive->name);
    judgement->mismatch = mismatch;
}

static bool archive_mismatch(const Archive *archive, const Failure *failure, const char *header,
                             WriteUp *finding, Arena *arena)
{
    if (!failure->candidate->program) {
        Text other = {0};
        ir_print_function(&other, failure->job->other.function);
        finding->other_ir = arena_string(arena, other.data);
        text_free(&other);
    } else if (finding->command) {
        const Text *code = &failure->job->build->code;
        finding->assembly = memchr(code->data, '\0', code->length) ? NULL : code->data;
    }
    describe_as_saved(archive, failure, finding);
    Destination destination = {archive->folder, archive->name, finding->subject, header,
                               archive->diag};
    if (!save_case(&destination, failure))
        return false;
    archive->judgement->case_path =
        arena_printf(archive->arena, "%s/%s.case", archive->folder, archive->name);
    return true;
}

/* Takes the other text if the command fails on it in the same way. */
static void prefer(Prober *prober, const char *ir)
{
    Prober other = {.failure = prober->failure, .subject = prober->subject};
    text_add(&other.ir, ir);
    bool fails = !string_equal(ir, prober->ir.data) &&
                 probe_command(&other, (const char *[]){NULL}, NULL) == PROBE_SAME;
    prober_close(fails ? prober : &other);
    if (fails)
        *prober = other;
}

/* What a crashing compiler says before its stack dump, less the lines that name its files. */
static const char *last_words(const Prober *prober, Arena *arena)
{
    CommandOutput output = {0};
    probe_command(prober, (const char *[]){NULL}, &output);
    char *rest = arena_string(arena, text_string(&output.printed));
    command_output_free(&output);
    VEC(const char *) lines = {0};
    for (const char *line; (line = strtok_r(rest, "\n", &rest)) && !starts_with(line, "PLEASE ");)
        if (!strstr(line, "input.ll"))
            VEC_PUSH_IN(arena, &lines, line);
    const char *words = "";
    for (size_t i = lines.count - MIN_OF(lines.count, MOST_QUOTED_MESSAGES); i < lines.count; i++)
        words = arena_printf(arena, "%s%s\n", words, lines.items[i]);
    return lines.count > 1 ? words : NULL;
}

static bool is_what_ran(const Failure *failure, const char *ir)
{
    Text harnessed = {0};
    print_harnessed(&failure->job->harness, &harnessed);
    bool same = string_equal(harnessed.data, ir);
    text_free(&harnessed);
    return same;
}

void archive_failure(const Archive *archive, const Failure *failure)
{
    Arena arena = {0};
    Judgement *judgement = archive->judgement;
    const Subject *subject = archive->subject;
    Prober prober = prober_open(failure, subject);
    const char *shrunk = judgement->shrunk;
    /* The harness stays only if a crash needs it, and so does the layout that a triple implies. */
    if (!failure->witness && shrunk)
        prefer(&prober, shrunk);
    if (starts_with(prober.ir.data, "target datalayout") && strstr(prober.ir.data, "= \"amdgcn"))
        prefer(&prober, strchr(prober.ir.data, '\n') + 1);
    if (!failure->witness)
        judgement->reason = arena_string(archive->arena, failure->judgement->reason);
    /* An optimiser was given no harness, but a target, which its report must keep. */
    const char *ir = shrunk && failure->witness && !failure->job->plain ? shrunk : prober.ir.data;
    WriteUp finding = {.judgement = judgement,
                       .name = archive->name,
                       .subject = subject->text ? subject->text : "own",
                       .command = full_command(&arena, &prober.subject, failure),
                       .messages = failure->witness ? NULL : last_words(&prober, &arena),
                       .is_wrapped = failure->witness && !is_what_ran(failure, ir)};
    const char *header = run_line(&arena, finding.command);
    finding.ir_file =
        arena_printf(&arena, "%s%s.ll", archive->name, finding.is_wrapped ? ".reduced" : "");
    finding.ir = arena_printf(&arena, "%s%s", header, ir);
    bool ok = !failure->witness || archive_mismatch(archive, failure, header, &finding, &arena);
    if (ok && (finding.is_wrapped || !failure->witness))
        ok = write_file(archive, finding.ir_file, finding.ir);
    if (ok) {
        if (subject->kind == SUBJECT_COMMAND)
            finding.releases = try_releases(&prober, &arena);
        Text report = {0};
        write_up(&finding, &report);
        judgement->report_path = write_file(archive, REPORT_FILE, report.data);
        text_free(&report);
    }
    prober_close(&prober);
    arena_free(&arena);
}
