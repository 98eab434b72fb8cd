/* Scripts for the debugger. Commands, and the pieces of their output in order, are separated by
 * ';'.
 */
#ifndef TESTS_CLI_DEBUG_SCRIPT_H
#define TESTS_CLI_DEBUG_SCRIPT_H

#include "tests/support/command.h"
#include "tests/support/fixture.h"

#include <string.h>

/* `preparation` is a shell command that ends with ';', or is empty. */
static inline Outcome debug_script(const char *preparation, const char *launch,
                                   const char *commands)
{
    scratch_write("script", commands);
    return shell("%s tr ';' '\\n' < script > lines; gcnsim debug %s -x lines --batch", preparation,
                 launch);
}

static inline void expect_pieces(const char *commands, const char *output, const char *pieces)
{
    const char *at = output;
    for (const char *piece = pieces; *piece;) {
        size_t length = strcspn(piece, ";");
        at = memmem(at, strlen(at), piece, length);
        EXPECT(at, "%s: no \"%.*s\" in its place in:\n%.2000s", commands, (int)length, piece,
               output);
        at += length;
        piece += length + (piece[length] != 0);
    }
}

#endif
