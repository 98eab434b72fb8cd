#include "api/entry/result.h"

#include "core/request.h"

#include <math.h>
#include <string.h>

static void keep_text(void *self, Channel channel, const char *text, size_t length)
{
    gcnsim_result *result = self;
    text_add_bytes(&result->texts[channel], text, length);
}

CommandCall call_begin(const char *command)
{
    gcnsim_result *result = HEAP_NEW(gcnsim_result, 1);
    result->rows = json_array();
    CommandCall call = {
        .command = command, .result = result, .console = {.self = result, .write = keep_text}};
    number_guard_begin(&call.guard);
    return call;
}

bool call_parse(CommandCall *call, const OptionGroup *groups, size_t group_count,
                const char *const *options, Words *words, Operands *operands)
{
    for (; options && *options; options++)
        if (!words_add(words, *options, &call->diag))
            return false;
    Parsed parsed = options_parse(call->command, groups, group_count, words, operands, &call->diag);
    if (parsed == PARSED_HELP)
        diag_error(&call->diag, NO_LOC, "the library has no --help; see 'gcnsim %s --help'",
                   call->command);
    return parsed == PARSED_ALL;
}

bool call_add_file(CommandCall *call, const char *path, Words *words, Operands *operands)
{
    if (!path)
        return diag_error(&call->diag, NO_LOC, "no input file");
    Word *files = ARENA_NEW(&words->arena, Word, operands->count + 1);
    files[0].text = arena_string(&words->arena, path);
    for (size_t i = 0; i < operands->count; i++)
        files[i + 1] = operands->items[i];
    *operands = (Operands){files, operands->count + 1};
    return true;
}

gcnsim_result *call_end(CommandCall *call, gcnsim_status status)
{
    gcnsim_result *result = call->result;
    result->status = status;
    console_take_diag(&call->console, &call->diag);
    for (size_t row = 0; row < json_array_size(result->rows); row++)
        VEC_PUSH(&result->lines, json_line(json_array_get(result->rows, row)));
    number_guard_end(&call->guard);
    return result;
}

void gcnsim_result_free(gcnsim_result *result)
{
    if (!result)
        return;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        text_free(&result->texts[channel]);
    json_decref(result->rows);
    FOR_EACH(line, &result->lines)
        free(*line);
    VEC_FREE(&result->lines);
    free(result);
}

gcnsim_status gcnsim_result_status(const gcnsim_result *result)
{
    return result->status;
}

const char *gcnsim_result_output(const gcnsim_result *result, size_t *size)
{
    if (size)
        *size = result->texts[CHANNEL_OUTPUT].length;
    return text_string(&result->texts[CHANNEL_OUTPUT]);
}

const char *gcnsim_result_messages(const gcnsim_result *result)
{
    return text_string(&result->texts[CHANNEL_MESSAGES]);
}

size_t gcnsim_result_row_count(const gcnsim_result *result)
{
    return result->lines.count;
}

const char *gcnsim_result_json(const gcnsim_result *result, size_t row)
{
    return row < result->lines.count ? result->lines.items[row] : NULL;
}

/* A key may itself hold dots, as the name of a buffer in "dumps" can. */
static const json_t *find_field(const gcnsim_result *result, size_t row, const char *field)
{
    const json_t *value = json_array_get(result->rows, row);
    char *copy = heap_string(field), *rest = copy;
    while (value && rest && !json_object_get(value, rest)) {
        const char *key = strsep(&rest, ".");
        uint64_t position;
        value = json_is_array(value) && key_position(key, &position)
                    ? json_array_get(value, position)
                    : json_object_get(value, key);
    }
    value = rest ? json_object_get(value, rest) : value;
    free(copy);
    return value;
}

const char *gcnsim_result_string(const gcnsim_result *result, size_t row, const char *field)
{
    return json_string_value(find_field(result, row, field));
}

double gcnsim_result_number(const gcnsim_result *result, size_t row, const char *field)
{
    const json_t *value = find_field(result, row, field);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
