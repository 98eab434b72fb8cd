/*
 * A program ready to run: code and data at fixed addresses with relocations applied, and the
 * kernels in it. It never changes once loaded, so threads may share it.
 */
#ifndef ISA_OBJECT_PROGRAM_H
#define ISA_OBJECT_PROGRAM_H

#include "core/finding.h"
#include "core/launch.h"
#include "core/printf.h"
#include "isa/target.h"

typedef struct {
    const char *name; /* ".text" */
    uint64_t address, size;
    const uint8_t *bytes; /* NULL if it is all zeros */
    bool writable, executable;
} Segment;

typedef enum {
    SYMBOL_LABEL,
    SYMBOL_FUNCTION,
    SYMBOL_DATA,
    SYMBOL_LDS,       /* `address` is its offset in the LDS */
    SYMBOL_UNDEFINED, /* nothing is mapped at `address`, unless the caller adds a region there */
} SymbolKind;

typedef struct {
    const char *name;
    SymbolKind kind;
    uint64_t address, size; /* the size is 0 if it was not stated */
} Symbol;

typedef enum {
    ABI_HSA,
    ABI_PAL,     /* amdpal */
    ABI_MESA,    /* mesa3d kernels, and those compiled for no OS */
    ABI_LISTING, /* no descriptor: s[0:1] = arguments, s2 = workgroup id, v0 = work-item id */
    ABI_SHADER,  /* a function or a shader: registers hold only what the launch sets */
} Abi;

/* In the order in which the enabled ones are packed from s0. */
typedef enum {
    USER_SGPR_SCRATCH_DESCRIPTOR = 1 << 0, /* 4 registers */
    USER_SGPR_DISPATCH_POINTER = 1 << 1,   /* 2 */
    USER_SGPR_QUEUE_POINTER = 1 << 2,      /* 2 */
    USER_SGPR_KERNARG_POINTER = 1 << 3,    /* 2 */
    USER_SGPR_DISPATCH_ID = 1 << 4,        /* 2 */
    USER_SGPR_FLAT_SCRATCH_INIT = 1 << 5,  /* 2 */
    USER_SGPR_SCRATCH_SIZE = 1 << 6,       /* 1 */
    USER_SGPR_GROUP_COUNT_X = 1 << 7,      /* 1 each; code object v2 only */
    USER_SGPR_GROUP_COUNT_Y = 1 << 8,
    USER_SGPR_GROUP_COUNT_Z = 1 << 9,
} UserSgpr;

/* One register each, packed in this order from s[user_sgpr_count]. */
typedef enum {
    SYSTEM_SGPR_GROUP_ID_X = 1 << 0,
    SYSTEM_SGPR_GROUP_ID_Y = 1 << 1,
    SYSTEM_SGPR_GROUP_ID_Z = 1 << 2,
    SYSTEM_SGPR_GROUP_INFO = 1 << 3,
    SYSTEM_SGPR_SCRATCH_OFFSET = 1 << 4,
} SystemSgpr;

/*
 * What a wave starts with. Where the file does not say which user SGPRs are enabled (PAL, no OS),
 * the loader works it out from their number.
 */
typedef struct {
    uint32_t user_sgprs, system_sgprs; /* sets of UserSgpr and SystemSgpr */
    uint32_t user_sgpr_count;
    uint32_t preload_offset, preload_count; /* dwords of arguments, after the enabled user SGPRs */
    uint32_t item_id_count;                 /* 1 to 3, from v0, or packed in it */
    uint32_t mode;                   /* the MODE register: rounding, denormals, DX10_CLAMP, IEEE */
    uint32_t lds_bytes;              /* static, LDS symbols included */
    uint32_t scratch_bytes;          /* per work-item */
    bool dynamic_stack;              /* it may need more scratch than that */
    uint32_t scratch_element_bytes;  /* of the swizzled scratch descriptor; 4 as a rule */
    uint32_t vgpr_count, sgpr_count; /* as allocated; all of them if the file does not say */
    uint32_t agpr_count;             /* likewise. In a unified file they follow the VGPRs. */
    bool split_groups;               /* TG_SPLIT: a group's waves may be on different units */
    bool wgp_mode;                   /* they may be on both units of a workgroup processor */
} Descriptor;

typedef enum {
    HIDDEN_NONE, /* zeros will do */
    HIDDEN_GLOBAL_OFFSET_X,
    HIDDEN_GLOBAL_OFFSET_Y,
    HIDDEN_GLOBAL_OFFSET_Z,
    HIDDEN_BLOCK_COUNT_X, /* whole workgroups */
    HIDDEN_BLOCK_COUNT_Y,
    HIDDEN_BLOCK_COUNT_Z,
    HIDDEN_GROUP_SIZE_X,
    HIDDEN_GROUP_SIZE_Y,
    HIDDEN_GROUP_SIZE_Z,
    HIDDEN_REMAINDER_X,
    HIDDEN_REMAINDER_Y,
    HIDDEN_REMAINDER_Z,
    HIDDEN_GRID_SIZE_X, /* Mesa: work-items */
    HIDDEN_GRID_SIZE_Y,
    HIDDEN_GRID_SIZE_Z,
    HIDDEN_GROUP_COUNT_X, /* Mesa: workgroups, a partial one included */
    HIDDEN_GROUP_COUNT_Y,
    HIDDEN_GROUP_COUNT_Z,
    HIDDEN_GRID_DIMS,
    HIDDEN_PRINTF_BUFFER,
    HIDDEN_HOSTCALL_BUFFER,
    HIDDEN_HEAP,
    HIDDEN_DEFAULT_QUEUE,
    HIDDEN_COMPLETION_ACTION,
    HIDDEN_MULTIGRID_SYNC,
    HIDDEN_DYNAMIC_LDS_SIZE,
    HIDDEN_PRIVATE_BASE, /* the high half of the aperture's address */
    HIDDEN_SHARED_BASE,
    HIDDEN_QUEUE_POINTER,
} HiddenKind;

typedef struct {
    HiddenKind kind;
    uint32_t offset, size; /* from the start of the kernarg segment */
} HiddenArgument;

typedef struct {
    Signature signature; /* with the kernel's name */
    Abi abi;
    const Target *target; /* the program's chip, with the kernel's own wave size */
    bool states_wave;     /* else that size was asked for, or worked out from its code */
    uint64_t entry;
    uint64_t end;                /* of its code; an ABI_LISTING wave that gets here has finished */
    uint64_t descriptor_address; /* 0 if it has none in memory */
    Descriptor descriptor;
    uint32_t explicit_offset; /* of the first explicit argument: 36 with no OS, else 0 */
    uint32_t kernarg_bytes;   /* the whole segment; 0 if the file does not say */
    const HiddenArgument *hidden;
    size_t hidden_count;
    const struct Assumptions *assumptions; /* for an entry of a listing; else NULL */
} Kernel;

typedef struct {
    const char *name;             /* of its file */
    const Target *target;         /* its wave size is only the usual one; each kernel has its own */
    uint64_t base;                /* its load address: the start of a span of core/address_map.h */
    unsigned code_object_version; /* 2 to 6; 0 if it is not for HSA */
    VEC(Segment) segments;        /* by address */
    VEC(Symbol) symbols;          /* by address; with the local labels of assembly */
    VEC(Kernel) kernels;          /* none if the file has only functions */
    VEC(PrintfFormat) printf_formats;
    VEC(const char *) included_files; /* by .include and .incbin */
    struct ProgramDetail *detail;
} Program;

/* isa/asm/load.h makes programs. */
void program_free(Program *program);

/* Adds a REGION_PROGRAM copy of each segment. */
bool program_map(const Program *program, Memory *memory, Diag *diag);

/*
 * The kernel of that name or, for NULL, the only one; NULL after an error that lists them. The name
 * may also be that of a function, and without kernels the only function will do.
 */
const Kernel *program_select_kernel(const Program *program, const char *name, Diag *diag);
const Kernel *program_find_kernel(const Program *program, const char *name); /* NULL if none */
/* The kernel, or else the function as an ABI_SHADER entry; NULL if there is neither. */
const Kernel *program_find_entry(const Program *program, const char *name);
/* A copy with another wave size, for a caller that knows better than a file that states none. */
Kernel kernel_with_wave(const Program *program, const Kernel *kernel, unsigned lanes);
/* The chip, with the wave size of the code at an address. */
const Target *program_target_at(const Program *program, uint64_t address);
const char *hidden_kind_name(HiddenKind kind);

/* These return NULL if there is none. */
const Symbol *program_find_symbol(const Program *program, const char *name);
/* The function, variable or undefined symbol that holds the address, else the label before it. */
const Symbol *program_symbol_at(const Program *program, uint64_t address);
const Segment *program_segment_at(const Program *program, uint64_t address);

/* The address of an instruction in any program, as `gcnsim dis` and Places show it. */
static inline uint64_t program_pc(uint64_t address)
{
    return address % PROGRAM_SPAN;
}

/*
 * The instruction at an address: its line of assembly (or of `compiled_from`) if there is one, and
 * its disassembly, which is put in `arena`. The file name lasts as long as the program.
 */
Place program_place(const Program *program, uint64_t address, Arena *arena);

typedef enum {
    LINES_ASSEMBLY, /* the text that was assembled */
    LINES_SOURCE,   /* what `.loc` or DWARF says that it was compiled from */
} LineTable;

typedef struct {
    const char *file; /* NULL if nothing is known */
    uint32_t line, column;
    const Source *text; /* NULL unless the program holds the file */
} ProgramLine;

ProgramLine program_line_at(const Program *program, LineTable table, uint64_t address);
/*
 * Moves `*line` on to the first line that has code, and says where that begins: at each use of a
 * line of assembly, and at each row of a source line. `file` may be a path's tail, or
 * NULL for the main file. Returns how many addresses it gave, at most `capacity`.
 */
size_t program_line_addresses(const Program *program, LineTable table, const char *file,
                              uint32_t *line, uint64_t *addresses, size_t capacity);

#endif
