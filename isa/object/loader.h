/* The steps that turn an Object into a Program. */
#ifndef ISA_OBJECT_LOADER_H
#define ISA_OBJECT_LOADER_H

#include "core/map.h"
#include "isa/object/metadata.h"
#include "isa/object/program.h"

typedef struct {
    uint64_t address;
    uint32_t file, line, column;
    uint32_t order; /* among rows of one address, the last counts */
} AddressedLine;

typedef VEC(AddressedLine) AddressedLines;

typedef struct ProgramDetail {
    Object object; /* segments point at its bytes, and all else is in its arena */
    NameMap symbols;
    VEC(Kernel) functions;   /* as ABI_SHADER entries, by address */
    VEC(Kernel) labels;      /* of a bare listing, as further places to start */
    AddressedLines lines[2]; /* by LineTable */
    bool places_name_source;
    VEC(uint64_t) init_kernels, fini_kernels; /* the addresses of their descriptors */
} ProgramDetail;

/* The sections of .init_array or .fini_array, in the order in which a linker joins them. */
typedef struct {
    VEC(const Section *) parts;
    uint8_t *bytes;
} JoinedArray;

typedef struct {
    Program *program;
    Object *object;
    Arena *arena;
    Diag *diag;
    json_t *metadata;
    uint64_t *symbol_addresses; /* by the object's index */
    uint64_t *got_slots;        /* likewise; 0 for a symbol without one */
    uint8_t *got;
    uint64_t got_address;
    VEC(JoinedArray) arrays;
} Loader;

Program *program_new(uint64_t base);
/* Takes all the steps below, once `detail->object` is filled in. */
bool program_load_object(Program *program, Diag *diag);

/* Lays out segments and symbols, and applies relocations. */
bool link_image(Loader *loader);
/* Once the kernels are known, places LDS symbols after what those allocate themselves. */
bool link_lds(Loader *loader);

/* Where the loader can add a segment of its own. */
uint64_t address_after_segments(const Program *program);
/* Defines __init_array_start and the like, unless a linker has. Fill them after relocating. */
void reserve_function_arrays(Loader *loader);
void fill_function_arrays(Loader *loader);
void note_kernel_kind(Loader *loader, const Kernel *kernel, const char *kind);

/* Each adds the kernels that the file describes in its way. */
bool find_hsa_kernels(Loader *loader);
bool find_configured_kernels(Loader *loader);
void find_functions(Loader *loader);
void find_listing(Loader *loader);
/* Once that has found a bare listing, puts the kernels and functions of a compiler in its place. */
void find_compiled_entries(Loader *loader);
Kernel plain_entry(const Program *program, const char *name, uint64_t entry, uint64_t end);
/* With no OS, nine dwords that describe the grid come before the arguments. */
enum { MESA_EXPLICIT_OFFSET = 36 };
void add_mesa_header(Kernel *kernel);
void index_lines(Loader *loader);

CodeSpan *program_wave_span(const Program *program, uint64_t address); /* or NULL */
/* The bytes at an address, or NULL if the file does not hold that many there. */
const uint8_t *program_bytes(const Program *program, uint64_t address, uint64_t size);

/* How far the arguments are taken to reach when nothing tells their size. */
enum { UNKNOWN_ARGUMENT_BYTES = 128 };

#endif
