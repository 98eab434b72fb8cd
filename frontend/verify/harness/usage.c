#include "frontend/verify/harness/usage.h"

#include "frontend/ir/assembly.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/packed.h"

enum {
    ANY_ELEMENT = -1,
    MOST_VIEWS = 8,
    MOST_STEPS = 200, /* of one walk along the uses */
    HARMLESS_INDEX_BITS = 8,
    DESCRIPTOR_BITS = 128,
};

typedef struct {
    IrUses uses;
    IrLoops loops;
} Graph;

typedef struct {
    Usages *usages;
    Usage *usage;
    IntMap seen;
    unsigned direct_steps; /* those to a field that is not blended */
} Walk;

/* The bits of the input that `view` names lie at `position` in the value that a walk has reached.
 */
typedef struct {
    View view;
    unsigned position;
    int element;  /* of a vector, or ANY_ELEMENT */
    bool joined;  /* with other fields, side by side */
    bool blended; /* with other values, by arithmetic */
} Field;

NumberKind number_kind(const IrType *scalar)
{
    switch (scalar->kind) {
    case IR_TYPE_HALF: return NUMBER_HALF;
    case IR_TYPE_BFLOAT: return NUMBER_BFLOAT;
    case IR_TYPE_FLOAT: return NUMBER_FLOAT;
    case IR_TYPE_DOUBLE: return NUMBER_DOUBLE;
    default: return NUMBER_INTEGER;
    }
}

bool same_layout(const IrType *a, const IrType *b)
{
    return a->kind == b->kind && a->size == b->size && a->bits == b->bits && a->space == b->space;
}

bool space_is_buffer(uint32_t space)
{
    return space == IR_SPACE_FLAT || space == IR_SPACE_GLOBAL || space == IR_SPACE_CONSTANT;
}

bool space_is_descriptor(uint32_t space)
{
    return space == IR_SPACE_BUFFER_FAT || space == IR_SPACE_BUFFER_RESOURCE;
}

static bool accesses_memory(const IrInst *call)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    switch (intrinsic) {
    case IR_NOT_INTRINSIC:
    case IN_LIFETIME_START:
    case IN_LIFETIME_END:
    case IN_STACKRESTORE:
    case IN_FAKE_USE:
    case IN_PREFETCH: return false;
    default:
        return intrinsic == IN_AMDGCN_S_BUFFER_LOAD || (ir_effects(call) & (IR_READS | IR_WRITES));
    }
}

bool operand_is_address(const IrInst *inst, uint32_t operand)
{
    if (inst->op != IR_CALL)
        return ir_address_of(inst) && operand == (inst->op == IR_STORE);
    return operand < ir_argument_count(inst) && accesses_memory(inst) &&
           ir_is_pointer(ir_scalar(inst->operands[operand]->type));
}

static const Graph *graph_of(Usages *usages, const IrFunction *function)
{
    IntValue *known = int_map_at(&usages->functions, (uintptr_t)function);
    if (!known->pointer) {
        Graph graph = {ir_uses(&usages->arena, function), ir_loops(&usages->arena, function)};
        known->pointer = arena_copy(&usages->arena, &graph, sizeof graph);
    }
    return known->pointer;
}

static bool first_visit(Walk *walk, const IrValue *value)
{
    return walk->seen.count < MOST_STEPS && !int_map_at(&walk->seen, (uintptr_t)value)->number++;
}

/* The defined function to which this operand is an argument, or NULL. */
static const IrFunction *receiver_of(const IrUse *use)
{
    const IrFunction *callee = use->user->op == IR_CALL ? ir_callee(use->user) : NULL;
    return callee && callee->first && use->operand < callee->argument_count &&
                   use->operand < ir_argument_count(use->user)
               ? callee
               : NULL;
}

/* Whether the instruction's result is this operand, or holds it, unchanged. */
static bool passes_on(const IrUse *use)
{
    switch (use->user->op) {
    case IR_PHI:
    case IR_FREEZE:
    case IR_SHUFFLEVECTOR:
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: return true;
    case IR_SELECT: return use->operand != 0;
    case IR_EXTRACTELEMENT: return use->operand == 0;
    case IR_INSERTELEMENT: return use->operand != 2;
    default:
        return ir_intrinsic_of(use->user) == IN_AMDGCN_READFIRSTLANE ||
               (ir_is_empty_asm(use->user) && ir_asm_output_count(use->user) == 1 &&
                ir_asm_output(use->user, 0).input == use->user->operands[use->operand]);
    }
}

static const IrType *first_scalar(const IrType *type)
{
    while (ir_is_aggregate(type) && type->count)
        type = ir_member_type(type, 0);
    type = ir_scalar(type);
    return type->bits ? type : NULL;
}

static bool takes_raw_descriptor(const IrUse *use)
{
    const IrType *type = use->user->operands[use->operand]->type;
    return use->user->op == IR_CALL && accesses_memory(use->user) && ir_is_vector(type) &&
           type->bits == DESCRIPTOR_BITS && type->element->bits == 32 && ir_is_int(type->element) &&
           use->operand + 1 < ir_argument_count(use->user) &&
           !ir_is_pointer(use->user->operands[use->operand + 1]->type) &&
           !ir_is_vector(use->user->operands[use->operand + 1]->type);
}

static void note_access(Usage *usage, const IrInst *inst)
{
    usage->dereferenced = true;
    usage->indexed |= ir_intrinsic_of(inst) > IR_UNKNOWN_INTRINSIC &&
                      starts_with(ir_intrinsic_name(ir_intrinsic_of(inst)), "amdgcn.struct.");
    usage->written |= inst->op != IR_LOAD && (ir_effects(inst) & IR_WRITES);
    if (!usage->element)
        usage->element = first_scalar(inst->op == IR_STORE ? inst->operands[0]->type : inst->type);
}

static bool derives_address(const IrUse *use, bool is_address)
{
    const IrInst *user = use->user;
    switch (user->op) {
    case IR_GETELEMENTPTR: return use->operand == 0;
    case IR_BITCAST:
    case IR_ADDRSPACECAST:
    case IR_INTTOPTR:
    case IR_PTRTOINT: return true;
    case IR_ADD:
    case IR_OR:
    case IR_AND: return is_address;
    case IR_CALL: return use->operand == 0 && ir_is_pointer(user->type) && ir_intrinsic_of(user);
    default: return passes_on(use);
    }
}

static bool is_promised_readable(const IrUse *use)
{
    const IrInst *call = use->user;
    if (call->op != IR_CALL || use->operand >= ir_argument_count(call))
        return false;
    const IrFunction *callee = ir_callee(call);
    return (call->call->arguments && call->call->arguments[use->operand].dereferenceable) ||
           (callee && use->operand < callee->argument_count &&
            callee->argument_attrs[use->operand].dereferenceable);
}

static void note_pointer_use(Usage *usage, const IrUse *use)
{
    const IrInst *user = use->user;
    const IrType *type = ir_scalar(user->operands[use->operand]->type);
    bool is_seen = user->op == IR_ICMP || user->op == IR_PTRTOINT;
    usage->by_descriptor |=
        takes_raw_descriptor(use) || (ir_is_pointer(type) && space_is_descriptor(type->space));
    usage->dereferenced |= is_promised_readable(use);
    usage->compared |= is_seen && ir_is_pointer(type);
    usage->must_not_wrap |= is_seen || user->op == IR_ADDRSPACECAST ||
                            (user->op == IR_GETELEMENTPTR && user->flags & IR_POISON_FLAGS);
}

static void follow_address(Walk *walk, const IrFunction *function, const IrValue *value,
                           bool is_address)
{
    if (!first_visit(walk, value))
        return;
    is_address |= ir_is_pointer(ir_scalar(value->type));
    const IrUses *uses = &graph_of(walk->usages, function)->uses;
    for (uint32_t i = uses->start[value->id]; i < uses->start[value->id + 1]; i++) {
        const IrUse *use = &uses->uses[i];
        const IrFunction *callee = receiver_of(use);
        note_pointer_use(walk->usage, use);
        if (operand_is_address(use->user, use->operand) || takes_raw_descriptor(use))
            note_access(walk->usage, use->user);
        else if (callee)
            follow_address(walk, callee, callee->arguments[use->operand], is_address);
        if ((callee && is_address) || derives_address(use, is_address))
            follow_address(walk, function, use->user, is_address);
    }
}

static void add_view(Arena *arena, Usage *usage, View view)
{
    Views *views = &usage->views;
    usage->counts |= view.role >= ROLE_AMOUNT && view.shift == 0;
    FOR_EACH(known, views) {
        if (known->shift != view.shift || known->bits != view.bits || known->kind != view.kind ||
            known->whole != view.whole)
            continue;
        if (view.role > known->role)
            *known = view;
        return;
    }
    if (views->count < MOST_VIEWS)
        VEC_PUSH_IN(arena, views, view);
}

static bool comes_from_phi(const IrValue *value)
{
    return value->op == IR_PHI || (value->kind == IR_VALUE_INST && value->operand_count &&
                                   value->operands[0]->op == IR_PHI);
}

static bool ends_loop(const Graph *graph, const IrInst *compare)
{
    const IrInst *branch = compare->parent->last;
    if (!graph->loops.innermost[compare->parent->id] || branch->op != IR_BR ||
        !branch->operand_count)
        return false;
    return branch->operands[0] == compare &&
           (comes_from_phi(compare->operands[0]) || comes_from_phi(compare->operands[1]));
}

static View with_limit(View view, uint64_t limit)
{
    view.role = ROLE_AMOUNT;
    view.limit = (uint8_t)MIN_OF(MAX_OF(limit, 1), UINT8_MAX);
    return view;
}

/* The older products take their bfloats as integers. */
static View view_in_product(const IrMatrixForm *form, uint32_t operand, View view)
{
    if (form->kind == IR_MATRIX_SCALED && operand > 2)
        view.role = ROLE_SCALES;
    else if (operand < 3 && form->elements[operand] == IR_ELEMENT_BF16 && view.bits == 16 &&
             !view.whole)
        view.kind = NUMBER_BFLOAT;
    return view;
}

static View view_in_call(const IrUse *use, View view)
{
    const IrInst *call = use->user;
    if (ir_matrix_form(ir_intrinsic_of(call)))
        return view_in_product(ir_matrix_form(ir_intrinsic_of(call)), use->operand, view);
    switch (ir_intrinsic_of(call)) {
    case IN_FSHL:
    case IN_FSHR: return use->operand == 2 ? with_limit(view, ir_scalar(call->type)->bits) : view;
    case IN_SSHL_SAT:
    case IN_USHL_SAT:
    case IN_AMDGCN_UBFE:
    case IN_AMDGCN_SBFE: return use->operand ? with_limit(view, ir_scalar(call->type)->bits) : view;
    case IN_AMDGCN_READLANE:
    case IN_AMDGCN_WAVE_SHUFFLE:
    case IN_AMDGCN_WRITELANE: return use->operand == 1 ? with_limit(view, WAVE_LANES) : view;
    case IN_MEMCPY:
    case IN_MEMMOVE:
    case IN_MEMSET: view.role = use->operand == 2 ? ROLE_COUNT : ROLE_DATA; return view;
    default:
        /* What follows a descriptor are its index and offsets. */
        for (uint32_t i = 0; i < use->operand; i++) {
            const IrType *type = call->operands[i]->type;
            if ((ir_is_pointer(type) && space_is_descriptor(type->space)) ||
                takes_raw_descriptor(&(IrUse){use->user, i}))
                view.role = ROLE_COUNT;
        }
        return view;
    }
}

static View view_in(const Graph *graph, const IrUse *use, View view)
{
    const IrInst *user = use->user;
    switch (user->op) {
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: view.role = use->operand ? ROLE_DIVISOR : ROLE_DIVIDEND; return view;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return use->operand ? with_limit(view, ir_scalar(user->type)->bits) : view;
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT: return with_limit(view, user->operands[0]->type->count);
    case IR_GETELEMENTPTR:
    case IR_ALLOCA:
        view.role = view.bits > HARMLESS_INDEX_BITS ? ROLE_COUNT : ROLE_DATA;
        return view;
    case IR_ICMP: view.role = ends_loop(graph, user) ? ROLE_COUNT : ROLE_DATA; return view;
    case IR_CALL: return view_in_call(use, view);
    default: return view;
    }
}

/* Keeps the part of the field that lies from bit `low` up to `high` of the value. */
static Field clip(Field field, uint64_t low, uint64_t high)
{
    uint64_t begin = MAX_OF(field.position, low);
    uint64_t end = MIN_OF(field.position + field.view.bits, high);
    if (field.blended || field.view.repeats)
        return field;
    field.view.bits = (uint8_t)(end > begin ? end - begin : 0);
    field.view.shift += (uint8_t)(begin - field.position);
    field.position = (unsigned)begin;
    return field;
}

static Field shift_down(Field field, uint64_t amount, uint64_t width)
{
    field = clip(field, amount, amount + width);
    field.position -= (unsigned)MIN_OF(amount, field.position);
    return field;
}

static Field join_elements(Field field, unsigned narrow, unsigned wide)
{
    field.joined = true;
    if (field.element == ANY_ELEMENT) {
        field.view.position = NEXT_POSITION;
        return field;
    }
    field.position += (unsigned)field.element * narrow % wide;
    field.element = field.element * (int)narrow / (int)wide;
    return field;
}

/* The field as an instruction on scalars of that type sees it. */
static View view_of(Field field, const IrType *scalar)
{
    View view = field.view;
    bool is_part = field.joined && view.bits < scalar->bits && scalar->bits <= 64 &&
                   field.position + view.bits <= scalar->bits;
    if (is_part || view.bits == scalar->bits)
        view.kind = number_kind(scalar);
    view.whole = is_part ? (uint8_t)scalar->bits : 0;
    if (view.position != NEXT_POSITION)
        view.position = (uint8_t)field.position;
    return view;
}

/* If the instruction only moves or cuts the field, says where it is in the result. */
static bool moves_field(const IrUse *use, Field *field)
{
    const IrInst *user = use->user;
    uint64_t constant, width = ir_scalar(user->type)->bits;
    bool by_constant = use->operand == 0 && user->operand_count > 1 &&
                       ir_constant_bits(user->operands[1], &constant);
    const IrType *given = ir_scalar(user->operands[use->operand]->type);
    IrIntrinsic intrinsic = ir_intrinsic_of(user);
    if (by_constant && (user->op == IR_LSHR || user->op == IR_ASHR) && constant < width) {
        *field = shift_down(*field, constant, width);
    } else if (by_constant && user->op == IR_SHL && constant < width) {
        *field = clip(*field, 0, width - constant);
        field->position += (unsigned)constant;
    } else if (by_constant && user->op == IR_AND && constant) {
        *field = clip(*field, (unsigned)__builtin_ctzll(constant),
                      64 - (unsigned)__builtin_clzll(constant));
    } else if (by_constant && (intrinsic == IN_AMDGCN_UBFE || intrinsic == IN_AMDGCN_SBFE) &&
               ir_constant_bits(user->operands[2], &width)) {
        *field = shift_down(*field, constant % 64, width % 64);
    } else if (user->op == IR_TRUNC) {
        *field = clip(*field, 0, width);
    } else if (user->op == IR_BITCAST && width < field->view.bits) {
        field->view.bits = (uint8_t)width;
        field->view.repeats = true;
    } else if (user->op == IR_BITCAST && width > given->bits && width <= 64) {
        *field = join_elements(*field, given->bits, (unsigned)width);
    } else if (by_constant && user->op == IR_OR && !field->blended && !field->view.repeats) {
        return !(constant & low_bits(field->position + field->view.bits));
    } else if (user->op == IR_OR && field->view.bits < width && !by_constant &&
               !field->view.repeats) {
        field->joined = true;
    } else if (user->op == IR_INSERTELEMENT && use->operand == 1 &&
               ir_constant_bits(user->operands[2], &constant)) {
        field->element = (int)(constant % WAVE_LANES);
    } else {
        return user->op == IR_BITCAST || user->op == IR_ZEXT || user->op == IR_SEXT ||
               passes_on(use);
    }
    return true;
}

static void follow_field(Walk *walk, const IrFunction *function, const IrValue *value, Field field)
{
    /* A long sum must not use up the steps that would reach a field's own uses. */
    if (!field.view.bits ||
        (field.blended ? walk->seen.count : walk->direct_steps++) >= MOST_STEPS ||
        int_map_at(&walk->seen, (uintptr_t)value)->number++)
        return;
    const Graph *graph = graph_of(walk->usages, function);
    const IrType *scalar = ir_scalar(value->type);
    for (uint32_t i = graph->uses.start[value->id]; i < graph->uses.start[value->id + 1]; i++) {
        const IrUse *use = &graph->uses.uses[i];
        const IrFunction *callee = receiver_of(use);
        Field next = field;
        if (callee) {
            follow_field(walk, callee, callee->arguments[use->operand], field);
        } else if (moves_field(use, &next)) {
            follow_field(walk, function, use->user, next);
        } else {
            View view = view_of(field, scalar);
            if (ir_is_int(scalar))
                view = view_in(graph, use, view);
            if (!field.blended || view.role > ROLE_DIVISOR)
                add_view(&walk->usages->arena, walk->usage, view);
            /* A part has boundaries of its own too. */
            if (!field.blended && view.whole && ir_is_int(scalar))
                add_view(&walk->usages->arena, walk->usage, field.view);
            next.blended = true;
            IrOp op = use->user->op;
            if (op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_OR || op == IR_XOR)
                follow_field(walk, function, use->user, next);
        }
    }
}

static bool is_made_readable(const IrValue *value)
{
    if (value->op == IR_LOAD)
        return ir_attachment(value->attachments, "dereferenceable") ||
               ir_attachment(value->attachments, "dereferenceable_or_null");
    const IrFunction *callee = value->op == IR_CALL ? ir_callee(value) : NULL;
    return callee && (callee->result_attrs.dereferenceable || value->call->result.dereferenceable);
}

const Usage *usage_of(Usages *usages, const IrFunction *function, const IrValue *value)
{
    IntValue *known = int_map_find(&usages->values, (uintptr_t)value);
    if (known)
        return known->pointer;
    Walk walk = {.usages = usages, .usage = ARENA_NEW(&usages->arena, Usage, 1)};
    walk.usage->dereferenced = is_made_readable(value);
    follow_address(&walk, function, value, false);
    int_map_free(&walk.seen);
    walk.seen = (IntMap){0};
    const IrType *scalar = ir_scalar(value->type);
    if (ir_is_int(scalar) || ir_is_float(scalar))
        follow_field(&walk, function, value,
                     (Field){.view.bits = MIN_OF(scalar->bits, 64), .element = ANY_ELEMENT});
    int_map_free(&walk.seen);
    int_map_at(&usages->values, (uintptr_t)value)->pointer = walk.usage;
    return walk.usage;
}

void usage_merge(Arena *arena, Usage *usage, const Usage *other)
{
    FOR_EACH(view, &other->views)
        add_view(arena, usage, *view);
    usage->dereferenced |= other->dereferenced;
    usage->written |= other->written;
    usage->by_descriptor |= other->by_descriptor;
    usage->indexed |= other->indexed;
    usage->element = usage->element ? usage->element : other->element;
}

void usages_free(Usages *usages)
{
    int_map_free(&usages->functions);
    int_map_free(&usages->values);
    arena_free(&usages->arena);
    *usages = (Usages){0};
}
