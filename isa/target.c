#include "isa/target.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    FMA = FEATURE_FAST_FMA32,
    XNACK = FEATURE_XNACK,
    UNPACKED = FEATURE_UNPACKED_D16,
    BANKS16 = FEATURE_LDS_16_BANKS,
    INIT_BUG = FEATURE_SGPR_INIT_BUG,
    VEGA10 = FMA | XNACK | FEATURE_MAD_MIX,
    VEGA12 = FMA | XNACK | FEATURE_FMA_MIX,
    VEGA20 = VEGA12 | FEATURE_DOT | FEATURE_SRAMECC,
    SINCE_GFX7 =
        FEATURE_FLAT | FEATURE_UNALIGNED_GLOBAL | FEATURE_DWORDX3 | FEATURE_LDS_OFFSET_WRAPS,
    ALL_GFX6 = FEATURE_LDS_LIMIT_IN_M0,
    ALL_GFX7 = SINCE_GFX7 | FEATURE_LDS_LIMIT_IN_M0,
    ALL_GFX8 = ALL_GFX7,
    ALL_GFX9 = SINCE_GFX7 | FEATURE_UNALIGNED_LDS | FEATURE_SCRATCH_OFFSET_WRAPS |
               FEATURE_D16_KEEPS_HALF | FEATURE_SCALAR_PARTS_ALIGNED,
};

#define CHIP(major, minor, stepping, mach, f64_rate, features, ...)                           \
    {                                                                                         \
        "gfx" #major #minor #stepping, {__VA_ARGS__}, GFX##major, major, minor, 0x##stepping, \
            mach, f64_rate, ALL_GFX##major | (features),                                      \
            (features)&XNACK ? SETTING_ANY : SETTING_UNSUPPORTED,                             \
            (features)&FEATURE_SRAMECC ? SETTING_ANY : SETTING_UNSUPPORTED                    \
    }

static const Target targets[] = {
    CHIP(6, 0, 0, 0x20, 4, FMA, "tahiti"),
    CHIP(6, 0, 1, 0x21, 16, 0, "pitcairn", "verde"),
    CHIP(6, 0, 2, 0x3a, 16, 0, "hainan", "oland"),
    CHIP(7, 0, 0, 0x22, 16, 0, "kaveri"),
    CHIP(7, 0, 1, 0x23, 2, FMA, "hawaii"),
    CHIP(7, 0, 2, 0x24, 8, FMA | BANKS16, NULL),
    CHIP(7, 0, 3, 0x25, 16, BANKS16, "kabini", "mullins"),
    CHIP(7, 0, 4, 0x26, 16, 0, "bonaire"),
    CHIP(7, 0, 5, 0x3b, 16, BANKS16, NULL),
    CHIP(8, 0, 1, 0x28, 2, FMA | XNACK | UNPACKED, "carrizo"),
    CHIP(8, 0, 2, 0x29, 16, UNPACKED | INIT_BUG, "iceland", "tonga"),
    CHIP(8, 0, 3, 0x2a, 16, UNPACKED, "fiji", "polaris10", "polaris11"),
    CHIP(8, 0, 5, 0x3c, 16, UNPACKED | INIT_BUG, "tongapro"),
    CHIP(8, 1, 0, 0x2b, 16, XNACK | BANKS16, "stoney"),
    CHIP(9, 0, 0, 0x2c, 16, VEGA10, "vega10"),
    CHIP(9, 0, 2, 0x2d, 16, VEGA10, "raven"),
    CHIP(9, 0, 4, 0x2e, 16, VEGA12, "vega12"),
    CHIP(9, 0, 6, 0x2f, 2, VEGA20, "vega20"),
    CHIP(9, 0, 9, 0x31, 16, VEGA10, "raven2"),
    CHIP(9, 0, c, 0x32, 16, VEGA10, "renoir"),
};

size_t target_count(void)
{
    return COUNT_OF(targets);
}

const Target *target_at(size_t index)
{
    return &targets[index];
}

const Target *target_by_mach(unsigned elf_mach)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i].elf_mach == elf_mach)
            return &targets[i];
    return NULL;
}

const Target *target_by_version(unsigned major, unsigned minor, unsigned stepping)
{
    for (const Target *t = targets; t < targets + COUNT_OF(targets); t++)
        if (t->major == major && t->minor == minor && t->stepping == stepping)
            return t;
    return NULL;
}

const Target *target_by_name(const char *name)
{
    for (const Target *t = targets; t < targets + COUNT_OF(targets); t++) {
        if (!strcasecmp(t->name, name))
            return t;
        for (size_t i = 0; i < COUNT_OF(t->aliases) && t->aliases[i]; i++)
            if (!strcasecmp(t->aliases[i], name))
                return t;
    }
    return NULL;
}

static bool refuse_name(const char *name, Loc loc, Diag *diag)
{
    Suggestion suggestion = {.typed = name};
    Text known = {0};
    for (const Target *t = targets; t < targets + COUNT_OF(targets); t++) {
        text_printf(&known, "%s%s", t == targets ? "" : ", ", t->name);
        suggestion_offer(&suggestion, t->name);
        for (size_t i = 0; i < COUNT_OF(t->aliases) && t->aliases[i]; i++)
            suggestion_offer(&suggestion, t->aliases[i]);
    }
    /* gfx908 or gfx1030 is a real chip, and no slip of the finger. */
    bool other_chip = !strncasecmp(name, "gfx", 3) && strlen(name) >= strlen("gfx908");
    if (suggestion.best && !other_chip)
        diag_error(diag, loc, "unknown target '%s'; did you mean '%s'?", name, suggestion.best);
    else
        diag_error(diag, loc, "%s target '%s'; the targets are %s",
                   other_chip ? "unsupported" : "unknown", name, text_string(&known));
    text_free(&known);
    return false;
}

static bool apply_setting(const char *text, Target *target, Loc loc, Diag *diag)
{
    Setting *setting = NULL;
    if (!strcasecmp(text, "xnack+") || !strcasecmp(text, "xnack-"))
        setting = &target->xnack;
    else if (!strcasecmp(text, "sramecc+") || !strcasecmp(text, "sramecc-"))
        setting = &target->sramecc;
    else
        return diag_error(diag, loc,
                          "unknown target feature '%s'; write xnack+, xnack-, sramecc+ or sramecc-",
                          text);
    int length = (int)strlen(text) - 1;
    if (*setting == SETTING_UNSUPPORTED)
        return diag_error(diag, loc, "%s has no %.*s", target->name, length, text);
    if (*setting != SETTING_ANY)
        return diag_error(diag, loc, "the target sets %.*s twice", length, text);
    *setting = text[length] == '+' ? SETTING_ON : SETTING_OFF;
    return true;
}

bool target_parse(const char *id, Target *target, Loc loc, Diag *diag)
{
    char *copy = heap_string(id), *rest = copy;
    const char *name = strsep(&rest, ":");
    const Target *chip = target_by_name(name);
    bool ok = chip || refuse_name(name, loc, diag);
    if (chip)
        *target = *chip;
    while (ok && rest)
        ok = apply_setting(strsep(&rest, ":"), target, loc, diag);
    free(copy);
    return ok;
}

const char *target_id(const Target *target, char id[TARGET_ID_SIZE])
{
    static const char *const sramecc[] = {"", "", ":sramecc-", ":sramecc+"};
    static const char *const xnack[] = {"", "", ":xnack-", ":xnack+"};
    snprintf(id, TARGET_ID_SIZE, "%s%s%s", target->name, sramecc[target->sramecc],
             xnack[target->xnack]);
    return id;
}

const Target *default_target(void)
{
    return target_by_name("gfx900");
}
