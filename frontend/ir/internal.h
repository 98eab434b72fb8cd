/* Shared by the files of frontend/ir alone. */
#ifndef FRONTEND_IR_INTERNAL_H
#define FRONTEND_IR_INTERNAL_H

#include "frontend/ir/build.h"

/* Lays out the types that were made before the named structs in them had bodies. */
void ir_complete_types(IrModule *module);

IrValue *ir_new_value(IrModule *module, IrValueKind kind, const IrType *type);
IrValue *ir_new_constant(IrModule *module, IrValueKind kind, const IrType *type); /* not interned */
/* With exactly this name; the first global of a name is the one that is found. */
IrGlobal *ir_new_global(IrModule *module, IrGlobalKind kind, const char *name, const IrType *type,
                        uint32_t space);
IrFunction *ir_new_function(IrModule *module, const char *name, const IrType *type, uint32_t space);
IrBlock *ir_new_block(IrFunction *function); /* not yet in the function's list */
void ir_link_block(IrBlock *block, IrBlock *after);

uint32_t ir_attr_flags(const IrAttr *attr);
const char *ir_attr_text(Arena *arena, const char *key, const char *value);
void ir_print_string(Text *out, const char *bytes, size_t length); /* in quotes */
void ir_print_name(Text *out, const char *sigil, const char *name);

typedef struct {
    const char *word;
    uint32_t flags;
} IrFlagWord;

/* In the order that they are printed; ends with a NULL word. */
extern const IrFlagWord ir_flag_words[];

bool ir_intrinsic_accepts(IrIntrinsic intrinsic, const IrType *function_type);
void ir_mangle_intrinsic(Text *out, IrIntrinsic intrinsic, const IrType *function_type);

/* What is wrong with the types in an instruction or a constant expression; NULL if nothing. */
const char *ir_operation_fault(const IrValue *value);

#endif
