#include "api/clang/mangling.h"

#include "core/file.h"
#include "core/limits.h"

#include <string.h>

/* Bitcode holds its symbols as plain text. */
static bool library_numbers_generic_space(const char *folder)
{
    static const char spelling[] = "PU3AS0";
    Diag ignored = {0};
    Text bitcode = {0};
    bool found = file_read(arena_printf(&ignored.arena, "%s/opencl.bc", folder),
                           LIMIT_OBJECT_FILE_BYTES, &bitcode, &ignored) &&
                 memmem(text_string(&bitcode), bitcode.length, spelling, strlen(spelling));
    text_free(&bitcode);
    diag_free(&ignored);
    return found;
}

void step_add_mangling(ClangStep *step)
{
    if (library_numbers_generic_space(step->clang->toolchain.library))
        STEP_ADD(step, CC1("-faddress-space-map-mangling=no"));
}

static const char *renumber_symbol(const char *at, Text *out)
{
    static const struct {
        const char *name, *number;
    } spaces[] = {{"U9CLgeneric", "U3AS0"},
                  {"U8CLglobal", "U3AS1"},
                  {"U7CLlocal", "U3AS3"},
                  {"U10CLconstant", "U3AS4"},
                  {"U9CLprivate", "U3AS5"}};
    for (const char *end = at + strcspn(at, " (),\n"); at < end;) {
        size_t i = 0;
        while (i < COUNT_OF(spaces) && !starts_with(at, spaces[i].name))
            i++;
        if (i < COUNT_OF(spaces)) {
            text_add(out, spaces[i].number);
            at += strlen(spaces[i].name);
        } else {
            text_add_char(out, *at++);
        }
    }
    return at;
}

void number_address_spaces(const char *ir, Text *out)
{
    bool in_string = false; /* a quote inside one is written \22 */
    while (*ir) {
        in_string = *ir != '\n' && in_string != (*ir == '"');
        if (!in_string && (*ir == '@' || *ir == '$') && starts_with(ir + 1, "_Z")) {
            ir = renumber_symbol(ir, out);
            continue;
        }
        size_t plain = 1 + strcspn(ir + 1, "\"@$\n");
        text_add_bytes(out, ir, plain);
        ir += plain;
    }
}
