/* The two binary forms of a kernel's settings, field by field under their names in assembly. */
#ifndef ISA_OBJECT_DESCRIPTOR_H
#define ISA_OBJECT_DESCRIPTOR_H

#include "isa/object/program.h"

/* Sizes and byte offsets. KD is the descriptor since v3; CODE is amd_kernel_code_t before it. */
enum {
    KD_BYTES = 64,
    KD_LDS = 0,
    KD_SCRATCH = 4,
    KD_KERNARG = 8,
    KD_RSRC3 = 44,
    KD_PRELOAD = 58,
    CODE_BYTES = 256,
    CODE_MACHINE_VERSION = 10,
    CODE_SCRATCH = 60,
    CODE_LDS = 64,
    CODE_KERNARG = 72,
    /* Both forms have these at the same place. */
    KD_ENTRY = 16,
    KD_RSRC1 = 48,
    KD_RSRC2 = 52,
    KD_PROPERTIES = 56,
};

typedef struct {
    uint8_t offset, shift, width;
} BitField;

#define FIELD_VGPR_BLOCKS ((BitField){KD_RSRC1, 0, 6})
#define FIELD_SGPR_BLOCKS ((BitField){KD_RSRC1, 6, 4})
#define FIELD_USER_SGPR_COUNT ((BitField){KD_RSRC2, 1, 5})
#define FIELD_ACCUM_OFFSET ((BitField){KD_RSRC3, 0, 6})
#define FIELD_SHARED_VGPRS ((BitField){KD_RSRC3, 0, 4})
#define FIELD_WAVE32 ((BitField){KD_PROPERTIES, 10, 1})
#define FIELD_CODE_WAVE_SIZE ((BitField){103, 0, 8}) /* its logarithm */
enum { SGPR_BLOCK = 8, SGPRS_WITH_INIT_BUG = 96, ACCUM_OFFSET_UNIT = 4 };

/* The code that loads preloaded arguments on older firmware, and which newer firmware skips. */
enum { PRELOAD_PROLOGUE_BYTES = 256 };

uint64_t field_get(const uint8_t *bytes, BitField field);
void field_set(uint8_t *bytes, BitField field, uint64_t value);

typedef struct {
    const char *name;
    BitField bits;
    uint64_t initial;
    Feature needs, lacks;
    const char *alias; /* the older name of a field of amd_kernel_code_t */
} NamedField;

typedef struct {
    const NamedField *items;
    size_t count;
} FieldTable;

/* Without the prefix .amdhsa_, and without the directives that add up to the register counts. */
extern const FieldTable kd_fields;
extern const FieldTable code_fields;

static inline bool target_has_field(const Target *target, const NamedField *field)
{
    return target_meets(target, field->needs) && !target_has(target, field->lacks);
}

/* These two take either form. */
unsigned descriptor_wave_lanes(const Target *target, const uint8_t *bytes);
/* The vector registers of both kinds that the descriptor allocates, as it counts them. */
unsigned allocated_vector_registers(const Target *target, const uint8_t *bytes);
/* How many registers a set of UserSgpr takes. */
unsigned user_sgpr_registers(uint32_t user_sgprs);
/* How many SGPRs a kernel needs past those that it numbers. */
unsigned reserved_sgprs(const Target *target, bool vcc, bool flat_scratch, bool xnack_mask);

static inline bool reserves_xnack_mask(const Target *target)
{
    return target->xnack == SETTING_ANY || target->xnack == SETTING_ON;
}

/* Gives every field the value that it has if no directive names it. */
void descriptor_set_defaults(const Target *target, bool is_code_header, uint8_t *bytes);

Descriptor descriptor_from_kd(const Target *target, const uint8_t bytes[KD_BYTES]);
Descriptor descriptor_from_code(const Target *target, const uint8_t bytes[CODE_BYTES]);
/* From COMPUTE_PGM_RSRC1 and 2 alone, which do not say which user SGPRs there are. */
Descriptor descriptor_from_registers(const Target *target, uint32_t rsrc1, uint32_t rsrc2);

#endif
