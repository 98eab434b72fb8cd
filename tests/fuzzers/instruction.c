/* Reads the input as the text of one instruction, and as its bytes. */
#include "isa/hazard.h"
#include "isa/syntax/parse.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void exercise(const Target *target, const Inst *inst)
{
    uint8_t bytes[MAX_INST_BYTES];
    Inst again;
    HazardFacts facts;
    Text text = {0};
    if (!isa_decode(target, bytes, isa_encode(target, inst, bytes), &again) || again.op != inst->op)
        abort();
    hazard_facts(target, inst, &facts);
    isa_print(target, inst, &text);
    text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    const Target *target = target_at(data[0] % target_count());
    Cursor cursor = {.at = (const char *)data + 1, .end = (const char *)data + size};
    ParsedInst parsed;
    if (isa_parse(&(Syntax){.target = target}, &cursor, &parsed))
        exercise(target, &parsed.inst);
    else if (!cursor.error_at)
        abort();
    if (isa_decode(target, data + 1, size - 1, &parsed.inst))
        exercise(target, &parsed.inst);
    return 0;
}
