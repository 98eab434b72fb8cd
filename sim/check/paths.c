/*
 * Hazards depend only on which instructions a wave has run, and most waves run the same ones. So
 * each state of such a checker is kept once, and so is the state that some code turns it into.
 */
#include "sim/check/runner.h"

enum { MOST_BYTES = 4 << 20, TRANSITION_BYTES = 2 * sizeof(struct IntSlot) };

struct PathState {
    uint32_t number, count;
    struct PathWord {
        uint32_t index, value;
    } words[]; /* those that are not zero */
};

const PathState *path_start(void)
{
    static const PathState zeros = {0, 0};
    return &zeros;
}

static void unpack(const PathState *state, void *wave, size_t bytes)
{
    memset(wave, 0, bytes);
    for (const struct PathWord *word = state->words; word < state->words + state->count; word++)
        memcpy((uint32_t *)wave + word->index, &word->value, sizeof word->value);
}

/* NULL once there are too many. */
static const PathState *keep_state(Checker *checker, unsigned follower)
{
    Paths *paths = &checker->paths;
    const CheckerClass *class = checker->active[follower];
    void *wave = checker->watches[follower].wave;
    if (paths->bytes > MOST_BYTES)
        return NULL;
    class->normalise(wave);
    struct PathWord words[MAX_PATH_BYTES / sizeof(uint32_t)];
    uint32_t count = 0;
    for (uint32_t index = 0; index < class->wave_bytes / sizeof(uint32_t); index++) {
        words[count].index = index;
        memcpy(&words[count].value, (const uint32_t *)wave + index, sizeof(uint32_t));
        count += words[count].value != 0;
    }
    size_t bytes = count * sizeof *words;
    if (!count)
        return path_start();
    PathState *state = name_map_get(&paths->states, (const char *)words, bytes);
    if (state)
        return state;
    state = arena_array(&checker->shortcuts, 1, sizeof *state + bytes);
    state->number = ++paths->numbered;
    state->count = count;
    memcpy(state->words, words, bytes);
    name_map_put(&paths->states, (const char *)state->words, bytes, state);
    paths->bytes += bytes + 2 * sizeof(struct NameSlot);
    return state;
}

/* False if the checker had something to report. */
static bool run_hooks(Checker *checker, unsigned follower, const Step *first,
                      const Facts *const *insts, unsigned count)
{
    const CheckerClass *class = checker->active[follower];
    Step step = *first;
    Watch watch = checker->watches[follower];
    uint64_t attempts = checker->reports.attempts;
    if (*checker->path)
        unpack(*checker->path, watch.wave, class->wave_bytes);
    *checker->path = NULL;
    watch.step = &step;
    for (unsigned i = 0; i < count; i++) {
        watch.facts = insts[i];
        watch.effects = &insts[i]->effects;
        step.inst = &insts[i]->inst;
        step.address = insts[i]->address;
        step.inst_index = insts[i]->inst_index;
        class->before(&watch);
    }
    return checker->reports.attempts == attempts;
}

void path_follow_anew(Checker *checker, unsigned follower, const Step *step,
                      const Facts *const *insts, unsigned count, Transitions *transitions)
{
    Paths *paths = &checker->paths;
    if (transitions && !*checker->path)
        *checker->path = keep_state(checker, follower);
    const PathState *from = *checker->path;
    if (!transitions || !from) {
        run_hooks(checker, follower, step, insts, count);
        return;
    }
    if (!transitions->number)
        transitions->number = ++paths->numbered;
    uint64_t key = (uint64_t)transitions->number << 32 | from->number;
    const IntValue *known = int_map_find(&paths->transitions, key);
    const PathState *to = known ? known->pointer : NULL;
    if (!known) {
        if (!run_hooks(checker, follower, step, insts, count) ||
            !(to = keep_state(checker, follower)))
            return;
        int_map_at(&paths->transitions, key)->pointer = (void *)to;
        paths->bytes += TRANSITION_BYTES;
    }
    transitions->recent[1] = transitions->recent[0];
    transitions->recent[0] = (struct Transition){from, to};
    *checker->path = to;
}

void paths_free(Paths *paths)
{
    name_map_free(&paths->states);
    int_map_free(&paths->transitions);
    *paths = (Paths){0};
}
