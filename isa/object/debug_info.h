/* The variables, types and scopes of the source that a program was compiled from with -g. */
#ifndef ISA_OBJECT_DEBUG_INFO_H
#define ISA_OBJECT_DEBUG_INFO_H

#include "isa/object/program.h"
#include "isa/operand.h"

typedef enum {
    SOURCE_OPAQUE, /* void, a function, or a type that is only declared */
    SOURCE_NUMBER,
    SOURCE_BOOL,
    SOURCE_CHAR,
    SOURCE_ENUM,
    SOURCE_POINTER,
    SOURCE_REFERENCE,
    SOURCE_ARRAY,
    SOURCE_STRUCT, /* or a class, or a union */
} SourceKind;

/* A global address is a flat one too. */
typedef enum { POINTS_FLAT, POINTS_INTO_LDS, POINTS_INTO_GDS, POINTS_INTO_SCRATCH } PointerSpace;

typedef struct SourceType SourceType;
typedef struct SourceScope SourceScope;

typedef struct {
    const char *name; /* NULL for a base class, and for a struct or a union without a name */
    const SourceType *type;
    uint64_t bit_offset;
    unsigned bit_size; /* 0 unless it is a bit field */
} SourceMember;

typedef struct {
    const char *name;
    uint64_t value;
} Enumerator;

/* Typedefs and qualifiers are looked through. */
struct SourceType {
    SourceKind kind;
    uint64_t size;
    ScalarType scalar;        /* SCALAR_UNKNOWN unless it is one number of up to 64 bits */
    const SourceType *target; /* what it points at, or its element */
    PointerSpace space;
    uint64_t count; /* of elements; 0 if it is not known */
    bool is_vector;
    bool is_passed_by_address;
    VEC(SourceMember) members;
    VEC(Enumerator) enumerators;
};

/* A DW_OP_. Registers are always DW_OP_regx or DW_OP_bregx, with a code of ours and an offset;
 * literals are DW_OP_constu; DW_OP_convert has a number of bits and whether they are signed. */
typedef struct {
    unsigned code;
    uint64_t first, second;
} LocationOp;

typedef struct {
    uint64_t low, high;
} PcRange;

typedef struct {
    PcRange range;
    const LocationOp *ops;
    size_t count;
    uint32_t place; /* from 1; the same for a variable's locations that have the same operations */
} VariableLocation;

typedef struct {
    const char *name;
    const SourceType *type;
    const SourceScope *scope; /* NULL at the level of the file */
    uint32_t number;          /* among all the variables of its DebugInfo */
    uint64_t alignment;       /* 0 unless the source states one */
    bool is_argument;
    bool is_static;     /* one for all calls: a global, a `static`, or one in the LDS */
    bool is_throughout; /* its one location holds in all of its scope, and has no range */
    VEC(VariableLocation) locations;
    const void *definition; /* for whoever made it */
} SourceVariable;

typedef enum { SCOPE_FUNCTION, SCOPE_INLINED, SCOPE_BLOCK } ScopeKind;
typedef VEC(SourceVariable *) SourceVariables;

struct SourceScope {
    ScopeKind kind;
    const char *name;          /* NULL for a block */
    const SourceScope *parent; /* NULL for a function */
    SourceVariables variables;
    ProgramLine call; /* where it was inlined */
    /* clang makes each OpenCL kernel a stub, which calls a function of the same name. */
    bool is_kernel_body;

    /* These are for machine code. */
    VEC(PcRange) ranges;
    VEC(SourceScope *) children;
    const char *file;
    bool is_optimised, is_cpp;
    unsigned clang_version;  /* 0 for another compiler */
    unsigned frame_register; /* or NO_FRAME_REGISTER */
};

enum { NO_FRAME_REGISTER = REG_CODE_COUNT };

typedef struct {
    Arena arena;
    VEC(SourceScope *) functions;
    SourceVariables globals;
    VEC(const SourceType *) enumerations;
    uint32_t variable_count;
    bool has_columns; /* in its line table */
} DebugInfo;

/* NULL if the program's DWARF describes no function. What is damaged in it is left out. */
DebugInfo *debug_info_read(const Program *program);
void debug_info_free(DebugInfo *info);

/* These take what DWARF and the IR's metadata both say. Any name may be NULL. */
void scope_set_names(SourceScope *function, const char *name, const char *symbol);
SourceType *source_base_type(Arena *arena, const char *name, unsigned encoding, uint64_t size);
SourceType *source_enum_type(DebugInfo *info, const SourceType *base, uint64_t size);
void source_add_enumerator(DebugInfo *info, SourceType *type, const char *name, uint64_t value);
SourceType *source_pointer_type(Arena *arena, const SourceType *target, PointerSpace space);
SourceType *source_array_type(Arena *arena, const SourceType *element, uint64_t count);

bool path_ends_with(const char *path, const char *tail);                    /* in whole names */
const SourceScope *debug_info_scope_at(const DebugInfo *info, uint64_t pc); /* or NULL */
/* As a user writes it: a template needs no arguments, and a class or a namespace is passed over. */
bool scope_is_named(const SourceScope *scope, const char *name);
bool scope_holds(const SourceScope *scope, uint64_t pc);
uint64_t scope_first_pc(const SourceScope *scope);
/* The function, inlined or not, that a scope lies in; and the one that has the stack frame. */
const SourceScope *scope_function(const SourceScope *scope);
const SourceScope *scope_outermost(const SourceScope *scope);
unsigned scope_inlined_depth(const SourceScope *scope); /* 0 for NULL */
/* The scope that holds the inlined call which is `levels` out. */
const SourceScope *scope_caller(const SourceScope *scope, unsigned levels);
const VariableLocation *variable_location_at(const SourceVariable *variable, uint64_t pc);

#endif
