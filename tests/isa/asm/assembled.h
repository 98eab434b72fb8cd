/* Assembles text for tests. */
#ifndef TESTS_ISA_ASM_ASSEMBLED_H
#define TESTS_ISA_ASM_ASSEMBLED_H

#include "isa/asm/assemble.h"
#include "tests/support/fixture.h"

/* Appends the messages to `messages`. */
static inline bool try_assemble(const char *text, Object *object, Text *messages)
{
    Diag diag = {0};
    Source *source = source_from_bytes("test.s", text, strlen(text), &diag);
    bool assembled = source && assemble(source, &(AssemblyOptions){0}, object, &diag);
    diag_render(&diag, false, messages);
    diag_free(&diag);
    source_free(source);
    return assembled;
}

static inline Object assembled(const char *text)
{
    Object object = {0};
    Text messages = {0};
    EXPECT(try_assemble(text, &object, &messages), "%.2000s", text_string(&messages));
    text_free(&messages);
    return object;
}

static inline const char *sample_kernel(void)
{
    return fixture_text("tests/isa/asm/sample_kernel.s");
}

#endif
