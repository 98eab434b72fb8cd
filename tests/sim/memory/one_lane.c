#include "tests/sim/memory/one_lane.h"

#include "isa/buffer_format.h"
#include "tests/sim/sample.h"

#define OLD_MEMORY 0xccccccccu
#define OLD_RESULT 0xeeeeeeeeu

enum { MAX_DWORDS = 16, MAX_CELLS = 32, ORIGIN = 64, SRC2_DISTANCE = 32, BUFFER_BYTES = 2048 };
/* Register numbers, both scalar and vector. Memory is read back into the VGPRs from READ_BACK. */
enum { DATA = 20, DATA1 = 24, RESULT = 32, READ_BACK = 64 };

typedef struct {
    uint32_t at[MAX_DWORDS];
    unsigned count;
} Dwords;

typedef struct {
    int offset;
    uint32_t before, after;
} MemoryCell;

typedef struct {
    const Target *target;
    Inst inst;
    Dwords data, data1, result, format;
    MemoryCell cells[MAX_CELLS];
    unsigned cell_count;
    bool illegal;
} Trial;

static MemoryCell *cell_at(Trial *trial, int offset)
{
    for (unsigned i = 0; i < trial->cell_count; i++)
        if (trial->cells[i].offset == offset)
            return &trial->cells[i];
    EXPECT(trial->cell_count < MAX_CELLS, "too many addresses");
    trial->cells[trial->cell_count] = (MemoryCell){offset, OLD_MEMORY, OLD_MEMORY};
    return &trial->cells[trial->cell_count++];
}

static void set_cells(Trial *trial, int offset, Dwords values, bool before)
{
    for (unsigned i = 0; i < values.count; i++) {
        MemoryCell *cell = cell_at(trial, offset + 4 * (int)i);
        cell->after = values.at[i];
        if (before)
            cell->before = values.at[i];
    }
}

static void read_side(Trial *trial, const char *text, bool before)
{
    for (const char *word; (word = take_word(&text));) {
        Dwords values = {0};
        for (char *at = strchr(word, '='); at && *at && !starts_with(word, "on=");) {
            EXPECT(values.count < MAX_DWORDS, "cannot read %s", word);
            values.at[values.count++] = (uint32_t)strtoul(at + 1, &at, 16);
        }
        if (word[0] == '@')
            set_cells(trial, (int)strtol(word + 1, NULL, 10), values, before);
        else if (starts_with(word, "data="))
            trial->data = values;
        else if (starts_with(word, "data1="))
            trial->data1 = values;
        else if (starts_with(word, "result="))
            trial->result = values;
        else if (starts_with(word, "format="))
            trial->format = values;
        else if (string_equal(word, "illegal"))
            trial->illegal = true;
        else
            EXPECT(starts_with(word, "on="), "cannot read %s", word);
    }
}

static char bank_of(const Trial *trial)
{
    return isa_row(&trial->inst)->format == FORMAT_SMEM ? 's' : 'v';
}

/* Scalar and buffer atomics return their result in their data registers. */
static unsigned result_register(const Trial *trial)
{
    Format format = isa_row(&trial->inst)->format;
    return trial->inst.glc && (format == FORMAT_SMEM || format == FORMAT_MUBUF) ? DATA : RESULT;
}

static void add_moves(Text *code, char bank, unsigned first, Dwords values)
{
    for (unsigned i = 0; i < values.count; i++)
        text_printf(code, "%c_mov_b32 %c%u, %u\n", bank, bank, first + i, values.at[i]);
}

static void add_operand(Text *code, char bank, unsigned first, Operand operand)
{
    if (operand.dwords)
        text_printf(code, " %c[%u:%u],", bank, first, first + operand.dwords - 1);
}

static const char *no_soffset(const Trial *trial)
{
    return target_has(trial->target, FEATURE_REGISTER_SOFFSET) ? "null" : "0";
}

static unsigned format_number(const Trial *trial)
{
    SplitFormat split = {trial->format.at[0], trial->format.at[1]};
    unsigned number = split.data + split.number * DATA_FORMATS;
    if (target_has(trial->target, FEATURE_UNIFIED_FORMATS))
        unified_format_find(trial->target, split, &number);
    return number;
}

static const char *returning_modifier(const Trial *trial)
{
    if (target_has(trial->target, FEATURE_TH_SCOPE))
        return " th:TH_ATOMIC_RETURN";
    return target_has(trial->target, FEATURE_SCOPE_BITS) && bank_of(trial) == 'v' ? " sc0" : " glc";
}

/* Moves a dword between a VGPR and the space that the instruction under test reaches. */
static void add_plain_access(Text *code, const Trial *trial, bool store, unsigned vgpr, int offset)
{
    Format format = isa_row(&trial->inst)->format;
    if (format != FORMAT_DS)
        text_printf(code, "buffer_%s_dword v%u, off, s[%s], %s", store ? "store" : "load", vgpr,
                    format == FORMAT_SCRATCH ? "12:15" : "8:11", no_soffset(trial));
    else
        text_printf(code, store ? "ds_write_b32 v1, v%u" : "ds_read_b32 v%u, v1", vgpr);
    text_printf(code, " offset:%d\n", ORIGIN + offset);
}

/* v4 holds ORIGIN, and v[2:3] its address in the buffer. */
static void add_operands(Text *code, const Trial *trial)
{
    const Inst *inst = &trial->inst;
    Format format = isa_row(inst)->format;
    Operand data = inst->src[SRC_DATA];
    if (!data.dwords || result_register(trial) == RESULT)
        add_operand(code, bank_of(trial), RESULT, inst->dst[0]);
    if (format == FORMAT_FLAT || format == FORMAT_GLOBAL)
        text_add(code, " v[2:3],");
    if (format == FORMAT_DS || format == FORMAT_SCRATCH)
        text_add(code, " v4,");
    add_operand(code, bank_of(trial), DATA, data);
    if (format == FORMAT_DS)
        add_operand(code, 'v', DATA1, inst->src[SRC_DATA1]);
    switch (format) {
    case FORMAT_SMEM:
        text_printf(code, " s[%s], %d", inst->src[SRC_BASE].dwords == 4 ? "8:11" : "4:5",
                    ORIGIN / (int)trial->target->family->smem_offset_unit);
        break;
    case FORMAT_MUBUF: text_printf(code, " v4, s[16:19], %s offen", no_soffset(trial)); break;
    case FORMAT_MTBUF:
        text_printf(code, " v4, s[8:11], %s format:%u offen", no_soffset(trial),
                    format_number(trial));
        break;
    case FORMAT_GLOBAL:
    case FORMAT_SCRATCH: text_add(code, " off"); break;
    default: text_truncate(code, code->length - 1);
    }
}

static bool reads_data_from_memory(const Trial *trial)
{
    return isa_is(&trial->inst, ATOMIC) && !trial->inst.src[SRC_DATA].dwords;
}

static void write_program(Text *code, const Trial *trial, const char *modifiers)
{
    text_printf(code,
                "s_mov_b64 exec, 1\nv_mov_b32 v4, %d\nv_or_b32 v2, %d, v2\n"
                "s_mov_b64 s[16:17], s[8:9]\ns_mov_b32 s18, s10\ns_mov_b32 s19, %u\n",
                ORIGIN, ORIGIN,
                sample_descriptor_word(trial->target, trial->format.at[0], trial->format.at[1]));
    for (unsigned i = 0; i < trial->cell_count; i++) {
        add_moves(code, 'v', READ_BACK + i, (Dwords){{trial->cells[i].before}, 1});
        add_plain_access(code, trial, true, READ_BACK + i, trial->cells[i].offset);
        add_moves(code, 'v', READ_BACK + i, (Dwords){{0}, 1});
    }
    char bank = bank_of(trial);
    for (unsigned i = 0; i <= trial->result.count; i++)
        add_moves(code, bank, RESULT + i, (Dwords){{OLD_RESULT}, 1});
    add_moves(code, bank, DATA, trial->data);
    add_moves(code, bank, DATA1, trial->data1);
    text_add(code, isa_mnemonic(trial->target, trial->inst.op));
    add_operands(code, trial);
    if (reads_data_from_memory(trial))
        text_printf(code, " offset:%d", SRC2_DISTANCE / 4);
    text_printf(code, "%s%s\n", modifiers, trial->inst.glc ? returning_modifier(trial) : "");
    for (unsigned i = 0; i < trial->cell_count; i++)
        add_plain_access(code, trial, false, READ_BACK + i, trial->cells[i].offset);
}

static void check_outcome(const Trial *trial, const Sample *sample, const char *name)
{
    const Finding *fault = sample->result.fault;
    const Registers *registers = &sample->result.registers;
    EXPECT(trial->illegal ? fault && string_equal(fault->kind, FAULT_ILLEGAL) : !fault, "%s: %s",
           name, fault ? fault->message : "no fault");
    for (unsigned i = 0; !fault && i < trial->cell_count; i++) {
        uint32_t actual = registers_read(registers, REG_VGPR + READ_BACK + i, 0);
        EXPECT(actual == trial->cells[i].after, "%s: @%d is %x", name, trial->cells[i].offset,
               actual);
    }
    unsigned bank = bank_of(trial) == 'v' ? REG_VGPR : 0, count = trial->result.count;
    for (unsigned i = 0; !fault && i < count; i++) {
        uint32_t actual = registers_read(registers, bank + result_register(trial) + i, 0);
        EXPECT(actual == trial->result.at[i], "%s: dword %u of the result is %x", name, i, actual);
    }
    EXPECT(registers_read(registers, bank + RESULT + count, 0) == OLD_RESULT,
           "%s: it writes too many registers", name);
}

static void run_trial(Trial *trial, const char *modifiers, const WaveCase *wanted)
{
    for (int offset = -4; offset <= 16; offset += 4)
        cell_at(trial, offset);
    read_side(trial, wanted->before, true);
    read_side(trial, wanted->after, false);
    if (reads_data_from_memory(trial))
        set_cells(trial, SRC2_DISTANCE, trial->data, true);
    if (isa_is(&trial->inst, ATOMIC) && !trial->result.count) {
        for (unsigned i = 0; i < trial->inst.dst[0].dwords; i++)
            trial->result.at[trial->result.count++] = cell_at(trial, 4 * (int)i)->before;
    }
    Text code = {0}, name = {0}, chip = {0};
    text_printf(&chip, "%s/%u", trial->target->name, target_wave_lanes(trial->target));
    write_program(&code, trial, modifiers);
    text_printf(&name, "%s: %s%s on %s", wanted->place, isa_row(&trial->inst)->name,
                trial->inst.glc ? " glc" : "", trial->target->name);
    for (int general = 0; general < (trial->illegal ? 1 : 2); general++) {
        Sample *sample = (general ? sample_run_general : sample_run)(
            (SamplePlan){chip.data, code.data, .buffer_bytes = BUFFER_BYTES});
        check_outcome(trial, sample, name.data);
        sample_free(sample);
    }
    text_free(&code);
    text_free(&name);
    text_free(&chip);
}

void expect_one_lane(const Target *target, Opcode op, const char *modifiers, const WaveCase *wanted)
{
    Inst inst = isa_make(op, FORM_PLAIN);
    bool takes_glc = isa_is(&inst, ATOMIC) && isa_row(&inst)->format != FORMAT_DS;
    AtomicOp atomic = isa_row(&inst)->atomic;
    if (atomic == ATOMIC_FLOAT_ADD || atomic == ATOMIC_PACKED_F16_ADD)
        takes_glc &= target_has(target, FEATURE_ATOMIC_FADD_RETURNS);
    for (int glc = 0; glc <= takes_glc; glc++) {
        Trial trial = {target, inst, .format = {{4, 4}, 2}};
        trial.inst.glc = glc;
        isa_complete(target, &trial.inst);
        run_trial(&trial, modifiers, wanted);
    }
}
