#include "api/run/approximations.h"

#include "isa/approximation.h"

#include <inttypes.h>

/* Any other position is FIRST_LISTED plus an index of the list. */
enum { UNSEEN, EXACT, FIRST_LISTED };

static uint32_t classify(Approximations *approximations, const Step *step)
{
    const Target *target = approximations->program->target;
    const char *reason = isa_approximation(target, step->inst);
    if (!reason)
        return EXACT;
    VEC_PUSH(&approximations->list,
             (Approximation){step->address, 0, isa_mnemonic(target, step->inst->op), reason});
    return FIRST_LISTED + (uint32_t)approximations->list.count - 1;
}

static void count_step(void *self, const Step *step)
{
    Approximations *approximations = self;
    if (!step->exec && !isa_is_matrix(step->inst))
        return;
    while (approximations->positions.count <= step->inst_index)
        VEC_PUSH(&approximations->positions, UNSEEN);
    uint32_t *position = &approximations->positions.items[step->inst_index];
    if (*position == UNSEEN)
        *position = classify(approximations, step);
    if (*position != EXACT)
        approximations->list.items[*position - FIRST_LISTED].count++;
}

Observer approximations_observer(Approximations *approximations, const Program *program)
{
    approximations->program = program;
    return (Observer){.self = approximations, .after = count_step};
}

/* One line for all the places of the mnemonic of `first`, unless an earlier entry has had it. */
static void render_mnemonic(const Approximations *approximations, const Approximation *first,
                            Text *out)
{
    uint64_t places = 0, count = 0;
    FOR_EACH(other, &approximations->list) {
        if (other->mnemonic != first->mnemonic)
            continue;
        if (other < first)
            return;
        places++;
        count += other->count;
    }
    Arena arena = {0};
    Place place = program_place(approximations->program, first->address, &arena);
    text_printf(out, "approximate: %s, run %" PRIu64 " time%s at ", first->mnemonic, count,
                plural(count));
    place_render(&place, out);
    if (places > 1)
        text_printf(out, " and %" PRIu64 " other place%s", places - 1, plural(places - 1));
    text_printf(out, ": %s\n", first->reason);
    arena_free(&arena);
}

void approximations_render(const Approximations *approximations, Text *out)
{
    if (approximations->program && !approximations->list.count)
        text_add(out, "approximate: no instruction that ran\n");
    FOR_EACH(approximation, &approximations->list)
        render_mnemonic(approximations, approximation, out);
}

json_t *approximations_json(const Approximations *approximations)
{
    json_t *array = json_array();
    Arena arena = {0};
    FOR_EACH(approximation, &approximations->list) {
        Place place = program_place(approximations->program, approximation->address, &arena);
        json_t *object =
            json_pack("{ss sI ss}", "mnemonic", approximation->mnemonic, "count",
                      (json_int_t)approximation->count, "reason", approximation->reason);
        json_array_append_new(array, place_json(object, &place));
    }
    arena_free(&arena);
    return array;
}

void approximations_free(Approximations *approximations)
{
    VEC_FREE(&approximations->list);
    VEC_FREE(&approximations->positions);
}
