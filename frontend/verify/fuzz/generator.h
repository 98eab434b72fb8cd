/* What the parts of the kernel generator share. It writes IR as text. */
#ifndef FRONTEND_VERIFY_FUZZ_GENERATOR_H
#define FRONTEND_VERIFY_FUZZ_GENERATOR_H

#include "core/map.h"
#include "core/random.h"
#include "frontend/verify/fuzz/generate.h"

typedef struct {
    bool is_float;
    unsigned bits, lanes; /* one lane is a scalar */
} Shape;

#define INT_SHAPE(width) ((Shape){.bits = (width), .lanes = 1})

typedef struct {
    const char *name;
    Shape shape;
    bool used;
} Known;

typedef struct {
    Arena arena;
    const FuzzRecipe *recipe;
    Text variables, helpers, declarations;
    NameMap declared;
} FuzzModule;

/* Writes one function. */
typedef struct {
    FuzzModule *module;
    Random random;
    const char *name;
    unsigned topics;
    bool is_kernel;
    unsigned uniform_percent; /* of fresh inputs */
    Text allocas, body;
    VEC(Known) values; /* those that dominate the place being written */
    const char *block;
    unsigned names, depth;
    int budget;                         /* statements left */
    unsigned input_bytes, output_bytes; /* of each work-item */
    unsigned board_bytes;               /* likewise, of those that others read */
    unsigned group_items, lds_bytes;
    unsigned overlap_align;  /* of the parameters that may overlap */
    const char *lds_windows; /* NULL until one is needed */
    /* Set where compilers may differ on which lanes run together. */
    bool convergence_is_open;
} Generator;

/* Each work-item has a window that only it uses, and a row of the board that others read. */
enum { WINDOW_BYTES = 32, BOARD_STRIDE = 64, OVERLAPPING_PARAMETERS = 3 };

#define FLAT_POINTER "ptr"
#define GLOBAL_POINTER "ptr addrspace(1)"
#define LDS_POINTER "ptr addrspace(3)"
#define PRIVATE_POINTER "ptr addrspace(5)"

/* shapes.c */
Shape shape_with_bits(Shape shape, unsigned bits); /* an integer with the same lanes */
Shape shape_element(Shape shape);
const char *shape_name(Generator *generator, Shape shape);
const char *shape_suffix(Generator *generator, Shape shape); /* as in an intrinsic's name */
unsigned random_width(Generator *generator);
unsigned random_float_width(Generator *generator);
unsigned random_lane_count(Generator *generator);
Shape random_shape(Generator *generator);
const char *splat_constant(Generator *generator, Shape shape, int64_t value);
const char *random_constant(Generator *generator, Shape shape);

/* values.c */
unsigned roll(Generator *generator, unsigned limit);
bool chance(Generator *generator, unsigned percent);
const char *fresh_name(Generator *generator, const char *stem);
/* Writes a line, and declares any intrinsic that it calls. */
void emit_line(Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for `%name = ...`; returns the name. */
const char *emit_value(Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);
void start_block(Generator *generator, const char *label);
void remember(Generator *generator, const char *name, Shape shape);
/* A value of that shape, recent ones first; it is made if there is none. Never a constant. */
const char *pick_value(Generator *generator, Shape shape);
const char *pick_operand(Generator *generator, Shape shape); /* sometimes a constant */
Shape recent_shape(Generator *generator);
/* Stores the unused values from `first` on, so that they stay alive, and forgets them all. */
void close_scope(Generator *generator, size_t first);

/* storage.c */
Shape array_element(Generator *generator);
/* An element of at most `bytes` for each work-item; NULL if LDS has no room for it. */
const char *add_lds_array(Generator *generator, const char *type, unsigned bytes);

/* Each of these writes one statement. */
void write_idiom(Generator *generator);
void write_branch(Generator *generator);
void write_loop(Generator *generator);
void write_exchange(Generator *generator, bool in_lds);
void write_hand_over(Generator *generator);
void write_overlapping_accesses(Generator *generator);
void write_flat_accesses(Generator *generator);
void write_private_array(Generator *generator);
void write_matrix_products(Generator *generator);
void write_conversion(Generator *generator);
void write_statements(Generator *generator, unsigned count);

#endif
