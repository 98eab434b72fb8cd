#include "frontend/verify/blame/crash.h"

#include "core/text.h"

#include <string.h>

static bool is_crash(const char *reason)
{
    static const char *const signs[] = {" crashed (",       "LLVM ERROR",
                                        "Assertion",        "UNREACHABLE",
                                        "error in backend", "command failed due to signal"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(reason, signs[i]))
            return true;
    return false;
}

static bool is_flag(const char *word)
{
    static const char *const flags[] = {
        "nuw", "nsw",  "nusw",     "exact", "disjoint", "nneg",     "nnan",     "ninf",
        "nsz", "arcp", "contract", "afn",   "reassoc",  "samesign", "inbounds", "nofpexcept"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (string_equal(word, flags[i]))
            return true;
    return false;
}

/* The name of an intrinsic is the one that says what went wrong. */
static bool varies(const char *word)
{
    return !strstr(word, "llvm.") && word[strcspn(word, "0123456789%@$")];
}

const char *crash_signature(Arena *arena, const char *reason)
{
    if (!is_crash(reason))
        return NULL;
    Text signature = {0};
    char *rest = arena_string(arena, reason + strcspn(reason, " "));
    bool in_instruction = false;
    for (const char *word; (word = strtok_r(rest, " ", &rest));) {
        if (string_equal(word, "function") || string_equal(word, "function:"))
            break;
        /* Of an instruction that is quoted, only the operation stays. */
        bool is_operation = in_instruction && !is_flag(word);
        in_instruction |= string_equal(word, "=");
        if (is_operation || (!in_instruction && !varies(word)))
            text_printf(&signature, "%s%.*s", signature.length ? " " : "",
                        (int)strcspn(word, is_operation ? "<" : ""), word);
        if (is_operation)
            break;
    }
    if (ends_with(text_string(&signature), " on"))
        text_truncate(&signature, signature.length - strlen(" on"));
    const char *kept = arena_string(arena, text_string(&signature));
    text_free(&signature);
    return kept;
}
