/* The chips that gcnsim knows, each a member of a family. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "core/diag.h"
#include "core/enum_order.h"
#include "isa/family.h"

/* In the order of their values in the ELF flags of code objects v4 and later. */
typedef enum { SETTING_UNSUPPORTED, SETTING_ANY, SETTING_OFF, SETTING_ON } Setting;
_Static_assert(SETTING_UNSUPPORTED == 0, "a chip's row leaves out the settings that it lacks");
ASSERT_CONSECUTIVE(SETTING_UNSUPPORTED, SETTING_ANY, SETTING_OFF, SETTING_ON);

/* A small value; copy it freely. */
typedef struct {
    const char *name;       /* "gfx803" */
    const char *aliases[4]; /* "fiji", ...; unused ones are NULL */
    const Family *family;
    uint8_t major, minor, stepping; /* for names and file formats, not for behaviour */
    uint8_t elf_mach;               /* EF_AMDGPU_MACH */
    uint8_t f64_rate;               /* f64 arithmetic is this many times slower than f32: 1 to 32 */
    bool generic;                   /* it stands for several chips, and has only what they share */
    bool features[FEATURE_COUNT];   /* beyond its family's */
    Setting xnack, sramecc;
    uint8_t chosen_lanes; /* 32 or 64; or 0, for the family's wave size */
} Target;

enum { TARGET_ID_SIZE = 40 };

/* The most registers of each kind that any target can name. */
enum { MAX_SGPRS = 106, MAX_TTMPS = 16, MAX_VGPRS = 256, MAX_AGPRS = 256 };

size_t target_count(void);
const Target *target_at(size_t index);
const Target *target_by_mach(unsigned elf_mach); /* NULL if it is not ours */
const Target *target_by_version(unsigned major, unsigned minor, unsigned stepping);
const Target *target_by_name(const char *name);   /* "gfx803" or "fiji", in any case; or NULL */
const Target *target_first_with(Feature feature); /* the oldest; or NULL */
const Target *default_target(void); /* where neither the user nor the file names one */

/* Reads "gfx906", "tahiti" or "gfx906:sramecc+:xnack-"; an error suggests what was meant. */
bool target_parse(const char *id, Target *target, Loc loc, Diag *diag);
/* Writes the canonical target id, with the settings that are on or off, and returns `id`. */
const char *target_id(const Target *target, char id[TARGET_ID_SIZE]);

static inline bool target_has(const Target *target, Feature feature)
{
    return target->family->features[feature] || target->features[feature];
}

/* For a table's column of what an entry needs, which may be FEATURE_NONE. */
static inline bool target_meets(const Target *target, Feature need)
{
    return need == FEATURE_NONE || target_has(target, need);
}

/* Whether code for one can run on the other, the features of single chips aside. */
static inline bool target_same_family(const Target *a, const Target *b)
{
    return a->family == b->family;
}

/* The same, but generic code may also run on the chips of a later family. */
bool target_runs_on(const Target *code, const Target *chip);

/* The lanes of a wave. WAVE_LANES is only the capacity of arrays and masks. */
static inline unsigned target_wave_lanes(const Target *target)
{
    return target->chosen_lanes ? target->chosen_lanes : target->family->wave_lanes;
}

static inline bool target_has_wave(const Target *target, unsigned lanes)
{
    return lanes == 64 || (lanes == 32 && target_has(target, FEATURE_WAVE32));
}

/* The same chip with waves of a size that it has. */
static inline Target target_with_wave(const Target *target, unsigned lanes)
{
    Target chosen = *target;
    chosen.chosen_lanes = (uint8_t)lanes;
    return chosen;
}

/* The unit in which a descriptor counts VGPRs. */
static inline unsigned target_vgpr_granule(const Target *target)
{
    return target->family->vgpr_granule * (64 / target_wave_lanes(target));
}

/* The scalar registers that a lane mask takes, EXEC and VCC among them. */
static inline unsigned target_mask_dwords(const Target *target)
{
    return target_wave_lanes(target) / 32;
}

/* How many SGPRs can be named as s0, s1, ... */
static inline unsigned target_sgprs(const Target *target)
{
    return target->family->sgprs;
}

/* How many accumulation registers can be named as a0, a1, ... */
static inline unsigned target_agprs(const Target *target)
{
    return target_has(target, FEATURE_AGPRS) ? MAX_AGPRS : 0;
}

/* The most LDS that one workgroup can have. */
static inline uint32_t target_lds_bytes(const Target *target)
{
    return target->family->lds_bytes;
}

#endif
