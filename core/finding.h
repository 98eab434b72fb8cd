/* What went wrong in a run: a fault, a checker's finding, or undefined behaviour in the IR. */
#ifndef CORE_FINDING_H
#define CORE_FINDING_H

#include "core/json.h"
#include "core/text.h"
#include "core/vec.h"

/* An instruction, as a user knows it. */
typedef struct {
    const char *file; /* NULL for no place */
    uint32_t line;    /* 0 if only the address is known */
    uint32_t column;
    bool has_pc;
    uint64_t pc;      /* as `gcnsim dis` shows it */
    const char *text; /* the instruction; may be NULL */
} Place;

enum { NO_LANE = -1 };

/* A warning rests on a rule on which the sources disagree, so it fails nothing. */
typedef enum { FINDING_ERROR, FINDING_WARNING } FindingSeverity;

typedef struct {
    const char *kind; /* "waitcnt", "race", "address", "step-limit", ... */
    FindingSeverity severity;
    const char *message;
    Place place;
    uint32_t group[3], wave; /* of its first occurrence */
    int lane;
    Place cause; /* the other instruction involved, if any */
    const char *cause_message;
    const char *fix; /* NULL if there is none */
    uint64_t count;
} Finding;

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    VEC(Finding) list;
} Findings;

/* Copies it with its strings, and a count of at least 1. Returns its index in the list. */
size_t findings_add(Findings *findings, const Finding *finding);
void findings_free(Findings *findings);
const Finding *findings_first_error(const Findings *findings); /* NULL if all are warnings */
const char *finding_severity_name(const Finding *finding);

void place_render(const Place *place, Text *out); /* "saxpy.s:12:3" or "saxpy.o:0x1c" */
void finding_render(const Finding *finding, bool colour, Text *out);
json_t *finding_json(const Finding *finding);
/* These add their fields to `object`, and return it. */
json_t *place_json(json_t *object, const Place *place);
json_t *work_item_json(json_t *object, const uint32_t group[3], uint32_t wave, int lane);

#endif
