/* Walks through a whole launch, in the same order every time and however the steps are divided. */
#ifndef SIM_CURSOR_H
#define SIM_CURSOR_H

#include "sim/dispatch.h"

typedef struct Cursor Cursor;
typedef struct CursorSnapshot CursorSnapshot;

Cursor *cursor_create(Dispatch *dispatch);
void cursor_free(Cursor *cursor); /* before dispatch_finish */

/*
 * The wave that runs next, or the one that faulted. False once the launch has ended; `group` and
 * `wave` are then those that ran last, and can still be read.
 */
bool cursor_current(const Cursor *cursor, Group **group, unsigned *wave);
/* Runs one instruction under the job's observers. False if it faulted, or none was left. */
bool cursor_step(Cursor *cursor);
uint64_t cursor_time(const Cursor *cursor); /* instructions run so far, by all waves */

/* The groups in progress: one as a rule, more while groups wait for each other. */
size_t cursor_group_count(const Cursor *cursor);
Group *cursor_group(const Cursor *cursor, size_t position);

/*
 * Everything but the job's Memory and its observers' state: registers, LDS, GDS, scratch, the
 * fault and the place in the launch. Restoring calls no observer, and moves groups and waves.
 */
CursorSnapshot *cursor_snapshot(const Cursor *cursor);
void cursor_restore(Cursor *cursor, const CursorSnapshot *snapshot);
size_t cursor_snapshot_bytes(const CursorSnapshot *snapshot);
void cursor_snapshot_free(CursorSnapshot *snapshot);

#endif
