/*
 * Reads files of cases. A heading starts a line and ends with a colon. Its cases follow, on
 * that line or on indented ones, separated by bars; each is "before -> after". A # starts a comment
 * line.
 */
#ifndef TESTS_SIM_WAVE_CASES_H
#define TESTS_SIM_WAVE_CASES_H

#include "core/vec.h"
#include "isa/inst.h"

typedef struct {
    const char *place; /* "file:line" */
    const char *heading, *before, *after;
} WaveCase;

typedef VEC(WaveCase) WaveCases;

/* The strings last until the test ends. */
WaveCases read_wave_cases(const char *folder, const char *name);
Opcode row_named(const char *word);
/* Takes the next word off `text`; NULL if there is none. */
const char *take_word(const char **text);

#endif
