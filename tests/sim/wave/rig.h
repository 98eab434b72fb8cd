/* One wave and a few instructions, with no launch around them. */
#ifndef TESTS_SIM_WAVE_RIG_H
#define TESTS_SIM_WAVE_RIG_H

#include "sim/wave/wave.h"
#include "tests/support/test.h"

/* Round to nearest, denormals kept, DX10_CLAMP and IEEE. */
enum { RIG_MODE = 0x3f0 };

typedef struct {
    Memory memory;
    Engine *engine;
    Wave *wave; /* with all lanes active */
} Rig;

void rig_open_bytes(Rig *rig, const Target *target, const void *code, size_t size, HostPath path);
/* Instructions are separated by semicolons. */
void rig_open(Rig *rig, const char *target, const char *code, HostPath path);
WaveStatus rig_run(Rig *rig); /* from the first instruction */
void rig_close(Rig *rig);

/*
 * `before` and `after` list registers: "s1=5 v2=1.5f exec=0xff mode=0x30 scc=1". S1 and V2 are
 * pairs, a trailing f or d makes a float or a double, v2.7 is one lane, and `lane` each lane's
 * number. `after` may instead be "fault: " and a part of the message.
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
