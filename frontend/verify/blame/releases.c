#include "frontend/verify/blame/releases.h"

#include "core/file.h"
#include "core/interruption.h"
#include "frontend/verify/compiler/process.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RELEASES = 16, LAST_WITH_TYPED_POINTERS = 14 };

typedef VEC(const char *) Names;

/* "llc", or "llc-22". */
static bool is_of_family(const char *name, const char *family)
{
    if (!starts_with(name, family))
        return false;
    const char *rest = name + strlen(family);
    return !*rest || (*rest == '-' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789.")]);
}

static const char *family_of(const Subject *subject)
{
    static const char *const families[] = {"llc", "opt", "clang"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (is_of_family(subject_program(subject), families[i]))
            return families[i];
    return NULL;
}

static void list_folder(Arena *arena, const char *folder, const char *family, Names *paths)
{
    DIR *files = opendir(folder);
    if (!files)
        return;
    for (const struct dirent *file; (file = readdir(files));) {
        if (!is_of_family(file->d_name, family))
            continue;
        const char *path = arena_printf(arena, "%s/%s", folder, file->d_name);
        if (access(path, X_OK) == 0)
            VEC_PUSH_IN(arena, paths, path);
    }
    closedir(files);
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

static int by_falling_version(const void *a, const void *b)
{
    return strverscmp(base_name(*(const char *const *)b), base_name(*(const char *const *)a));
}

/* The file that each name stands for: the first on PATH. */
static Names find_programs(Arena *arena, const char *family)
{
    Names all = {0}, visible = {0};
    const char *search = getenv("PATH");
    char *rest = arena_string(arena, search ? search : "");
    for (const char *folder; (folder = strtok_r(rest, ":", &rest));)
        list_folder(arena, folder, family, &all);
    FOR_EACH(path, &all) {
        bool is_hidden = false;
        FOR_EACH(earlier, &visible)
            is_hidden |= string_equal(base_name(*earlier), base_name(*path));
        if (!is_hidden)
            VEC_PUSH_IN(arena, &visible, *path);
    }
    if (visible.count)
        qsort(visible.items, visible.count, sizeof *visible.items, by_falling_version);
    return visible;
}

static const char *version_of(const Subject *subject, Arena *arena)
{
    Text printed = {0};
    Process process = {(const char *[]){subject->words[0], "--version", NULL}, "", subject->seconds,
                       subject->interruption ? subject->interruption->requested : NULL};
    process_run(&process, &printed);
    const char *at = strstr(text_string(&printed), " version ");
    at = at ? at + strlen(" version ") : NULL;
    const char *version = at ? arena_substring(arena, at, strcspn(at, " \r\n")) : NULL;
    text_free(&printed);
    return version;
}

static Release try_release(const Prober *prober, const char *program, Arena *arena)
{
    Prober other = *prober;
    const char **words =
        arena_copy(arena, other.subject.words, other.subject.word_count * sizeof *words);
    words[0] = program;
    other.subject.words = words;
    Release release = {.program = program, .version = version_of(&other.subject, arena)};
    bool needs_telling = release.version &&
                         strtoul(release.version, NULL, 10) <= LAST_WITH_TYPED_POINTERS &&
                         !prober->failure->job->harness.function->module->typed_pointers;
    CommandOutput output = {0};
    release.result = probe_command(
        &other, (const char *[]){needs_telling ? "-opaque-pointers" : NULL, NULL}, &output);
    if (output.reason.length)
        release.trouble = arena_string(arena, output.reason.data);
    command_output_free(&output);
    return release;
}

Releases try_releases(const Prober *prober, Arena *arena)
{
    Releases releases = {0};
    const char *own = prober->subject.words[0], *family = family_of(&prober->subject);
    if (!family)
        return releases;
    VEC_PUSH_IN(arena, &releases, try_release(prober, own, arena));
    Names programs = find_programs(arena, family), tried = {0};
    VEC_PUSH_IN(arena, &tried, strchr(own, '/') ? own : "");
    FOR_EACH(path, &programs)
        if (string_equal(base_name(*path), own))
            tried.items[0] = *path;
    FOR_EACH(path, &programs) {
        bool is_repeat = false;
        FOR_EACH(earlier, &tried)
            is_repeat |= file_is_same(*earlier, *path);
        if (is_repeat || releases.count == MOST_RELEASES)
            continue;
        VEC_PUSH_IN(arena, &tried, *path);
        VEC_PUSH_IN(arena, &releases, try_release(prober, base_name(*path), arena));
    }
    return releases;
}
