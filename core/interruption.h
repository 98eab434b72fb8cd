/*
 * Lets a program that is told to stop do so with no compiler running and no temporary file left.
 * The library handles no signal itself: the program's handler sets `requested`.
 */
#ifndef CORE_INTERRUPTION_H
#define CORE_INTERRUPTION_H

#include <stdatomic.h>

typedef struct Interruption {
    const atomic_int *requested; /* once it is not 0, work is cut short and cleaned up */
    /* Called, from any thread and perhaps nested, around work that must be cleaned up. */
    void (*defer)(void);
    void (*allow)(void);
} Interruption;

#endif
