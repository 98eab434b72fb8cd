#include "api/judge/junit.h"

#include "core/file.h"
#include "core/json.h"

#include <inttypes.h>
#include <string.h>

bool junit_set_path(Junit *junit, const Word *value, Diag *diag)
{
    if (!*value->text || string_equal(value->text, "-"))
        return diag_error(diag, value->loc, "--junit needs the name of a file");
    Arena arena = {0};
    free(junit->path);
    junit->path = heap_string(word_path(&arena, value));
    arena_free(&arena);
    return output_check(junit->path, diag);
}

bool junit_spares(const Junit *junit, const char *input, Diag *diag)
{
    return !junit->path || option_spares_input(junit->path, input, diag);
}

static void keep_text(void *details, Channel channel UNUSED, const char *text, size_t length)
{
    text_add_bytes(details, text, length);
}

Console console_into(Text *details)
{
    return (Console){.self = details, .write = keep_text};
}

/* XML has no way to write most control characters, U+FFFE or U+FFFF. */
static void add_escaped(Text *out, const char *text)
{
    json_t *valid = json_text(text);
    for (const char *c = json_string_value(valid); *c; c++) {
        if (starts_with(c, "\xef\xbf\xbe") || starts_with(c, "\xef\xbf\xbf")) {
            text_add_char(out, '?');
            c += 2;
        } else if (strchr("<>&\"\t\r", *c)) {
            text_printf(out, "&#%d;", *c);
        } else {
            text_add_char(out, (unsigned char)*c < ' ' && *c != '\n' ? '?' : *c);
        }
    }
    json_decref(valid);
}

static void add_attribute(Text *out, const char *name, const char *value)
{
    if (!value)
        return;
    text_printf(out, " %s=\"", name);
    add_escaped(out, value);
    text_add_char(out, '"');
}

void junit_add(Junit *junit, JunitTest test)
{
    static const char *const elements[] = {
        [JUNIT_FAILED] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    Text *out = &junit->tests;
    if (!junit->path)
        return;
    junit->counts[test.result]++;
    text_add(out, "    <testcase");
    add_attribute(out, "classname", test.group);
    add_attribute(out, "name", test.name);
    if (test.result == JUNIT_PASSED) {
        text_add(out, "/>\n");
        return;
    }
    text_printf(out, ">\n      <%s", elements[test.result]);
    add_attribute(out, "message", test.message);
    text_add_char(out, '>');
    add_escaped(out, test.details ? test.details : "");
    text_printf(out, "</%s>\n    </testcase>\n", elements[test.result]);
}

void junit_add_errors(Junit *junit, const char *group, const char *name, const Diag *diag)
{
    if (!diag->errors)
        return;
    Text details = {0};
    diag_render(diag, false, &details);
    junit_add(junit, (JunitTest){group, name, JUNIT_ERROR, diag_first_error(diag)->message,
                                 text_string(&details)});
    text_free(&details);
}

bool junit_write(const Junit *junit, const char *suite, Diag *diag)
{
    if (!junit->path)
        return true;
    const uint64_t *counts = junit->counts;
    uint64_t total = 0;
    for (JunitResult result = 0; result < JUNIT_RESULTS; result++)
        total += counts[result];
    Text page = {0};
    text_printf(&page,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                "  <testsuite name=\"%s\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64
                "\" errors=\"%" PRIu64 "\" skipped=\"%" PRIu64 "\">\n",
                suite, total, counts[JUNIT_FAILED], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED]);
    text_add(&page, text_string(&junit->tests));
    text_add(&page, "  </testsuite>\n</testsuites>\n");
    bool ok = file_write(junit->path, page.data, page.length, diag);
    text_free(&page);
    return ok;
}

void junit_free(Junit *junit)
{
    free(junit->path);
    text_free(&junit->tests);
}
