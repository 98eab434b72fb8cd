/* OpenCL's printf, as a call or as the records in a buffer that LLVM lowers a call to. */
#include "core/printf.h"
#include "frontend/interp/run/machine.h"

enum { MAX_PRINTED_BYTES = 64 << 20, RECORD_ROOM = 4 << 20, RECORD_ALIGN = 128, ID_BYTES = 4 };

/* Adds the characters and their NUL. */
static bool read_string(IrWave *wave, const InterpOp *op, unsigned lane, uint32_t argument,
                        Text *out)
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

static bool print_lane(IrWave *wave, const InterpOp *op, unsigned lane, Text *format, Text *bytes,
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
        if (printf_next_conversion(&rest) == 's' && ir_is_pointer(type)) {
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

void run_printf(IrWave *wave, const InterpOp *op)
{
    InterpWorker *worker = wave->worker;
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

/* Each record has its size in the four bytes before it. */
void run_printf_alloc(IrWave *wave, const InterpOp *op)
{
    InterpWorker *worker = wave->worker;
    Object *records = &worker->runtime[RUNTIME_PRINTF];
    if (!records->bytes) {
        records->bytes = heap_array(records->capacity = RECORD_ROOM, 1);
        records->name = "printf's buffer";
        records->read_only = false;
    }
    FOR_EACH_BIT(lane, wave->active) {
        uint64_t size = (uint32_t)wave->cells[op->in[0]].bits[lane];
        uint64_t start = align_up(records->size + sizeof(uint32_t), RECORD_ALIGN);
        Value pointer = EXACT(0);
        if (start + size <= RECORD_ROOM) {
            bytes_write(records->bytes + start - sizeof(uint32_t), sizeof(uint32_t), size);
            records->size = start + size;
            pointer = (Value){records->base + start, records->address};
        }
        cell_set(wave, &wave->cells[op->out], lane, pointer);
    }
}

static void print_record(InterpWorker *worker, const uint8_t *record, uint64_t size)
{
    FOR_EACH(format, &worker->run->program->printf_formats) {
        uint64_t needed = ID_BYTES;
        for (size_t i = 0; i < format->argument_count; i++)
            needed += format->argument_bytes[i];
        if (needed <= size && format->id == bytes_read(record, ID_BYTES))
            printf_format(format->text, record + ID_BYTES, format->argument_bytes,
                          format->argument_count, &worker->printed);
    }
}

void printf_flush_records(InterpWorker *worker)
{
    Object *records = &worker->runtime[RUNTIME_PRINTF];
    if (!records->size)
        return;
    Printout printout = {worker->group_number, worker->printed.length, 0};
    for (uint64_t end = 0; end < records->size && printout.begin <= MAX_PRINTED_BYTES;) {
        uint64_t start = align_up(end + sizeof(uint32_t), RECORD_ALIGN);
        if (start > records->size)
            break;
        end = start + bytes_read(records->bytes + start - sizeof(uint32_t), sizeof(uint32_t));
        if (end <= records->size)
            print_record(worker, records->bytes + start, end - start);
    }
    printout.end = worker->printed.length;
    VEC_PUSH(&worker->printouts, printout);
    records->size = 0;
    shadow_clear(records);
}
