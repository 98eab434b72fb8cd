/* VOPD: two vector instructions, both of which read before either writes. */
#include "sim/wave/vector.h"

static bool reads_result_of(const Inst *reader, const Inst *writer)
{
    for (unsigned i = 0; i < OP_SOURCES; i++)
        if (reader->src[i].dwords && reader->src[i].code == writer->dst[0].code)
            return true;
    return false;
}

bool translate_dual(Translator *t)
{
    const Inst *whole = t->inst;
    if (whole->op != OP_v_dual)
        return false;
    Inst *parts = ARENA_NEW(&t->engine->arena, Inst, 2);
    for (unsigned i = 0; i < 2; i++)
        parts[i] = isa_dual_part(whole, i);
    bool waits = reads_result_of(&parts[1], &parts[0]);
    t->inst = &parts[0];
    bool known = translate_in_role(t, waits ? ROLE_DIVERTED : ROLE_PLAIN);
    t->inst = &parts[1];
    known = known && translate_vector(t);
    t->inst = whole;
    if (known && waits) {
        Op *move = emit(t, find_semantics(t->engine, OP_v_mov_b32)->run[0]);
        move->src[0].at = temporary(TEMPORARY_DIVERTED);
        move->dst = vgpr_offset(whole->dst[0].code - REG_VGPR);
    }
    return known;
}
