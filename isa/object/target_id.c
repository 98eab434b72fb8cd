#include "isa/object/target_id.h"

#include <string.h>

bool target_of_v2_version(unsigned major, unsigned minor, unsigned stepping, Target *target)
{
    /* The versions that are no chip's own. On gfx9, one more than the stepping marks XNACK. */
    static const struct {
        uint8_t major, stepping, chip_stepping;
    } aliases[] = {{8, 0, 2}, {8, 4, 3}, {9, 1, 0}, {9, 3, 2}, {9, 5, 4}, {9, 7, 6}};
    const Target *chip = target_by_version(major, minor, stepping);
    bool xnack = major == 8;
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (major == aliases[i].major && minor == 0 && stepping == aliases[i].stepping) {
            chip = target_by_version(major, minor, aliases[i].chip_stepping);
            xnack = true;
        }
    }
    if (!chip)
        return false;
    *target = *chip;
    if (target_has(chip, FEATURE_XNACK))
        target->xnack = xnack ? SETTING_ON : SETTING_OFF;
    if (target_has(chip, FEATURE_SRAMECC))
        target->sramecc = SETTING_OFF;
    return true;
}

bool target_parse_with_triple(const char *id, Target *target, Loc loc, Diag *diag)
{
    const char *chip = strstr(id, "-gfx");
    if (!chip)
        return diag_error(diag, loc, "expected a target such as \"amdgcn-amd-amdhsa--gfx900\"");
    chip++;
    size_t length = strcspn(chip, ":+");
    Text plain = {0};
    Target old;
    if (length == strlen("gfx90x") && starts_with(chip, "gfx90") &&
        target_of_v2_version(9, 0, (unsigned)(chip[length - 1] - '0'), &old))
        text_add(&plain, old.name);
    else
        text_add_bytes(&plain, chip, length);
    text_add(&plain, chip[length] == ':' ? chip + length : "");
    bool parsed = target_parse(text_string(&plain), target, loc, diag);
    text_free(&plain);
    return parsed;
}

static bool setting_agrees(Setting a, Setting b)
{
    return a == b || a <= SETTING_ANY || b <= SETTING_ANY;
}

bool target_settings_agree(const Target *a, const Target *b)
{
    return setting_agrees(a->xnack, b->xnack) && setting_agrees(a->sramecc, b->sramecc);
}
