/* Tables of numbers, as spreadsheets and numpy.savetxt write them. docs/data.md gives the rules. */
#ifndef CORE_TABLE_H
#define CORE_TABLE_H

#include "core/data.h"

/* Reads values of `data->type` row by row, and fills in the rest of `data`. */
bool table_parse(Arena *arena, const Source *source, Data *data, Diag *diag);

#endif
