/* One call of a command from gcnsim.h: its words are read, and what it shows is kept as a result.
 */
#ifndef API_ENTRY_RESULT_H
#define API_ENTRY_RESULT_H

#include "api/gcnsim.h"
#include "api/number_guard.h"
#include "api/options/options.h"
#include "core/console.h"

struct gcnsim_result {
    gcnsim_status status;
    Text texts[CHANNEL_COUNT];
    json_t *rows;
    VEC(char *) lines; /* one for each row */
};

typedef struct {
    const char *command; /* for messages */
    gcnsim_result *result;
    Console console; /* writes into the result */
    Diag diag;
    NumberGuard guard;
} CommandCall;

CommandCall call_begin(const char *command);
/* Appends `options` to `words`, and applies them all. */
bool call_parse(CommandCall *call, const OptionGroup *groups, size_t group_count,
                const char *const *options, Words *words, Operands *operands);
/* Puts a file before the operands, whatever its name begins with. */
bool call_add_file(CommandCall *call, const char *path, Words *words, Operands *operands);
gcnsim_result *call_end(CommandCall *call, gcnsim_status status);

#endif
