#include "isa/target.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define WITH(feature) .features[FEATURE_##feature] = true
/* These two come with a setting, which a target id can turn on or off. */
#define WITH_XNACK WITH(XNACK), .xnack = SETTING_ANY
#define WITH_SRAMECC WITH(SRAMECC), .sramecc = SETTING_ANY
#define WITH_GFX11_0_FAULTS WITH(TRANS_USE_HAZARD), WITH(MAD_INTRA_FORWARD_BUG)
#define WITH_GFX11_5 WITH(SCALAR_FLOAT), WITH(DPP_SRC1_SGPR)
#define ALIASES(...) .aliases = {__VA_ARGS__}

/* The family, the three parts of the version, the ELF flag, the f64 rate, and then extras. */
#define CHIP(kin, first, second, third, mach, rate, ...)                                  \
    {                                                                                     \
        .name = "gfx" #first #second #third, .family = &family_##kin, .major = (first),   \
        .minor = (second), .stepping = 0x##third, .elf_mach = (mach), .f64_rate = (rate), \
        __VA_ARGS__                                                                       \
    }

#define GENERIC(id, kin, first, second, mach, rate, ...)                            \
    {                                                                               \
        .name = (id), .family = &family_##kin, .major = (first), .minor = (second), \
        .elf_mach = (mach), .f64_rate = (rate), .generic = true, __VA_ARGS__        \
    }

/* Oldest first, with each family together. */
static const Target targets[] = {
    CHIP(gfx6, 6, 0, 0, 0x20, 4, ALIASES("tahiti"), WITH(FAST_FMA32)),
    CHIP(gfx6, 6, 0, 1, 0x21, 16, ALIASES("pitcairn", "verde")),
    CHIP(gfx6, 6, 0, 2, 0x3a, 16, ALIASES("hainan", "oland")),
    CHIP(gfx7, 7, 0, 0, 0x22, 16, ALIASES("kaveri")),
    CHIP(gfx7, 7, 0, 1, 0x23, 2, ALIASES("hawaii"), WITH(FAST_FMA32)),
    CHIP(gfx7, 7, 0, 2, 0x24, 8, WITH(FAST_FMA32)),
    CHIP(gfx7, 7, 0, 3, 0x25, 16, ALIASES("kabini", "mullins")),
    CHIP(gfx7, 7, 0, 4, 0x26, 16, ALIASES("bonaire")),
    CHIP(gfx7, 7, 0, 5, 0x3b, 16),
    CHIP(gfx8, 8, 0, 1, 0x28, 2, ALIASES("carrizo"), WITH(FAST_FMA32), WITH_XNACK,
         WITH(UNPACKED_D16)),
    CHIP(gfx8, 8, 0, 2, 0x29, 16, ALIASES("iceland", "tonga"), WITH(UNPACKED_D16),
         WITH(SGPR_INIT_BUG)),
    CHIP(gfx8, 8, 0, 3, 0x2a, 16, ALIASES("fiji", "polaris10", "polaris11"), WITH(UNPACKED_D16)),
    CHIP(gfx8, 8, 0, 5, 0x3c, 16, ALIASES("tongapro"), WITH(UNPACKED_D16), WITH(SGPR_INIT_BUG)),
    CHIP(gfx8, 8, 1, 0, 0x2b, 16, ALIASES("stoney"), WITH_XNACK),
    CHIP(gfx9, 9, 0, 0, 0x2c, 16, ALIASES("vega10"), WITH(FAST_FMA32), WITH_XNACK, WITH(MAD_MIX)),
    CHIP(gfx9, 9, 0, 2, 0x2d, 16, ALIASES("raven"), WITH(FAST_FMA32), WITH_XNACK, WITH(MAD_MIX)),
    CHIP(gfx9, 9, 0, 4, 0x2e, 16, ALIASES("vega12"), WITH(FAST_FMA32), WITH_XNACK, WITH(FMA_MIX)),
    CHIP(gfx9, 9, 0, 6, 0x2f, 2, ALIASES("vega20"), WITH(FAST_FMA32), WITH_XNACK, WITH(FMA_MIX),
         WITH(DOT), WITH_SRAMECC),
    CHIP(gfx9, 9, 0, 9, 0x31, 16, ALIASES("raven2"), WITH(FAST_FMA32), WITH_XNACK, WITH(MAD_MIX)),
    CHIP(gfx9, 9, 0, c, 0x32, 16, ALIASES("renoir"), WITH(FAST_FMA32), WITH_XNACK, WITH(MAD_MIX)),
    GENERIC("gfx9-generic", gfx9, 9, 0, 0x51, 16, WITH(FAST_FMA32), WITH_XNACK),
    CHIP(gfx908, 9, 0, 8, 0x30, 2, ALIASES("arcturus", "mi100"), WITH_XNACK, WITH_SRAMECC),
    CHIP(gfx90a, 9, 0, a, 0x3f, 1, ALIASES("aldebaran", "mi200"), WITH_XNACK, WITH_SRAMECC),
    CHIP(gfx942, 9, 4, 2, 0x4c, 1, ALIASES("mi300"), WITH_XNACK, WITH_SRAMECC, WITH(FP8_INSTS),
         WITH(XF32_INSTS)),
    GENERIC("gfx9-4-generic", gfx942, 9, 4, 0x5f, 1, WITH_XNACK, WITH_SRAMECC),
    CHIP(gfx950, 9, 5, 0, 0x4f, 1, ALIASES("mi350"), WITH_XNACK, WITH_SRAMECC),
    CHIP(gfx10_1, 10, 1, 0, 0x33, 16, ALIASES("navi10"), WITH_XNACK),
    CHIP(gfx10_1, 10, 1, 1, 0x34, 16, ALIASES("navi12"), WITH_XNACK, WITH(DOT)),
    CHIP(gfx10_1, 10, 1, 2, 0x35, 16, ALIASES("navi14"), WITH_XNACK, WITH(DOT)),
    CHIP(gfx10_1, 10, 1, 3, 0x42, 16, ALIASES("cyan_skillfish"), WITH_XNACK),
    GENERIC("gfx10-1-generic", gfx10_1, 10, 1, 0x52, 16, WITH_XNACK),
    CHIP(gfx10_3, 10, 3, 0, 0x36, 16, ALIASES("navi21")),
    CHIP(gfx10_3, 10, 3, 1, 0x37, 16, ALIASES("navi22")),
    CHIP(gfx10_3, 10, 3, 2, 0x38, 16, ALIASES("navi23")),
    CHIP(gfx10_3, 10, 3, 3, 0x39, 16, ALIASES("vangogh")),
    CHIP(gfx10_3, 10, 3, 4, 0x3e, 16, ALIASES("navi24")),
    CHIP(gfx10_3, 10, 3, 5, 0x3d, 16, ALIASES("rembrandt")),
    CHIP(gfx10_3, 10, 3, 6, 0x45, 16, ALIASES("raphael")),
    GENERIC("gfx10-3-generic", gfx10_3, 10, 3, 0x53, 16, .aliases = {NULL}),
    CHIP(gfx11, 11, 0, 0, 0x41, 32, ALIASES("navi31"), WITH_GFX11_0_FAULTS,
         WITH(USER_SGPR_INIT16_BUG)),
    CHIP(gfx11, 11, 0, 1, 0x46, 32, ALIASES("navi32"), WITH_GFX11_0_FAULTS),
    CHIP(gfx11, 11, 0, 2, 0x47, 32, ALIASES("navi33"), WITH_GFX11_0_FAULTS,
         WITH(USER_SGPR_INIT16_BUG)),
    CHIP(gfx11, 11, 0, 3, 0x44, 32, ALIASES("phoenix"), WITH_GFX11_0_FAULTS),
    CHIP(gfx11, 11, 5, 0, 0x43, 32, ALIASES("strix_point"), WITH_GFX11_5),
    CHIP(gfx11, 11, 5, 1, 0x4a, 32, ALIASES("strix_halo"), WITH_GFX11_5),
    CHIP(gfx11, 11, 5, 2, 0x55, 32, ALIASES("krackan"), WITH_GFX11_5),
    CHIP(gfx11, 11, 5, 3, 0x58, 32, WITH_GFX11_5),
    GENERIC("gfx11-generic", gfx11, 11, 0, 0x54, 32, WITH_GFX11_0_FAULTS,
            WITH(USER_SGPR_INIT16_BUG)),
    CHIP(gfx12, 12, 0, 0, 0x48, 32, ALIASES("navi44")),
    CHIP(gfx12, 12, 0, 1, 0x4e, 32, ALIASES("navi48")),
    GENERIC("gfx12-generic", gfx12, 12, 0, 0x59, 32, .aliases = {NULL}),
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
        if (!t->generic && t->major == major && t->minor == minor && t->stepping == stepping)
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

const Target *target_first_with(Feature feature)
{
    for (const Target *t = targets; t < targets + COUNT_OF(targets); t++)
        if (target_has(t, feature))
            return t;
    return NULL;
}

bool target_runs_on(const Target *code, const Target *chip)
{
    return target_same_family(code, chip) ||
           (code->generic && code->family == &family_gfx942 && chip->family == &family_gfx950);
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
    /* gfx940 or gfx1250 is a real chip, and no slip of the finger. */
    bool other_chip = !strncasecmp(name, "gfx", 3) && strlen(name) >= strlen("gfx940");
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
