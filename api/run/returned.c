#include "api/run/returned.h"

#include "api/call/registers.h"
#include "core/console.h"
#include "core/fold.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_PIECES = 16, MOST_JSON_VALUES = 1024, MOST_TRACKED_INSTRUCTIONS = 100000 };

const uint8_t *returned_bytes(const FunctionCall *call, const Memory *memory,
                              const Registers *registers, Arena *arena)
{
    uint64_t size = call->result.size, items = call_items(call);
    uint8_t *bytes = arena_array(arena, items, size);
    const Region *stored = call->in_registers ? NULL : memory_named(memory, RESULT_KEY);
    for (uint64_t item = 0; item < items; item++) {
        if (!stored) {
            call_read_registers(call, registers, (unsigned)item, bytes + item * size);
            continue;
        }
        FOR_EACH(field, &call->result.list) {
            uint64_t at = item * size + field->offset;
            uint64_t bits = scalar_load(field->type, stored->bytes + at);
            scalar_store(field->type, bytes + at,
                         field->bits ? bits & ((UINT64_C(1) << field->bits) - 1) : bits);
        }
    }
    return bytes;
}

static bool all_are_exact(const FunctionCall *call, const Interp *run, const Region *stored)
{
    for (uint64_t start = 0; start < stored->size; start += call->result.size)
        FOR_EACH(field, &call->result.list)
            for (unsigned i = 0; i < (field->bits ? field->bits / 8 : scalar_size(field->type));
                 i++)
                if (!interp_byte_is_exact(run, stored, start + field->offset + i))
                    return false;
    return true;
}

/* Memory holds a number even for poison, so a short call is run again to track what it allows. */
static bool allows_others(const Setup *setup, const SimResult *result)
{
    if (!setup->entry->interpreted || result->instructions > MOST_TRACKED_INSTRUCTIONS)
        return false;
    Memory memory = {0};
    Launch launch;
    Diag ignored = {0};
    bool is_open = false;
    if (setup_bind(setup, &memory, &launch, &ignored)) {
        Interp *run = interp_start(setup->entry->interpreted, &launch, &memory,
                                   &(InterpOptions){.track = true});
        const InterpResult *ended = interp_run(run);
        /* The copies of a private buffer look like a race, which opens every value. */
        is_open = !ended->raced &&
                  (ended->outcome == INTERP_INDETERMINATE ||
                   (ended->outcome == INTERP_DONE &&
                    !all_are_exact(setup->call, run, memory_named(&memory, RESULT_KEY))));
        interp_free(run);
    }
    memory_free(&memory);
    diag_free(&ignored);
    return is_open;
}

Returned returned_take(const Setup *setup, const SimResult *result, Arena *arena)
{
    if (!setup->call || !setup->call->result.size)
        return (Returned){0};
    return (Returned){
        returned_bytes(setup->call, &setup->device->memory, &result->registers, arena),
        allows_others(setup, result)};
}

static uint64_t end_of_equals(const FunctionCall *call, const uint8_t *bytes, uint64_t first)
{
    uint64_t size = call->result.size, end = first + 1;
    while (end < call_items(call) && memcmp(bytes + first * size, bytes + end * size, size) == 0)
        end++;
    return end;
}

static void render_each(const Returned *returned, const Setup *setup, Text *out)
{
    const FunctionCall *call = setup->call;
    const Field *field = call->result.list.items;
    uint64_t items = call_items(call), first = 0;
    if (call->result.list.count == 1 && !field->is_address &&
        scalar_size(field->type) == call->result.size) {
        text_add(out, "\n  ");
        fold_array(returned->bytes, items,
                   (FoldStyle){.type = field->type, .max_pieces = MOST_PIECES, .separator = "\n  "},
                   out);
        return;
    }
    for (uint64_t shown = 0, end; first < items && shown < MOST_PIECES; first = end, shown++) {
        end = end_of_equals(call, returned->bytes, first);
        text_printf(out, "\n  [%" PRIu64, first);
        if (end > first + 1)
            text_printf(out, "..%" PRIu64, end - 1);
        text_add(out, "] ");
        fields_print(&call->result, returned->bytes + first * call->result.size,
                     &setup->device->memory, out);
    }
    if (first < items)
        text_printf(out, "\n  and %" PRIu64 " more", items - first);
}

static void render_guess(const uint8_t *bytes, Text *out)
{
    uint64_t bits = scalar_load(SCALAR_U32, bytes);
    double magnitude = fabs(scalar_to_double(SCALAR_F32, bits));
    text_add(out, "  this is v0 read as an i32");
    if (magnitude > 1e-7 && magnitude < 1e7) {
        text_add(out, ", and as an f32 it is ");
        scalar_print(SCALAR_F32, bits, out);
    }
    text_add(out, "; give the type with --returns\n");
}

void returned_render(const Returned *returned, const Setup *setup, bool colour, Text *out)
{
    const FunctionCall *call = setup->call;
    if (!returned->bytes)
        return;
    text_printf(out, "%sreturned%s", style_code(colour, STYLE_BOLD),
                style_code(colour, STYLE_PLAIN));
    if (end_of_equals(call, returned->bytes, 0) == call_items(call)) {
        text_add_char(out, ' ');
        fields_print(&call->result, returned->bytes, &setup->device->memory, out);
    } else {
        text_add(out, ", by work-item:");
        render_each(returned, setup, out);
    }
    text_add_char(out, '\n');
    if (call->result_is_a_guess)
        render_guess(returned->bytes, out);
    if (returned->is_open)
        text_add(out, "  the IR allows other results too: it is poison or undef, or not exact\n");
}

void returned_add_json(const Returned *returned, const Setup *setup, json_t *report)
{
    const FunctionCall *call = setup->call;
    if (!returned->bytes)
        return;
    json_t *values = json_array();
    Text text = {0};
    for (uint64_t item = 0; item < MIN_OF(call_items(call), MOST_JSON_VALUES); item++) {
        fields_print(&call->result, returned->bytes + item * call->result.size,
                     &setup->device->memory, &text);
        json_array_append_new(values, json_text(text.data));
        text_truncate(&text, 0);
    }
    fields_print_types(&call->result, &text);
    json_t *object =
        json_pack("{so so}", "type", call->result_is_a_guess ? json_null() : json_text(text.data),
                  "values", values);
    if (returned->is_open)
        json_object_set_new(object, "allows_others", json_true());
    json_object_set_new(report, RESULT_KEY, object);
    text_free(&text);
}
