/* Tells one shrunk mismatch from another. */
#ifndef FRONTEND_VERIFY_FUZZ_FINGERPRINT_H
#define FRONTEND_VERIFY_FUZZ_FINGERPRINT_H

#include "core/text.h"

/* Appends the operations that a module holds, in order of name and each once, leaving out those
 * that only carry values in and out, and the commonest ones if there are rarer:
 * "amdgcn.wave.reduce.add", "sdiv". */
void fuzz_fingerprint(const char *module_text, Text *out);

#endif
