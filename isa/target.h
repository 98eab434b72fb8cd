/* The chips that gcnsim knows, each a row of features. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "core/diag.h"

typedef enum { GFX6, GFX7, GFX8, GFX9, GENERATION_COUNT } Generation;

/* What differs between chips. */
typedef enum {
    FEATURE_FAST_FMA32 = 1 << 0,    /* v_fma_f32 at full rate */
    FEATURE_XNACK = 1 << 1,         /* can replay faults, and has xnack_mask */
    FEATURE_SRAMECC = 1 << 2,       /* d16 loads may clear the other half */
    FEATURE_MAD_MIX = 1 << 3,       /* v_mad_mix* */
    FEATURE_FMA_MIX = 1 << 4,       /* v_fma_mix*, at the same opcodes */
    FEATURE_DOT = 1 << 5,           /* v_dot*, v_fmac_f32 and v_xnor_b32 */
    FEATURE_UNPACKED_D16 = 1 << 6,  /* d16 format data takes a register for each component */
    FEATURE_LDS_16_BANKS = 1 << 7,  /* rather than 32 */
    FEATURE_SGPR_INIT_BUG = 1 << 8, /* every kernel must declare 96 SGPRs */
    /* These go with the generation. */
    FEATURE_UNALIGNED_GLOBAL = 1 << 16, /* else vector accesses drop the low bits of an address */
    FEATURE_UNALIGNED_LDS = 1 << 17,    /* likewise */
    FEATURE_DWORDX3 = 1 << 18,          /* assemblers accept buffer_load_dwordx3 even without it */
    FEATURE_LDS_OFFSET_WRAPS = 1 << 19, /* an offset can bring a negative address into range */
    FEATURE_SCRATCH_OFFSET_WRAPS = 1 << 20, /* likewise, through a swizzled descriptor */
    FEATURE_LDS_LIMIT_IN_M0 = 1 << 21,
    FEATURE_D16_KEEPS_HALF = 1 << 22,
    FEATURE_SCALAR_PARTS_ALIGNED = 1 << 23, /* each part of a scalar address loses two bits */
    FEATURE_FLAT = 1 << 24,
} Feature;

/* In the order of their values in the ELF flags of code objects v4 and later. */
typedef enum { SETTING_UNSUPPORTED, SETTING_ANY, SETTING_OFF, SETTING_ON } Setting;

/* A small value; copy it freely. */
typedef struct {
    const char *name;       /* "gfx803" */
    const char *aliases[4]; /* "fiji", ...; unused ones are NULL */
    Generation generation;
    uint8_t major, minor, stepping;
    uint8_t elf_mach; /* EF_AMDGPU_MACH */
    uint8_t f64_rate; /* f64 arithmetic is this many times slower than f32: 2, 4, 8 or 16 */
    uint32_t features;
    Setting xnack, sramecc;
} Target;

enum { TARGET_ID_SIZE = 40, MAX_VGPRS = 256 };

size_t target_count(void);
const Target *target_at(size_t index);
const Target *target_by_mach(unsigned elf_mach); /* NULL if it is not ours */
const Target *target_by_version(unsigned major, unsigned minor, unsigned stepping);
const Target *target_by_name(const char *name); /* "gfx803" or "fiji", in any case; or NULL */
const Target *default_target(void);             /* where neither the user nor the file names one */

/* Reads "gfx906", "tahiti" or "gfx906:sramecc+:xnack-"; an error suggests what was meant. */
bool target_parse(const char *id, Target *target, Loc loc, Diag *diag);
/* Writes the canonical target id, with the settings that are on or off, and returns `id`. */
const char *target_id(const Target *target, char id[TARGET_ID_SIZE]);

static inline bool target_has(const Target *target, Feature feature)
{
    return (target->features & feature) != 0;
}

/* How many SGPRs can be named as s0, s1, ... */
static inline unsigned target_sgprs(const Target *target)
{
    return target->generation >= GFX8 ? 102 : 104;
}

/* The most LDS that one workgroup can have. */
static inline uint32_t target_lds_bytes(const Target *target)
{
    return target->generation == GFX6 ? 32768 : 65536;
}

#endif
