/* The #dbg records of a function, or its calls of llvm.dbg.*, which the parser skips. */
#ifndef API_DEBUG_INTERPRETER_RECORDS_H
#define API_DEBUG_INTERPRETER_RECORDS_H

#include "api/debug/interpreter/metadata.h"

typedef struct {
    const IrValue *value; /* NULL for a literal */
    uint64_t bits;
    unsigned width;
} RecordOperand;

typedef struct {
    const SourceVariable *variable;
    uint64_t offset, size; /* of the bytes that it speaks of */
    enum { RECORD_UNKNOWN, RECORD_VALUE, RECORD_ADDRESS } kind;
    RecordOperand operand;
    VEC(LocationOp) ops; /* none if the operand is the result */
} Record;

typedef VEC(Record) Records;

/* Adds, by the address of each instruction that has any, the Records that stand before it. */
void records_read(Metadata *metadata, const IrFunction *function, IntMap *records);

#endif
