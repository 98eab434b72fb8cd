/* OpenCL's printf, as a call that has not yet been lowered to a buffer. */
#include "core/printf.h"
#include "frontend/interp/run/machine.h"

/* Adds the characters and their NUL. */
static bool read_string(Wave *wave, const Op *op, unsigned lane, uint32_t argument, Text *out)
{
    const Cells *arguments = op->detail;
    uint64_t address = flat_address(op->inst->operands[argument]->type->space,
                                    wave->cells[arguments[argument].ids[0]].bits[lane]);
    const Object *object = object_at(wave, address);
    if (object && address - object->base < object->size) {
        uint64_t offset = address - object->base;
        const uint8_t *start = object->bytes + lane * object->lane_stride + offset;
        const uint8_t *end = memchr(start, 0, object->size - offset);
        if (end) {
            text_add_bytes(out, start, (size_t)(end - start) + 1);
            return true;
        }
    }
    return wave_fail(wave, op, lane, INTERP_UNDEFINED, "address",
                     "argument %u of printf is no string", argument);
}

/* Moves past the next conversion, and returns its letter; 0 if there is none. */
static char next_conversion(const char **format)
{
    for (const char *at = strchr(*format, '%'); at; at = strchr(at + 2, '%')) {
        if (at[1] == '%')
            continue;
        at += strcspn(at, "diouxXfFeEgGaAcsp");
        *format = at + (*at != 0);
        return *at;
    }
    return 0;
}

static bool print_lane(Wave *wave, const Op *op, unsigned lane, Text *format, Text *bytes,
                       uint32_t *sizes)
{
    const Cells *arguments = op->detail;
    uint32_t count = ir_argument_count(op->inst);
    if (!read_string(wave, op, lane, 0, format))
        return false;
    const char *rest = format->data;
    for (uint32_t i = 1; i < count; i++) {
        const IrType *type = op->inst->operands[i]->type;
        size_t before = bytes->length;
        if (next_conversion(&rest) == 's' && ir_is_pointer(type)) {
            if (!read_string(wave, op, lane, i, bytes))
                return false;
        } else {
            for (uint32_t j = 0; j < arguments[i].count; j++)
                text_add_bytes(bytes, &wave->cells[arguments[i].ids[j]].bits[lane],
                               ir_scalar(type)->bits / 8);
            text_add_repeated(bytes, 0, type->size - type->store_size);
        }
        sizes[i - 1] = (uint32_t)(bytes->length - before);
    }
    printf_format(format->data, (const uint8_t *)text_string(bytes), sizes, count - 1,
                  &wave->worker->printed);
    return true;
}

void run_printf(Wave *wave, const Op *op)
{
    enum { MAX_PRINTED_BYTES = 64 << 20 };
    Worker *worker = wave->worker;
    Printout printout = {worker->group_number, worker->printed.length, 0};
    if (printout.begin > MAX_PRINTED_BYTES)
        return;
    uint32_t *sizes = HEAP_NEW(uint32_t, ir_argument_count(op->inst));
    FOR_EACH_BIT(lane, wave->active) {
        Text format = {0}, bytes = {0};
        bool printed = print_lane(wave, op, lane, &format, &bytes, sizes);
        text_free(&format);
        text_free(&bytes);
        if (!printed)
            break;
    }
    free(sizes);
    printout.end = worker->printed.length;
    VEC_PUSH(&worker->printouts, printout);
}
