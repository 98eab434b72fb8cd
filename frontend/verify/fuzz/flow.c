/* The branches and loops of random kernels. Every loop counts to a small bound. */
#include "frontend/verify/fuzz/generator.h"

enum { MOST_CARRIED = 3, MOST_ARMS = 4, LONGEST_ARM = 4, TRIP_MASK = 7 };

/* The values that flow into one block, as the operand lists of its phis. */
typedef struct {
    unsigned count;
    Shape shapes[MOST_CARRIED];
    const char *entries[MOST_CARRIED];
} Merge;

static Merge new_merge(Generator *generator)
{
    Merge merge = {.count = 1 + roll(generator, MOST_CARRIED)};
    for (unsigned i = 0; i < merge.count; i++)
        merge.shapes[i] = chance(generator, 15) ? INT_SHAPE(1) : recent_shape(generator);
    return merge;
}

static void add_entry(Generator *generator, Merge *merge, unsigned which, const char *value)
{
    const char **entries = &merge->entries[which];
    *entries = arena_printf(&generator->module->arena, "%s%s[ %s, %%%s ]", *entries ? *entries : "",
                            *entries ? ", " : "", value, generator->block);
}

/* Notes that the current block leads to the merge. */
static void add_edge(Generator *generator, Merge *merge)
{
    for (unsigned i = 0; i < merge->count; i++)
        add_entry(generator, merge, i, pick_operand(generator, merge->shapes[i]));
}

static void start_merge_block(Generator *generator, const char *label, const Merge *merge)
{
    start_block(generator, label);
    for (unsigned i = 0; i < merge->count; i++)
        remember(generator,
                 emit_value(generator, "phi %s %s", shape_name(generator, merge->shapes[i]),
                            merge->entries[i]),
                 merge->shapes[i]);
}

static void write_nested(Generator *generator)
{
    generator->depth++;
    write_statements(generator, 1 + roll(generator, LONGEST_ARM));
    generator->depth--;
}

static void write_arm(Generator *generator, const char *label, const char *join, Merge *merge)
{
    size_t scope = generator->values.count;
    start_block(generator, label);
    write_nested(generator);
    add_edge(generator, merge);
    close_scope(generator, scope);
    emit_line(generator, "br label %%%s", join);
}

static void write_switch(Generator *generator, const char *const *arms, unsigned count)
{
    const char *selector =
        emit_value(generator, "and i32 %s, 7", pick_value(generator, INT_SHAPE(32)));
    emit_line(generator, "switch i32 %s, label %%%s [", selector, arms[0]);
    for (unsigned arm = 1; arm < count; arm++)
        emit_line(generator, "  i32 %u, label %%%s", 2 * arm - roll(generator, 2), arms[arm]);
    emit_line(generator, "]");
}

void write_branch(Generator *generator)
{
    const char *join = fresh_name(generator, "join"), *arms[MOST_ARMS];
    unsigned count = chance(generator, 15) ? MOST_ARMS : 1 + roll(generator, 2);
    for (unsigned arm = 0; arm < count; arm++)
        arms[arm] = fresh_name(generator, "arm");
    Merge merge = new_merge(generator);
    if (count == 1)
        add_edge(generator, &merge);
    if (count > 2)
        write_switch(generator, arms, count);
    else
        emit_line(generator, "br i1 %s, label %%%s, label %%%s",
                  pick_value(generator, INT_SHAPE(1)), arms[0], count == 2 ? arms[1] : join);
    for (unsigned arm = 0; arm < count; arm++)
        write_arm(generator, arms[arm], join, &merge);
    start_merge_block(generator, join, &merge);
}

/* A loop header, whose phis are written once the edges back to it are known. */
typedef struct {
    const char *label, *counter, *counter_entries;
    const char *names[MOST_CARRIED];
    Merge merge;
    size_t position; /* in the body */
} Header;

static Header new_header(Generator *generator)
{
    Header header = {.label = fresh_name(generator, "loop"),
                     .counter_entries = "",
                     .merge = new_merge(generator)};
    header.counter = fresh_name(generator, "%i");
    for (unsigned i = 0; i < header.merge.count; i++)
        header.names[i] = fresh_name(generator, "%v");
    return header;
}

static void add_header_edge(Generator *generator, Header *header, const char *counter)
{
    add_edge(generator, &header->merge);
    header->counter_entries =
        arena_printf(&generator->module->arena, "%s%s[ %s, %%%s ]", header->counter_entries,
                     *header->counter_entries ? ", " : "", counter, generator->block);
}

static void start_header(Generator *generator, Header *header)
{
    start_block(generator, header->label);
    header->position = generator->body.length;
    remember(generator, header->counter, INT_SHAPE(32));
    for (unsigned i = 0; i < header->merge.count; i++)
        remember(generator, header->names[i], header->merge.shapes[i]);
}

static void insert_phis(Generator *generator, const Header *header)
{
    const char *rest =
        arena_string(&generator->module->arena, generator->body.data + header->position);
    text_truncate(&generator->body, header->position);
    emit_line(generator, "%s = phi i32 %s", header->counter, header->counter_entries);
    for (unsigned i = 0; i < header->merge.count; i++)
        emit_line(generator, "%s = phi %s %s", header->names[i],
                  shape_name(generator, header->merge.shapes[i]), header->merge.entries[i]);
    text_add(&generator->body, rest);
}

/* The blocks from `from` up to a branch that either goes on to `to` or leaves the loop. */
static void write_lap(Generator *generator, Header *from, Header *to, const char *bound,
                      const char *exit, Merge *results)
{
    size_t scope = generator->values.count;
    start_header(generator, from);
    write_nested(generator);
    if (chance(generator, 30)) {
        const char *rest = fresh_name(generator, "rest"),
                   *leave = pick_value(generator, INT_SHAPE(1));
        add_edge(generator, results);
        emit_line(generator, "br i1 %s, label %%%s, label %%%s", leave, exit, rest);
        start_block(generator, rest);
        write_nested(generator);
    }
    const char *next = emit_value(generator, "add i32 %s, 1", from->counter);
    add_header_edge(generator, to, next);
    add_edge(generator, results);
    close_scope(generator, scope);
    const char *again = emit_value(generator, "icmp ult i32 %s, %s", from->counter, bound);
    emit_line(generator, "br i1 %s, label %%%s, label %%%s", again, to->label, exit);
}

/* With two headers, either of which may come first, the loop is irreducible. */
void write_loop(Generator *generator)
{
    bool was_open = generator->convergence_is_open;
    unsigned count = chance(generator, 12) ? 2 : 1;
    const char *exit = fresh_name(generator, "exit");
    const char *bound =
        emit_value(generator, "and i32 %s, %d", pick_operand(generator, INT_SHAPE(32)), TRIP_MASK);
    Header headers[2];
    Merge results = new_merge(generator);
    for (unsigned i = 0; i < count; i++) {
        headers[i] = new_header(generator);
        add_header_edge(generator, &headers[i], "0");
    }
    if (count == 2)
        emit_line(generator, "br i1 %s, label %%%s, label %%%s",
                  pick_value(generator, INT_SHAPE(1)), headers[0].label, headers[1].label);
    else
        emit_line(generator, "br label %%%s", headers[0].label);
    generator->convergence_is_open |= count == 2;
    for (unsigned i = 0; i < count; i++)
        write_lap(generator, &headers[i], &headers[(i + 1) % count], bound, exit, &results);
    generator->convergence_is_open = was_open;
    for (unsigned i = count; i-- > 0;)
        insert_phis(generator, &headers[i]);
    start_merge_block(generator, exit, &results);
}
