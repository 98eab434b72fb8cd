#include "tests/support/fixture.h"

#include "core/file.h"
#include "core/limits.h"
#include "tests/support/command.h"

#define CASE_START "; case:"

static Arena strings;

/* NULL if it cannot be read. */
static const char *read_text(const char *path)
{
    Diag diag = {0};
    Text bytes = {0};
    bool found = file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, &diag);
    const char *text = found ? arena_string(&strings, text_string(&bytes)) : NULL;
    text_free(&bytes);
    diag_free(&diag);
    return text;
}

const char *fixture_text(const char *path)
{
    const char *text = read_text(path);
    EXPECT(text, "cannot read %s", path);
    return text;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

int fixture_count(const char *path)
{
    int count = 0;
    for (const char *line = read_text(path); line && *line; line = next_line(line))
        count += starts_with(line, CASE_START);
    return MAX_OF(count, 1);
}

static const char *rest_of_line(const char *from)
{
    from += *from == ' ';
    return arena_substring(&strings, from, strcspn(from, "\n"));
}

static bool take_setting(FixtureCase *fixture, const char *line)
{
    size_t length = starts_with(line, "; ") ? strspn(line + 2, "abcdefghijklmnopqrstuvwxyz") : 0;
    if (!length || line[2 + length] != ':')
        return false;
    FixtureSetting setting = {.key = arena_substring(&strings, line + 2, length),
                              .value = rest_of_line(line + 3 + length)};
    VEC_PUSH_IN(&strings, &fixture->settings, setting);
    return true;
}

static FixtureCase load_case(const char *path, int index)
{
    const char *line = fixture_text(path);
    unsigned number = 1;
    for (; *line && !(starts_with(line, CASE_START) && !index--); line = next_line(line))
        number++;
    EXPECT(*line, "%s has no case", path);
    FixtureCase fixture = {.name = arena_printf(&strings, "%s:%u: %s", path, number,
                                                rest_of_line(line + strlen(CASE_START)))};
    Text text = {0};
    size_t length = 0;
    for (line = next_line(line); *line && !starts_with(line, CASE_START); line = next_line(line)) {
        if (take_setting(&fixture, line))
            continue;
        text_add_bytes(&text, line, (size_t)(next_line(line) - line));
        length = *line == '\n' ? length : text.length;
    }
    fixture.text = arena_substring(&strings, text_string(&text), length);
    text_free(&text);
    return fixture;
}

const char *fixture_setting(FixtureCase *fixture, const char *key, const char *fallback)
{
    FOR_EACH(setting, &fixture->settings)
        if (!setting->read && string_equal(setting->key, key)) {
            setting->read = true;
            return setting->value;
        }
    return fallback;
}

static unsigned expect_parts(FixtureCase *fixture, const char *key, bool wanted, const char *output)
{
    unsigned count = 0;
    for (const char *part; (part = fixture_setting(fixture, key, NULL)); count++)
        EXPECT((strstr(output, part) != NULL) == wanted, "%s: %s\"%s\" in:\n%.3000s", fixture->name,
               wanted ? "no " : "", part, output);
    return count;
}

void fixture_expect(FixtureCase *fixture, const char *output)
{
    unsigned count = expect_parts(fixture, "has", true, output);
    count += expect_parts(fixture, "lacks", false, output);
    EXPECT(count, "%s expects nothing", fixture->name);
}

void fixture_run(const char *path, int index, void (*body)(FixtureCase *fixture))
{
    FixtureCase fixture = load_case(path, index);
    body(&fixture);
    FOR_EACH(setting, &fixture.settings)
        EXPECT(setting->read, "%s: nothing reads '%s'", fixture.name, setting->key);
}

void fixture_check_command(FixtureCase *fixture)
{
    scratch_write("k.s", fixture->text);
    Outcome outcome = shell("{ %s; } 2>&1", fixture_setting(fixture, "run", ""));
    EXPECT_STATUS(outcome, (int)strtol(fixture_setting(fixture, "status", "0"), NULL, 10));
    fixture_expect(fixture, outcome.out);
}
