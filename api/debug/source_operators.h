/* What names and operators mean for the variables of the source. Each replaces its `datum`. */
#ifndef API_DEBUG_SOURCE_OPERATORS_H
#define API_DEBUG_SOURCE_OPERATORS_H

#include "api/debug/expression.h"
#include "api/debug/source_value.h"

/* source_names.c */
const SourceScope *focused_scope(Machine *machine, Focus focus); /* NULL if there is none */
/* False if the source has no such name here. */
bool source_lookup(Expression *expression, const char *name, Datum *datum);
void source_list_names(Machine *machine, Focus focus, Arena *arena, Names *names);
/* Just what the debug information says, with a reference followed. */
Datum source_variable(Expression *expression, const SourceVariable *variable);
/* False unless the variable is an argument of the kernel. */
bool source_launch_argument(Expression *expression, const SourceVariable *variable, Datum *datum);
bool datum_is_absent(Machine *machine, const Datum *datum); /* in all the lanes that are shown */

/* source_operators.c */
Datum source_datum(Expression *expression, const SourceValue *value);
/* Makes a number, with its `absence`, a value of the source. The type may be NULL for a plain one.
 */
void source_adopt(Expression *expression, const SourceType *type, int lane, Datum *datum);
const SourceType *source_number_type(Arena *arena, ScalarType scalar);
bool source_has_member(const SourceType *type, const char *name);
bool source_member(Expression *expression, Datum *datum, const char *name);
/* An element of an array or of what a pointer points at; of anything else, a lane. */
bool source_subscript(Expression *expression, Datum *datum, const Datum *index);
bool source_follow(Expression *expression, Datum *datum);
bool source_address(Expression *expression, Datum *datum);
bool source_repeat(Expression *expression, Datum *datum, uint64_t count); /* gdb's `*p@8` */
void source_decay(Expression *expression, Datum *datum); /* an array in memory to a pointer */
/* Makes it one number if all the lanes that are shown agree, and gives it its home. */
void source_settle(Expression *expression, Datum *datum);

#endif
