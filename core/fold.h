/* Arrays and vector registers in few words: runs and strides are folded. */
#ifndef CORE_FOLD_H
#define CORE_FOLD_H

#include "core/scalar.h"

typedef struct {
    ScalarType type;
    bool hex;
    uint64_t first_index;  /* what the first element is called */
    size_t max_pieces;     /* the rest is counted, not shown; 0 for no limit */
    const char *separator; /* between pieces; NULL for two spaces */
} FoldStyle;

/* Appends, say, `[0..15] 0, 4 .. 60  [16..61] 7  [62..63] 3, 9`. */
void fold_array(const void *bytes, uint64_t count, FoldStyle style, Text *out);

typedef struct {
    uint64_t first, end;
} IndexRange;

/* The same for `total` elements, of which the first are those of `ranges`. */
void fold_ranges(const void *bytes, const IndexRange *ranges, size_t range_count, uint64_t total,
                 FoldStyle style, Text *out);
/* The same for one value per lane; lanes outside `active` are marked `(inactive)`. */
void fold_lanes(const void *bytes, unsigned lanes, uint64_t active, FoldStyle style, Text *out);
/* For lanes that are already text: equal neighbours are joined, and empty ones left out. */
void fold_lane_texts(const char *const texts[WAVE_LANES], uint64_t active, Text *out);

#endif
