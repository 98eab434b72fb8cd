/* One wave and a few instructions, with no launch around them. */
#ifndef TESTS_SIM_WAVE_RIG_H
#define TESTS_SIM_WAVE_RIG_H

#include "sim/wave/wave.h"
#include "tests/support/test.h"

/* Round to nearest, denormals kept, DX10_CLAMP and IEEE. */
enum { RIG_MODE = 0x3f0 };

/* Between them they have every row of the table. */
enum { RIG_TARGET_COUNT = 13 };
extern const char *const rig_targets[RIG_TARGET_COUNT];

/* "gfx1030" has its usual wave size, and "gfx1030w64" has 64 lanes. */
const Target *rig_target(const char *name);

#define FOR_EACH_HOST_PATH(path)                            \
    for (HostPath path = 0; path < HOST_PATH_COUNT; path++) \
        if (host_path_available(path))

/* An EXEC with whole chunks of lanes off, whole ones on, and mixed ones. */
#define RIG_SOME_LANES UINT64_C(0xb6ff00ffff006d5a)

static inline bool is_alu(Opcode op)
{
    Format format = isa_rows[op].format;
    return format_is_in(format, SCALAR_ALU_FORMATS | VECTOR_ALU_FORMATS) && !isa_is_graphics(op);
}

static inline bool operand_is_half(const Operand *operand)
{
    return operand->type == TYPE_B16 || operand->type == TYPE_F16 || operand->type == TYPE_BF16;
}

typedef struct {
    const Target *target;
    Memory memory;
    Engine *engine;
    Wave *wave; /* with all lanes active */
} Rig;

void rig_open_bytes(Rig *rig, const Target *target, const void *code, size_t size, HostPath path);
/* Instructions are separated by semicolons. */
void rig_open(Rig *rig, const char *target, const char *code, HostPath path);
void rig_open_inst(Rig *rig, const Target *target, const Inst *inst, HostPath path);
WaveStatus rig_run(Rig *rig);                   /* from the first instruction */
WaveStatus rig_finish(Rig *rig, bool stepping); /* the same, but on past any sleep */
void rig_close(Rig *rig);

/*
 * Gives each operand registers of its own: VGPRs where it may, but SGPRs for the sources whose bit
 * is set in `scalars`. False if the target cannot encode that.
 */
bool rig_choose_operands(const Target *target, Inst *inst, unsigned scalars);

/* The next two deal with the scalar registers and this many VGPRs. */
enum { RIG_VGPRS = 20 };

/* Of the lanes that the wave has. */
void rig_set_mask(Wave *wave, unsigned slot, uint64_t mask);
/* Fills them with junk, but for MODE and a full EXEC. */
void rig_scramble(Wave *wave);
/* Fails, naming `place`, the code and the register, unless the wave holds what `wanted` does. */
void rig_expect_state(Rig *rig, const Wave *wanted, const char *place);

void rig_set(Wave *wave, const char *list); /* of registers, as in Example */
/* A scalar ignores `lane`, and only a 16-bit operand has a high half to keep. */
void rig_set_operand(Wave *wave, const Operand *operand, unsigned lane, uint64_t bits,
                     bool keeps_high_half);
/* Fails with `why`, followed by the code. */
void rig_fail(Rig *rig, const char *why);

/*
 * `before` and `after` list registers: "s1=5 v2=1.5f exec=0xff mode=0x30 scc=1". S1 and V2 are
 * pairs, exec and vcc have 64 bits in any wave, a trailing f or d makes a float or a double, v2.7
 * is one lane, and `lane` each lane's number. `after` may instead be "fault: " and a part of the
 * message.
 */
typedef struct {
    const char *target, *before, *code, *after;
} Example;

/* On every host path, both running and stepping. */
void check_example(const Example *example);

#define TEST_EXAMPLES(name, ...)                               \
    static const Example name##_examples[] = {__VA_ARGS__};    \
    TEST(name)                                                 \
    {                                                          \
        for (size_t i = 0; i < COUNT_OF(name##_examples); i++) \
            check_example(&name##_examples[i]);                \
    }

#endif
