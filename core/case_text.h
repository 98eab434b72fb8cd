/* Writes a user's text into a case file, so that it is read back as it was. */
#ifndef CORE_CASE_TEXT_H
#define CORE_CASE_TEXT_H

#include "core/text.h"

void case_add_word(Text *out, const char *word);
void case_add_comment(Text *out, const char *comment); /* a whole line */

#endif
