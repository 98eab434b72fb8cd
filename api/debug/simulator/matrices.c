/* Shows registers as the matrix that an instruction takes them for. */
#include "api/debug/simulator/machine.h"
#include "isa/matrix.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    Inst inst;
    uint64_t address;
    MatrixShape shape;
    char role; /* 'A', 'B', 'C' or 'D'; 0 for none */
} MatrixOperand;

static const Operand *operand_of(const MatrixOperand *found)
{
    switch (found->role) {
    case 'A': return &found->inst.src[0];
    case 'B': return &found->inst.src[1];
    case 'C': return &found->inst.src[found->shape.src_c];
    default: return &found->inst.dst[0];
    }
}

/* Gives `candidate` the first of `roles` that is `name`, or whose registers are. */
static bool take_role(const Target *target, MatrixOperand *candidate, const char *roles,
                      const char *name)
{
    RegRange range = {0};
    bool is_register = register_parse(target, name, &range);
    for (; *roles; roles++) {
        candidate->role = *roles;
        const Operand *operand = operand_of(candidate);
        if (is_register ? operand->code == range.first && operand->dwords == range.count
                        : toupper((unsigned char)name[0]) == *roles && !name[1])
            return true;
    }
    return false;
}

/* In the function of `pc`: the instruction there, or else the last before, or the first after. */
static MatrixOperand find_operand(Machine *machine, uint64_t pc, const char *name, Arena *arena)
{
    const Program *program = machine->setup->module->program;
    const Segment *code = program_segment_at(program, pc);
    const Target *target = program_target_at(program, pc);
    Site site = simulator_site(machine, pc, arena);
    MatrixOperand found = {0}, candidate;
    uint64_t end = site.text ? simulator_function_end(program, pc) : 0;
    for (uint64_t at = site.first; at < end && !(found.role && at > pc);
         at += candidate.inst.size) {
        uint64_t offset = at - code->address;
        if (!isa_decode(target, code->bytes + offset, code->size - offset, &candidate.inst)) {
            candidate.inst.size = DWORD_BYTES;
        } else if (isa_is_matrix(&candidate.inst)) {
            candidate.address = at;
            candidate.shape = matrix_shape(target, &candidate.inst);
            if (take_role(target, &candidate, at < pc ? "DABC" : "ABCD", name))
                found = candidate;
        }
    }
    return found;
}

static uint64_t read_item(const Wave *wave, const Operand *operand, MatrixPlace place,
                          unsigned bits)
{
    if (code_is_constant(operand->code))
        return constant_bits(operand->code, operand->type, 0);
    unsigned dword = place.item * bits / 32, shift = place.item * bits % 32;
    uint64_t pair = register_read(wave, operand->code + dword, place.lane);
    if (shift + bits > 32)
        pair |= (uint64_t)register_read(wave, operand->code + dword + 1, place.lane) << 32;
    return pair >> shift & low_bits(bits);
}

/* False for an element that a sparse A leaves out. */
static bool place_of(const MatrixOperand *found, const Wave *wave, unsigned block, unsigned row,
                     unsigned column, MatrixPlace *place)
{
    const MatrixShape *shape = &found->shape;
    if (found->role == 'B') {
        *place = matrix_place_b(shape, block, row, column);
        place->lane = matrix_lane_of_b(shape, place->lane);
        return true;
    }
    if (found->role != 'A' || !shape->sparse) {
        *place = (found->role == 'A' ? matrix_place_a : matrix_place_d)(shape, block, row, column);
        return true;
    }
    for (unsigned product = column / 4 * 2; product < column / 4 * 2 + 2; product++) {
        *place = matrix_place_a(shape, block, row, product);
        uint32_t indices =
            register_read(wave, found->inst.src[SRC_SPARSE_INDICES].code, place->lane);
        if (matrix_sparse_k(shape, product, place->item, indices) == column)
            return true;
    }
    return false;
}

static const char *element_text(Element element, uint64_t bits, Arena *arena)
{
    double value = element_value(element, bits);
    ScalarType type = element == ELEMENT_F64   ? SCALAR_F64
                      : element == ELEMENT_F16 ? SCALAR_F16
                                               : SCALAR_F32;
    if (!element_formats[element].exponent_bits)
        return arena_printf(arena, "%.0f", value);
    Text text = {0};
    scalar_print(type, scalar_from_double(type, value), &text);
    const char *copy = arena_string(arena, text.data);
    text_free(&text);
    return copy;
}

/* With the numbers of the rows and the columns, each column as wide as the widest cell. */
static void add_grid(const char *const *cells, unsigned rows, unsigned columns, Arena *arena,
                     Text *out)
{
    int width = (int)strlen(arena_printf(arena, "[%u]", columns - 1));
    for (unsigned i = 0; i < rows * columns; i++)
        width = MAX_OF(width, (int)strlen(cells[i]));
    text_printf(out, "\n%7s", "");
    for (unsigned column = 0; column < columns; column++)
        text_printf(out, " %*s", width, arena_printf(arena, "[%u]", column));
    for (unsigned i = 0; i < rows * columns; i++) {
        if (i % columns == 0)
            text_printf(out, "\n%7s", arena_printf(arena, "[%u]", i / columns));
        text_printf(out, " %*s", width, cells[i]);
    }
}

static void add_matrix(const Target *target, const MatrixOperand *found, const Wave *wave,
                       Arena *arena, Text *out)
{
    const MatrixShape *shape = &found->shape;
    unsigned rows = found->role == 'B' ? shape->k : shape->m;
    unsigned columns = found->role == 'A' ? shape->k : shape->n;
    Element element = found->role == 'A' ? shape->a : found->role == 'B' ? shape->b : shape->d;
    text_printf(out, "%ux%u %s, %c of %s at 0x%04" PRIx64, rows, columns,
                element_formats[element].name, found->role, isa_mnemonic(target, found->inst.op),
                program_pc(found->address));
    const char **cells = ARENA_NEW(arena, const char *, (size_t)rows *columns);
    for (unsigned block = 0; block < shape->blocks; block++) {
        for (unsigned i = 0; i < rows * columns; i++) {
            MatrixPlace place;
            cells[i] = ".";
            if (place_of(found, wave, block, i / columns, i % columns, &place))
                cells[i] = element_text(
                    element,
                    read_item(wave, operand_of(found), place, element_formats[element].bits),
                    arena);
        }
        if (shape->blocks > 1)
            text_printf(out, "\n  block %u", block);
        add_grid(cells, rows, columns, arena, out);
    }
}

bool simulator_matrix(Machine *machine, Focus focus, const char *name, Arena *arena, Text *out)
{
    Group *group;
    unsigned index;
    if (!replay_find_wave(replay_of(machine), focus.wave, &group, &index))
        return false;
    const GroupWave *wave = &group->waves[index];
    /* A wave that has ended stands past its last instruction. */
    uint64_t pc = simulator_frame_pc(machine, focus.wave, focus.frame) -
                  (wave->state == RUN_ENDED ? DWORD_BYTES : 0);
    MatrixOperand found = find_operand(machine, pc, name, arena);
    if (found.role)
        add_matrix(&machine->setup->module->target, &found, wave->wave, arena, out);
    return found.role;
}
