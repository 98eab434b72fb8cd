#include "core/case_text.h"

#include <ctype.h>
#include <string.h>

void case_add_word(Text *out, const char *word)
{
    for (const char *c = word; *c; c++) {
        if (!isalnum((unsigned char)*c) && !strchr("._-+:", *c))
            text_add_char(out, '\\');
        text_add_char(out, *c);
    }
}

void case_add_comment(Text *out, const char *comment)
{
    text_add(out, "# ");
    for (const char *c = comment; *c; c++)
        text_add_char(out, iscntrl((unsigned char)*c) ? ' ' : *c);
    text_add_char(out, '\n');
}
